;;; Reading Tiled's tilesets; and gids, the global ids by which maps and templates name
;;; tiles.

(define-module (reprise internal tiled tilesets)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (picture-file
            picture-key
            read-picture
            tile-id
            tile-metadata
            tile-picture
            tile-area
            tile-animation
            tile-collision
            tileset?
            tileset-picture
            tileset-tile-size
            tileset-margin
            tileset-spacing
            tileset-offset
            tileset-alignment
            tileset-fills-cells?
            tileset-count
            tileset-tiles
            tileset-ref
            size-of-tile
            scale-to
            read-tilesets
            gid
            gid-index
            gid-flips
            locate-gid))

(define most-tiles (ash 1 20))
(define id (whole 0 most-tiles))
(define (pixels least) (whole least 16384))

(define-record-type <picture>
  (make-picture file key)
  picture?
  (file picture-file)
  (key picture-key))                    ;the #xRRGGBB that is transparent, or #f

(define (read-picture owner)
  "Return the picture of the node OWNER, or #f."
  (when (get owner "embedded" flag)
    (fail-here "embedded images are not supported; save the picture as a file"))
  (and=> (get owner "image" file-name)
         (lambda (file)
           (make-picture file (and=> (get owner "transparentcolor" color)
                                     (lambda (key) (logand key #xffffff)))))))

;; A tile that has its own entry in its tileset, for a picture, an animation or metadata.
(define-record-type <tile>
  (make-tile id metadata picture area size animation collision)
  tile?
  (id tile-id)
  (metadata tile-metadata)
  (picture tile-picture)                ;in a collection, or else #f
  (area tile-area)                      ;(x y width height), or #f for all of that
  (size tile-size)                      ;(width height), or #f if the file does not say
  (animation tile-animation)            ;each frame as (id . milliseconds)
  (collision tile-collision))           ;the node of an object layer, for colliders.scm

(define (read-tile tile)
  (define (size-at . keys)
    (match (map (lambda (key) (get tile key (pixels 0) 0)) keys)
      ((and size ((? positive?) ...)) size)
      (_ #f)))
  (define (read-frame frame)
    (cons (need frame "tileid" id) (need frame "duration" (whole 0 (ash 1 31)))))
  (let ((own (need tile "id" id)))
    (within ("tile ~a" own)
      (let ((part (size-at "width" "height")))
        (make-tile own (read-metadata tile #:typed? #t) (read-picture tile)
                   (and part (append (get-both tile "" (pixels 0) 0) part))
                   (or part (size-at "imagewidth" "imageheight"))
                   (map read-frame (get tile "animation" nodes '()))
                   (get tile "objectgroup" node '()))))))

(define (tile-nodes tileset)
  (match (assoc-ref tileset "tiles")
    ((? vector?) (need tileset "tiles" nodes))
    (_                                  ;JSON from before Tiled 1.2 has tables by id
     (let* ((tables (map (lambda (key) (get tileset key node '()))
                         '("tiles" "tileproperties" "tilepropertytypes"))))
       (map (lambda (id)
              (match (map (lambda (table) (get table id node '())) tables)
                ((tile properties types)
                 `(("id" . ,id) ("properties" . ,properties) ("propertytypes" . ,types)
                   ,@tile))))
            (delete-duplicates (map car (concatenate tables))))))))

(define-record-type <tileset>
  (make-tileset picture tile-size margin spacing offset alignment fills-cells? keeps-aspect?
                count tiles table)
  tileset?
  (picture tileset-picture)             ;#f for a collection
  (tile-size tileset-tile-size)
  (margin tileset-margin)
  (spacing tileset-spacing)
  (offset tileset-offset)
  (alignment tileset-alignment)         ;of objects, as (x y) from 0 to 1, or #f
  (fills-cells? tileset-fills-cells?)   ;are tiles scaled to the map's cells?
  (keeps-aspect? tileset-keeps-aspect?)
  (count tileset-count)                 ;too few, if the picture has grown since
  (tiles tileset-tiles)
  (table tileset-table))

(define (tileset-ref tileset id)
  (hashv-ref (tileset-table tileset) id))

(define (size-of-tile tileset id)
  (or (and (not (tileset-picture tileset)) (and=> (tileset-ref tileset id) tile-size))
      (tileset-tile-size tileset)))

(define (scale-to size tileset id)
  "Return the two factors by which TILESET's tile ID is drawn in a box of SIZE."
  (let ((factors (map (lambda (side own) (/ side (max own 1.0)))
                      size (size-of-tile tileset id))))
    (if (tileset-keeps-aspect? tileset)
        (make-list 2 (apply min factors))
        factors)))

(define alignments
  '((unspecified . #f)
    (topleft 0 0)    (top 1/2 0)      (topright 1 0)
    (left 0 1/2)     (center 1/2 1/2) (right 1 1/2)
    (bottomleft 0 1) (bottom 1/2 1)   (bottomright 1 1)))

(define (read-tileset tileset)
  (let* ((picture (read-picture tileset))
         (size (map (lambda (key) (need tileset key (pixels (if picture 1 0))))
                    '("tilewidth" "tileheight")))
         (margin (get tileset "margin" (pixels 0) 0))
         (spacing (get tileset "spacing" (pixels 0) 0))
         (offset (get tileset "tileoffset" node '()))
         (tiles (map read-tile (tile-nodes tileset)))
         (table (make-hash-table)))
    (define (fitting key side)
      (quotient (max 0 (+ (get tileset key (whole 0 most-tiles) 0) spacing (- margin)))
                (+ side spacing)))
    (for-each (lambda (tile) (hashv-set! table (tile-id tile) tile)) tiles)
    (make-tileset
     picture size margin spacing
     (get-both offset "" (pixels -16384) 0)
     (assq-ref alignments
               (get tileset "objectalignment" (apply choice (map car alignments))))
     (eq? (get tileset "tilerendersize" (choice 'tile 'grid)) 'grid)
     (eq? (get tileset "fillmode" (choice 'stretch 'preserve-aspect-fit))
          'preserve-aspect-fit)
     (fold (lambda (tile count) (max count (+ (tile-id tile) 1)))
           (or (get tileset "tilecount" id)
               (if picture
                   (min most-tiles
                        (apply * (map fitting '("imagewidth" "imageheight") size)))
                   0))
           tiles)
     (filter (lambda (tile) (eq? tile (hashv-ref table (tile-id tile)))) tiles)
     table)))

(define (read-tilesets entries)
  "Return an alist from first gids to tilesets, the highest first, for the nodes ENTRIES."
  (sort (map (lambda (entry)
               (cons (need entry "firstgid" (whole 1 most-tiles))
                     (match (get entry "source" file-name)
                       (#f (within ("tileset `~a'" (get entry "name" text ""))
                             (read-tileset entry)))
                       (file (call-with-file file "tileset" read-tileset)))))
             entries)
        (lambda (a b) (> (car a) (car b)))))

;;; Global ids.  The top four bits of one say how its tile is flipped.

(define gid (whole 0 #xffffffff))

(define-inlinable (gid-index gid)
  (logand gid #x0fffffff))

(define (gid-flips gid)
  "Return a list of whether GID is flipped across, flipped down and transposed."
  (map (lambda (bit) (logbit? bit gid)) '(31 30 29)))

(define (locate-gid gid tilesets)
  "Return a pair of the one of TILESETS that GID is in, and the id of its tile there."
  (let ((index (gid-index gid)))
    (match (find (lambda (entry) (<= (car entry) index most-tiles)) tilesets)
      (#f (fail-here "tile ~a is in no tileset" index))
      ((first . tileset) (cons tileset (- index first))))))
