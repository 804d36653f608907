;;; Picking: the outline of an entity, and finding the entity that is under the pointer.

(define-module (reprise internal draw picking)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay staggering)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (srfi srfi-1)
  #:export (outline-of
            has-collider?
            piece-outline
            bounds-of
            depth-of
            cell-outline
            tile-map?
            tile-maps
            entities-between
            entity-under-pointer))

;;; Outlines: lists of corners, each a list of an x and a y.

(define (corners left top width height)
  (let ((right (+ left width))
        (bottom (+ top height)))
    `((,left ,top) (,right ,top) (,right ,bottom) (,left ,bottom))))

(define (translated outline x y)
  (map (match-lambda ((across down) (list (+ x across) (+ y down)))) outline))

(define (sprite-outline entity x y)
  (match (stock-fields entity 'sprite 'image 'hidden? 'frame 'angle 'scale-x 'scale-y)
    (((? symbol? image) #f frame (? finite? angle) (? finite? wider) (? finite? taller))
     (translated (map (match-lambda
                        ((across down)
                         (let ((point (* (make-rectangular (* across wider) (* down taller))
                                         (make-polar 1 angle))))
                           (list (real-part point) (imag-part point)))))
                      (apply corners (image-box image frame)))
                 x y))
    (_ #f)))

(define far 1e14)
(define most-pieces 2000)

(define (has-collider? entity)
  "Return true if ENTITY has a shape in place of its hitbox's box, or of its tiles' cells."
  (and (shapes?)
       (match (stock-fields entity 'collider 'shape) ((shape) (and shape #t)) (#f #f))))

(define (box-outline entity x y)
  (and=> (and (not (has-collider? entity)) (projection-ref entity 'box))
         (lambda (box) (translated (apply corners box) x y))))

(define (piece-outline piece)
  "Return the outline of PIECE, which is as from `pieces-in'."
  (define notch (/ (acos -1) 16))
  (define (arc middle away radius)
    (map (lambda (step)
           (let ((point (+ middle (* away radius (make-polar 1 (* notch step))))))
             (list (real-part point) (imag-part point))))
         (iota 17 -8)))
  (match piece
    (((? zero?) . corners) corners)
    ((radius . ends)
     (let* ((from (apply make-rectangular (first ends)))
            (to (apply make-rectangular (last ends)))
            (away (make-polar 1 (angle (- to from)))))
       (if (= from to)
           (append (cdr (arc to away radius)) (cdr (arc from (- away) radius)))
           (append (arc to away radius) (arc from (- away) radius)))))))

(define (bounds-of outline)
  "Return the left, top, width and height of OUTLINE, as a list."
  (match outline
    (((xs ys) ...)
     (let ((left (reduce min 0 xs)) (top (reduce min 0 ys)))
       (list left top (- (reduce max 0 xs) left) (- (reduce max 0 ys) top))))))

(define (collider-bounds entity)
  (match (and (has-collider? entity)
              (pieces-in entity (- far) (- far) (* 2 far) (* 2 far) most-pieces))
    ((or #f ()) #f)
    (pieces (bounds-of (append-map piece-outline pieces)))))

(define (collider-at? entity x y)
  (and (< (max (abs x) (abs y)) far)
       (any (lambda (piece) (encloses? (piece-outline piece) x y))
            (or (pieces-in entity x y 0 0 most-pieces) '()))))

(define (tile-map? entity)
  "Return true if ENTITY is a tile map whose cells have a position and a size."
  (match (list (stock-fields entity 'position 'x 'y)
               (stock-fields entity 'tilemap 'tile-width 'tile-height 'isometric?))
    ((((? finite?) (? finite?)) ((? positive-number?) (? positive-number?) _)) #t)
    (_ #f)))

(define (tile-maps)
  (match (stock-component 'tilemap)
    (#f '())
    (tilemap (sort (filter tile-map? (entities tilemap)) <))))

(define (staggered-box tiles column row columns rows)
  "Return the outline of the box around those cells, of which the ones at the ends tell."
  (define (ends first count)
    (map (lambda (index) (+ first (max 0 (min index (- count 1)))))
         (list 0 1 (- count 2) (- count 1))))
  (match (append-map (lambda (column)
                       (append-map (lambda (row) (cell-outline tiles column row))
                                   (ends row rows)))
                     (ends column columns))
    (((xs ys) ...)
     (let ((left (apply min xs)) (top (apply min ys)))
       (corners left top (- (apply max xs) left) (- (apply max ys) top))))))

(define* (cell-outline tiles column row #:optional columns rows)
  "Return the outline of the cell at COLUMN and ROW of the tile map TILES, which for a
hexagon has six corners; or of COLUMNS by ROWS from there."
  (cond ((not (staggered? tiles))
         (map (match-lambda
                ((column row)
                 (receive point (tile->world tiles (- column 1/2) (- row 1/2)) point)))
              (corners column row (or columns 1) (or rows 1))))
        (columns (staggered-box tiles column row columns rows))
        (else (apply translated
                     (map (lambda (corner) (list (real-part corner) (imag-part corner)))
                          (staggered-outline tiles column row))
                     (stock-fields tiles 'position 'x 'y)))))

(define pick-radius 6)                  ;in pixels, around what has only a position

(define (outline-of entity)
  "Return the outline of ENTITY, or #f if it is nowhere."
  (let ((x (projection-ref entity 'x))
        (y (projection-ref entity 'y))
        (near (* pick-radius (pixel-size))))
    (and x y
         (or (and (tile-map? entity)
                  (receive bounds (tile-bounds entity) (apply cell-outline entity bounds)))
             (sprite-outline entity x y)
             (box-outline entity x y)
             (and=> (collider-bounds entity) (lambda (box) (apply corners box)))
             (corners (- x near) (- y near) (* 2 near) (* 2 near))))))

(define (encloses? outline x y)
  (let ((sides (map (match-lambda*
                      (((x1 y1) (x2 y2)) (- (* (- x2 x1) (- y y1)) (* (- y2 y1) (- x x1)))))
                    outline (append (cdr outline) outline))))
    (and (not (every zero? sides))
         (or (every (negate negative?) sides) (every (negate positive?) sides)))))

;;; Under a flat camera, each entity at the point gets a score, and the highest wins.

(define (lineage entity)
  "Return ENTITY and its ancestors, as far as they are likely to matter."
  (unfold (match-lambda ((entity . depth) (or (not entity) (= depth 32))))
          car
          (match-lambda ((entity . depth) (cons (parent-of entity) (+ depth 1))))
          (cons entity 0)))

(define (score entity x y)
  "Return ENTITY's score for the point X, Y, as a list of numbers of which the earlier count
for more; or #f if it is not there."
  (define left (projection-ref entity 'x))
  (define top (projection-ref entity 'y))
  (define (under? outline-at)
    (and=> (outline-at entity left top) (lambda (outline) (encloses? outline x y))))
  (define (layer name)
    (or (any (lambda (entity)
               (match (stock-fields entity name 'layer) ((or (0) #f) #f) ((layer) layer)))
             (lineage entity))
        0))
  (define (hidden? entity)
    (equal? (stock-fields entity 'sprite 'hidden?) '(#t)))
  (define (distance)
    (magnitude (make-rectangular (- x left) (- y top))))
  (cond ((or (not left) (not top) (stock-fields entity 'parallax)) #f)
        ((tile-map? entity)
         (and (encloses? (outline-of entity) x y)
              (receive (column row) (world->tile entity x y) (tile-ref entity column row))
              (list 0 (layer 'tilemap) (%entity-slot entity))))
        ((and (under? sprite-outline) (not (any hidden? (lineage entity))))
         (list 3 (layer 'sprite) (- (distance)) (length (lineage entity))))
        ((if (has-collider? entity)
             (and (collider-at? entity x y) (collider-bounds entity))
             (and (under? box-outline) (projection-ref entity 'box)))
         => (match-lambda
              ((_ _ width height) (list 2 (- (* width height)) (- (distance))))))
        (else (and (<= (distance) (* pick-radius (pixel-size)))
                   (list 1 0 (- (distance)))))))

(define (candidates x y)
  "Return the few entities that may be at X, Y."
  (define (schema . stock) (and=> (apply stock-component stock) component-schema))
  (define near (* pick-radius (pixel-size)))
  (define sprite (schema 'sprite 'image 'frame 'scale-x 'scale-y))
  (define hitbox (schema 'hitbox 'x 'y 'width 'height))
  (define (frame-reach image frame) (apply + (map abs (image-box image frame))))
  (define found
    (append (tile-maps)
            (entities-with-own-box)
            (if (shapes?)
                (filter (lambda (entity) (collider-at? entity x y))
                        (entities (stock-component 'collider)))
                '())
            (match (schema 'position 'x 'y)
              (#f '())
              (position
               (%entities-reaching position sprite hitbox (list x y) near frame-reach)))))
  (for-each-projected (lambda (entity left top)
                        (when (or (<= (max (abs (- x left)) (abs (- y top))) near)
                                  (and sprite (%has? entity sprite))
                                  (and hitbox (%has? entity hitbox)))
                          (set! found (cons entity found)))))
  found)

(define (entities-between left top right bottom)
  "Return the entities whose places are in that rectangle, but for maps and backdrops."
  (define (inside? entity)
    (let ((x (projection-ref entity 'x)) (y (projection-ref entity 'y)))
      (and x y (<= left x right) (<= top y bottom)
           (not (tile-map? entity)) (not (stock-fields entity 'parallax)))))
  (define found
    (match (stock-component 'position 'x 'y)
      (#f '())
      (position (%entities-reaching (component-schema position) #f #f
                                    (list (/ (+ left right) 2) (/ (+ top bottom) 2))
                                    (/ (max (- right left) (- bottom top)) 2) (const 0)))))
  (for-each-projected (lambda (entity x y) (set! found (cons entity found))))
  (filter inside? found))

;;; Under a 3D camera, the entity whose position is shown nearest to the pointer wins.

(define pick-radius-3d 24)              ;in pixels

(define (depth-of entity)
  (match (stock-fields entity 'position 'z)
    (((? finite-number? z)) z)
    (_ 0)))

(define (score-3d entity)
  (let* ((x (projection-ref entity 'x))
         (y (projection-ref entity 'y))
         (gap (and x y (pixels-from-pointer x y (depth-of entity)))))
    (and gap (<= gap pick-radius-3d) (list (- gap)))))

(define (positioned-entities)
  (let ((found (match (stock-component 'position) (#f '()) (position (entities position)))))
    (for-each-projected (lambda (entity x y) (set! found (cons entity found))))
    found))

;;; Choosing.

(define (better? score other)
  (match (list score other)
    (((a . score) (b . other)) (or (> a b) (and (= a b) (better? score other))))
    (_ #t)))

(define (best score-of entities)
  (car (fold (lambda (entity best)
               (let ((score (score-of entity)))
                 (if (and score (better? score (cdr best))) (cons entity score) best)))
             '(#f . #f)
             entities)))

(define (entity-under-pointer)
  "Return the entity that the pointer is over, or #f."
  (receive (x y) (pointer-position)
    (cond ((camera-3d?) (best score-3d (positioned-entities)))
          (x (best (lambda (entity) (score entity x y)) (candidates x y)))
          (else #f))))
