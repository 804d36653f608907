;;; What the player can do, with the keyboard or a gamepad.

(define-module (games platformer controls)
  #:use-module (reprise input)
  #:export (run leap drop confirm))

(define-action run #:negative (left a pad-left) #:positive (right d pad-right)
  #:axis pad-left-x)
(define-action leap space up w pad-a)
(define-action drop down s pad-down pad-left-stick-down)
(define-action confirm return space pad-start pad-a)
