;;; Lists of named steps, for work that starts in a low folder and that higher ones take
;;; part in.  Unlike a hook, such a list shows in one place what is done, and in what order.

(define-module (reprise internal base steps)
  #:use-module (ice-9 match)
  #:export (define-steps
            define-step
            run-steps))

(define-syntax-rule (define-steps steps name ...)
  "Define STEPS as a list of steps, each of which does nothing until it is defined."
  (define steps (list (cons 'name #f) ...)))

(define (set-step! steps name thunk)
  (set-cdr! (or (assq name steps) (error "there is no such step:" name)) thunk))

(define-syntax-rule (define-step (steps name) body ...)
  "Make BODY the step NAME of STEPS."
  (set-step! steps 'name (lambda () body ...)))

(define (run-steps steps)
  (for-each (match-lambda ((_ . thunk) (when thunk (thunk)))) steps))
