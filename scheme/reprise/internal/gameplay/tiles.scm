;;; The tiles of a tile map, and where they lie in the world.

(define-module (reprise internal gameplay tiles)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay staggering)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
  #:export (check-spot
            tile-frame
            tile-ref
            tile-set!
            fill-tiles!
            tile-bounds
            call-with-geometry
            world->tile
            tile->world
            tile-point
            tile-neighbours))

(define-helper (tilemap) (schema-named 'tilemap))

(define-helper (check-spot column row)
  (unless (and (exact-integer? column) (exact-integer? row))
    (fail "a tile is at two exact integers, not ~s and ~s; `world->tile' gives them"
          column row)))

(define-helper (call-with-cell who map point proceed)
  "Call PROCEED on the column and the row of MAP that the vector POINT is in."
  (call-with-values (lambda () (world->tile map (check-vector who point))) proceed))

(define (tile-frame map column row)
  (match (%tile-ref map (tilemap) column row)
    ('_ #f)
    ((frame . _) frame)
    (frame frame)))

(define-helper (tile-ref map column #:optional (row #:none))
  "Return the frame at COLUMN and ROW of the entity MAP, or #f if there is no tile.  A
vector in their place is a point in the world."
  (define (frame-at column row)
    (check-spot column row)
    (tile-frame map column row))
  (if (eq? row #:none)
      (call-with-cell 'tile-ref map column frame-at)
      (frame-at column row)))

(define (place! map runs)
  (if (and (editing?) (%has? map (tilemap)))
      (edit! (list 'tiles map runs))
      (%place-tiles! map (tilemap) runs)))

(define* (tile-set! map column row #:optional (tile #:none))
  "Put TILE at COLUMN and ROW of the entity MAP, or at a point in the world.  It is a frame;
#f for none; or a list of a frame and any of `flip-x', `flip-y', `transpose', `turn-60' and
`turn-120'."
  (cond ((eq? tile #:none)
         (call-with-cell 'tile-set! map column (cut tile-set! map <> <> row)))
        (else (check-spot column row)
              (place! map `((,column ,row ,tile))))))

(define most-tiles (* 1024 1024))

(define (fill-tiles! map column row columns rows tile)
  "Fill COLUMNS by ROWS of MAP, from COLUMN and ROW, with TILE; or if that is a procedure,
with what it returns for each column and row."
  (define tile-at (if (procedure? tile) tile (const tile)))
  (define (run row)
    (cons* column row (map-in-order (lambda (column) (tile-at column row))
                                    (iota columns column))))
  (check-spot column row)
  (unless (every (lambda (count) (and (exact-integer? count) (>= count 0)))
                 (list columns rows))
    (fail "expected numbers of columns and rows, but got ~s and ~s" columns rows))
  (when (> (max columns rows (* columns rows)) most-tiles)
    (fail "cannot fill ~a by ~a cells: a grid has at most ~a tiles"
          columns rows most-tiles))
  (place! map (map-in-order run (iota rows row))))

(define (tile-bounds map)
  "Return four values: the first column and row of MAP that have a tile, and how many
columns and rows it takes from there to hold them all."
  (apply values (%tile-bounds map (tilemap))))

(define-helper (call-with-geometry map proceed)
  "Call PROCEED on the x and y of MAP, the size of its tiles, and whether it is isometric."
  (define (field name) (%field-ref map (tilemap) name #f))
  (define (coordinate name) (%field-ref map (schema-named 'position) name #f))
  (proceed (coordinate 'x) (coordinate 'y) (field 'tile-width) (field 'tile-height)
           (field 'isometric?)))

(define-helper (check-reals a b)
  (unless (and (real? a) (real? b))
    (fail "expected two real numbers, but got ~s and ~s" a b)))

(define-with-points (world->tile map (x y))
  "Return the column and the row of MAP that the point X, Y is in, as two values."
  (define (whole number)
    (unless (finite? number)
      (fail "no tile of entity ~a is at ~s, ~s" map x y))
    (inexact->exact (floor number)))
  (check-reals x y)
  (call-with-geometry map
    (lambda (left top width height isometric?)
      (let ((across (/ (- x left) width))
            (down (/ (- y top) height)))
        (cond ((not isometric?) (values (whole across) (whole down)))
              ((staggered? map)
               (let ((cell (staggered-cell map (make-rectangular (- x left) (- y top)))))
                 (values (whole (real-part cell)) (whole (imag-part cell)))))
              (else (values (whole (+ down across)) (whole (- down across)))))))))

(define-helper (tile->world map column row)
  "Return the x and the y of the centre of MAP's tile at COLUMN and ROW, as two values."
  (check-reals column row)
  (call-with-geometry map
    (lambda (left top width height isometric?)
      (cond ((not isometric?)
             (values (+ left (* width (+ column 0.5))) (+ top (* height (+ row 0.5)))))
            ((staggered? map)
             (let ((middle (staggered-middle map column row)))
               (values (+ left (real-part middle)) (+ top (imag-part middle)))))
            (else (values (+ left (* width 0.5 (- column row)))
                          (+ top (* height 0.5 (+ column row 1)))))))))

(define-helper (tile-point map column #:optional (row #:none))
  "Return the centre of MAP's tile at COLUMN and ROW, or at a point in the world, as a
vector."
  (if (eq? row #:none)
      (call-with-cell 'tile-point map column (cut tile-point map <> <>))
      (call-with-values (lambda () (tile->world map column row)) make-rectangular)))

(define (tile-neighbours tiles column row)
  "Return a list of the column and the row of each cell of the map TILES that shares an edge
with that at COLUMN and ROW."
  (check-spot column row)
  (if (staggered? tiles)
      (staggered-neighbours tiles column row)
      (map (lambda (across down) (list (+ column across) (+ row down)))
           '(0 1 0 -1) '(-1 0 1 0))))
