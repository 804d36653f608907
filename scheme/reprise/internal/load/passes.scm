;;; The passes that all of the user's code goes through, however it is then run; and `eval'
;;; and `load', as that code gets them.

(define-module (reprise internal load passes)
  #:autoload (reprise internal coroutines pass) (make-resumable)
  #:use-module (reprise internal load random-seeding)
  #:use-module (reprise internal records positions)
  #:autoload (reprise internal tracking pass) (add-barriers)
  #:replace (eval
             primitive-eval
             eval-string
             primitive-load
             load-in-vicinity
             load-from-path)
  #:export (run-passes))

(define (run-passes tree module)
  "Return TREE, the Tree-IL of the user's code in MODULE, as it is to be compiled."
  (let ((tree (follow-record-fields (seed-on-assignment tree))))
    (add-barriers (if (resolve-module '(reprise scripts) #f #:ensure #f)
                      (make-resumable tree module)
                      tree)
                  module)))

(define (primitive-eval form)
  ((@ (guile) primitive-eval) (run-passes (macroexpand form) (current-module))))

(define (eval form module)
  (if (module? module)
      (save-module-excursion (lambda () (set-current-module module) (primitive-eval form)))
      ((@ (guile) eval) form module)))

(define (evaluate-all port)
  (save-module-excursion
   (lambda ()
     (let loop ((result *unspecified*))
       (let ((form (read-syntax port)))
         (if (eof-object? form) result (loop (primitive-eval form))))))))

(define* (eval-string text #:optional (module (current-module)))
  (save-module-excursion (lambda ()
                           (set-current-module module)
                           (call-with-input-string text evaluate-all))))

(define (primitive-load file)
  (call-with-input-file file evaluate-all #:encoding "UTF-8"))

(define (load-from-path name)
  (primitive-load (or (%search-load-path name) name)))

(define* (load-in-vicinity folder name #:optional reader)
  (cond (reader ((@ (guile) load-in-vicinity) folder name reader))
        ((absolute-file-name? name) (primitive-load name))
        ((absolute-file-name? folder) (primitive-load (in-vicinity folder name)))
        (else (load-from-path (in-vicinity folder name)))))
