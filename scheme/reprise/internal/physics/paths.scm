;;; Pathfinding: the cheapest path across a tile map.  The search itself is in C.

(define-module (reprise internal physics paths)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base memos)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay staggering)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal world components)
  #:export (default-cost
            frame-costs
            find-path))

(define (default-cost frame)
  (and frame 1))

(define (frame-cost cost frame)
  (let ((value (cost frame)))
    (unless (or (not value) (and (real? value) (<= 1e-15 value 1e15)))
      (fail "#:cost gave ~s for ~a; it must give a positive number up to 1e15, or #f \
where there is no way in"
            value (if frame (simple-format #f "frame ~a" frame) "no tile")))
    (cons frame value)))

(define remembered-frames (make-memo 16))

(define (frame-costs map cost)
  "Return an alist of what COST gives for those frames of MAP that can be entered."
  (define tilemap (schema-named 'tilemap))
  (unless (procedure? cost)
    (fail "#:cost takes a procedure of a frame, not ~s" cost))
  (when (staggered? map)
    (fail "paths are not found on a hexagonal or staggered map, such as entity ~a" map))
  (filter cdr (map-in-order (lambda (frame) (frame-cost cost frame))
                            (remembered-frames (%grid-key map tilemap)
                                               (lambda () (%tile-frames map tilemap))))))

(define* (find-path map from-column from-row to-column to-row
                    #:key (cost default-cost) diagonal?)
  "Return the cheapest path within the bounds of MAP, as a list of (column row) from the
first step to the goal, or #f.  COST takes a frame, or #f for no tile, and returns the
cost of entering such a tile, or #f if it cannot be entered.  By default every tile
costs 1, and there is no way where there is none."
  (check-spot from-column from-row)
  (check-spot to-column to-row)
  (%find-path map (schema-named 'tilemap)
              (list from-column from-row) (list to-column to-row)
              (frame-costs map cost) diagonal?))
