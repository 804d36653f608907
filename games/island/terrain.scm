;;; What lies where.  Two kinds of noise, height and rain, decide the ground, and the
;;; ground decides the tile.  Nothing here touches the world.

(define-module (games island terrain)
  #:use-module (games island noise)
  #:use-module (ice-9 match)
  #:export (map-side
            first-tile
            tile->ground
            terrain-band))

(define map-side 512)

(define (first-tile ground)
  (match ground
    ('sea 32) ('shallows 48) ('surf 64) ('sand 0) ('grass 4) ('meadow 8) ('forest 12)
    ('rock 16) ('mountain 20) ('snow 24) ('road 28)))

(define (tile->ground tile)
  "Return the kind of ground that TILE shows.  Beyond the map, where it is #f, is sea."
  (cond ((not tile) 'sea)
        ((>= tile (first-tile 'surf)) 'surf)
        ((>= tile (first-tile 'shallows)) 'shallows)
        ((>= tile (first-tile 'sea)) 'sea)
        (else (vector-ref #(sand grass meadow forest rock mountain snow road)
                          (quotient tile 4)))))

(define sea-level 0.1)

(define (ground-for height rain)
  (cond ((< height -0.07) 'sea)
        ((< height sea-level) 'shallows)
        ((< height 0.17) 'sand)
        ((> height 0.93) 'snow)
        ((> height 0.8) 'mountain)
        ((> height 0.75) 'rock)
        ((< height 0.21) 'grass)
        ((> rain 0.2) 'forest)
        ((> rain -0.25) 'grass)
        ((> rain -0.6) 'meadow)
        ((> rain -0.82) 'rock)
        (else 'mountain)))

(define (sinking place)
  "Return how far the land sinks in the column or row PLACE.  At the map's edge that is
more than noise can raise it, so sea surrounds all."
  (* 2.5 (expt (- (/ place 0.5 map-side) 1) 20)))

(define columns-sinking (map sinking (iota (+ map-side 1))))

(define (heights seed row)
  (let ((row-sinking (sinking row)))
    (list->vector
     (map (lambda (height column-sinking) (- height column-sinking row-sinking))
          (noise-row seed row map-side 64)
          columns-sinking))))

(define (rains seed row)
  (list->vector (noise-row (+ seed 1) row map-side 16)))

(define (tabulate make-row top rows)
  "Return a procedure of a column and a row that looks in ROWS vectors, from row TOP."
  (let ((table (list->vector (map make-row (iota rows top)))))
    (lambda (column row)
      (vector-ref (vector-ref table (- row top)) column))))

(define (terrain-band seed top rows)
  "Return a procedure that gives the tile at a column and a row, for ROWS rows from TOP."
  (define height (tabulate (lambda (row) (heights seed row)) (- top 1) (+ rows 2)))
  (define rain (tabulate (lambda (row) (rains seed row)) top rows))
  (define (shores column row)
    (define (shore side column row)
      (if (< (height column row) sea-level) 0 side))
    (+ (shore 1 column (- row 1)) (shore 2 (+ column 1) row)
       (shore 4 column (+ row 1)) (shore 8 (- column 1) row)))
  (lambda (column row)
    (let ((ground (ground-for (height column row) (rain column row))))
      (match (if (eq? ground 'shallows) (shores column row) 0)
        (0 (+ (first-tile ground) (remainder (scramble seed column row) 4)))
        (sides (+ (first-tile 'surf) sides))))))
