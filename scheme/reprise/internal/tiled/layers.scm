;;; Reading the layers of a Tiled map, as a flat list.  A layer's offset, parallax, tint and
;;; visibility include those of the groups that it is in.

(define-module (reprise internal tiled layers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (srfi srfi-1)
  #:export (layer-kind
            layer-metadata
            layer-group
            layer-content
            layer-offset
            layer-parallax
            layer-repeat
            layer-tint
            layer-hidden?
            read-layers))

(define-record-type <layer>
  (make-layer kind metadata group content offset parallax repeat tint hidden?)
  layer?
  (kind layer-kind)
  (metadata layer-metadata)
  (group layer-group)                   ;a layer, or #f
  (content layer-content)               ;runs, a picture, objects from the back; or #f
  (offset layer-offset)                 ;these three are lists, for x and y
  (parallax layer-parallax)
  (repeat layer-repeat)
  (tint layer-tint)                     ;(alpha red green blue), each from 0 to 1
  (hidden? layer-hidden?))

(define kinds
  '((tilelayer . tile-layer) (imagelayer . image-layer) (objectgroup . object-layer)
    (group . group)))

(define (read-offset layer kind)
  ;; Before Tiled 0.15, an image layer had its offset as x and y.
  (get-both layer
            (if (and (eq? kind 'image-layer) (not (assoc "offsetx" layer))) "" "offset")
            (number) 0.0))

(define (read-tint layer)
  (define (tint-color value refuse)
    (let ((tint (color value refuse)))
      (if (string-prefix? "#" value)
          tint
          (begin (warn-here "the tint ~s has no #, so it is ignored, as in Tiled" value)
                 #xffffffff))))
  (let ((tint (get layer "tintcolor" tint-color #xffffffff)))
    (map (lambda (start factor) (* factor (/ (bit-extract tint start (+ start 8)) 255)))
         '(24 16 8 0)
         (list (get layer "opacity" (number 0 1) 1) 1 1 1))))

(define (read-objects layer tilesets)
  (define (top object) (second (object-position object)))
  (let ((objects (map (lambda (object) (read-object object tilesets))
                      (get layer "objects" nodes '()))))
    (match (get layer "draworder" (choice 'topdown 'index) 'topdown)
      ('index objects)
      ('topdown (stable-sort objects (lambda (a b) (< (top a) (top b))))))))

(define (read-layers parent tilesets read-cells)
  "Return the layers in the node PARENT from back to front, and a group before its own.
READ-CELLS gives the runs of a tile layer's node."
  (define (read-layer layer group)
    (define kind (assq-ref kinds (need layer "type" (apply choice (map car kinds)))))
    (define (with-group combine field own)
      (if group (map combine own (field group)) own))
    (unless (equal? (get layer "mode" text "normal") "normal")
      (warn-here "blend mode `~a' is not supported; it is drawn normally"
                 (get layer "mode" text)))
    (make-layer kind (read-metadata layer) group
                (match kind
                  ('tile-layer (read-cells layer))
                  ('image-layer (read-picture layer))
                  ('object-layer (read-objects layer tilesets))
                  ('group #f))
                (with-group + layer-offset (read-offset layer kind))
                (with-group * layer-parallax (get-both layer "parallax" (number) 1.0))
                (get-both layer "repeat" flag #f)
                (with-group * layer-tint (read-tint layer))
                (or (not (get layer "visible" flag #t)) (and=> group layer-hidden?))))
  (let read-children ((parent parent) (group #f))
    (append-map (lambda (node)
                  (within ("layer `~a'" (get node "name" text ""))
                    (let ((layer (read-layer node group)))
                      (cons layer (read-children node layer)))))
                (get parent "layers" nodes '()))))
