;;; The coordinates of a Tiled map, of any orientation.  The world's coordinates are
;;; the pixels of the map as Tiled shows it, and a point is a list of an x and a y.

(define-module (reprise internal tiled geometry)
  #:use-module (ice-9 match)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (srfi srfi-1)
  #:export (project
            grid-origin
            cell-size
            map-extent))

(define (project map point)
  "Return POINT, an object's position in MAP, in the world's coordinates.  In an isometric
map, such a position is measured along the columns and the rows, and one cell is a tile's
height long in both."
  (match (cons point (map-tile-size map))
    (((x y) width height)
     (if (map-isometric? map)
         (list (/ (* (- x y) width) (* 2 height)) (/ (+ x y) 2))
         point))))

(define (grid-origin map)
  "Return the point at which MAP's first column and row begin."
  (if (map-isometric? map)
      (list (quotient (* (second (map-size map)) (first (map-tile-size map))) 2) 0)
      '(0 0)))

(define (cell-size map)
  "Return the width and the height of MAP's cells.  Tiled shrinks staggered ones, so that
their corners are at whole pixels."
  (define (fitted length side) (- length (modulo (- length side) 2)))
  (match (cons (map-stagger map) (map-tile-size map))
    ((#f . size) size)
    (((columns? _ side) width height)
     (list (fitted width (if columns? side 0)) (fitted height (if columns? 0 side))))))

(define (map-region map)
  "Return a list of MAP's first column and row, and its numbers of columns and rows.  An
infinite map extends over the chunks of 16 by 16 that hold its tiles."
  (define runs (append-map layer-content (layers-of-kind 'tile-layer (map-layers map))))
  (define (edge extreme round place)
    (* 16 (round (fold (lambda (run edge) (extreme (place run) edge))
                       (place (car runs)) runs)
                 16)))
  (cond ((not (map-infinite? map)) (cons* 0 0 (map-size map)))
        ((null? runs) '(0 0 1 1))
        (else
         (let ((left (edge min floor-quotient first))
               (top (edge min floor-quotient second))
               (right (edge max ceiling-quotient
                            (lambda (run) (+ (first run) (length (cddr run))))))
               (bottom (edge max ceiling-quotient (lambda (run) (+ (second run) 1)))))
           (list left top (- right left) (- bottom top))))))

(define (staggered-extent map)
  "Do as `map-extent'.  A region starts in an even row and column."
  (match-let* (((columns? even? side) (map-stagger map))
               (turn (if columns? reverse identity)) ;so that it is rows that are shifted
               (region (map-region map))
               ((column row) (turn (take region 2)))
               ((columns rows) (turn (drop region 2)))
               ((width height) (turn (cell-size map)))
               (step (/ (+ height side) 2)))
    (append (turn (list (* width (+ column (if (and even? (= rows 1)) 1/2 0)))
                        (* row step)))
            (turn (list (* width (+ columns (if (> rows 1) 1/2 0)))
                        (+ (* (- rows 1) step) height))))))

(define (map-extent map)
  "Return the x, y, width and height of the box around MAP's region, as a list."
  (match (append (map-region map) (map-tile-size map))
    ((column row columns rows width height)
     (cond ((map-stagger map) (staggered-extent map))
           ((map-isometric? map)
            (list (+ (first (grid-origin map)) (quotient (* (- column row rows) width) 2))
                  (quotient (* (+ column row) height) 2)
                  (quotient (* (+ columns rows) width) 2)
                  (quotient (* (+ columns rows) height) 2)))
           (else
            (list (* column width) (* row height) (* columns width) (* rows height)))))))
