;;; The parts (position, parallax, tilemap and sprite) that make the entities of layers and
;;; objects look as they do in Tiled.

(define-module (reprise internal tiled appearance)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled frames)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (image-of
            layer-parts
            object-parts))

(define (image-of tiled)
  (string->symbol (portable-file (map-file tiled))))

;; A field that has Tiled's default is left out, so that a template may decide it.
(define (without-defaults fields)
  (lset-difference equal? fields
                   '((tint . #xffffff) (alpha . 1.0) (hidden? . #f) (angle . 0.0)
                     (scale-x . 1.0) (scale-y . 1.0) (flip-x? . #f) (flip-y? . #f))))

(define* (color-fields layer number #:optional (opacity 1) hidden?)
  (match (layer-tint layer)
    ((alpha . channels)
     (without-defaults
      `((layer . ,number)
        (tint . ,(fold (lambda (channel tint) (+ (ash tint 8) (round (* channel 255))))
                       0 channels))
        (alpha . ,(* 1.0 alpha opacity))
        (hidden? . ,(or hidden? (layer-hidden? layer))))))))

(define* (position-parts tiled layer point #:optional still?)
  "Return the parts that put something at POINT of LAYER.  With parallax, it is seen there
when the camera looks at the map's parallax origin.  STILL? leaves out parallax."
  (let ((factors (if still? '(1.0 1.0) (layer-parallax layer))))
    `((position ,@(map (lambda (axis place offset factor origin)
                         (cons axis (- (+ place offset) (* origin (- 1 factor)))))
                       '(x y) point (layer-offset layer) factors
                       (map-parallax-origin tiled)))
      ,@(match (append factors (layer-repeat layer))
          ((1.0 1.0 #f #f) '())
          (values `((parallax ,@(map cons '(x y repeat-x? repeat-y?) values))))))))

(define (grid-of layer runs)
  (or (false-if-exception (%coerce (schema-named 'tilemap) 'grid runs))
      (parameterize ((error-context (metadata-context (layer-metadata layer))))
        (fail-here "a layer can have tiles in at most 1024 squares of 32 by 32, within a \
million tiles of the origin"))))

(define* (layer-parts tiled layer number #:key still?)
  "Return the parts of LAYER, which is the NUMBERth of the map TILED.  STILL?
leaves out its parallax."
  (match (cons (layer-kind layer) (layer-content layer))
    (('tile-layer . runs)
     `(,@(position-parts tiled layer (grid-origin tiled) still?)
       (tilemap (image . ,(image-of tiled))
                (tile-width . ,(first (cell-size tiled)))
                (tile-height . ,(second (cell-size tiled)))
                (isometric? . ,(or (map-isometric? tiled) (pair? (map-stagger tiled))))
                (order . ,(if (map-isometric? tiled) 'right-down (map-order tiled)))
                ,@(color-fields layer number)
                (grid . ,(grid-of layer runs)))
       ,@(match (map-stagger tiled)
           (#f '())
           (values `((tile-stagger ,@(map cons '(columns? even? side) values)))))))
    (('image-layer . (? identity picture))
     `(,@(position-parts tiled layer '(0 0) still?)
       (sprite (image . ,(image-of tiled))
               (frame . ,(first-frame tiled picture))
               ,@(color-fields layer number))))
    (_ (position-parts tiled layer '(0 0) still?))))

(define (object-parts tiled object layer number given)
  "Return the parts of OBJECT, in the NUMBERth LAYER.  GIVEN are those of its template.  If
that has an image, it is used, and the object's tile is only a stand-in for the editor."
  (define sprite (assq-ref given 'sprite))
  (define (placed gap)
    (position-parts tiled layer
                    (map + gap (grid-origin tiled)
                         (project tiled (object-position object)))))
  (define (with-sprite gap fields)
    `(,@(placed gap)
      (sprite ,@(without-defaults fields)
              ,@(color-fields layer number (object-opacity object)
                              (object-hidden? object)))))
  (match (and (not (and sprite (assq-ref sprite 'image))) (object-tile object))
    ((tileset . id)
     (receive (gap pose) (object-pose tiled object)
       (with-sprite gap `((image . ,(image-of tiled))
                          (frame . ,(+ (first-frame tiled tileset) id))
                          ,@pose))))
    (#f (if sprite
            (with-sprite '(0 0) `((angle . ,(object-angle object))
                                  (flip-x? . ,(first (object-flips object)))
                                  (flip-y? . ,(second (object-flips object)))))
            (placed '(0 0))))))
