;;; The stock components that make layers and objects look as they do in Tiled.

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

;; What Tiled leaves as it is, a template may decide.
(define (unless-plain fields)
  (lset-difference equal? fields
                   '((tint . #xffffff) (alpha . 1.0) (hidden? . #f) (angle . 0.0)
                     (scale-x . 1.0) (scale-y . 1.0) (flip-x? . #f) (flip-y? . #f))))

(define* (shading layer number #:optional (opacity 1) hidden?)
  (match (layer-tint layer)
    ((alpha . channels)
     (unless-plain
      `((layer . ,number)
        (tint . ,(fold (lambda (channel tint) (+ (ash tint 8) (round (* channel 255))))
                       0 channels))
        (alpha . ,(* 1.0 alpha opacity))
        (hidden? . ,(or hidden? (layer-hidden? layer))))))))

(define* (placing tiled layer point #:optional still?)
  "Return the parts that put something at POINT of LAYER.  With parallax, it is seen there
when the camera looks at the map's origin for that.  STILL? does without."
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
      (parameterize ((trail (label-trail (layer-label layer))))
        (complain "a layer can have tiles in at most 1024 squares of 32 by 32, within a \
million tiles of the origin"))))

(define* (layer-parts tiled layer number #:key still?)
  "Return the parts of LAYER, which is the NUMBERth of the map TILED.  STILL?
leaves out its parallax."
  (match (cons (layer-kind layer) (layer-content layer))
    (('tile-layer . runs)
     `(,@(placing tiled layer (grid-origin tiled) still?)
       (tilemap (image . ,(image-of tiled))
                (tile-width . ,(first (map-tile-size tiled)))
                (tile-height . ,(second (map-tile-size tiled)))
                (isometric? . ,(map-isometric? tiled))
                (order . ,(if (map-isometric? tiled) 'right-down (map-order tiled)))
                ,@(shading layer number)
                (grid . ,(grid-of layer runs)))))
    (('image-layer . (? identity picture))
     `(,@(placing tiled layer '(0 0) still?)
       (sprite (image . ,(image-of tiled))
               (frame . ,(first-frame tiled picture))
               ,@(shading layer number))))
    (_ (placing tiled layer '(0 0) still?))))

(define (object-parts tiled object layer number given)
  "Return the parts of OBJECT, in the NUMBERth LAYER.  GIVEN are those of its template.  If
that has an image, the tile only stands in for it in Tiled."
  (define sprite (assq-ref given 'sprite))
  (define (placed gap)
    (placing tiled layer
             (map + gap (grid-origin tiled) (project tiled (object-position object)))))
  (define (with-sprite gap fields)
    `(,@(placed gap)
      (sprite ,@(unless-plain fields)
              ,@(shading layer number (object-opacity object) (object-hidden? object)))))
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
