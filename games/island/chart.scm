;;; The map: charting it, finding a place to land, and asking what is where.

(define-module (games island chart)
  #:use-module (games island assets)
  #:use-module (games island terrain)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise tiles)
  #:use-module (srfi srfi-1)
  #:export (chart landing
            map-width map-height
            tile-centre tile-under
            ground-at count-near
            lay-road!))

(define map-width (* 32 map-side))
(define map-height (* 16 map-side))

(define-resource chart (map entity) (seed i32) (rows i32))
(define-resource landing (x f64) (y f64))

(define (the-map)
  (resource-ref chart 'map))

(define (tile-centre column row)
  (tile->world (the-map) column row))

(define (tile-under x y)
  (world->tile (the-map) x y))

(define (ground-at column row)
  (tile->ground (tile-ref (the-map) column row)))

(define (count-near grounds column row distance)
  "Return how many tiles within DISTANCE of COLUMN and ROW are one of GROUNDS."
  (define (around place)
    (iota (+ distance 1 distance) (- place distance)))
  (define (count-in row)
    (count (lambda (column) (memq (ground-at column row) grounds)) (around column)))
  (apply + (map count-in (around row))))

;;; Charting.

(define-system unroll-chart ((c chart)) #:set start
  "Make an empty map, whose middle is at the origin."
  (set! c.seed (random 1000000))
  (set! c.map (spawn! (position #:y (/ map-height -2))
                      (tilemap #:image tiles-sheet #:isometric? #t
                               #:tile-width 32 #:tile-height 16))))

(define band-rows 4)

(define-system chart-band ((c chart)) #:set charting
  "Fill in a few rows, so that no tick is long."
  (fill-tiles! c.map 0 c.rows map-side band-rows (terrain-band c.seed c.rows band-rows))
  (set! c.rows (+ c.rows band-rows))
  (when (= c.rows map-side)
    (switch-mode! charting scouting)))

(define (good-landing? column row)
  "Return true if COLUMN and ROW is a shore with all that a town needs close by."
  (and (eq? (ground-at column row) 'surf)
       (every (match-lambda
                ((least . grounds) (>= (count-near grounds column row 9) least)))
              '((8 rock) (25 forest) (70 grass meadow) (110 sea shallows)))))

(define-system scout ((l landing)) #:set scouting
  "Try a row of the map, and in the next tick another if that has no landing."
  (let* ((row (random map-side))
         (column (find (lambda (column) (good-landing? column row)) (iota map-side))))
    (when column
      (receive (x y) (tile-centre column row)
        (set! l.x x)
        (set! l.y y))
      (switch-mode! scouting title))))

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
