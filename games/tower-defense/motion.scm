;;; Going straight to a point, as walkers, flyers and shots all do.

(define-module (games tower-defense motion)
  #:use-module (games tower-defense world)
  #:use-module (reprise game)
  #:export (course head-for! distance-left arrived?))

(define-component course
  "Bound for X, Y at SPEED pixels a second, times PACE."
  (x f64)
  (y f64)
  (speed f64)
  (pace f64 1))

(define (head-for! mover goal)
  "Send MOVER to where the entity GOAL is now."
  (with-entity goal ((p position))
    (attach! mover (course #:xy p.xy))))

(define (distance-left mover)
  (with-entity mover ((p position) (c course))
    (distance p.xy c.xy)))

(define (arrived? mover)
  (zero? (distance-left mover)))

(define-system advance ((p position) (c course)) #:set combat
  (let ((stride (* c.speed c.pace dt))
        (left (distance p.xy c.xy)))
    (set! p.xy (if (<= left stride) c.xy (lerp p.xy c.xy (/ stride left))))))
