;;; Laying tiles so that they join up.  assets.scm says which frame is which.

(define-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (terrain-at set-terrain! pit-width surface set-column!))

(define-values (first-variant first-plank spike-frame block-frame) (values 16 20 23 24))

(define (terrain-at column row)
  "Return `earth', `block', `plank', `spikes' or #f."
  (define (in layer) (tile-ref (named layer) column row))
  (cond ((in 'ground) => (lambda (frame) (if (= frame block-frame) 'block 'earth)))
        ((in 'planks) 'plank)
        ((in 'spikes) 'spikes)
        (else #f)))

(define (earth-frame column row)
  (define (open bit column row)
    (if (or (< column 0) (>= (* row tile) height) (eq? (terrain-at column row) 'earth))
        0
        bit))
  (let ((sides (+ (open 1 column (- row 1)) (open 2 (+ column 1) row)
                  (open 4 column (+ row 1)) (open 8 (- column 1) row)))
        (chance (modulo (* (+ column 3) (+ row 5) (+ column row 7) 31) 23)))
    (if (and (zero? sides) (< chance 4)) (+ first-variant chance) sides)))

(define (plank-frame column row)
  (cond ((not (eq? (terrain-at (- column 1) row) 'plank)) first-plank)
        ((eq? (terrain-at (+ column 1) row) 'plank) (+ first-plank 1))
        (else (+ first-plank 2))))

(define (join! column row)
  (case (terrain-at column row)
    ((earth) (tile-set! (named 'ground) column row (earth-frame column row)))
    ((plank) (tile-set! (named 'planks) column row (plank-frame column row)))))

(define (set-terrain! column row kind)
  "Make a place be of KIND, which is as for `terrain-at'."
  (tile-set! (named 'ground) column row
             (case kind ((earth) 0) ((block) block-frame) (else #f)))
  (tile-set! (named 'planks) column row (and (eq? kind 'plank) first-plank))
  (tile-set! (named 'spikes) column row (and (eq? kind 'spikes) spike-frame))
  (tile-set! (named 'decor) column row #f)
  (for-each (lambda (across down) (join! (+ column across) (+ row down)))
            '(0 0 1 0 -1) '(0 -1 0 1 0)))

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
