;;; The land as it is seen, and what moves over it: ships, smoke and clouds.

(define-module (games island scenery)
  #:use-module (games island assets)
  #:use-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island world)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sprites)
  #:export (ship cloud
            launch-ships!))

(define turn (* 2 (acos -1)))

(define-system show-land () #:set draw
  (draw-entities #:y-sort #t)
  (draw-particles))

;;; Ships.

(define-component ship (heading f64) (speed f64 14))

(define (open-water? x y)
  (receive (column row) (tile-under x y)
    (memq (ground-at column row) '(sea shallows))))

(define (launch-ships! count x y)
  "Put COUNT ships on the water around X, Y, looking ever further out for room."
  (let search ((count count) (distance 50))
    (unless (zero? count)
      (let* ((angle (random turn))
             (x (+ x (* distance (cos angle))))
             (y (+ y (* distance 1/2 (sin angle)))))
        (cond ((open-water? x y)
               (spawn! (position #:x x #:y y) (ship #:heading angle)
                       (sprite #:image ship-sheet #:animation 'sail))
               (search (- count 1) (+ distance 15)))
              (else (search count (+ distance 2))))))))

(define-system sail ((s ship) (p position) (look sprite))
  "Sail in a wide circle, and come about where the land is in the way."
  (let* ((across (cos s.heading))
         (down (* 1/2 (sin s.heading)))
         (clear? (open-water? (+ p.x (* 16 across)) (+ p.y (* 16 down)))))
    (when clear?
      (set! p.x (+ p.x (* s.speed across dt)))
      (set! p.y (+ p.y (* s.speed down dt))))
    (set! s.heading (+ s.heading (* dt (if clear? 0.15 2))))
    (set! look.flip-x? (negative? across))))

;;; Smoke.

(define-particles smoke #:count 1 #:seconds 2.5 #:speed '(5 8) #:direction -1.2 #:spread 0.4
  #:size '(2 4) #:alpha '(0.7 0))

(define-system stoke (home (not workplace) (p position))
  (when (zero? (random 30))
    (emit-particles! smoke (+ p.x 1) (- p.y 20))))

;;; Clouds.  A few will do for the whole sky, as they wrap around the eye.

(define sky-width 1600.0)
(define sky-height 900.0)

(define-component cloud (speed f64))

(define-system gather-clouds () #:set start
  (do ((i 0 (+ i 1))) ((= i 14))
    (spawn! (position #:x (random sky-width) #:y (random sky-height))
            (cloud #:speed (+ 5 (random 6.0))))))

(define (wrap place centre span)
  (- place (* span (round (/ (- place centre) span)))))

(define-system drift ((c cloud) (p position) (e eye))
  (set! p.x (wrap (+ p.x (* c.speed dt)) e.x sky-width))
  (set! p.y (wrap p.y e.y sky-height)))

(define-system show-clouds (cloud (p position) (e eye)) #:set draw
  "They fade as the eye draws back, before the edge of the sky would show."
  (let ((alpha (max 0 (min 1 (+ 3 (* 2 e.level))))))
    (draw-image cloud-image (- p.x 20) (+ p.y 70) #:scale-y 0.7 #:tint 0
                #:alpha (* 0.13 alpha))
    (draw-image cloud-image p.x p.y #:alpha (* 0.85 alpha))))
