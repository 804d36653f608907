(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "platformer")

(load-game (in-source "games/platformer"))
(use-modules (games platformer world))

(define (hero-field component field) (field-ref (car (entities runner)) component field))

(define (jump-height . switches)
  (restart!)
  (for-each (lambda (switch) (switch)) switches)
  (step! 2)
  (press-key! 'space)
  (let ((ground (hero-field position 'y)))
    (- ground (apply min (map-in-order (lambda (_) (step!) (hero-field position 'y)) (iota 90))))))

(define (fault!) (enable! 'faults))
(define normal (jump-height))

(test-approximate "a jump is about v²/2g high" 90 normal 5)
(test-equal "it lands, and breaks no rule" '(#t ()) (list (hero-field runner 'grounded?) (violations)))
(test-assert "the fault makes it far higher"
  (> (jump-height fault! (lambda () (disable! 'jump-too-high))) (* 2.5 normal)))
;; The rule sees the jump at the end of its first tick, which has been flown by then.
(test-approximate "and the rule repairs it" normal (jump-height fault!) 16)
(test-equal "in the tick of the jump" '(3) (map violation-tick (violations)))

(restart!)
(press-key! 'right)
(step! 45)
(test-equal "running collects a coin" '(1 11)
  (list (resource-ref score 'coins) (length (entities coin))))
(test-assert "and a pit leads back to the start"
  (any (lambda (_) (step!) (< (hero-field position 'x) 70)) (iota 200)))

(test-end)
