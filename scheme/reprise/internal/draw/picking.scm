;;; Picking: the shape that an entity has for the pointer, and which one is under it.

(define-module (reprise internal draw picking)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (outline-of
            depth-of
            cell-outline
            tile-map?
            tile-maps
            entity-under-pointer))

;;; Outlines: lists of four corners, each a list of an x and a y.

(define (corners left top width height)
  (let ((right (+ left width))
        (bottom (+ top height)))
    `((,left ,top) (,right ,top) (,right ,bottom) (,left ,bottom))))

(define (placed outline x y)
  (map (match-lambda ((across down) (list (+ x across) (+ y down)))) outline))

(define (sprite-outline entity x y)
  (match (stock-fields entity 'sprite 'image 'hidden? 'frame 'angle 'scale-x 'scale-y)
    (((? symbol? image) #f frame (? finite? angle) (? finite? wider) (? finite? taller))
     (placed (map (match-lambda
                    ((across down)
                     (let ((point (* (make-rectangular (* across wider) (* down taller))
                                     (make-polar 1 angle))))
                       (list (real-part point) (imag-part point)))))
                  (apply corners (image-box image frame)))
             x y))
    (_ #f)))

(define (box-outline entity x y)
  (and=> (projection-ref entity 'box) (lambda (box) (placed (apply corners box) x y))))

(define (tile-map? entity)
  "Return true if ENTITY is a tile map whose cells have a place and a size."
  (match (list (stock-fields entity 'position 'x 'y)
               (stock-fields entity 'tilemap 'tile-width 'tile-height 'isometric?))
    ((((? finite?) (? finite?)) ((? positive-number?) (? positive-number?) _)) #t)
    (_ #f)))

(define (tile-maps)
  (match (stock-component 'tilemap)
    (#f '())
    (tilemap (sort (filter tile-map? (entities tilemap)) <))))

(define* (cell-outline tiles column row #:optional (columns 1) (rows 1))
  "Return the outline of COLUMNS by ROWS of the tile map TILES, from COLUMN and ROW."
  (map (match-lambda
         ((column row)
          (receive point (tile->world tiles (- column 1/2) (- row 1/2)) point)))
       (corners column row columns rows)))

(define reach 6)                        ;in pixels, around what has only a place

(define (outline-of entity)
  "Return the outline of ENTITY, or #f if it is nowhere."
  (let ((x (projection-ref entity 'x))
        (y (projection-ref entity 'y))
        (near (* reach (pixel-size))))
    (and x y
         (or (and (tile-map? entity)
                  (receive bounds (tile-bounds entity) (apply cell-outline entity bounds)))
             (sprite-outline entity x y)
             (box-outline entity x y)
             (corners (- x near) (- y near) (* 2 near) (* 2 near))))))

(define (encloses? outline x y)
  (let ((sides (map (match-lambda*
                      (((x1 y1) (x2 y2)) (- (* (- x2 x1) (- y y1)) (* (- y2 y1) (- x x1)))))
                    outline (append (cdr outline) outline))))
    (and (not (every zero? sides))
         (or (every (negate negative?) sides) (every (negate positive?) sides)))))

;;; Claims to a point.

(define (claim entity x y)
  "Return how good a claim ENTITY has to the point X, Y, as a list of numbers of which the
earlier count for more; or #f if it has none."
  (define left (projection-ref entity 'x))
  (define top (projection-ref entity 'y))
  (define (under? outline-at)
    (and=> (outline-at entity left top) (lambda (outline) (encloses? outline x y))))
  (define (layer name)
    (match (stock-fields entity name 'layer) ((layer) layer) (#f 0)))
  (define (distance)
    (magnitude (make-rectangular (- x left) (- y top))))
  (cond ((or (not left) (not top) (stock-fields entity 'parallax)) #f)
        ((tile-map? entity)
         (and (encloses? (outline-of entity) x y)
              (receive (column row) (world->tile entity x y) (tile-ref entity column row))
              (list 0 (layer 'tilemap) (%entity-slot entity))))
        ((under? sprite-outline) (list 3 (layer 'sprite) (- (distance))))
        ((under? box-outline)
         (match (projection-ref entity 'box)
           ((_ _ width height) (list 2 (- (* width height)) (- (distance))))))
        (else (and (<= (distance) (* reach (pixel-size))) (list 1 0 (- (distance)))))))

(define (candidates x y)
  "Return the few entities that may have a claim to X, Y."
  (define (schema . stock) (and=> (apply stock-component stock) component-schema))
  (define near (* reach (pixel-size)))
  (define sprite (schema 'sprite 'image 'frame 'scale-x 'scale-y))
  (define hitbox (schema 'hitbox 'x 'y 'width 'height))
  (define (frame-reach image frame) (apply + (map abs (image-box image frame))))
  (define found
    (append (tile-maps)
            (entities-with-own-box)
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

;;; Under a camera with depth, there are only places to go by.

(define deep-reach 24)                  ;in pixels

(define (depth-of entity)
  (match (stock-fields entity 'position 'z)
    (((? finite-number? z)) z)
    (_ 0)))

(define (deep-claim entity)
  (let* ((x (projection-ref entity 'x))
         (y (projection-ref entity 'y))
         (gap (and x y (pixels-from-pointer x y (depth-of entity)))))
    (and gap (<= gap deep-reach) (list (- gap)))))

(define (placed-entities)
  (let ((found (match (stock-component 'position) (#f '()) (position (entities position)))))
    (for-each-projected (lambda (entity x y) (set! found (cons entity found))))
    found))

;;; Choosing.

(define (better? claim other)
  (match (list claim other)
    (((a . claim) (b . other)) (or (> a b) (and (= a b) (better? claim other))))
    (_ #t)))

(define (best claim-of entities)
  (car (fold (lambda (entity best)
               (let ((claim (claim-of entity)))
                 (if (and claim (better? claim (cdr best))) (cons entity claim) best)))
             '(#f . #f)
             entities)))

(define (entity-under-pointer)
  "Return the entity that the pointer is over, or #f."
  (receive (x y) (pointer-position)
    (cond ((deep-sight?) (best deep-claim (placed-entities)))
          (x (best (lambda (entity) (claim entity x y)) (candidates x y)))
          (else #f))))
