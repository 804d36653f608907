;;; Laying tiles so that they join up.  assets.scm says which frame is which.

(define-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (terrain-at set-terrain! pit-width surface set-column!))

(define-values (first-variant first-plank spike-frame block-frame) (values 16 20 23 24))
(define-values (first-slope first-underlay) (values 37 39))

(define (terrain-at column row)
  "Return `earth', `slope', `block', `plank', `spikes' or #f."
  (define (in layer) (tile-ref (named layer) column row))
  (cond ((in 'ground) => (lambda (frame)
                           (cond ((= frame block-frame) 'block)
                                 ((<= first-slope frame (+ first-slope 1)) 'slope)
                                 (else 'earth))))
        ((in 'planks) 'plank)
        ((in 'spikes) 'spikes)
        (else #f)))

(define (lean column row)
  "Return 1 if a slope there has earth only to its left, and so rises that way; or else 0."
  (define (earth? column) (eq? (terrain-at column row) 'earth))
  (if (and (earth? (- column 1)) (not (earth? (+ column 1)))) 1 0))

(define (earth-frame column row)
  (define (open bit column row)
    (if (or (< column 0) (>= (* row tile) height)
            (memq (terrain-at column row) '(earth slope)))
        0
        bit))
  (let ((sides (+ (open 1 column (- row 1)) (open 2 (+ column 1) row)
                  (open 4 column (+ row 1)) (open 8 (- column 1) row)))
        (chance (modulo (* (+ column 3) (+ row 5) (+ column row 7) 31) 23)))
    (cond ((eq? (terrain-at column (- row 1)) 'slope)
           (+ first-underlay (lean column (- row 1))))
          ((and (zero? sides) (< chance 4)) (+ first-variant chance))
          (else sides))))

(define (plank-frame column row)
  (cond ((not (eq? (terrain-at (- column 1) row) 'plank)) first-plank)
        ((eq? (terrain-at (+ column 1) row) 'plank) (+ first-plank 1))
        (else (+ first-plank 2))))

(define (join! column row)
  (case (terrain-at column row)
    ((earth) (tile-set! (named 'ground) column row (earth-frame column row)))
    ((slope) (tile-set! (named 'ground) column row (+ first-slope (lean column row))))
    ((plank) (tile-set! (named 'planks) column row (plank-frame column row)))))

(define (set-terrain! column row kind)
  "Make a place be of KIND, which is as for `terrain-at'."
  (tile-set! (named 'ground) column row
             (case kind ((earth) 0) ((slope) first-slope) ((block) block-frame) (else #f)))
  (tile-set! (named 'planks) column row (and (eq? kind 'plank) first-plank))
  (tile-set! (named 'spikes) column row (and (eq? kind 'spikes) spike-frame))
  (tile-set! (named 'decor) column row #f)
  (for-each (lambda (across down) (join! (+ column across) (+ row down)))
            '(0 0 1 0 -1 1 -1) '(0 -1 0 1 0 1 1)))

;;; Whole columns.

(define rows (iota (ceiling (/ height tile))))

(define (pit? column)
  (and (< -1 column (/ (level-width) tile))
       (not (tile-ref (named 'ground) column (last rows)))))

(define (pit-width column)
  "Return the number of columns with no bottom, from COLUMN rightward."
  (if (pit? column) (+ 1 (pit-width (+ column 1))) 0))

(define (surface column)
  "Return the top row of the earth that COLUMN has at its bottom."
  (- (length rows)
     (length (take-while (lambda (row) (eq? (terrain-at column row) 'earth))
                         (reverse rows)))))

(define (set-column! column top kind)
  "Make COLUMN be of KIND, from the row TOP to the bottom."
  (for-each (lambda (row) (set-terrain! column row kind)) (drop rows top)))
