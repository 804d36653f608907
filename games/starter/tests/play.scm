;;; `reprise test' runs this, with the game loaded and its names in sight.  Time moves only
;;; by `step!'.

(press-key! 'right)
(step! (seconds 1))
(test-equal "walking over a coin gathers it" 1 (resource-ref score 'coins))

(step! (seconds 1))
(test-equal "walking off the screen breaks a rule" '(off-screen)
  (map violation-rule (violations)))
(test-assert "whose repair brings the player back"
  (< (field-ref (named 'hero) position 'x) 640))
