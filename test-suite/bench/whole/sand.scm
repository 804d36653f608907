;;; A grid of falling sand, water and fire, with plants that drink and burn.  sand.lua is
;;; the same game.

(use-modules (reprise))

(define width 160)
(define height 120)
(define grid (make-vector (* width height) 'air))
(define burnt 0)

(define (inside? x y) (and (< -1 x width) (< -1 y height)))
(define (cell x y) (if (inside? x y) (vector-ref grid (+ x (* y width))) 'wall))
(define (put! x y stuff) (vector-set! grid (+ x (* y width)) stuff))

(define (lighter? a b)
  (or (eq? a 'air) (and (eq? a 'water) (eq? b 'sand))))

(define (try! x y across down)
  "Move what is at X, Y by so much, and return true, if it can take that place."
  (let ((here (cell x y)) (there (cell (+ x across) (+ y down))))
    (and (lighter? there here)
         (begin (put! (+ x across) (+ y down) here)
                (put! x y there)
                #t))))

(define (either-way) (- (* 2 (random 2)) 1))

(define (spread! x y from to)
  "Turn a neighbour of X, Y into TO, and return true, if it is FROM."
  (let ((x (+ x (random 3) -1)) (y (+ y (random 3) -1)))
    (and (eq? (cell x y) from) (begin (put! x y to) #t))))

(define (update! x y)
  (case (cell x y)
    ((sand) (or (try! x y 0 1) (try! x y (either-way) 1)))
    ((water) (or (try! x y 0 1) (try! x y (either-way) 1) (try! x y (either-way) 0)))
    ((plant) (spread! x y 'water 'plant))
    ((fire) (when (spread! x y 'plant 'fire)
              (set! burnt (+ burnt 1)))
            (when (zero? (random 12))
              (put! x y 'air)))))

(define-system pour ()
  (for-each (lambda (stuff) (put! (random width) 0 stuff))
            '(sand sand sand sand water water water water water water))
  (put! (random width) (- height 1 (random 40)) 'plant)
  (put! (random width) (- height 1 (random 60)) 'fire)
  (do ((drain 0 (+ drain 1))) ((= drain 12))
    (put! (random width) (- height 1) 'air)))

(define-system flow ()
  (do ((y (- height 1) (- y 1))) ((< y 0))
    (do ((x 0 (+ x 1))) ((= x width))
      (update! x y))))

(define (work-done) burnt)
