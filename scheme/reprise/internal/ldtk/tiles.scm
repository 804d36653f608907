;;; The cells of a layer.  LDtk lists its tiles from the back, each anywhere and with an
;;; opacity, while a tile map has at most one in a cell.  So they are sorted into a grid for
;;; each height of the stacks, and those that no grid can hold are left loose.

(define-module (reprise internal ldtk tiles)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal ldtk frames)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (tile-frame
            tile-corner
            tile-flips
            tile-alpha
            tile-height
            read-int-grid
            read-tiles!))

(define (read-int-grid layer)
  "Return the values of the node LAYER, as the runs of a grid."
  (define value (whole 0 1000000))
  (let* ((columns (need layer "__cWid" (whole 1 1000000)))
         (rows (need layer "__cHei" (whole 1 1000000)))
         (cells (assoc-ref layer "intGridCsv")))
    (define (cell index)
      (match (value (vector-ref cells index)
                    (lambda (expected)
                      (fail-here "each of its values should be ~a" expected)))
        (0 #f)
        (value value)))
    (unless (and (vector? cells) (= (vector-length cells) (* columns rows)))
      (fail-here "`intGridCsv' should have ~a by ~a values" columns rows))
    (map (lambda (row) (cons* 0 row (map cell (iota columns (* row columns)))))
         (iota rows))))

(define-record-type <tile>
  (make-tile frame corner flips alpha height cell)
  tile?
  (frame tile-frame)
  (corner tile-corner)                  ;its top left, in the layer
  (flips tile-flips)                    ;a list of two booleans
  (alpha tile-alpha)
  (height tile-height)                  ;from 1, and more than that of any tile behind it
  (cell tile-cell))                     ;the column and the row that it fills, or #f

(define (stacker side)
  "Return a procedure that gives the height of each next tile, from its corner and its size.
None is larger than SIDE."
  (define heights (make-hash-table))    ;by square of that side
  (define (span start length)
    (delete-duplicates (list (floor-quotient start side)
                             (floor-quotient (+ start length -1) side))))
  (lambda (corner size)
    (match (map span corner size)
      ((columns rows)
       (let* ((squares (append-map (lambda (row)
                                     (map (lambda (column) (+ (ash row 32) column))
                                          columns))
                                   rows))
              (height (+ 1 (apply max (map (lambda (square) (hashv-ref heights square 0))
                                           squares)))))
         (for-each (lambda (square) (hashv-set! heights square height)) squares)
         height)))))

(define (tile-reader table tileset cell pivot scale)
  "Return a procedure that gives the tile of each next node, or #f if the picture lacks it.
A tile that is not the size of a CELL is at the fractions PIVOT of that."
  (define side (tileset-grid tileset))
  (define stack! (stacker (max side cell)))
  (define point (numbers 2 coordinate))
  (define (start place length pivot flipped?)
    (let ((gap (* pivot (- cell side))))
      (+ place (inexact->exact (round (if flipped? (- cell gap length) gap))))))
  (lambda (node)
    (match (clip-to-tileset tileset (append (need node "src" point) (list side side)))
      (#f #f)
      ((and area (_ _ . size))
       (let* ((bits (get node "f" (whole 0 3) 0))
              (flips (list (logbit? 0 bits) (logbit? 1 bits)))
              (alpha (get node "a" (number 0 1) 1.0))
              (corner (map start (need node "px" point) size pivot flips)))
         (make-tile (tileset-frame! table tileset area #:scale scale) corner flips alpha
                    (stack! corner size)
                    (and (= alpha 1) (equal? size (list cell cell))
                         (every (lambda (start) (zero? (remainder start cell))) corner)
                         (map (lambda (start) (/ start cell)) corner))))))))

(define (tiles->grids tiles)
  (define (run tile)
    (append (tile-cell tile)
            (list (cons (tile-frame tile)
                        (filter-map (lambda (flipped? flag) (and flipped? flag))
                                    (tile-flips tile) '(flip-x flip-y))))))
  (let ((grids (make-hash-table)))
    (for-each (lambda (tile)
                (hashv-set! grids (tile-height tile)
                            (cons (run tile) (hashv-ref grids (tile-height tile) '()))))
              tiles)
    (sort (hash-map->list cons grids) (lambda (a b) (< (car a) (car b))))))

(define (read-tiles! table layer cell pivot scale)
  "Return two values for the node LAYER, whose frames go in TABLE: an alist from heights to
runs, the lowest first; and the loose tiles."
  (let ((tileset (and=> (get layer "__tilesetDefUid" uid)
                        (lambda (number) (use-tileset! table number))))
        (listed (append (get layer "gridTiles" nodes '())
                        (get layer "autoLayerTiles" nodes '()))))
    (cond ((or (null? listed) (not tileset)) (values '() '()))
          ((not (tileset-file tileset))
           (fail-here "its tileset has no file~a"
                      (if (get (tileset-node tileset) "embedAtlas" text)
                          ": LDtk's own icons are only in the editor"
                          "")))
          (else
           (let ((tiles (delq #f (map-in-order (tile-reader table tileset cell pivot scale)
                                               listed))))
             (values (tiles->grids (filter tile-cell tiles)) (remove tile-cell tiles)))))))
