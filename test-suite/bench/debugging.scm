;;; Questions about ten minutes of the platformer, all on one timeline, and steps through
;;; its last tick.  The slowest questions are those that have to look at every kept world.

(use-modules (reprise) (reprise input)
             (support commands) (support harness) (support timing))

(define game (load-game (in-source "games/platformer")))
(define score (module-ref game 'score))
(define state (seed->random-state 1))

(press-key! 'return)
(step! 5)
(release-key! 'return)
(resource-set! score 'lives 9999)
(while (< (current-tick) (seconds 600))
  (for-each (lambda (key share)
              ((if (< (random 1.0 state) share) press-key! release-key!) key))
            '(space right left) '(0.5 0.55 0.4))
  (step! 15))

(define (ask label command)
  (row label "~,1f ms" (/ (nanoseconds (lambda () (type-at-repl game command))) 1e6)))

(heading "Debugging ten minutes of the platformer")
(ask "the first question" ",who hero velocity.y")
(ask ",who, of a busy field" ",who hero velocity.x")
(ask ",who, of one that never changed" ",who record.coins")
(ask ",when, of what never held" ",when (< (resource-ref score 'lives) 0)")
(ask ",events, with none to find" ",events nothing")
(ask "holding a tick" ",debug hero")
(ask "a step" ",next")
(ask "a step back" ",back")
