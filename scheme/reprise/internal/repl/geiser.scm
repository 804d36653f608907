;;; Answering Geiser, the Emacs interface to Scheme.  Geiser loads its own module, (geiser
;;; emacs), whose procedures answer its questions.  Its commands to evaluate and load are
;;; served here instead, because its own would run the user's code on the wrong thread.

(define-module (reprise internal repl geiser)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base source-lines)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load module-refs)
  #:use-module (reprise internal load source-text)
  #:autoload (reprise internal repl describe) (manual-entry)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal repl locations)
  #:use-module (reprise internal repl relocate)
  #:use-module (srfi srfi-1)
  #:export (read-with-text
            geiser-eval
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

(define (own-answer procedure arguments module ask-geiser)
  "Return a better answer than the thunk ASK-GEISER would give, or #f."
  (match (cons procedure arguments)
    ;; Geiser knows neither the engine's forms nor which module a name comes from.
    (('ge:symbol-location ('quote (? symbol? name)))
     (and=> (name-place module name)
            (lambda (place)
              ;; Geiser 0.10 would read a bare number as a symbol, and ignore it.
              `(("file" . ,(place-file place))
                ("line" . ,(number->string (place-line place)))
                ("column" . ,(number->string (place-column place)))))))
    (('ge:symbol-documentation ('quote (? symbol? name)))
     (and=> (manual-entry module name)
            (lambda (entry)
              (acons "docstring" entry (alist-delete "docstring" (or (ask-geiser) '()))))))
    (_ #f)))

(define (read-with-text port)
  "Read a form from PORT.  Return it as syntax, and its text."
  (define letters '())
  (define (next)
    (let ((letter (read-char port)))
      (when (char? letter)
        (set! letters (cons letter letters)))
      letter))
  (let ((copier (make-soft-port (vector #f #f #f next #f) "r")))
    (set-port-encoding! copier "UTF-8")
    (set-port-filename! copier (port-filename port))
    (set-port-line! copier (port-line port))
    (let* ((form (read-syntax copier))
           (ahead (drain-input copier)))
      (unread-string ahead port)
      (values form (reverse-list->string (list-tail letters (string-length ahead)))))))

(define seconds-to-answer 20)

(define (geiser-eval module-name form text arguments default-module)
  "Answer a request to evaluate FORM, which is the syntax of TEXT; or if there are
ARGUMENTS, to call the procedure of Geiser's that FORM names.  Return the outcome."
  (define module
    (let ((module (find-module module-name default-module)))
      (if (module-public-interface module) module default-module)))
  (define (ask-geiser)
    (let ((name (syntax->datum form)))
      (define (call)
        (eval (cons (eval name (resolve-module '(geiser emacs))) arguments) module))
      (define (ask) (call-importing module import-module call))
      (list (or (own-answer name arguments module ask) (ask)))))
  (define (evaluate-form)
    (let* ((form (relocate form module))
           (results (cdr (evaluate form module
                                   #:around (lambda (run) (call-noting-texts text run))))))
      (and=> (place-of form)
             (lambda (place) (note-unsaved-text! place (string-trim text #\newline))))
      results))
  (if (null? arguments)
      (write-reply (call-for-outcome evaluate-form))
      (write-reply (call-for-outcome
                    (lambda () (call-limited seconds-to-answer ask-geiser raise-fault))))))

(define (geiser-load-file file module)
  (write-reply (call-for-outcome (lambda () (load-for-repl file module) (list file)))))
