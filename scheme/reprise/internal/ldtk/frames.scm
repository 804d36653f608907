;;; Numbering what a level shows as the frames of one image.  First come the tiles of the
;;; project's tilesets, in order, and then any other parts of pictures, as they are met.
;;; An area is a list of an x, a y, a width and a height.

(define-module (reprise internal ldtk frames)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (tileset-node
            tileset-file
            tileset-grid
            tileset-frame
            clip-to-tileset
            make-frame-table
            use-tileset!
            used-tilesets
            read-rectangle!
            picture-frame!
            tileset-frame!
            frame-table->strips))

(define most-frames (ash 1 20))
(define (pixels least) (whole least 16384))

(define-record-type <tileset>
  (make-tileset node file size grid padding step columns rows start)
  tileset?
  (node tileset-node)
  (file tileset-file)                   ;#f for the editor's own icons, or for none yet
  (size tileset-size)
  (grid tileset-grid)                   ;the side of a tile
  (padding tileset-padding)
  (step tileset-step)                   ;from one tile to the next
  (columns tileset-columns)             ;the last of these may be cut short
  (rows tileset-rows)
  (start tileset-start))                ;its first frame

(define (tileset-end tileset)
  (+ (tileset-start tileset) (* (tileset-columns tileset) (tileset-rows tileset))))

(define (tileset-frame tileset id)
  "Return the frame of TILESET's tile ID, or #f if it has none."
  (let ((frame (+ (tileset-start tileset) id)))
    (and (< frame (tileset-end tileset)) frame)))

(define (read-tileset node start)
  (within ("tileset `~a'" (get node "identifier" text ""))
    (let* ((file (get node "relPath" file-name))
           (size (map (lambda (key) (if file (need node key (pixels 0)) 0))
                      '("pxWid" "pxHei")))
           (grid (need node "tileGridSize" (pixels 1)))
           (padding (get node "padding" (pixels 0) 0))
           (step (+ grid (get node "spacing" (pixels 0) 0))))
      (match (map (lambda (side) (max 0 (ceiling-quotient (- side padding padding) step)))
                  size)
        ((columns rows)
         (make-tileset node file size grid padding step columns rows start))))))

(define (clip-to-tileset tileset area)
  "Return the part of AREA that is in TILESET's picture, or #f."
  (match (append area (tileset-size tileset))
    ((x y width height across down)
     (and (< -1 x across) (< -1 y down)
          (list x y (min width (- across x)) (min height (- down y)))))))

(define (tile-area tileset id)
  (define (start index) (+ (tileset-padding tileset) (* index (tileset-step tileset))))
  (clip-to-tileset tileset (list (start (remainder id (tileset-columns tileset)))
                                 (start (quotient id (tileset-columns tileset)))
                                 (tileset-grid tileset) (tileset-grid tileset))))

(define (tile-at tileset area)
  "Return the id of the tile of TILESET that is exactly AREA, or #f."
  (define (index start)
    (quotient (- start (tileset-padding tileset)) (tileset-step tileset)))
  (let ((column (index (first area))) (row (index (second area))))
    (and (< -1 column (tileset-columns tileset)) (< -1 row (tileset-rows tileset))
         (let ((id (+ column (* row (tileset-columns tileset)))))
           (and (equal? area (tile-area tileset id)) id)))))

(define-record-type <frame-table>
  (%make-frame-table tilesets used others count)
  frame-table?
  (tilesets table-tilesets)             ;an alist from uids
  (used used-tilesets set-used-tilesets!)
  (others table-others)                 ;from the text of a key to (FRAME . KEY)
  (count table-count set-table-count!))

(define (count-frames! table count)
  (when (> count most-frames)
    (fail-here "a project may have ~a tiles in all its tilesets" most-frames))
  (set-table-count! table count))

(define (make-frame-table project)
  (let next ((rest (project-definitions project "tilesets")) (start 0) (tilesets '()))
    (match rest
      (() (let ((table (%make-frame-table tilesets '() (make-hash-table) 0)))
            (count-frames! table start)
            table))
      ((node . rest)
       (let ((tileset (read-tileset node start)))
         (next rest (tileset-end tileset)
               (acons (need node "uid" uid) tileset tilesets)))))))

(define (use-tileset! table number)
  "Return the tileset whose uid is NUMBER, and have the image include its tiles."
  (let ((tileset (or (assv-ref (table-tilesets table) number)
                     (fail-here "none of the project's tilesets has the uid ~a" number))))
    (set-used-tilesets! table (lset-adjoin eq? (used-tilesets table) tileset))
    tileset))

(define (read-rectangle! table rectangle)
  "Return a pair of the tileset and the area of the node RECTANGLE; or #f if no picture of
the project's has it."
  (let ((tileset (use-tileset! table (need rectangle "tilesetUid" uid)))
        (side (pixels 1)))
    (and=> (clip-to-tileset tileset (map (lambda (key type) (need rectangle key type))
                                         '("x" "y" "w" "h")
                                         (list coordinate coordinate side side)))
           (lambda (area) (cons tileset area)))))

(define* (picture-frame! table file area #:key (anchor '(0 0)) (scale 1))
  "Return a frame of AREA of FILE at SCALE, with its origin at the fractions ANCHOR."
  (let* ((key (list file area anchor scale))
         (text (object->string key)))   ;`hash' looks only at the start of a list
    (car (or (hash-ref (table-others table) text)
             (let ((frame (table-count table)))
               (count-frames! table (+ frame 1))
               (hash-set! (table-others table) text (cons frame key)))))))

(define* (tileset-frame! table tileset area #:key (anchor '(0 0)) (scale 1))
  "Do as `picture-frame!' for TILESET's picture, but use one of its tiles if that will do."
  (match (and (= scale 1) (every zero? anchor) (tile-at tileset area))
    (#f (picture-frame! table (tileset-file tileset) area #:anchor anchor #:scale scale))
    (id (tileset-frame tileset id))))

(define (frame-table->strips table)
  (define (tile-strips tileset)
    (let ((start (tileset-start tileset)))
      (map (lambda (id)
             (strip (tileset-file tileset) #:first (+ start id)
                    #:area (tile-area tileset id)))
           (iota (- (tileset-end tileset) start)))))
  (define other-strip
    (match-lambda
      ((frame file area anchor scale)
       (strip file #:first frame #:area area #:anchor anchor
              #:size (map (lambda (side) (* side scale)) (cddr area))))))
  (append (append-map tile-strips
                      (sort (used-tilesets table)
                            (lambda (a b) (< (tileset-start a) (tileset-start b)))))
          (map other-strip
               (sort (hash-map->list (lambda (_ entry) entry) (table-others table))
                     (lambda (a b) (< (car a) (car b)))))))
