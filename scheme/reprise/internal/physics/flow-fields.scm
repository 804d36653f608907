;;; Flow fields: the way to the nearest goal from every tile of a map.
;;;
;;; A field is a value that never changes, so a game may keep one in the world.  The costly
;;; part of it is remembered under all that it follows from, which no replay can tell.

(define-module (reprise internal physics flow-fields)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base memos)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal gameplay points)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal physics paths)
  #:use-module (reprise internal world components)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-4)
  #:use-module (srfi srfi-9 gnu)
  #:export (flow-field
            flow-waypoint
            flow-direction
            flow-distance))

(define-record-type <flow-field>
  (make-flow-field flows frame goals)
  flow-field?
  (flows field-flows)                   ;these are as engine/guile/flows.c takes them
  (frame field-frame)
  (goals field-goals))

(set-record-type-printer! <flow-field>
  (lambda (field port) (display "#<flow-field>" port)))

(define remembered-flows
  (let ((bytes (* 64 1024 1024)) (fields 64))
    (make-memo bytes (lambda (flows) (max (bytevector-length flows) (/ bytes fields))))))

(define (goal-points goals)
  (define (gone? goal)
    (or (not goal) (and (exact-integer? goal) (not (%alive? goal)))))
  (map ->point (remove gone? (if (list? goals) goals (list goals)))))

(define (frame-of map)
  (call-with-geometry map
    (lambda (left top width height isometric?)
      (receive bounds (tile-bounds map)
        (apply f64vector left top width height (if isometric? 1 0) bounds)))))

(define* (flow-field map goals #:key (cost default-cost) diagonal?)
  "Return the cheapest ways across the tile map MAP to GOALS: a point, an entity, or a list
of those.  COST and DIAGONAL? are as for `find-path'."
  (define tilemap (schema-named 'tilemap))
  (define (spot point)
    (receive spot (world->tile map (real-part point) (imag-part point)) spot))
  (let* ((costs (frame-costs map cost))
         (points (goal-points goals))
         (request (list (map-in-order spot points) costs (and diagonal? #t))))
    (make-flow-field (remembered-flows (cons (%grid-key map tilemap) request)
                                       (lambda () (apply %find-flows map tilemap request)))
                     (frame-of map)
                     (list->vector points))))

(define (check-field object)
  (unless (flow-field? object)
    (fail "expected what `flow-field' returns, but got ~s" object)))

(define (flow-waypoint field from)
  "Return the point to head for FROM a point or an entity: the middle of the next tile, or
in the tile of a goal, that goal.  Return #f if there is no way."
  (check-field field)
  (%flow-waypoint (field-flows field) (field-frame field) (field-goals field)
                  (->point from)))

(define (flow-direction field from)
  "Return the vector of length 1 FROM a point or an entity toward its `flow-waypoint'.  It
is zero at a goal, and where there is no way."
  (let* ((point (->point from))
         (way (- (or (flow-waypoint field point) point) point))
         (length (magnitude way)))
    (if (positive? length) (/ way length) 0.0+0.0i)))

(define (flow-distance field from)
  "Return the cost of the way FROM the tile of a point or an entity, or #f for no way."
  (check-field field)
  (%flow-cost (field-flows field) (field-frame field) (->point from)))
