;;; Answering Geiser, the Emacs interface to Scheme.  Geiser loads its own module, (geiser
;;; emacs), whose procedures answer its questions.  Its commands to evaluate and load are
;;; served here instead, because its own would run the user's code on the wrong thread.

(define-module (reprise internal repl geiser)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load module-refs)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal repl relocate)
  #:export (geiser-eval
            geiser-load-file))

(define (write-reply outcome)
  "Write OUTCOME as Geiser reads it."
  (let ((output (outcome-output outcome)))
    (write (match (outcome-fault outcome)
             (#f `((result ,@(map value->string (outcome-values outcome)))
                   (output . ,output)))
             ;; With a key, Geiser 0.10 would not show the message.
             (fault (let ((text (string-append output (fault->string fault))))
                      `((error (msg . ,text)) (output . ,text))))))
    (newline)
    outcome))

(define (find-module name default)
  (or (match name
        (((? symbol?) ..1) (resolve-module name #f #:ensure #f))
        (_ #f))
      default))

(define (definition-location procedure arguments)
  "Return the answer if this asks where one of the game's definitions is.  Geiser
could find the file, but does not know the forms to look for in it."
  (match (cons procedure arguments)
    (('ge:symbol-location ('quote name))
     (let ((place (and=> (lookup name) definition-place)))
       (and place
            (absolute-file-name? (place-file place))
            `(("file" . ,(place-file place)) ("line" . ,(place-line place))))))
    (_ #f)))

(define seconds-to-answer 20)

(define (geiser-eval module-name form arguments default-module)
  "Answer a request to evaluate FORM, which is syntax; or if there are ARGUMENTS, to
call the procedure of Geiser's that FORM names.  Return the outcome."
  (define module
    (let ((module (find-module module-name default-module)))
      (if (module-public-interface module) module default-module)))
  (define (ask-geiser)
    (let ((name (syntax->datum form)))
      (define (call)
        (eval (cons (eval name (resolve-module '(geiser emacs))) arguments) module))
      (list (or (definition-location name arguments)
                (call-importing module import-module call)))))
  (if (null? arguments)
      (write-reply (call-for-outcome
                    (lambda () (cdr (evaluate (relocate form module) module)))))
      (write-reply (call-for-outcome
                    (lambda () (call-limited seconds-to-answer ask-geiser raise-fault))))))

(define (geiser-load-file file module)
  (write-reply (call-for-outcome (lambda () (load-for-repl file module) (list file)))))
