;;; Reading the world's clock, and whether the running code goes by it or by the ticks.
;;; gameplay/game-time.scm changes it.

(define-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:export (game-time
            frozen?
            real-time?
            call-in-time
            present-time
            present-scale
            time-since))

(define (game-time)
  "Return the sum of the time scales of all ticks so far, with the present one."
  (%game-time))

(define-inlinable (frozen?)
  "Return true if no game time passes in the present tick, or between ticks in the last."
  (eq? (%tick-scale) 0))

(define-inlinable (real-time?)
  (fluid-ref %real-time))

(define (call-in-time real-time? thunk)
  "Call THUNK in real time if REAL-TIME? is true, or else in game time."
  (with-fluid* %real-time (and real-time? #t) thunk))

(define (present-time)
  (if (real-time?) (%world-tick #f) (%game-time)))

(define (time-since tick)
  "Return how much of the present time has passed since the end of TICK."
  (%elapsed tick (real-time?)))

(define-inlinable (present-scale)
  (if (real-time?) 1 (%tick-scale)))
