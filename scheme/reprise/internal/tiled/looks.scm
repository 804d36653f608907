;;; The stock components that make layers and objects look as they do in Tiled.

(define-module (reprise internal tiled looks)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled labels)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (srfi srfi-1)
  #:export (layer-parts
            object-parts
            object-angle))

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

(define (placing tiled layer point)
  "Return the parts that put something at POINT of LAYER."
  (match (list (map + point (layer-offset layer)) (layer-parallax layer) (layer-repeat layer))
    (((x y) (1.0 1.0) (#f #f)) `((position (x . ,x) (y . ,y))))
    (((x y) (factor-x factor-y) (repeat-x? repeat-y?))
     `((position (x . ,x) (y . ,y))
       (parallax (x . ,factor-x) (y . ,factor-y)
                 (repeat-x? . ,repeat-x?) (repeat-y? . ,repeat-y?))))))

(define (grid-of layer runs)
  (or (false-if-exception (%coerce (schema-named 'tilemap) 'grid runs))
      (parameterize ((trail (label-trail (layer-label layer))))
        (complain "a layer can have tiles in at most 1024 squares of 32 by 32, within a \
million tiles of the origin"))))

(define (layer-parts tiled layer number)
  "Return the parts of LAYER, which is the NUMBERth of the map TILED."
  (match (cons (layer-kind layer) (layer-content layer))
    (('tile-layer . runs)
     `(,@(placing tiled layer (grid-origin tiled))
       (tilemap (image . ,(image-of tiled))
                (tile-width . ,(first (map-tile-size tiled)))
                (tile-height . ,(second (map-tile-size tiled)))
                (isometric? . ,(map-isometric? tiled))
                (order . ,(if (map-isometric? tiled) 'right-down (map-order tiled)))
                ,@(shading layer number)
                (grid . ,(grid-of layer runs)))))
    (('image-layer . (? identity picture))
     `(,@(placing tiled layer '(0 0))
       (sprite (image . ,(image-of tiled))
               (frame . ,(first-frame tiled picture))
               ,@(shading layer number))))
    (_ (placing tiled layer '(0 0)))))

(define (object-angle object)
  (* (object-rotation object) (/ (acos -1) 180)))

(define (tile-fields tiled object)
  (match (object-tile object)
    ((tileset . id)
     `((image . ,(image-of tiled))
       (frame . ,(+ (first-frame tiled tileset) id))
       ,@(unless-plain (map cons '(scale-x scale-y)
                            (scale-to (object-size object) tileset id)))))))

(define (object-parts tiled object layer number given)
  "Return the parts of OBJECT, in the NUMBERth LAYER.  GIVEN are those of its template.  If
that has an image, the tile only stands in for it in Tiled."
  (define sprite (assq-ref given 'sprite))
  (define (flipped? flip) (and (memq flip (object-flips object)) #t))
  `(,@(placing tiled layer (map + (grid-origin tiled) (project tiled (object-position object))))
    ,@(if (or sprite (object-tile object))
          `((sprite ,@(if (and (object-tile object) (not (assq-ref (or sprite '()) 'image)))
                          (tile-fields tiled object)
                          '())
                    ,@(unless-plain `((angle . ,(object-angle object))
                                      (flip-x? . ,(flipped? 'flip-x))
                                      (flip-y? . ,(flipped? 'flip-y))))
                    ,@(shading layer number (object-opacity object) (object-hidden? object))))
          '())))
