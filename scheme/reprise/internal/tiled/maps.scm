;;; Reading a whole Tiled map, and numbering its tiles and pictures as the frames of one
;;; image.

(define-module (reprise internal tiled maps)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tiled cells)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (srfi srfi-1)
  #:export (map-file
            map-metadata
            map-isometric?
            map-stagger
            map-order
            map-size
            map-infinite?
            map-tile-size
            map-parallax-origin
            map-layers
            map-frame-ranges
            layers-of-kind
            range-source
            range-start
            range-tiles
            first-frame
            read-map))

(define-record-type <map>
  (make-map file metadata isometric? stagger order size infinite? tile-size parallax-origin
            layers ranges)
  map?
  (file map-file)
  (metadata map-metadata)
  (isometric? map-isometric?)
  (stagger map-stagger)                 ;(columns? even? side), or #f
  (order map-order)
  (size map-size)                       ;(columns rows)
  (infinite? map-infinite?)
  (tile-size map-tile-size)
  (parallax-origin map-parallax-origin)
  (layers map-layers)
  (ranges map-frame-ranges))

(define (layers-of-kind kind layers)
  (filter (lambda (layer) (eq? (layer-kind layer) kind)) layers))

;;; Each tileset or picture has a range of frames.  In the map's own tilesets, a tile's
;;; frame is one less than its gid.  Then come the tilesets that only templates name, and
;;; the pictures of the image layers.

(define-record-type <frame-range>
  (make-range source start count)
  range?
  (source range-source)                 ;a tileset or a picture
  (start range-start)
  (count range-count))

(define (range-tiles range)
  (match (range-source range)
    ((? tileset? tileset)
     (filter (lambda (tile) (< (tile-id tile) (range-count range)))
             (tileset-tiles tileset)))
    (_ '())))

(define (first-frame map source)
  (range-start (find (lambda (range) (eq? (range-source range) source))
                     (map-frame-ranges map))))

(define (frame-ranges tilesets layers)
  "Return the ranges of frames, in order, of a map with TILESETS and LAYERS."
  (define (contents kind)
    (filter-map layer-content (layers-of-kind kind layers)))
  (define used (filter-map object-tile (concatenate (contents 'object-layer))))
  (define (count-of tileset)
    (fold (match-lambda*
            (((other . id) count) (if (eq? other tileset) (max count (+ id 1)) count)))
          (tileset-count tileset) used))
  (define (end-of ranges)
    (match ranges
      (() 0)
      ((last . _) (+ (range-start last) (range-count last)))))
  (define (adding count-of)
    (lambda (source ranges)
      (if (memq source (map range-source ranges))
          ranges
          (cons (make-range source (end-of ranges) (count-of source)) ranges))))
  (define own
    (match tilesets
      (() '())
      (((first . last) . _)
       (let ((end (fold (lambda (runs end) (max end (+ (highest-frame runs) 2)))
                        (+ first (count-of last)) (contents 'tile-layer))))
         (map (match-lambda*
                (((first . tileset) next) (make-range tileset (- first 1) (- next first))))
              tilesets (cons end (map car (drop-right tilesets 1))))))))
  (reverse (fold (adding (const 1))
                 (fold (adding count-of) own (map car used))
                 (contents 'image-layer))))

(define (read-orientation root)
  (match (need root "orientation" text)
    ((and known (or "orthogonal" "isometric" "staggered" "hexagonal"))
     (string->symbol known))
    (other (fail-here "~a maps are not supported, only orthogonal, isometric, staggered \
and hexagonal ones" other))))

(define (read-stagger root orientation)
  (and (memq orientation '(staggered hexagonal))
       (let* ((columns? (eq? (get root "staggeraxis" (choice 'x 'y)) 'x))
              (length (need root (if columns? "tilewidth" "tileheight") (whole 2 16384))))
         (need root (if columns? "tileheight" "tilewidth") (whole 2 16384))
         (list columns? (eq? (get root "staggerindex" (choice 'odd 'even)) 'even)
               (if (eq? orientation 'hexagonal)
                   (get root "hexsidelength" (whole 0 length) 0)
                   0)))))

(define (read-map file read-file)
  "Return the map in FILE, an absolute name.  READ-FILE is for `call-with-reading'."
  (define (read-root root)
    (let* ((orientation (read-orientation root))
           (stagger (read-stagger root orientation))
           (infinite? (get root "infinite" flag #f))
           (tilesets (read-tilesets (get root "tilesets" nodes '())))
           (layers (read-layers root tilesets
                                (cell-reader tilesets infinite?
                                             (eq? orientation 'hexagonal)))))
      (make-map file (read-metadata root) (eq? orientation 'isometric) stagger
                (get root "renderorder" (choice 'right-down 'right-up 'left-down 'left-up)
                     'right-down)
                (map (lambda (key) (need root key side)) '("width" "height"))
                infinite?
                (map (lambda (key) (need root key (whole 1 16384)))
                     '("tilewidth" "tileheight"))
                (get-both root "parallaxorigin" (number) 0.0)
                layers
                (frame-ranges tilesets layers))))
  (call-with-reading read-file (lambda () (call-with-file file "map" read-root))))
