;;; Three passes of shaders over a canvas, beside the same in LÖVE, on the same OpenGL.

(use-modules (reprise) (reprise draw) (reprise internal draw picture)
             (reprise internal draw window) (support timing))

(define count 200)
(define here (dirname (canonicalize-path (car (command-line)))))

(define-game #:size '(960 540))
(define-component spark (x f64) (y f64))
(define-shader bright (in-vicinity here "bright.glsl"))
(define-shader blur (in-vicinity here "blur.glsl"))
(define-canvas scene #:smooth? #t)

(do ((i 0 (+ i 1))) ((= i count))
  (spawn! (spark #:x (random 960.0) #:y (random 540.0))))

(define (pass from shader to)
  (clear-canvas to)
  (with-canvas to
    (with-shader shader (draw-canvas from))))

(define-system show () #:set draw
  (with-canvas scene
    (draw-rectangle 0 0 960 540 #x202040)
    (for-each-entity ((s spark))
      (draw-rectangle s.x s.y 16 16 #xff8040)))
  (pass scene (bright #:threshold 0.7) 'highlights)
  (pass 'highlights (blur #:stride '(3 0)) 'streaks)
  (pass 'streaks (blur #:stride '(0 3)) 'highlights)
  (draw-canvas scene)
  (with-blend 'add (draw-canvas 'highlights)))

(define (compare label resolution)
  (apply (lambda (ours theirs)
           (row label "~5,1f ms~a" (/ ours 1e6) (beside "LÖVE" ours theirs 1e6 "ms")))
         (take-turns 9
                     (lambda () (car (medians 1 100 (lambda () (draw-frame! error)))))
                     (lambda () (in-love "canvases" count resolution)))))

(open-window! #t)
(heading "A frame of bloom: three passes over a canvas of 960 by 540, off screen")

(define-canvas highlights #:smooth? #t)
(define-canvas streaks #:smooth? #t)
(compare "at full resolution" "1")

(define-canvas highlights #:resolution 1/4 #:smooth? #t)
(define-canvas streaks #:resolution 1/4 #:smooth? #t)
(compare "at a quarter" "0.25")
