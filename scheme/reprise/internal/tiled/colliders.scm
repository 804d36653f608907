;;; The `collider' parts of a Tiled map's tile layers and objects, in a game that has
;;; (reprise shapes).  Points and transforms are as in outlines.scm.

(define-module (reprise internal tiled colliders)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise internal tiled classes)
  #:use-module (reprise internal tiled frames)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled outlines)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (layer-collider
            object-collider))

;;; Tiles.

(define (collision-objects tile)
  "Return what has been drawn on TILE, which may be #f, in Tiled's collision editor."
  (define (read-own node)
    (if (assoc "template" node)
        (begin (warn-here "a collision shape from a template is left out; detach it") #f)
        (read-object node '())))
  (if tile
      (parameterize ((error-context (metadata-context (tile-metadata tile))))
        (remove (lambda (object) (eq? (object-shape object) 'point))
                (filter-map read-own (get (tile-collision tile) "objects" nodes '()))))
      '()))

(define (pieces-of objects transform)
  (append-map (lambda (object)
                (let ((place (list->point (object-position object))))
                  (outline-pieces object
                                  (lambda (point)
                                    (transform (+ place (turned object point)))))))
              objects))

(define (tile-transform size scale flips middle)
  "Return the transform from a tile of SIZE to its picture, with SCALE and FLIPS, whose
centre is at the point MIDDLE."
  (match flips
    ((flip-x? flip-y? transposed?)
     (lambda (point)
       (let ((parts (map (lambda (part side factor) (* factor (- part (/ side 2))))
                         (point->list point) size scale)))
         (+ middle (list->point (map (lambda (part flip?) (if flip? (- part) part))
                                     (if transposed? (reverse parts) parts)
                                     (list flip-x? flip-y?)))))))))

(define all-flips
  (map (lambda (bits) (gid-flips (ash bits 29))) (iota 8)))

(define (tile-entries tiled range tile)
  "Return the entries of TILE for (tiles ...).  One that is not just the size of its cell
needs an entry for each way that it can be turned."
  (let* ((tileset (range-source range))
         (objects (collision-objects tile))
         (frame (+ (range-start range) (tile-id tile)))
         (size (size-of-tile tileset (tile-id tile)))
         (scale (frame-scale tiled tileset (tile-id tile)))
         (drawn (map * scale size))
         (cell (map-tile-size tiled))
         (offset (list->point (map * scale (tileset-offset tileset))))
         (corner (+ offset (* +i (second cell))
                    (if (tileset-fills-cells? tileset)
                        (list->point (map * '(1/2 -1/2) (map - cell drawn)))
                        0))))
    (define (entry flips)
      (let ((sides (if (third flips) (reverse drawn) drawn)))
        (cons (cons frame (filter-map (lambda (flip? flag) (and flip? flag))
                                      flips '(flip-x flip-y transpose)))
              (pieces-of objects
                         (tile-transform size scale flips
                                         (+ corner (list->point
                                                    (map * '(1/2 -1/2) sides))))))))
    (filter (compose pair? cdr)
            (map entry (cond ((null? objects) '())
                             ((and (every = drawn cell) (zero? offset)) (take all-flips 1))
                             (else all-flips))))))

;;; Objects.

(define (tile-object-pieces tiled object stand-in?)
  "Return the pieces of OBJECT, a tile: those drawn on the tile, or else its whole box.
Unless it is a STAND-IN?, its position is that of its sprite."
  (match-let* (((tileset . id) (object-tile object))
               (box (object-size object))
               (size (size-of-tile tileset id))
               (scale (scale-to box tileset id))
               (middle (map (lambda (side share offset factor)
                              (+ (* side (- 1/2 share)) (* offset factor)))
                            box (alignment tiled tileset) (tileset-offset tileset) scale))
               (gap (receive (gap _) (object-pose tiled object)
                      (if stand-in? 0 (list->point gap)))))
    (define (placed point) (- (turned object point) gap))
    (match (collision-objects (tileset-ref tileset id))
      (() (outline-pieces object
                          (compose placed (tile-transform box '(1 1) (first all-flips)
                                                          (list->point middle)))))
      (objects
       (pieces-of objects
                  (compose placed (tile-transform size scale (object-flips object)
                                                  (list->point middle))))))))

(define (object-pieces tiled object given)
  (define (projected point) (list->point (project tiled (point->list point))))
  (if (object-tile object)
      (tile-object-pieces tiled object (assq 'image (or (assq-ref given 'sprite) '())))
      (outline-pieces object
                      (lambda (point)
                        (turned object (- (projected point) (projected 0)))))))

;;; Parts.

(define (collider-parts metadata name-of wanted? shape-of)
  "Return a list of the collider, or of nothing, for what has METADATA.  WANTED? and
SHAPE-OF are called on the parts that its class and properties give it."
  (parameterize ((error-context (metadata-context metadata)))
    (let ((given (if (shapes?)
                     (flatten-specs (append (class-specs metadata)
                                            (property-specs metadata name-of)))
                     '())))
      (match (and (match (assq 'collider given)
                    (#f (and (any (lambda (name) (assq name given)) '(solid trigger body))
                             (wanted? given)))
                    ((_ . fields) (not (assq-ref fields 'shape))))
                  (shape-of given))
        ((or #f (_)) '())
        (shape
         `((collider (shape . ,(adding-context
                                (lambda ()
                                  (%coerce (schema-named 'collider) 'shape shape)))))))))))

(define (layer-collider tiled layer name-of)
  "Return the parts that give LAYER's tiles their shapes.  NAME-OF is for `property-specs'."
  (define (entries-of range)
    (append-map (lambda (tile) (tile-entries tiled range tile)) (range-tiles range)))
  (if (eq? (layer-kind layer) 'tile-layer)
      (collider-parts (layer-metadata layer) name-of (const #t)
                      (lambda _
                        (cons 'tiles (append-map entries-of (map-frame-ranges tiled)))))
      '()))

(define (object-collider tiled object name-of)
  "Return the parts that give OBJECT its shape.  NAME-OF is for `property-specs'."
  (collider-parts (object-metadata object) name-of
                  (lambda (given) (not (assq 'hitbox given)))
                  (lambda (given)
                    (match (object-pieces tiled object given)
                      ((piece) piece)
                      (pieces (cons 'union pieces))))))
