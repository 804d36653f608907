;;; How a jump should feel.  `reprise test games/platformer' runs this, and the clips.

(use-modules (games platformer world) (reprise) (reprise modes) (reprise physics)
             (srfi srfi-64))

(define (height)
  (- 224 (field-ref (named 'hero) position 'y)))

(define (highest-point held)
  "Start afresh, hold Space for HELD ticks, and return how high the hero gets."
  (restart!)
  (switch-mode! 'playing)
  (step! 10)
  (press-key! 'space)
  (apply max (map-in-order (lambda (tick)
                             (when (= tick held) (release-key! 'space))
                             (step!)
                             (height))
                           (iota 60))))

(test-begin "jumping")
(test-assert "a full jump clears three tiles, and not four"
  (< (* 3 tile) (highest-point 60) (* 4 tile)))
(test-assert "a tap clears one, and not two"
  (< tile (highest-point 2) (* 2 tile)))
(test-equal "he comes down again" 0.0 (height))
(test-equal "and no rule minds" '() (violations))
(test-end)
