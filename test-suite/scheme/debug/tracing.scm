;;; A tick that the debugger has instrumented is the same as any other.

(use-modules (reprise) (reprise internal debug tracing) (reprise internal replay session)
             (reprise internal tick tick) (reprise profile) (srfi srfi-64)
             (support harness))

(test-begin "tracing")

(load-game (in-source "games/platformer"))
(replay! (load-recording (in-source "games/platformer/win.recording")))

(define steps 0)

(while (replaying?)
  (call-tracing tick! #:on-step (lambda (row) (outside-world (set! steps (+ steps 1)))))
  (step! 39))

(test-assert "the platformer's ticks are stepped through" (> steps 1000))
(test-equal "and come out as they were recorded" #f (replay-divergence))

(test-end)
