;;; Where the cells of a staggered tile map are: hexagons or diamonds, of which every other
;;; row or column is shifted by half a cell.  Points are vectors from the map's position.
;;;
;;; It is all worked out for shifted rows.  For shifted columns, x and y change places.

(define-module (reprise internal gameplay staggering)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (staggered?
            staggered-cell
            staggered-middle
            staggered-outline
            staggered-neighbours))

(define (field map component name)
  (%field-ref map (schema-named component) name #f))

(define (staggered? map)
  (and (lookup 'tile-stagger 'component)
       (%has? map (schema-named 'tile-stagger))
       (field map 'tilemap 'isometric?)))

(define (transposed point)
  (make-rectangular (imag-part point) (real-part point)))

(define (call-with-rows map proceed)
  "Call PROCEED on a procedure that takes a point between MAP and a map of shifted rows; the
width, the height and the upright side of a cell there; and a procedure that gives the
shift of a row, in cells."
  (let* ((turn (if (field map 'tile-stagger 'columns?) transposed identity))
         (size (turn (make-rectangular (field map 'tilemap 'tile-width)
                                       (field map 'tilemap 'tile-height))))
         (unshifted (if (field map 'tile-stagger 'even?) 1 0)))
    (proceed turn (real-part size) (imag-part size)
             (max 0 (min (field map 'tile-stagger 'side) (imag-part size)))
             (lambda (row) (abs (round-remainder (/ (- row unshifted) 2) 1))))))

(define (staggered-middle map column row)
  (call-with-rows map
    (lambda (turn width height side shift)
      (let ((cell (turn (make-rectangular column row))))
        (turn (make-rectangular (* width (+ (real-part cell) (shift (imag-part cell)) 1/2))
                                (/ (+ (* (imag-part cell) (+ height side)) height) 2)))))))

(define (staggered-cell map point)
  "Return the column and the row that POINT is in, as a vector."
  (call-with-rows map
    (lambda (turn width height side shift)
      (let* ((across (/ (real-part (turn point)) width))
             (down (imag-part (turn point)))
             (step (/ (+ height side) 2))
             (lower (floor (/ down step)))
             (from-tip (abs (round-remainder (- across (shift lower) 1/2) 1)))
             ;; Beside the tip of a cell is the row above.
             (row (if (< (- down (* lower step)) (* from-tip (- height side)))
                      (- lower 1)
                      lower)))
        (turn (make-rectangular (floor (- across (shift row))) row))))))

(define (staggered-outline map column row)
  "Return the corners of a cell."
  (call-with-rows map
    (lambda (turn width height side shift)
      (let ((half (delete-duplicates (list (make-rectangular 0 (/ height -2))
                                           (make-rectangular (/ width 2) (/ side -2))
                                           (make-rectangular (/ width 2) (/ side 2)))
                                     =))
            (middle (staggered-middle map column row)))
        (map-in-order (lambda (corner) (+ middle (turn corner)))
                      (append half (map-in-order - half)))))))

(define (staggered-neighbours map column row)
  "Return a list of the column and the row of the cell beyond each edge of a cell."
  (let ((middle (staggered-middle map column row))
        (corners (staggered-outline map column row)))
    (map-in-order (lambda (from to)
                    (let ((cell (staggered-cell map (- (+ from to) middle))))
                      (map-in-order inexact->exact
                                    (list (real-part cell) (imag-part cell)))))
                  corners (append (cdr corners) (list (car corners))))))
