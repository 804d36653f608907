;;; `reprise script': a file, evaluated form by form.

(define-module (reprise internal commands script)
  #:use-module (ice-9 match)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal game)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal loader)
  #:use-module (reprise internal places)
  #:use-module (reprise internal source)
  #:export (run-script
            main))

(define usage "\
Usage: reprise script FILE [ARGUMENT]...
Evaluate FILE form by form, with no window and no REPL.  Time moves only by `step!'.
")

(define (evaluate form module)
  "Evaluate FORM in MODULE, and return the module that it ends in."
  (with-activity (make-activity #f (source->place (syntax-source form)))
    (let ((unit (compile-forms (list form) module #:import import-module)))
      (call-guarded +inf.0
                    (lambda ()
                      (car (call-noting-definitions unit (lambda () (run-unit unit)))))
                    raise-fault))))

(define (run-script file arguments)
  (let ((user (resolve-module '(guile-user))))
    (module-use! user (resolve-interface '(reprise)))
    (set-program-arguments (cons file arguments))
    (call-with-source-file file
      (lambda (port)
        (set! %load-path (append %load-path (list (dirname (port-filename port)))))
        (let loop ((module user))
          (let ((form (read-form port)))
            (unless (eof-object? form)
              (loop (evaluate form module)))))))))

(define (option? argument)
  (string-prefix? "-" argument))

(define (main arguments)
  (match arguments
    (() (usage-error "`script' takes a file"))
    (((? option? option) . rest)
     (parse-arguments (list option) usage '()) ;which returns only for `--'
     (main rest))
    ((file . arguments) (run-script file arguments))))
