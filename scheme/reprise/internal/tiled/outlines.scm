;;; Turning the outline of a Tiled object into the pieces of a collision shape.  A point is
;;; a complex number here, and a transform is an affine procedure from one to another.

(define-module (reprise internal tiled outlines)
  #:use-module (ice-9 match)
  #:use-module (reprise internal physics polygons)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (srfi srfi-1)
  #:export (list->point
            point->list
            turned
            outline-pieces))

(define (list->point parts)
  (apply make-rectangular parts))

(define (point->list point)
  (list (real-part point) (imag-part point)))

(define half-turn (acos -1))

(define (turned object point)
  "Return POINT, turned about zero as OBJECT is; exactly, if that is by right angles."
  (let ((quarters (/ (object-rotation object) 90)))
    (* point (if (integer? quarters)
                 (list-ref '(1 +i -1 -i) (modulo (inexact->exact quarters) 4))
                 (make-polar 1 (* quarters half-turn 1/2))))))

(define least-length 0.002)
(define line-radius 1/64)
(define arc-points 16)                  ;in half a turn

(define (leave-out why)
  (warn-here "it ~a, so it has no collision shape" why)
  '())

(define (polygon points transform)
  (convex-pieces (map (compose point->list transform) points) leave-out))

(define (capsule from to radius)
  (if (< (magnitude (- to from)) least-length)
      `(circle ,@(point->list from) ,radius)
      `(capsule ,@(point->list from) ,@(point->list to) ,radius)))

(define (rounded from to radius transform)
  "Return the pieces of all that is within RADIUS of the line FROM one point TO another.  It
becomes a polygon if TRANSFORM stretches it."
  (define (image direction) (- (transform direction) (transform 0)))
  (define (arc middle start)
    (map (lambda (step)
           (+ middle (make-polar radius (+ start (* half-turn (/ step arc-points))))))
         (iota (+ arc-points 1))))
  (define (near? a b) (< (magnitude (- a b)) 1e-9))
  (let ((across (* +i (image 1))) (side (- (angle (- to from)) (/ half-turn 2))))
    (cond ((< (* radius (magnitude across)) least-length) (leave-out "has no area"))
          ((or (near? across (image +i)) (near? across (image -i)))
           (list (capsule (transform from) (transform to) (* radius (magnitude across)))))
          (else (polygon (append (arc to side) (arc from (+ side half-turn))) transform)))))

(define (outline-pieces object transform)
  "Return the pieces that fill OBJECT, which is taken to be at zero and not turned, after
TRANSFORM.  If there are none, warn of that."
  (define points (map list->point (object-points object)))
  (parameterize ((error-context (metadata-context (object-metadata object))))
    (match (cons (object-shape object) (object-size object))
      (('polygon . _) (polygon points transform))
      (('polyline . _)
       (match (map transform points)
         ((or () (_)) (leave-out "has no length"))
         (points (map (lambda (from to) (capsule from to line-radius))
                      points (cdr points)))))
      (('ellipse (? positive? width) height)
       (rounded 0 0 (/ width 2)
                (lambda (point)
                  (transform (make-rectangular
                              (+ (real-part point) (/ width 2))
                              (+ (* (imag-part point) (/ height width)) (/ height 2)))))))
      (('capsule width height)
       (let* ((radius (/ (min width height) 2)) (inset (make-rectangular radius radius)))
         (rounded inset (- (make-rectangular width height) inset) radius transform)))
      ((_ width height)
       (polygon (map make-rectangular (list 0 width width 0) (list 0 0 height height))
                transform)))))
