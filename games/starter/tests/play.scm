;;; `reprise test' runs this, with the game loaded.  Time moves only by `step!'.

(use-modules (games starter main) (reprise) (reprise space) (srfi srfi-64))

(test-begin "play")

(press-key! 'right)
(step! (seconds 1))
(test-equal "walking over a coin gathers it" 1 (resource-ref score 'coins))

(step! (seconds 1))
(test-equal "walking off the screen breaks a rule" '(off-screen)
  (map violation-rule (violations)))
(test-assert "whose repair brings the player back"
  (< (field-ref (named 'hero) position 'x) 640))

(test-end)
