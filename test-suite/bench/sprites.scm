;;; 20,000 moving sprites, beside the same in LÖVE, on the same OpenGL.

(use-modules (reprise) (reprise draw) (reprise internal draw interpolation)
             (reprise internal draw picture) (reprise internal draw window)
             (reprise sprites) (support timing))

(define count 20000)
(define here (dirname (canonicalize-path (car (command-line)))))
(define coins
  (canonicalize-path (in-vicinity here "../../games/platformer/assets/coin.png")))

(define-game #:size '(960 540))
(define-image coin-sheet coins #:frame-size '(12 12))
(define-component velocity (x f64) (y f64))

(define-system move ((p position) (v velocity))
  (set! p.x (+ p.x (* v.x dt)))
  (set! p.y (+ p.y (* v.y dt)))
  (when (or (< p.x 0.0) (> p.x 948.0)) (set! v.x (- v.x)))
  (when (or (< p.y 0.0) (> p.y 528.0)) (set! v.y (- v.y))))

(define-system show () #:set draw
  (draw-entities))

(define (populate! count)
  (restart!)
  (do ((i 0 (+ i 1))) ((= i count))
    (spawn! (position #:x (random 948.0) #:y (random 528.0))
            (velocity #:x (- (random 200.0) 100) #:y (- (random 200.0) 100))
            (sprite #:image coin-sheet #:frame (modulo i 4)))))

(define (our-frame)
  (populate! count)
  (car (medians 1 100 (lambda () (step!) (draw-frame! error)))))

(define (our-frame-between-ticks)
  (populate! count)
  (parameterize ((wanted-lag 0.4))
    (car (medians 1 100 (lambda () (remember-world!) (step!) (draw-frame! error))))))

(define (compare label ours twin)
  (apply (lambda (ours theirs)
           (row label "~5,1f ms~a" (/ ours 1e6)
                (beside "LÖVE's SpriteBatch" ours theirs 1e6 "ms")))
         (take-turns 5 ours (lambda () (in-love twin count coins)))))

(define (draw-calls count)
  (populate! count)
  (draw-frame! error))

(open-window! #t)
(system-tier move)
(heading "A tick and a frame of 20,000 moving sprites, off screen")
(compare "with `draw-entities'" our-frame "sprites")
(compare "drawn between ticks" our-frame-between-ticks "between")
(row "draw calls for 200; 20,000" "~a; ~a" (draw-calls 200) (draw-calls count))
