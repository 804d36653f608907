;;; A map as the entries of a level: an entity for itself, for each layer and object, and
;;; for each tile that has a class or properties.

(define-module (reprise internal tiled entries)
  #:use-module (ice-9 match)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal tiled appearance)
  #:use-module (reprise internal tiled classes)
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

(define (described-tiles shelf)
  "Return an alist from frames to labels, for the tiles of SHELF that have one."
  (filter-map (lambda (tile)
                (let ((label (tile-label tile)))
                  (and (or (label-class label) (pair? (label-properties label)))
                       (cons (+ (shelf-start shelf) (tile-id tile)) label))))
              (shelf-tiles shelf)))

(define (map->entries tiled)
  "Return the entries of the map TILED, as today's definitions see them."
  (define layers (map-layers tiled))
  (define object-labels (map object-label (append-map objects-of layers)))
  (define names (name-labels (map layer-label layers) object-labels))
  (define names-by-id (make-hash-table))
  (define (name-of id) (hashv-ref names-by-id id))
  (define (reference layer)
    (list 'named (if layer (hashq-ref names (layer-label layer)) 'map)))

  (define (description label fields)
    `(tiled (name . ,(label-name label))
            (class . ,(label-class label))
            (properties . ,(resolve-references (label-properties label) name-of))
            ,@fields))

  (define* (entry label fields parts #:optional (name (hashq-ref names label)))
    (parameterize ((trail (label-trail label)))
      `(,name ,@(class-specs label)
              ,(description label fields)
              ,@parts
              ,@(property-specs label name-of))))

  (define (object-entry object rank layer number)
    (match (object-size object)
      ((width height)
       (entry (object-label object)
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
                   (object-parts tiled object layer number
                                 (flatten-specs (class-specs (object-label object)))))))))

  (define (layer-entries layer number)
    (cons (entry (layer-label layer)
                 `((kind . ,(layer-kind layer))
                   (parent . ,(reference (layer-group layer)))
                   (layer . ,number))
                 (layer-parts tiled layer number))
          (map (lambda (object rank) (object-entry object rank layer number))
               (objects-of layer) (iota (length (objects-of layer))))))

  (define tile-entry
    (match-lambda
      ((frame . label)
       (list (tile-name frame) (description label '((kind . tileset-tile)))))))

  (for-each (lambda (label)
              (hashv-set! names-by-id (label-id label) (hashq-ref names label)))
            object-labels)
  (update-entries
   `(,(match (map-extent tiled)
        ((x y width height)
         (entry (map-label tiled) `((kind . map) (width . ,width) (height . ,height))
                `((position (x . ,x) (y . ,y)))
                'map)))
     ,@(append-map layer-entries layers (iota (length layers)))
     ,@(map tile-entry (append-map described-tiles (map-shelves tiled))))))
