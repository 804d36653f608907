;;; Evaluating a form for a REPL.  It is compiled on the client's thread, so that the game
;;; does not stall, and run on the game's.

(define-module (reprise internal repl evaluate)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load versions)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline snapshots)
  #:export (call-for-outcome
            outcome-values
            outcome-output
            outcome-fault
            value->string
            evaluate
            load-for-repl))

(define-record-type <outcome>
  (make-outcome values output fault)
  outcome?
  (values outcome-values)
  (output outcome-output)
  (fault outcome-fault))                ;or #f

(define (call-with-output-to port thunk)
  (parameterize ((current-output-port port)
                 (current-error-port port)
                 (current-warning-port port)
                 (current-input-port (open-input-string "")))
    (thunk)))

(define longest-output 100000)
(define longest-value 1000000)

(define (call-for-outcome thunk)
  "Call THUNK, which returns a list of values, and collect what it prints.  Nothing
is written to the client meanwhile: one that stops reading stalls only itself."
  (define port (open-output-string))
  (define (outcome values fault)
    (let ((output (get-output-string port)))
      (make-outcome values
                    (if (> (string-length output) longest-output)
                        (string-append (string-take output longest-output)
                                       "\n[the rest of the output is left out]\n")
                        output)
                    fault)))
  (call-catching (lambda () (outcome (call-with-output-to port thunk) #f))
                 (lambda (fault) (outcome '() fault))))

(define (value->string value)
  "Return VALUE as `write' shows it, or the start of that, or why it cannot be shown."
  (define seen (make-hash-table))
  (define (deep? object depth)
    (cond ((> depth 1000) #t)
          ((or (not (or (pair? object) (vector? object))) (hashq-ref seen object)) #f)
          (else (hashq-set! seen object #t)
                (if (pair? object)
                    (or (deep? (car object) (+ depth 1)) (deep? (cdr object) depth))
                    (deep? (vector->list object) depth)))))
  (call-limited (* 2 (time-limit))
                (lambda ()
                  (if (deep? value 0)
                      "#<too deep to print>"
                      (call-with-short-output longest-value
                                              (lambda (port) (write value port)))))
                (lambda (fault)
                  (simple-format #f "#<not printed: ~a>" (fault-message fault)))))

(define (undoing-runaways thunk)
  "Call THUNK.  If the watchdog stops it, put the world back as it was."
  (let ((before (snapshot))
        (stopped? #t))
    (define (pass-on fault)
      (set! stopped? #f)
      (raise-fault fault))
    (unwind-protect (let ((result (call-catching thunk pass-on)))
                      (set! stopped? #f)
                      result)
      (when stopped?
        (enter-snapshot! before '()))
      (release-snapshot! before))))

(define (forms-of form)
  (syntax-case form ()
    ((word first rest ...)
     (eq? (syntax->datum #'word) 'begin)
     #'(first rest ...))
    (_ (list form))))

(define* (evaluate form module #:key (around (lambda (run) (run))))
  "Evaluate FORM in MODULE.  Return the module that it ends in, then its values.  A `begin'
that defines a module is a whole buffer, and takes effect whole or not at all.  AROUND is
called on the game's thread, with a thunk that runs the form."
  (let* ((forms (forms-of form))
         (buffer? (and (declared-module forms) (pair? (cdr forms))))
         (activity (make-activity #f (source->place (syntax-source form))))
         (unit (with-activity activity
                 (compile-forms forms module
                                #:import import-module #:warn? #t #:undoable? buffer?))))
    (define (run)
      (if buffer?
          (call-with-batch '() (lambda ()
                                 (on-rollback (unit-restorer unit))
                                 (run-unit unit)))
          (begin (for-each (lambda (form) (warn-if-hiding form module)) forms)
                 (run-unit unit))))
    (call-on-game-thread
     (lambda ()
       (with-activity activity
         (undoing-runaways
          (lambda () (call-noting-definitions unit (lambda () (around run))))))))))

(define (load-for-repl file module)
  (load-file file module)
  (call-on-game-thread code-changed!))
