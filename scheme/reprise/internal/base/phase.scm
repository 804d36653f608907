;;; What the game's thread is in the middle of, and what that allows.

(define-module (reprise internal base phase)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:export (current-phase
            editing?
            saving?
            read-only?
            with-phase
            writer?
            tick-writer
            writing-for-tick?
            outside-writer
            save-writer
            engine-writer
            untracked-writer
            with-writer
            forked?
            fork-depth
            looking-ahead?
            call-standing-in
            under-play?
            own-world
            call-keeping-world
            call-in-world
            call-inside
            check-between-ticks
            check-not-forked))

;; One of `edit' (between ticks), `tick', `rule' and `draw'.
(define %phase (make-fluid 'edit))

(define-inlinable (current-phase)
  (fluid-ref %phase))

(define-inlinable (editing?)
  (eq? (current-phase) 'edit))

;; True while a saved file is being compiled or evaluated.  It is false for a first load,
;; and for what the user asks to have evaluated.
(define saving? (make-parameter #f))

(define (refusal phase)
  (case phase
    ((rule) "a rule cannot change the world; ask for the change with `repair!'")
    ((draw) "drawing cannot change the world; make the change in another set")
    (else #f)))

(define (read-only?)
  (and (fluid-ref %read-only-reason) #t))

;; The write barrier finds in the fluid `%writer' on whose behalf the user's objects are
;; being changed: one of these, or #f for an edit.  Each tick, each fork and each drawing
;; system has its own.
(define-record-type <writer>
  (make-writer kind)
  writer?
  (kind writer-kind))                   ;as engine/guile/changes.h numbers them

(define (tick-writer) (make-writer 0))
(define outside-writer (make-writer 3))
(define (fork-writer) (make-writer 4))
(define save-writer (make-writer 5))    ;for the forms of a file that has been saved
(define engine-writer (make-writer 6))  ;makes whatever it changes the world's
(define untracked-writer (make-writer 7))

(define-syntax-rule (with-writer writer body ...)
  (with-fluids ((%writer writer))
    (%forget-logged!)
    body ...))

(define (writing-for-tick?)
  (eqv? (and=> (fluid-ref %writer) writer-kind) 0))

(define (writer-for phase)
  (case phase
    ((tick) (tick-writer))
    ((draw) (make-writer 1))
    ((rule) (make-writer 2))
    (else (if (writing-for-tick?) (fluid-ref %writer) (fork-writer)))))

(define (call-with-phase phase thunk)
  (with-fluids ((%phase phase)
                (%read-only-reason (refusal phase)))
    (with-writer (writer-for phase)
      (if (eq? phase 'tick)
          (dynamic-wind (lambda () #t) (lambda () (thunk)) (lambda () (%forget-logged!)))
          (thunk)))))

(define-syntax-rule (with-phase phase body ...)
  (call-with-phase phase (lambda () body ...)))

;; The name of the form under way in which no tick or jump is allowed, or #f.
(define %inside (make-fluid #f))

(define (call-inside name thunk)
  (with-fluid* %inside name thunk))

(define %forks (make-fluid 0))
(define most-forks 16)

(define (fork-depth)
  (fluid-ref %forks))

(define-inlinable (forked?)
  (> (fluid-ref %forks) 0))

;; The depth of the fork that stands in for the game's own world, as its ticks are run
;; again.
(define %stand-in (make-fluid 0))

(define (call-standing-in thunk)
  (with-fluid* %stand-in (fork-depth) thunk))

(define (looking-ahead?)
  "Return true on a fork: in a world that is not the game's own."
  (and (forked?) (> (fork-depth) (fluid-ref %stand-in))))

(define %under-play (make-fluid #f))

(define (under-play?)
  "Return true in a tick or a frame, or on a fork that one has made."
  (or (not (editing?)) (fluid-ref %under-play)))

;; A handle on the game's own world as it was between ticks, while the one in use is a fork
;; or is half way through a tick; or else #f.  It is what a crash leaves to be saved.
(define between-ticks #f)
(define (own-world) between-ticks)

(define (call-keeping-world world thunk clean-up)
  "Call THUNK, during which the handle WORLD has the world that the caller was in; and
however that is left, CLEAN-UP."
  (let ((outermost? (and (not between-ticks) (%game-thread?))))
    (unwind-protect (begin (when outermost? (set! between-ticks world))
                           (thunk))
      (when outermost?
        (set! between-ticks #f))
      (clean-up))))

(define (call-in-world world thunk)
  "Call THUNK between the ticks of WORLD, a handle, which has its changes afterwards.
What is done there is not recorded, kept on the timeline, or undone."
  (when (= (fluid-ref %forks) most-forks)
    (fail "forks are nested ~a deep; a system that looks ahead runs on the fork too, so \
have it ask `forked?' first" most-forks))
  (%swap-world! world)
  (call-keeping-world world
                      (lambda ()
                        (with-fluids ((%forks (+ (fluid-ref %forks) 1))
                                      (%under-play (under-play?))
                                      (%inside #f))
                          (with-phase 'edit (thunk))))
                      (lambda () (%swap-world! world))))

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
