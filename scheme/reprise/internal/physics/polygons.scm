;;; Splitting a simple polygon into convex ones.  It is cut into triangles by clipping ears,
;;; and those are joined again for as long as they stay convex (Hertel and Mehlhorn's way).
;;; A point is a complex number here.

(define-module (reprise internal physics polygons)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (srfi srfi-1)
  #:export (convex-pieces
            split-polygon))

(define most-points 1000)

;; The limits of a piece, as in engine/sim/compound.h.
(define most-corners 32)
(define least-width 0.001)

(define (turn a b c)
  "Return twice the area of the triangle A, B, C, which is positive if it goes clockwise."
  (let ((u (- b a)) (v (- c a)))
    (- (* (real-part u) (imag-part v)) (* (imag-part u) (real-part v)))))

(define (rotated points)
  (append (cdr points) (list (car points))))

(define (map-corners procedure points)
  "Call PROCEDURE on each of POINTS, between the one before it and the one after."
  (map procedure (cons (last points) points) points (rotated points)))

(define (straight? a b c)
  (<= (abs (turn a b c)) (* 1e-5 (magnitude (- c a)))))

(define (simplified points)
  "Return POINTS without those that add no area: repeats, spikes and points along an edge."
  (match (and (>= (length points) 3) (list-index identity (map-corners straight? points)))
    (#f points)
    (index (simplified (append (take points index) (drop points (+ index 1)))))))

(define (crosses-itself? points)
  (define (apart? a b c d) (negative? (* (turn a b c) (turn a b d))))
  (let loop ((edges (map cons points (rotated points))))
    (match edges
      (() #f)
      (((a . b) . rest)
       (or (any (match-lambda ((c . d) (and (apart? a b c d) (apart? c d a b)))) rest)
           (loop rest))))))

(define (clockwise points)
  (if (negative? (apply + (map (lambda (a b) (turn (car points) a b))
                               points (rotated points))))
      (reverse points)
      points))

(define (triangles points)
  "Return triangles that make up POINTS, which go clockwise; or #f if there are none."
  (define (ear? a b c others)
    (and (positive? (turn a b c))
         (not (any (lambda (p)
                     (and (>= (turn c a p) -1e-9) (>= (turn a b p) -1e-9)
                          (>= (turn b c p) -1e-9) (not (or (= p a) (= p b) (= p c)))))
                   others))))
  (let loop ((points points) (tries (length points)) (found '()))
    (match points
      ((a b c . others)
       (cond ((zero? (turn a b c)) (loop (cons* a c others) (length points) found))
             ((ear? a b c others)
              (loop (rotated (cons* a c others)) (length points) (cons (list a b c) found)))
             (else (and (positive? tries) (loop (rotated points) (- tries 1) found)))))
      (_ found))))

(define (joined triangles)
  "Return TRIANGLES, with neighbours made one wherever that is convex."
  (define owners (make-hash-table))     ;from an edge to the polygon that has it
  (define (edges polygon) (map cons polygon (rotated polygon)))
  (define (claim! polygon)
    (for-each (lambda (edge) (hash-set! owners edge polygon)) (edges polygon)))
  (define (starting-at point polygon)
    (if (= (car polygon) point) polygon (starting-at point (rotated polygon))))
  (define join-at!
    (match-lambda
      ((a . b)
       (let* ((one (hash-ref owners (cons a b)))
              (other (hash-ref owners (cons b a)))
              (both (and one other
                         (append (cdr (starting-at b one)) (cdr (starting-at a other))))))
         (when (and both (<= (length both) most-corners)
                    (every (negate negative?) (map-corners turn both)))
           (hash-remove! owners (cons a b))
           (hash-remove! owners (cons b a))
           (claim! both))))))
  (let ((all (append-map edges triangles)))
    (for-each claim! triangles)
    (for-each join-at! all)
    (filter-map (lambda (edge)
                  (let ((polygon (hash-ref owners edge)))
                    (and polygon (equal? edge (cons (first polygon) (second polygon)))
                         polygon)))
                all)))

(define (sliver? points)
  (or (< (length points) 3)
      (any (lambda (a b)
             (< (apply max (map (lambda (p) (turn a b p)) points))
                (* 2 least-width (magnitude (- b a)))))
           points (rotated points))))

(define (convex-pieces points refuse)
  "Return the pieces, each (polygon (x y) ...), that make up the polygon with POINTS, each
(x y).  If there are none, return what REFUSE does with words for why."
  (define (point->list point) (list (real-part point) (imag-part point)))
  (define list->point
    (match-lambda ((x y) (make-rectangular (+ x 0.0) (+ y 0.0)))))
  (if (> (length points) most-points)
      (refuse (simple-format #f "has more than ~a points" most-points))
      (let ((points (simplified (map list->point points))))
        (match (and (or (null? points) (not (crosses-itself? points)))
                    (if (null? points) '() (triangles (clockwise points))))
          (#f (refuse "crosses itself"))
          ((= joined pieces)
           (match (remove sliver? (map simplified pieces))
             (() (refuse "has no area"))
             (pieces (map (lambda (piece) (cons 'polygon (map point->list piece)))
                          pieces))))))))

(define (split-polygon points)
  "Return a shape that fills the polygon whose corners are POINTS, which may have dents.
Each is a vector, or a list of an x and a y."
  (define (as-list point)
    (match (if (number? point) (list (real-part point) (imag-part point)) point)
      ((and parts ((? finite-number?) (? finite-number?))) parts)
      (_ (fail "`split-polygon' takes vectors or lists of an x and a y, not ~s" point))))
  (unless (list? points)
    (fail "`split-polygon' takes a list of points, not ~s" points))
  (cons 'union
        (convex-pieces (map as-list points)
                       (lambda (why)
                         (fail "the polygon given to `split-polygon' ~a" why)))))
