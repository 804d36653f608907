;;; What every part of Vigil shares: the fight's set, light, and simple ways to move.

(define-module (games vigil world)
  #:use-module (reprise game)
  #:export (combat sky lamp fleeting orbit turn yard-radius spot-of toward within-yard
            around random-direction))

;; This comes before any rule asks for `seconds'.  Frames are drawn between the ticks.
(define-game #:title "Vigil" #:size '(480 270) #:tick-rate 30)

(define-set combat "What goes on only while the night does.")

(define-resource sky "COLOR is the light that there is without any lamp."
  (color i32 #x2c2c58))

(define-component lamp (radius f64 30) (color i32 #xffffff))

(define turn (* 2 (acos -1)))
(define yard-radius 430)

(define (spot-of entity) (field-ref entity position 'xy))
(define (toward from to) (normalize (- to from)))
(define (random-direction) (make-polar 1.0 (random turn)))

(define (within-yard point)
  "Return POINT, or if it is outside the yard, the nearest that is not."
  (if (> (distance point 0) yard-radius) (* yard-radius (normalize point)) point))

(define* (around count #:optional (first 0))
  "Return COUNT directions that are evenly spread, from the angle FIRST."
  (map (lambda (angle) (make-polar 1.0 angle)) (iota count first (/ turn count))))

(define-system drift ((p position) (v velocity))
  (set! p.xy (+ p.xy (* dt v.xy))))

(define-component orbit "Goes round CENTRE, at SPEED radians a second."
  (centre entity) (radius f64) (angle f64) (speed f64 3))

(define-system circle ((o orbit) (p position))
  (set! o.angle (+ o.angle (* o.speed dt)))
  (with-entity o.centre ((c position))
    (set! p.xy (+ c.xy (make-polar o.radius o.angle)))))

(define-component fleeting "Lasts for SPAN seconds." (span f64 1) (age f64))

(define-system expire ((f fleeting))
  (set! f.age (+ f.age dt))
  (when (>= f.age f.span)
    (despawn! f)))
