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
  (define absent 3)                     ;a status that no failure of Emacs has
  (define probe `(unless (locate-library "geiser-guile") (kill-emacs ,absent)))
  (or (not (= absent (car (run-emacs "--eval" (object->string probe)))))
      (begin (display "# Skipping what needs geiser-guile: put it in GEISER_LOAD_PATH.\n")
             #f)))
