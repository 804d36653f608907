;;; Evaluating a file form by form, as the REPL would, for `reprise script' and tests.

(define-module (reprise internal game batch)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:export (run-script))

(define (evaluate form module seconds)
  "Evaluate FORM in MODULE for at most SECONDS, and return the module that it ends in."
  (with-activity (make-activity #f (source->place (syntax-source form)))
    (let ((unit (compile-forms (list form) module #:import import-module)))
      (call-limited seconds
                    (lambda ()
                      (car (call-noting-definitions unit (lambda () (run-unit unit)))))
                    raise-fault))))

(define* (run-script file arguments
                     #:key (seconds (const +inf.0))
                     (on-fault (lambda (fault form rest) (raise-fault fault))))
  "Evaluate the forms of FILE, each for as long as the thunk SECONDS allows.  If one raises,
end by calling ON-FAULT on the fault, the form, and the port that has the rest."
  (let ((user (resolve-module '(guile-user))))
    (module-use! user (resolve-interface '(reprise)))
    (set-program-arguments (cons file arguments))
    (call-with-source-file file
      (lambda (port)
        (set! %load-path (append %load-path (list (dirname (port-filename port)))))
        (let loop ((module user))
          (let ((form (read-form port)))
            (unless (eof-object? form)
              (match (call-catching (lambda () (evaluate form module (seconds))) identity)
                ((? fault? fault) (on-fault fault form port))
                (module (loop module))))))))))
