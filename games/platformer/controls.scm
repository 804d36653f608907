;;; What the player can do, with the keyboard or a gamepad.

(define-module (games platformer controls)
  #:use-module (games platformer story)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:export (run leap descend))

(define-action run #:negative (left a pad-left) #:positive (right d pad-right)
  #:axis pad-left-x)
(define-action leap space up w pad-a)
(define-action descend down s pad-down pad-left-stick-down)
(define-action time-out escape pad-start)

(define-system heed ((h hero) (b body) (not dying)) #:set playing
  (when (action-pressed? leap)
    (set! h.asked (current-tick))
    (when b.ground (emit! (wish #:who h)))))

(define-system take-a-break () #:set playing
  (when (action-pressed? time-out) (push-mode! paused)))

(define-mode paused #:time-scale 0
  (wait-until (action-pressed? time-out))
  (pop-mode!))
