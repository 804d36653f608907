;;; Reading the objects of a Tiled map, with what they inherit from Tiled's own templates
;;; and from their tiles.  entries.scm and appearance.scm turn them into entities.

(define-module (reprise internal tiled objects)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (srfi srfi-1)
  #:export (object-metadata
            object-shape
            object-position
            object-size
            object-rotation
            object-opacity
            object-hidden?
            object-points
            object-text
            object-tile
            object-flips
            read-object))

(define-record-type <object>
  (make-object metadata shape position size rotation opacity hidden? points text tile
               flips)
  object?
  (metadata object-metadata)
  (shape object-shape)
  (position object-position)            ;(x y)
  (size object-size)                    ;(width height)
  (rotation object-rotation)            ;in degrees, clockwise
  (opacity object-opacity)
  (hidden? object-hidden?)
  (points object-points)                ;each (x y), from the position
  (text object-text)                    ;or #f
  (tile object-tile)                    ;a pair of a tileset and an id, or #f
  (flips object-flips))

(define (read-point node)
  (get-both node "" (number) 0.0))

(define (read-size node)
  (map (lambda (key) (get node key (number) 0.0)) '("width" "height")))

(define (read-shape node)
  (or (any (match-lambda
             (((and key (or "ellipse" "capsule" "point" "polygon" "polyline" "text"))
               . value)
              (and value (string->symbol key)))
             (_ #f))
           node)
      'rectangle))

(define (read-tile node tilesets)
  (match (get node "gid" gid 0)
    (0 #f)
    (gid (locate-gid gid tilesets))))

(define (read-template template)
  "Return a list of the node, the metadata and the tile of TEMPLATE's object."
  (let ((object (need template "object" node)))
    (list object
          (read-metadata object #:typed? #t)
          (read-tile object (read-tilesets (match (get template "tileset" node)
                                             (#f '())
                                             (entry (list entry))))))))

(define (overrides instance)
  "Return the node INSTANCE without the zeros that Tiled writes for what is not given."
  (remove (match-lambda
            (("gid" . (or 0 "0")) #t)
            (((or "width" "height") . _) (every zero? (read-size instance)))
            (_ #f))
          instance))

(define (complete object metadata tile)
  (let ((shape (if tile 'tile (read-shape object)))
        (size (read-size object)))
    (make-object (match (and tile (tileset-ref (car tile) (cdr tile)))
                   (#f metadata)
                   (tile (inherit-metadata metadata (tile-metadata tile))))
                 shape
                 (read-point object)
                 (if tile
                     (map (lambda (side own) (if (zero? side) own side))
                          size (size-of-tile (car tile) (cdr tile)))
                     size)
                 (get object "rotation" (number) 0.0)
                 (get object "opacity" (number 0 1) 1)
                 (not (get object "visible" flag #t))
                 (if (memq shape '(polygon polyline))
                     (map read-point (get object (symbol->string shape) nodes '()))
                     '())
                 (and (eq? shape 'text) (get (need object "text" node) "text" text ""))
                 tile
                 (gid-flips (get object "gid" gid 0)))))

(define (read-object object tilesets)
  (within ("object ~a" (or (assoc-ref object "id")
                           (get object "name" text "without an id")))
    (let ((metadata (read-metadata object #:typed? #t))
          (tile (read-tile object tilesets)))
      (match (and=> (get object "template" file-name)
                    (lambda (file) (call-with-file file "template" read-template)))
        (#f (complete object metadata tile))
        ((base base-metadata base-tile)
         (complete (append (overrides object) base)
                   (inherit-metadata metadata base-metadata)
                   (or tile base-tile)))))))
