;;; Going straight to a point, as walkers, flyers and shots all do.

(define-module (games tower-defense motion)
  #:use-module (games tower-defense world)
  #:use-module (reprise)
  #:use-module (reprise sprites)
  #:export (course head-for! distance-left arrived?))

(define-component course
  "Bound for X, Y at SPEED pixels a second, times PACE."
  (x f64)
  (y f64)
  (speed f64)
  (pace f64 1))

(define (hypot x y)
  (sqrt (+ (* x x) (* y y))))

(define (head-for! mover goal)
  "Send MOVER to where the entity GOAL is now."
  (with-entity goal ((p position))
    (attach! mover (course #:x p.x #:y p.y))))

(define (distance-left mover)
  (with-entity mover ((p position) (c course))
    (hypot (- c.x p.x) (- c.y p.y))))

(define (arrived? mover)
  (zero? (distance-left mover)))

(define-system advance ((p position) (c course)) #:set battle
  (let ((stride (* c.speed c.pace dt))
        (distance (hypot (- c.x p.x) (- c.y p.y))))
    (cond ((<= distance stride)
           (set! p.x c.x)
           (set! p.y c.y))
          (else
           (set! p.x (+ p.x (* (- c.x p.x) (/ stride distance))))
           (set! p.y (+ p.y (* (- c.y p.y) (/ stride distance))))))))
