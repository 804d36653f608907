;;; Writing LDtk's projects.  Each procedure takes keywords for keys of the JSON, which
;;; replace its usual ones.  Arrays are vectors.

(define-module (support ldtk)
  #:use-module (ice-9 match)
  #:use-module (json)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:export (object
            write-json
            write-ldtk
            ldtk-level
            ldtk-layer
            ldtk-entity
            ldtk-fields))

(define (object . keys-and-values)
  (let next ((rest keys-and-values) (alist '()))
    (match rest
      (() alist)
      ((key value . rest)
       (let ((key (symbol->string (keyword->symbol key))))
         (next rest (acons key value (alist-delete key alist))))))))

(define (write-json name node)
  (write-file name (scm->json-string node)))

(define* (write-ldtk name levels #:key (picture "stone.png") (layer '()) (entity '())
                     (root '()))
  "Write a project of LEVELS, whose tileset 2 has three tiles of 2 by 2 in PICTURE.  LAYER,
ENTITY and ROOT have more keys for its one definition of each of those, and for itself."
  (define tilesets
    (vector (object #:uid 1 #:relPath 'null #:embedAtlas "LdtkIcons" #:tileGridSize 2)
            (object #:uid 2 #:relPath picture #:pxWid 10 #:pxHei 4 #:tileGridSize 2
                    #:padding 1 #:spacing 1
                    #:enumTags (vector (object #:enumValueId "Hot" #:tileIds #(1)))
                    #:customData (vector (object #:tileId 2 #:data "cost 5")))))
  (write-json name
              (apply object #:jsonVersion "1.5.3" #:levels (list->vector levels)
                     #:defs (object #:tilesets tilesets
                                    #:layers (vector (apply object #:uid 3 layer))
                                    #:entities (vector (apply object #:uid 4 entity)))
                     root)))

(define (ldtk-level name layers . more)
  (apply object #:identifier name #:iid name #:pxWid 8 #:pxHei 4
         #:layerInstances (list->vector layers) more))

(define (ldtk-layer name type . more)
  (apply object #:__identifier name #:__type type #:layerDefUid 3 #:__gridSize 2
         #:__cWid 4 #:__cHei 2 #:__tilesetDefUid 2 more))

(define (ldtk-entity name iid . more)
  (apply object #:__identifier name #:iid iid #:defUid 4 #:px #(0 0) #:__pivot #(0 0)
         #:width 2 #:height 2 more))

(define (ldtk-fields . fields)
  (list->vector (map (match-lambda
                       ((name type value)
                        (object #:__identifier name #:__type type #:__value value)))
                     fields)))
