;;; The level, and where play starts in it.

(define-module (games platformer level)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:export (level-width
            respawn!))

;; The column and row of each block's top left tile, and its width and height.
(define blocks
  '((0 9 14 3) (17 9 9 3) (28 9 6 3) (37 9 9 3)
    (8 7 4 1) (14 5 5 1) (22 7 2 2) (25 5 6 1) (34 7 3 1) (39 5 3 1)))

(define coins
  '((5 8) (9 6) (10 6) (15 4) (17 4) (26 4) (28 4) (30 8) (32 8) (35 6) (40 4) (44 8)))

(define level-width (* 46 tile))

(define (respawn! who)
  (attach! who (position #:x (* 2 tile) #:y (* 8 tile)) (velocity #:x 0 #:y 0)))

(define (place-block! column row width height)
  (spawn! ground
          (position #:x (* column tile) #:y (* row tile))
          (size #:width (* width tile) #:height (* height tile))))

(define (place-coin! column row)
  (spawn! gold (position #:x (+ (* column tile) 8) #:y (+ (* row tile) 8))))

(define-system lay-out ((s score)) #:set start
  (for-each (lambda (block) (apply place-block! block)) blocks)
  (for-each (lambda (coin) (apply place-coin! coin)) coins)
  (set! s.total (length coins))
  (respawn! (spawn! hero)))
