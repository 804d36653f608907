;;; Holding a tick for the debugger.  Nothing stays on the stack: the tick is undone, as one
;;; that fails is, and debug/stops.scm runs it again on forks as far as the user wants to
;;; see.

(define-module (reprise internal tick holding)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:export (breakpoint
            on-breakpoint
            breakpoints-enabled?
            attach-debugger!
            input-taken?
            call-holding
            call-unless-held))

;; #f, or the thunk that `breakpoint' calls.
(define on-breakpoint (make-fluid #f))

(define (breakpoint)
  "Hold the tick here, for the debugger."
  (when (and (%game-thread?) (eq? (current-phase) 'tick))
    (and=> (fluid-ref on-breakpoint) (lambda (notify) (notify))))
  *unspecified*)

;; False where there is no one to go on.
(define breakpoints-enabled? (make-rare-parameter #t))

(define-record-type <debugger>
  (make-debugger holding? scout on-hold)
  debugger?
  (holding? debugger-holding?)
  (scout debugger-scout)
  (on-hold debugger-on-hold))

(define debugger #f)

(define (attach-debugger! holding? scout on-hold)
  "HOLDING? is a thunk that is true while the next tick is held.  SCOUT is called when a
tick has had its input, and returns `hold', `pass' to run it to its end, or #f to run it up
to any `breakpoint'.  ON-HOLD is called on `scout' or `breakpoint' once a tick has been
held."
  (set! debugger (make-debugger holding? scout on-hold)))

(define (input-taken?)
  (and debugger ((debugger-holding? debugger))))

(define holding (make-prompt-tag "holding"))

(define (hold!)
  (unless (forked?)
    (abort-to-prompt holding 'breakpoint)))

(define (call-holding thunk)
  "Call THUNK, which runs ticks, until one is held."
  (if (and debugger (breakpoints-enabled?) (not (forked?)))
      (call-with-prompt holding
        (lambda () (with-fluids ((on-breakpoint hold!)) (thunk)))
        (lambda (_ cause) ((debugger-on-hold debugger) cause)))
      (thunk)))

(define (call-unless-held attempt run!)
  "Return the value of ATTEMPT on RUN!, which runs a tick, unless the scout holds that."
  (case (and debugger (eq? (fluid-ref on-breakpoint) hold!) (not (forked?))
             ((debugger-scout debugger)))
    ((hold) (abort-to-prompt holding 'scout))
    ((pass) (with-fluids ((on-breakpoint #f)) (attempt run!)))
    (else (attempt run!))))
