;;; `recorded', and Guile's clocks, which are overridden so that a tick's readings of them
;;; are recorded too.  The clocks of SRFI 19 and R7RS are made of these.

(define-module (reprise internal timeline recorded)
  #:use-module (reprise internal base clocks) ;which has to take the originals first
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base overrides)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal timeline answers)
  #:export (recorded
            check-not-recorded))

(define refusal
  "`recorded' cannot change the world, since a replay does not evaluate its expression; \
make the change outside it")

(define (check-not-recorded)
  "Raise an error inside `recorded'.  This is for the few changes that a rule may make."
  (when (eq? (fluid-ref %read-only-reason) refusal)
    (fail refusal)))

(define evaluations 0)                  ;so that each draws other random numbers

(define (evaluate thunk)
  (set! evaluations (+ evaluations 1))
  (call-unreplayed evaluations (lambda () (with-fluid* %read-only-reason refusal thunk))))

(define (call-recorded source thunk)
  (define place (source->place source))
  (define (plain value)
    (catch 'reprise-error
      (lambda () (%plain value))
      (lambda _
        (fail-at place "`recorded' keeps only plain data, such as numbers, strings and \
lists, of at most 16 MB; ~s is not" value))))
  (if (%game-thread?)
      (ask-on-tape 'recorded place (lambda () (plain (evaluate thunk))))
      (thunk)))

(define-syntax recorded
  (lambda (form)
    "(recorded expression)"
    (syntax-case form ()
      ((_ expression)
       #`(call-recorded '#,(datum->syntax form (syntax-source form))
                        (lambda () expression)))
      (_ (syntax-violation #f "expected (recorded expression)" form)))))

(define (record-calls! name)
  (override! '(guile) name
             (lambda (read)
               (lambda arguments
                 (ask-on-tape name #f (lambda () (apply read arguments)))))))

(for-each record-calls!
          '(current-time gettimeofday get-internal-real-time get-internal-run-time times
            localtime mktime))          ;these two read the machine's time zone

(override! '(guile) 'random-state-from-platform
           (lambda (read)
             (lambda ()
               (datum->random-state
                (ask-on-tape 'random-state-from-platform #f
                             (lambda () (random-state->datum (read))))))))
