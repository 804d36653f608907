;;; What the game's thread is in the middle of, and what that allows.

(define-module (reprise internal phase)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:export (current-phase
            read-only?
            with-phase
            check-between-ticks))

;; One of `edit' (between ticks), `tick', `rule' and `draw'.
(define phase 'edit)

(define (current-phase)
  phase)

(define (refusal phase)
  (case phase
    ((rule) "a rule cannot change the world; ask for the change with `repair!'")
    ((draw) "drawing cannot change the world; make the change in another set")
    (else #f)))

(define (read-only?)
  (and (refusal phase) #t))

(define (enter! next)
  (%set-access! (not (eq? next 'edit)) (refusal next))
  (set! phase next))

(define (call-with-phase inner thunk)
  (let ((outer phase))
    (dynamic-wind (lambda () (enter! inner)) thunk (lambda () (enter! outer)))))

(define-syntax-rule (with-phase phase body ...)
  (call-with-phase phase (lambda () body ...)))

(define (check-between-ticks what)
  "Raise an error about WHAT, a phrase, if a tick, a frame or a query is under way."
  (let ((inside (cond ((eq? phase 'draw) "drawing")
                      ((not (eq? phase 'edit)) "a tick")
                      ((%query-open?) "a query")
                      (else #f))))
    (when inside
      (fail "~a cannot be done inside ~a" what inside))))
