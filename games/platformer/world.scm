;;; What the platformer is made of.

(define-module (games platformer world)
  #:use-module (reprise)
  #:export (position size velocity runner solid coin score
            knight ground gold
            jump
            tile level-width))

(define tile 32)
(define level-width (* 46 tile))

(define-component position "The top left corner." (x f64) (y f64))
(define-component size (width f64 tile) (height f64 tile))
(define-component velocity (x f64) (y f64))
(define-component runner (grounded? bool) (facing i32 1) (home-x f64) (home-y f64))
(define-component solid)
(define-component coin)

(define-resource score (coins i32))

(define-template knight position (size #:width 24) velocity runner)
(define-template ground position size solid)
(define-template gold position (size #:width 16 #:height 16) coin)

(define-event jump "WHO has left the ground, at SPEED upward." who speed)
