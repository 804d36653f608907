;;; The map: charting it, finding a place to land, and asking what is where.

(define-module (games island chart)
  #:use-module (games island assets)
  #:use-module (games island terrain)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (the-map map-width map-height
            tile-centre tile-under ground-at count-near
            chart-islands landing scout lay-road!))

(define map-width (* 32 map-side))
(define map-height (* 16 map-side))

(define-resource chart (map entity))
(define-component landing)

(define (the-map)
  (resource-ref chart 'map))

(define (tile-centre column row)
  (tile-point (the-map) column row))

(define (tile-under point)
  (world->tile (the-map) point))

(define (ground-at column row)
  (tile->ground (tile-ref (the-map) column row)))

(define (count-near grounds column row reach)
  "Return how many tiles within REACH of COLUMN and ROW are one of GROUNDS."
  (define (around place)
    (iota (+ reach 1 reach) (- place reach)))
  (define (count-in row)
    (count (lambda (column) (memq (ground-at column row) grounds)) (around column)))
  (apply + (map count-in (around row))))

;;; Charting.

(define band-rows 4)

(define-script chart-islands ()
  "Make a map whose middle is at the origin, a few rows at a time so that no tick is long."
  (define seed (random 1000000))
  (resource-set! chart 'map (spawn! (position #:y (/ map-height -2))
                                    (tilemap #:image tiles-sheet #:isometric? #t
                                             #:tile-width 32 #:tile-height 16)))
  (do ((top 0 (+ top band-rows))) ((>= top map-side))
    (fill-tiles! (the-map) 0 top map-side band-rows (terrain-band seed top band-rows))
    (wait 1)))

(define (good-landing? column row)
  "Return true if COLUMN and ROW is a shore with all that a town needs close by."
  (and (eq? (ground-at column row) 'surf)
       (every (match-lambda
                ((least . grounds) (>= (count-near grounds column row 9) least)))
              '((8 rock) (25 forest) (70 grass meadow) (110 sea shallows)))))

(define-script scout ()
  "Try a row of the map in each tick, and mark the first good landing."
  (wait-until
   (let* ((row (random map-side))
          (column (find (lambda (column) (good-landing? column row)) (iota map-side))))
     (and column (spawn! landing (position #:xy (tile-centre column row)))))))

;;; Roads.

(define (paving-cost tile)
  (match (tile->ground tile)
    ('road 1)
    ((or 'grass 'meadow 'sand) 3)
    ('forest 8)
    (_ #f)))

(define (lay-road! from to)
  "Pave the way between the buildings FROM and TO, if there is one over land."
  (with-entity from ((a building))
    (with-entity to ((b building))
      (for-each (match-lambda
                  ((column row) (tile-set! (the-map) column row (first-tile 'road))))
                (or (find-path (the-map) a.column a.row b.column b.row #:cost paving-cost)
                    '())))))
