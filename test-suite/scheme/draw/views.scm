;;; Views and cameras, flat and deep.

(use-modules (reprise) (reprise draw) (reprise sprites) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support pictures))

(test-begin "views")

(define-game #:size '(200 100))
(define-values (red green blue white) (values #xff0000 #x00ff00 #x0000ff #xffffff))
(define (at picture . points) (map (lambda (point) (apply picture point)) points))
(define-syntax-rule (rounded expression)
  (call-with-values (lambda () expression)
    (lambda numbers (map (lambda (n) (and n (inexact->exact (round n)))) numbers))))

(define-resource eye (x f64 1000) (map? bool #t))
(define-set marks #:draw? #t)
(define-set extra #:draw? #t)
(define-view main #:camera (camera #:x (resource-ref eye 'x) #:y 500 #:zoom 2))
(define-view corner #:area '(150 0 50 50) #:sets (marks) #:background blue
  #:camera (camera #:x 1000 #:y 500 #:zoom 0.5) #:when (resource-ref eye 'map?))
(define-system mark () #:set marks (draw-rectangle 1000 500 200 200 green))
(define-system score () #:set extra (with-camera #f (draw-rectangle 0 0 2 2 white)))
(define picture (drawn (draw-rectangle 1000 500 5 5 red)))

(test-equal "a camera's point is in the middle, zoomed" (list 0 red red 0)
  (at picture '(99 50) '(100 50) '(109 59) '(110 59)))
(test-equal "a second view has its own camera, sets and background, and stays in its area"
  (list blue green green 0) (at picture '(174 24) '(175 25) '(199 49) '(199 50)))
(test-equal "a set that no view chose is in the one that chooses none" (list white blue)
  (at picture '(0 0) '(150 0)))
(test-equal "pixels and the world" '((1005 495) (110 40) (1010 510))
  (list (rounded (pixel->world main 110 40)) (rounded (world->pixel main 1005 495))
        (rounded (pixel->world corner 180 30))))
(test-equal "the view at a pixel" (list corner main #f)
  (list (view-at 160 10) (view-at 10 10) (view-at -1 0)))
(resource-set! eye 'x 1010)
(resource-set! eye 'map? #f)
(test-equal "views follow the world" (list red 0 main)
  (append (at (screenshot) '(80 50) '(174 24)) (list (view-at 160 10))))
(test-equal "a camera turns" '(100 40)
  (rounded (world->pixel (camera #:angle (acos 0)) 10 0)))
(define seen #f)
(drawn (set! seen (rounded (visible-area))))
(test-equal "what is visible" '(960 475 100 50) seen)

(define-shader mirror
  (write-file "mirror.glsl"
              "vec4 effect(vec4 c, vec2 uv, vec2 p) { return texel(vec2(1.0 - uv.x, \
uv.y)); }"))
(define-view corner #:area '(150 0 50 50) #:sets (marks) #:background blue #:shader mirror
  #:camera (camera #:x 1000 #:y 500))
(test-equal "a view's shader sees all of it" (list green blue)
  (at (screenshot) '(174 30) '(175 30)))

(define-shader same
  (write-file "same.glsl" "vec4 effect(vec4 c, vec2 uv, vec2 p) { return c; }"))
(define (seen-in area shader)
  (eval `(define-view corner #:area ',area #:sets (marks) #:background blue #:shader ,shader
           #:camera (camera #:x 1000 #:y 500))
        (current-module))
  (let ((picture (screenshot)))
    (map (lambda (x) (picture x 60)) (iota 200))))
(for-each (lambda (area)
            (test-equal "a shader moves nothing, whatever the view's area"
              (seen-in area #f) (seen-in area 'same)))
          '((-200 0 500 100) (10.4 0 50.4 100) (-9e5 -9e5 1800100 1800100)))

(define (blends-seen modes background shader)
  "Return a row of a view, over another, in which translucent bands overlap in MODES."
  (eval `(define-view corner #:area '(-10 0 200 100) #:sets (marks) #:shader ,shader
           #:background ,background)
        (current-module))
  (eval `(define-system mark () #:set marks
           (for-each (lambda (mode x)
                       (with-blend mode
                         (draw-rectangle x 0 60 100 #xc08010)
                         (draw-rectangle (+ x 30) 0 90 100 #x20f0a0 #:alpha 0.4)))
                     ',modes '(20 35 65)))
        (current-module))
  (let ((picture (drawn (with-camera #f
                          (do ((x 0 (+ x 1))) ((= x 200))
                            (draw-rectangle x 0 1 100
                                            (list-ref '(0 #x4080c0 #xffffff #xfe0102)
                                                      (modulo x 4))))))))
    (map (lambda (x) (picture x 60)) (iota 200))))
(define (furthest-apart these those)
  (apply max (append-map (lambda (a b)
                           (map (lambda (bit)
                                  (abs (- (bit-extract a bit (+ bit 8))
                                          (bit-extract b bit (+ bit 8)))))
                                '(0 8 16)))
                         these those)))
(for-each (lambda (modes background)
            (test-approximate (format #f "a shader that changes nothing keeps ~a" modes) 0
              (furthest-apart (blends-seen modes background #f)
                              (blends-seen modes background 'same))
              1))
          '((alpha) (add) (multiply) (add multiply alpha) (multiply alpha add)
            (add multiply))
          (list #f #f #f #f #f blue))

(define-shader whiten
  (write-file "whiten.glsl"
              "vec4 effect(vec4 c, vec2 uv, vec2 p) { return vec4(1, 1, 1, c.a); }"))
(test-equal "a view's shader has the view's alpha, and leaves what is below alone"
  '(0 #x4080c0 #x666666)
  (let ((row (blends-seen '(alpha) #f 'whiten)))
    (map (lambda (x) (list-ref row x)) '(4 5 100))))

(test-refused "a set that does not draw" "view `bad': the set `update' does not draw"
  (evaluate (define-view bad #:sets (update))))
(define-view corner #:camera 'near)
(test-refused "a camera that is none" "view `corner': expected a camera" (screenshot))
(test-refused "no zoom" "#:zoom takes a positive number" (camera #:zoom 0))
(for-each undefine! '(main corner mark score))

(test-begin "four ways")
(define-view front #:area '(0 0 100 50) #:camera (camera #:axis 'z))
(define-view side #:area '(100 0 100 50) #:camera (camera #:axis 'x))
(define-view top #:area '(0 50 100 50) #:camera (camera #:axis 'y))
(define-view free #:area '(100 50 100 50) #:camera (camera #:from '(60 -60 -90)))
(define four
  (drawn (draw-box 0 0 -10 10 10 10 red)
         (draw-box 0 0 10 20 20 10 green)
         (draw-plane 30 0 0 10 10 blue)))
(define (hue color) (map (lambda (mask) (logtest mask color)) (list red green blue)))
(define (seen-at view x y z) (apply four (rounded (world->pixel view x y z))))
(test-equal "the nearer box hides the further, though it was drawn first"
  (map hue (list red green 0))
  (map hue (at four '(50 25) '(58 25) '(61 25))))
(test-equal "from the right, z goes right" (map hue (list red 0 green))
  (map hue (at four '(140 25) '(150 25) '(160 25))))
(test-equal "from above, z goes up" (map hue (list green red blue))
  (map hue (at four '(50 65) '(50 85) '(80 75))))
(test-assert "in perspective, each face has its own shade"
  (let ((faces (list (seen-at free 0 -5 -10) (seen-at free 0 0 -15)
                     (seen-at free 5 0 -10))))
    (and (every (lambda (face) (equal? (hue face) (hue red))) faces) (apply > faces))))
(test-assert "and what is further is smaller"
  (let ((height (lambda (z) (- (cadr (rounded (world->pixel free 0 20 z)))
                               (cadr (rounded (world->pixel free 0 -20 z)))))))
    (< (height 100) (height 0))))
(test-equal "a pixel leads to a point that leads back" '(120 60)
  (rounded (call-with-values (lambda () (pixel->world free 120 60))
             (lambda point (apply world->pixel free point)))))
(test-equal "a point behind the camera has no pixel" '(#f #f)
  (rounded (world->pixel free 120 -120 -180)))

(define-image ring (write-picture "ring.xpm" "www" "w.w" "www") #:origin 'center)
(spawn! (position #:z -50) (sprite #:image ring #:scale-x 4 #:scale-y 4))
(test-equal "a sprite stands at its z, and can be seen through" (map hue (list white green))
  (map hue (at (drawn (draw-entities) (draw-box 0 0 10 20 20 10 green)) '(46 25) '(50 25))))
(test-end)

(test-end)
