;;; 2,000 shapes from a drawing system, beside the same in LÖVE, on the same OpenGL.

(use-modules (reprise) (reprise draw) (reprise internal draw picture)
             (reprise internal draw window) (support timing))

(define count 2000)
(define-game #:size '(960 540))
(define-component spark (x f64) (y f64) (angle f64))

(do ((i 0 (+ i 1))) ((= i count))
  (spawn! (spark #:x (random 960.0) #:y (random 540.0) #:angle (random 6.0))))

(define (compare way)
  (require-native 'show)
  (apply (lambda (ours theirs)
           (row way "~5,2f ms~a" (/ ours 1e6) (beside "LÖVE" ours theirs 1e6 "ms")))
         (take-turns 3
                     (lambda () (car (medians 1 100 (lambda () (draw-frame! error)))))
                     (lambda () (in-love "shapes" count way)))))

(open-window! #t)
(heading "A frame of 2,000 shapes, off screen")

(define-system show ((s spark)) #:set draw
  (with-blend 'add
    (draw-circle s.x s.y 4 #xff8040)))
(compare "blended")

(define-system show ((s spark)) #:set draw
  (with-transform (#:x s.x #:y s.y #:angle s.angle)
    (draw-rectangle -4 -4 8 8 #xff8040)))
(compare "turned")
