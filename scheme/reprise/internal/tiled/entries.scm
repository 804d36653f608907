;;; Turning a Tiled map into the entries of a level: an entity for the map itself, for each
;;; layer and object, and for each tile that has a class or properties.

(define-module (reprise internal tiled entries)
  #:use-module (ice-9 match)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal tiled appearance)
  #:use-module (reprise internal tiled classes)
  #:use-module (reprise internal tiled colliders)
  #:use-module (reprise internal tiled frames)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled names)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled properties)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (map->entries))

(define (objects-of layer)
  (if (eq? (layer-kind layer) 'object-layer) (layer-content layer) '()))

(define (described-tiles range)
  "Return an alist from frames to metadata, for the tiles of RANGE that have any."
  (filter-map (lambda (tile)
                (let ((metadata (tile-metadata tile)))
                  (and (or (metadata-class metadata) (pair? (metadata-properties metadata)))
                       (cons (+ (range-start range) (tile-id tile)) metadata))))
              (range-tiles range)))

(define (map->entries tiled)
  "Return the entries of the map TILED, under the current definitions."
  (define layers (map-layers tiled))
  (define of-objects (map object-metadata (append-map objects-of layers)))
  (define names (assign-names (map layer-metadata layers) of-objects))
  (define names-by-id (make-hash-table))
  (define (name-of id) (hashv-ref names-by-id id))
  (define (reference layer)
    (list 'named (if layer (hashq-ref names (layer-metadata layer)) 'map)))

  (define (description metadata fields)
    `(tiled (name . ,(metadata-name metadata))
            (class . ,(metadata-class metadata))
            (properties . ,(resolve-references (metadata-properties metadata) name-of))
            ,@fields))

  (define* (entry metadata fields parts #:optional (name (hashq-ref names metadata)))
    (parameterize ((error-context (metadata-context metadata)))
      `(,name ,@(class-specs metadata)
              ,(description metadata fields)
              ,@parts
              ,@(property-specs metadata name-of))))

  (define (object-entry object rank layer number)
    (match (object-size object)
      ((width height)
       (entry (object-metadata object)
              `((kind . ,(object-shape object))
                (parent . ,(reference layer))
                (layer . ,number)
                (width . ,width)
                (height . ,height)
                (angle . ,(object-angle object))
                (points . ,(map (lambda (point) (project tiled point))
                                (object-points object)))
                (text . ,(object-text object)))
              (map (match-lambda
                     (('position . fields) `(position ,@fields (z . ,(/ (- rank) 1024))))
                     (part part))
                   (append (object-parts tiled object layer number
                                         (flatten-specs
                                          (class-specs (object-metadata object))))
                           (object-collider tiled object name-of)))))))

  (define (layer-entries layer number)
    (cons (entry (layer-metadata layer)
                 `((kind . ,(layer-kind layer))
                   (parent . ,(reference (layer-group layer)))
                   (layer . ,number))
                 (append (layer-parts tiled layer number)
                         (layer-collider tiled layer name-of)))
          (map (lambda (object rank) (object-entry object rank layer number))
               (objects-of layer) (iota (length (objects-of layer))))))

  (define tile-entry
    (match-lambda
      ((frame . metadata)
       (list (tile-name frame) (description metadata '((kind . tileset-tile)))))))

  (for-each (lambda (metadata)
              (hashv-set! names-by-id (metadata-id metadata) (hashq-ref names metadata)))
            of-objects)
  (update-entries
   `(,(match (map-extent tiled)
        ((x y width height)
         (entry (map-metadata tiled) `((kind . map) (width . ,width) (height . ,height))
                `((position (x . ,x) (y . ,y)))
                'map)))
     ,@(append-map layer-entries layers (iota (length layers)))
     ,@(map tile-entry (append-map described-tiles (map-frame-ranges tiled))))))
