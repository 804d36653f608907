;;; Collision beyond boxes: circles, polygons, slopes and bounce.

(define-module (reprise shapes)
  #:use-module (reprise)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise internal physics polygons)
  #:use-module (reprise physics)        ;whose bodies, solids and triggers have these shapes
  #:export (collider
            footing
            bounce)
  #:re-export (cast-shape
               split-polygon))

(define-component collider
  "A SHAPE that takes the place of the hitbox's box, such as (circle 0 0 8); or those of a
tile map's tiles."
  (shape shape))

(define-component footing
  "Has a body stand and walk on slopes that rise by at most STEEPEST for each unit across,
and over what is no higher than STEP."
  (steepest f64 1.2) (step f64 1))

(define-component bounce
  "Has a body rebound with RESTITUTION times the speed at which it met something, if that
was more than THRESHOLD."
  (restitution f64 1) (threshold f64))
