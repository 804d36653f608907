;;; Running Emacs, which may lack Geiser's part for Guile.

(define-module (support emacs)
  #:use-module (support harness)
  #:use-module (support process)
  #:export (run-emacs
            geiser-guile?))

(define (run-emacs . arguments)
  (apply run "emacs" "--batch" "-l" (in-source "test-suite/support/find-geiser.el")
         arguments))

(define (geiser-guile?)
  "Return true if Emacs has geiser-guile, and otherwise tell whoever runs the tests."
  (or (not (= 3 (car (run-emacs "--eval"
                                "(kill-emacs (if (locate-library \"geiser-guile\") 0 3))"))))
      (begin (display "# Emacs has no geiser-guile, so tests are skipped; name its folder in \
GEISER_LOAD_PATH\n")
             #f)))
