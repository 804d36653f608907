;;; What the player can do, with the keyboard or a gamepad.

(define-module (games platformer controls)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise input)
  #:use-module (reprise physics)
  #:export (run leap drop confirm))

(define-action run #:negative (left a pad-left) #:positive (right d pad-right)
  #:axis pad-left-x)
(define-action leap space up w pad-a)
(define-action drop down s pad-down pad-left-stick-down)
(define-action confirm return space pad-start pad-a)

(define-system heed ((h hero) (b body) (not dying)) #:set playing
  (when (action-pressed? leap)
    (set! h.asked (current-tick))
    (when b.ground
      (emit! (wish #:who h)))))
