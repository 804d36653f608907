;;; Reading one level of a project, as a list of items: the level itself, its background,
;;; layers, tiles and entities.  An item is all of an entry that does not depend on the
;;; game's definitions.

(define-module (reprise internal ldtk levels)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal ldtk fields)
  #:use-module (reprise internal ldtk frames)
  #:use-module (reprise internal ldtk names)
  #:use-module (reprise internal ldtk pictures)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal ldtk tiles)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled names)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (item-name
            item-description
            item-parts
            item-class
            item-fields
            item-picture
            item-look
            item-context
            level-items
            level-strips
            read-level))

(define-record-type <item>
  (make-item name description parts class fields picture look context)
  item?
  (name item-name)
  (description item-description)        ;the fields of its `ldtk'
  (parts item-parts)
  (class item-class)                    ;the name of the template for it, or #f
  (fields item-fields)                  ;as in fields.scm
  (picture item-picture)                ;a sprite's fields, a warning, or #f
  (look item-look)                      ;what its layer gives to any sprite of its
  (context item-context))               ;its `error-context', for errors found later

(define* (item name description parts #:key class (fields '()) picture (look '()))
  (make-item name description parts class fields picture look (error-context)))

(define-record-type <level>
  (make-level items strips)
  level?
  (items level-items)
  (strips level-strips))                ;of its image

;; What all the items of a level are read with.
(define-record-type <source>
  (make-source project listing table image)
  source?
  (project source-project)
  (listing source-listing)
  (table source-table)                  ;of frames
  (image source-image))

(define (fields-of source owner cell->point)
  (read-fields owner (source-project source) (source-listing source) (source-table source)
               cell->point))

(define (size-of owner . keys)
  (map (lambda (key) (need owner key (whole 1 1000000000))) keys))

(define (with-image source fields)
  (if (pair? fields) (acons 'image (source-image source) fields) fields))

;;; Layers.

(define-record-type <layer>
  (make-layer name number cell scale origin parallax opacity hidden?)
  layer?
  (name layer-name)
  (number layer-number)                 ;from 0 at the back
  (cell layer-cell)                     ;the side of one, before it is scaled
  (scale layer-scale)
  (origin layer-origin)                 ;these two are lists, for x and y
  (parallax layer-parallax)             ;LDtk's factors, which are 0 for none
  (opacity layer-opacity)
  (hidden? layer-hidden?))

(define (read-layer node definition name index level-size)
  (let* ((factors (map (lambda (key) (get definition key (number -1 1) 0.0))
                       '("parallaxFactorX" "parallaxFactorY")))
         (scaling? (get definition "parallaxScaling" flag #t))
         (scale (if scaling? (max 0.01 (- 1 (first factors))) 1.0)))
    (make-layer name index (need node "__gridSize" (whole 1 16384)) scale
                (map (lambda (key factor side)
                       (- (* scale (get node key coordinate 0))
                          (if scaling? 0 (* factor side 1/2))))
                     '("__pxTotalOffsetX" "__pxTotalOffsetY") factors level-size)
                factors (get node "__opacity" (number 0 1) 1.0)
                (not (get node "visible" flag #t)))))

(define (in-world layer point)
  (map (lambda (start place) (+ start (* place (layer-scale layer))))
       (layer-origin layer) point))

(define (placed layer point rank)
  "Return the parts that put something at POINT of LAYER, in front of what has less RANK."
  `((position ,@(map cons '(x y) (in-world layer point)) (z . ,(/ (- rank) 1024)))
    ,@(match (layer-parallax layer)
        (((? zero?) (? zero?)) '())
        ((x y) `((parallax (x . ,(- 1 x)) (y . ,(- 1 y))))))))

;; What is usual is left out, so that a template may decide it.
(define* (look layer #:optional (alpha 1))
  (let ((alpha (* alpha (layer-opacity layer))))
    `((layer . ,(layer-number layer))
      ,@(if (= alpha 1) '() `((alpha . ,alpha)))
      ,@(if (layer-hidden? layer) '((hidden? . #t)) '()))))

(define (in-layer layer kind)
  `((kind . ,kind) (parent named ,(layer-name layer)) (layer . ,(layer-number layer))))

(define (tilemap layer runs . more)
  (let ((side (* (layer-cell layer) (layer-scale layer))))
    `(tilemap ,@more (tile-width . ,side) (tile-height . ,side) ,@(look layer)
              (grid . ,runs))))

(define (grid-parts source layer height runs)
  `(,@(placed layer '(0 0) (- height 1))
    ,(tilemap layer runs (cons 'image (source-image source)))))

(define (tile-items source layer grids loose class)
  (define (named detail) (qualified (layer-name layer) detail))
  (append (map (match-lambda
                 ((height . runs)
                  (item (named height) (in-layer layer 'tiles)
                        (grid-parts source layer height runs) #:class class)))
               grids)
          (map (lambda (tile index)
                 (item (named (simple-format #f "tile-~a" index)) (in-layer layer 'tiles)
                       (placed layer (tile-corner tile) (- (tile-height tile) 1))
                       #:picture (with-image source
                                   (acons 'frame (tile-frame tile)
                                          (map cons '(flip-x? flip-y?) (tile-flips tile))))
                       #:look (look layer (tile-alpha tile))))
               loose (iota (length loose)))))

(define (entity-item source layer entity rank)
  (define iid (need entity "iid" text))
  (define (cell->point . cell)
    (apply make-rectangular
           (in-world layer (map (lambda (index) (* (+ index 1/2) (layer-cell layer)))
                                cell))))
  (within ("entity `~a' ~a" (need entity "__identifier" text) iid)
    (let ((class (need entity "__identifier" identifier))
          (size (size-of entity "width" "height"))
          (pivot (need entity "__pivot" (numbers 2 (number)))))
      (item (hash-ref (listing-entity-names (source-listing source)) iid)
            `(,@(in-layer layer 'entity) (name . ,class) (iid . ,iid)
              (tags . ,(get entity "__tags" (array-of identifier) '()))
              ,@(map cons '(width height pivot-x pivot-y) (append size pivot)))
            (placed layer (need entity "px" (numbers 2 coordinate)) rank)
            #:class class #:fields (fields-of source entity cell->point) #:look (look layer)
            #:picture (with-image source
                        (entity-picture! (source-table source) entity
                                         (project-definition (source-project source)
                                                             "entities"
                                                             (need entity "defUid" uid))
                                         size pivot (layer-scale layer)))))))

(define (int-grid-fields definition)
  "Return a field for each value of the IntGrid layer DEFINITION that has a name."
  (filter-map (lambda (value)
                (and=> (get value "identifier" identifier)
                       (lambda (name) (cons name (need value "value" uid)))))
              (get definition "intGridValues" nodes '())))

(define (layer-items source node index level-size taken?)
  "Return the items of NODE, the INDEXth layer.  TAKEN? is true of entities' names."
  (define class (need node "__identifier" identifier))
  (define definition
    (project-definition (source-project source) "layers" (need node "layerDefUid" uid)))
  (define layer
    (read-layer node definition (if (taken? class) (qualified 'layer class) class) index
                level-size))
  (define* (own-item kind parts #:optional (more '()))
    (item (layer-name layer)
          `((kind . ,kind) (name . ,class) (iid . ,(get node "iid" text))
            (parent named level) (layer . ,index) ,@more)
          parts #:class (and (not (eq? kind 'entity-layer)) class)))
  (receive (grids loose)
      (read-tiles! (source-table source) node (layer-cell layer)
                   (map (lambda (key) (get definition key (number 0 1) 0))
                        '("tilePivotX" "tilePivotY"))
                   (layer-scale layer))
    (match (need node "__type" (choice 'Entities 'IntGrid 'Tiles 'AutoLayer))
      ('Entities
       (let ((entities (get node "entityInstances" nodes '())))
         (cons (own-item 'entity-layer (placed layer '(0 0) 0))
               (map-in-order (lambda (entity rank) (entity-item source layer entity rank))
                             entities (iota (length entities))))))
      ('IntGrid
       (cons (own-item 'int-grid
                       `(,@(placed layer '(0 0) 0) ,(tilemap layer (read-int-grid node)))
                       `((fields . ,(int-grid-fields definition))))
             (tile-items source layer grids loose #f)))
      (_ (cons (own-item 'tile-layer
                         (grid-parts source layer 1 (or (assv-ref grids 1) '())))
               (tile-items source layer (alist-delete 1 grids) loose class))))))

;;; The level.

(define (neighbours source level)
  (filter-map (lambda (neighbour)
                (and=> (listing-with-iid (source-project source)
                                         (need neighbour "levelIid" text))
                       (lambda (listing)
                         (cons (need neighbour "dir" identifier) (listing-name listing)))))
              (get level "__neighbours" nodes '())))

(define (level-item source level size)
  (item 'level
        `((kind . level) (name . ,(need level "identifier" identifier))
          (iid . ,(get level "iid" text)) (image . ,(source-image source))
          (color . ,(get level "__bgColor" rgb 0)) (neighbours . ,(neighbours source level))
          (aliases . ,(entity-aliases level))
          (layer . ,(get level "worldDepth" coordinate 0))
          (world-x . ,(get level "worldX" coordinate 0))
          (world-y . ,(get level "worldY" coordinate 0))
          ,@(map cons '(width height) size))
        '((position))
        #:fields (fields-of source level
                            (lambda _ (fail-here "a level has no grid for a point")))))

(define (background-items source level)
  (match (background-picture! (source-table source) level)
    (#f '())
    (((x y) picture repeats?)
     (list (item 'level:background '((kind . background) (parent named level) (layer . -1))
                 `((position (x . ,x) (y . ,y))
                   ,@(if repeats? '((parallax (repeat-x? . #t) (repeat-y? . #t))) '()))
                 #:picture (with-image source picture) #:look '((layer . -1)))))))

(define (tileset-items tileset)
  "Return an item for each tile of TILESET that has tags or custom data."
  (define tags (make-hash-table))
  (define data (make-hash-table))
  (define (keys table) (hash-map->list (lambda (id _) id) table))
  (for-each (lambda (tag)
              (let ((name (need tag "enumValueId" identifier)))
                (for-each (lambda (id)
                            (hashv-set! tags id (cons name (hashv-ref tags id '()))))
                          (get tag "tileIds" (array-of uid) '()))))
            (reverse (get (tileset-node tileset) "enumTags" nodes '())))
  (for-each (lambda (entry)
              (hashv-set! data (need entry "tileId" uid)
                          `((data . ,(get entry "data" text "")))))
            (get (tileset-node tileset) "customData" nodes '()))
  (filter-map (lambda (id)
                (and=> (tileset-frame tileset id)
                       (lambda (frame)
                         (item (tile-name frame)
                               `((kind . tileset-tile) (tags . ,(hashv-ref tags id '()))
                                 (fields . ,(hashv-ref data id '())))
                               '()))))
              (sort (append (keys tags)
                            (remove (lambda (id) (hashv-ref tags id)) (keys data)))
                    <)))

(define (read-items source level)
  (let* ((size (size-of level "pxWid" "pxHei"))
         (layers (reverse (need level "layerInstances" nodes)))
         (aliases (entity-aliases level))
         (taken? (lambda (name) (or (eq? name 'level) (assq name aliases))))
         (own (level-item source level size))
         (background (background-items source level))
         (contents (map-in-order (lambda (layer index)
                                   (within ("layer `~a'" (need layer "__identifier" text))
                                     (layer-items source layer index size taken?)))
                                 layers (iota (length layers)))))
    `(,own ,@background ,@(concatenate contents)
           ,@(append-map tileset-items (used-tilesets (source-table source))))))

(define (read-level name read-file)
  "Return the level NAME, which is absolute.  READ-FILE is for `call-with-reading'."
  (define (read project)
    (let* ((listing (find-listing project (level-in-project name)))
           (level (listing-level listing))
           (table (make-frame-table project))
           (image (string->symbol (listing-name listing))))
      (within ("level `~a'" (need level "identifier" text))
        (let ((items (read-items (make-source project listing table image) level)))
          (check-distinct "of its layers or entities" (map item-name items))
          (make-level items (frame-table->strips table))))))
  (call-with-reading read-file (lambda () (call-with-project (file-of-level name) read))))
