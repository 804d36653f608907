;;; Camera rigs: the entities that have the `camera-rig' of (reprise cameras).  This works
;;; out where each looks, and moves them in a tick.  A view here is a definition, or #f for
;;; the whole picture of a game that has none.

(define-module (reprise internal gameplay rigs)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay points)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (stock-definition
            rig?
            rig-view
            rig-of-view
            current-rig
            rig-pose
            rigs-activity
            move-rigs!))

(define (stock-definition name)
  "Return the definition of NAME, if it is that of (reprise cameras) and not a game's own."
  (let ((definition (lookup name)))
    (and definition
         (equal? (module-name (definition-module definition)) '(reprise cameras))
         definition)))

(define-derived (rig-schema)
  (and (stock-definition 'camera-rig) (schema-named 'camera-rig)))

(define (rigs)
  (if (rig-schema) (%matches (list (rig-schema)) '()) '()))

(define (rig? object)
  (and (rig-schema) (exact-integer? object) (%has? object (rig-schema))))

(define (field rig name)
  (%field-ref rig (rig-schema) name #f))

(define (checked-field rig name valid? wanted)
  (let ((value (field rig name)))
    (unless (valid? value)
      (fail "the `~a' of the `camera-rig' of entity ~a is ~s; it must be ~a"
            name rig value wanted))
    value))

(define (number rig name) (checked-field rig name finite? "finite"))
(define (extent rig name) (checked-field rig name (lambda (n) (>= n 0)) "0 or more"))
(define (zoom rig) (checked-field rig 'zoom positive-number? "a positive number"))
(define (point rig x y) (make-rectangular (number rig x) (number rig y)))

(define (living-entity rig name component)
  "Return the entity in RIG's field NAME, which must have COMPONENT; or #f if it is dead."
  (define (suitable? entity)
    (and (lookup component 'component) (%has? entity (schema-named component))))
  (and (%alive? (field rig name))
       (checked-field rig name suitable?
                      (simple-format #f "an entity with a `~a'" component))))

;;; Rigs and views.

(define (rig-view rig)
  (match (field rig 'view)
    (#f (main-view))
    (name (require-definition name 'view))))

(define (rig-of-view view)
  "Return the rig that VIEW looks through, or #f."
  (define (better a b)
    (let ((lead (- (field a 'priority) (field b 'priority))))
      (if (or (positive? lead) (and (zero? lead) (< a b))) a b)))
  (reduce better #f (filter (lambda (rig) (eq? (rig-view rig) view)) (rigs))))

(define* (current-rig #:optional view)
  "Return the camera rig of VIEW, by default the main one, or #f if it has none."
  (rig-of-view (if view (require-definition view 'view) (main-view))))

;;; Bounds.  Edges are a list of the left, the top, the right and the bottom.

(define no-edges '(-inf.0 -inf.0 +inf.0 +inf.0))

(define (map-edges map)
  "Return the edges of the smallest rectangle that holds the tiles of MAP."
  (receive (column row columns rows) (tile-bounds map)
    (define (corner across down)
      (receive xy (tile->world map (+ column across -0.5) (+ row down -0.5)) xy))
    (if (zero? columns)
        no-edges
        (receive (xs ys) (unzip2 (list (corner 0 0) (corner columns 0)
                                       (corner 0 rows) (corner columns rows)))
          (list (apply min xs) (apply min ys) (apply max xs) (apply max ys))))))

(define (rig-edges rig)
  (map (lambda (name otherwise)
         (let ((edge (checked-field rig name (negate nan?) "a number")))
           (if (finite? edge) edge otherwise)))
       '(left top right bottom)
       (or (and=> (living-entity rig 'bounds 'tilemap) map-edges) no-edges)))

(define (clamp low x high)
  (max low (min x high)))

(define (bounder rig)
  "Return a procedure that gives the nearest point to its own that RIG can have in its
middle and see nothing out of bounds.  Bounds that are too small for that are centred."
  (define (keep-in low x high span)
    (if (> span (- high low))
        (/ (+ low high) 2)
        (clamp (+ low (/ span 2)) x (- high (/ span 2)))))
  (match (append (rig-edges rig) (area-of (rig-view rig)))
    ((left top right bottom _ _ width height)
     (let ((along (/ (abs (cos (number rig 'angle))) (zoom rig)))
           (across (/ (abs (sin (number rig 'angle))) (zoom rig))))
       (lambda (point)
         (make-rectangular
          (keep-in left (real-part point) right (+ (* along width) (* across height)))
          (keep-in top (imag-part point) bottom (+ (* across width) (* along height)))))))))

;;; Following.

(define (aim rig)
  "Return the point that RIG follows, or #f.  One that is not finite would never be left."
  (and=> (living-entity rig 'target 'position)
         (lambda (target)
           (let ((aim (+ (position-of target) (point rig 'offset-x 'offset-y))))
             (and (finite-point? aim) aim)))))

(define (beyond-dead-zone rig way)
  "Return the part of the vector WAY, from the middle of RIG, that is out of its dead zone."
  (define turn (make-polar 1.0 (number rig 'angle)))
  (define (excess length name)
    (let ((reach (/ (extent rig name) (zoom rig) 2)))
      (- length (clamp (- reach) length reach))))
  (let ((seen (/ way turn)))
    (* turn (make-rectangular (excess (real-part seen) 'dead-zone-width)
                              (excess (imag-part seen) 'dead-zone-height)))))

(define (middle rig bounded)
  "Return the middle of RIG.  A snap and the bounds count at once, not from the next move,
so that the first frame of a level is right, and so is an edit of a paused game."
  (bounded (or (and (field rig 'snap?) (aim rig)) (point rig 'x 'y))))

(define (rig-pose rig)
  "Return the point that RIG has in its middle, its zoom and its angle."
  (values (middle rig (bounder rig)) (zoom rig) (number rig 'angle)))

(define (next-middle rig)
  (let* ((bounded (bounder rig))
         (here (middle rig bounded))
         (goal (match (aim rig)
                 (#f here)
                 (aim (bounded (+ here (beyond-dead-zone rig (- aim here)))))))
         (half-life (extent rig 'smoothing))
         (elapsed (if (field rig 'real-time?) (tick-length) dt)))
    (if (zero? half-life)
        goal
        (+ here (* (- goal here) (- 1 (expt 0.5 (/ elapsed half-life))))))))

(define (move! rig)
  (let ((next (next-middle rig)))
    (for-each (lambda (name value) (%field-set! rig (rig-schema) name #f value))
              '(x y snap?)
              (list (real-part next) (imag-part next) #f))))

(define rigs-activity (make-activity "the camera rigs" #f))

(define (move-rigs! attempt)
  "Move each rig on by one tick, and return true if there are any.  ATTEMPT is to call the
thunk that moves one, which changes nothing if it fails."
  (match (rigs)
    (() #f)
    (all (with-activity rigs-activity
           (for-each (lambda (rig) (attempt (lambda () (move! rig)))) all))
         #t)))
