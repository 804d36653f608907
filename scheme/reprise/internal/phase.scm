;;; What the game's thread is in the middle of, and what that allows.

(define-module (reprise internal phase)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:export (current-phase
            editing?
            read-only?
            with-phase
            forked?
            call-in-world
            call-inside
            check-between-ticks
            check-not-forked))

;; One of `edit' (between ticks), `tick', `rule' and `draw'.
(define %phase (make-fluid 'edit))

(define (current-phase)
  (fluid-ref %phase))

(define (editing?)
  (eq? (current-phase) 'edit))

(define (refusal phase)
  (case phase
    ((rule) "a rule cannot change the world; ask for the change with `repair!'")
    ((draw) "drawing cannot change the world; make the change in another set")
    (else #f)))

(define (read-only?)
  (and (fluid-ref %refusal) #t))

(define (call-with-phase phase thunk)
  (with-fluids ((%phase phase) (%refusal (refusal phase)))
    (thunk)))

(define-syntax-rule (with-phase phase body ...)
  (call-with-phase phase (lambda () body ...)))

;; A form in which time stands still, by name, or #f.
(define %inside (make-fluid #f))

(define (call-inside name thunk)
  (with-fluid* %inside name thunk))

(define %forked (make-fluid #f))

(define (forked?)
  "Return true if the game is visiting another world than its own.  What is done
there is not recorded, kept on the timeline, or undone."
  (fluid-ref %forked))

(define (call-in-world world thunk)
  "Call THUNK between the ticks of WORLD, a handle, which has its changes afterwards."
  (%swap-world! world)
  (unwind-protect (with-fluids ((%forked #t) (%inside #f))
                    (with-phase 'edit (thunk)))
    (%swap-world! world)))

(define (check-between-ticks what)
  "Raise an error about WHAT, a phrase, if a tick, a frame or a query is under way."
  (let ((inside (cond ((eq? (current-phase) 'draw) "drawing")
                      ((not (editing?)) "a tick")
                      ((%query-open?) "a query")
                      (else (fluid-ref %inside)))))
    (when inside
      (fail "~a cannot be done inside ~a" what inside))))

(define (check-not-forked what)
  "Raise an error about WHAT unless this is the game's own world, between ticks."
  (check-between-ticks what)
  (when (forked?)
    (fail "~a cannot be done on a fork" what)))
