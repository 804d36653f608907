;;; A small game, whose start is timed beside that of main.lua.  What it prints is
;;; flushed when the frame has been shown.

(define-module (start main)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sprites))

(define-game #:size '(640 360))
(define-image coin-sheet "../../../games/platformer/assets/coin.png" #:frame-size '(12 12))
(define-component falling (speed f64))
(define-resource paddle (x f64 280) (y f64 340) (score i32))

(define-system set-out () #:set start
  (do ((i 0 (+ i 1))) ((= i 20))
    (spawn! falling (position #:x (random 628.0) #:y (random 200.0))
            (sprite #:image coin-sheet))))

(define-system steer ((r paddle))
  (when (key-down? 'left) (set! r.x (- r.x (* 300 dt))))
  (when (key-down? 'right) (set! r.x (+ r.x (* 300 dt)))))

(define-system fall ((f falling) (p position) (r paddle))
  (set! f.speed (+ f.speed (* 200 dt)))
  (set! p.y (+ p.y (* f.speed dt)))
  (when (> p.y r.y)
    (when (< (abs (- p.x r.x)) 40)
      (set! r.score (+ r.score 1)))
    (set! p.y 0)
    (set! f.speed 0)))

(define-system show ((r paddle)) #:set draw
  (draw-entities)
  (draw-rectangle (- r.x 40) r.y 80 8 #xffffff)
  (draw-text (simple-format #f "Score: ~a" r.score) 8 8 #xffffff)
  (display "shown\n"))
