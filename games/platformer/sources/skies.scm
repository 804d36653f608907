;;; The platformer's skies, and the layers that scroll before them.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(define (sky ramp)
  (rect 0 0 480 270 (lambda (x y) (dither ramp (/ y 215) x y))))

(define (cloud x y long ramp)
  "Return a heap of cloud whose flat underside starts at X, Y."
  (let* ((count (quotient long 9))
         (puff (lambda (i)
                 (let ((radius (+ 4 (* long 0.15 (wave (/ (+ i 0.3) count 2))
                                       (+ 0.5 (* 0.7 (chance i x)))))))
                   (ellipse (+ x (* i 9)) (- y (* radius 0.45)) (* radius 1.25) radius 0))))
         (heap (over (series count puff))))
    (repaint heap (lambda (i j)
                    (and (< j y)
                         (cond ((not (pixel heap (- i 1) (- j 3))) (third ramp))
                               ((> j (- y 2 (* 7 (noise (/ i 8) 0 x)))) (first ramp))
                               (else (second ramp))))))))

(define (skyline middle swing count seed)
  "Return the height, by x, of COUNT hills that repeat after 480 pixels."
  (lambda (x) (+ middle (* swing (- (noise (* x count 1/480) 0 seed count) 0.5)))))

(define (hills level ramp)
  (over (series 480 (lambda (x)
                      (let ((crest (level x)))
                        (rect x crest 1 170
                              (lambda (x y)
                                (dither ramp (- 0.9 (/ (- y crest) 40)) x y))))))))

(define (mountain x peak ramp snow)
  "Return a mountain.  RAMP and SNOW each have a colour for the shade and for the sun."
  (rect (- x 190) peak 380 (- 230 peak)
        (lambda (i j)
          (let* ((down (- j peak))
                 (rough (lambda (seed) (* (min down 22) (- (noise 0 (/ j 8) seed) 0.5))))
                 (across (- i x)))
            (and (< (- (* 0.5 (rough x)) (* down 1.15) 1) across
                    (+ (* 0.5 (rough (+ x 1))) (* down 1.15) 1))
                 ((if (< across (+ (* down 0.2) (rough 3))) second first)
                  (if (< j (+ 98 (* 18 (noise (/ i 4) 0 5)))) snow ramp)))))))

(define (oak x y size ramp)
  (over (rect (- x 1) (- y size) 3 (+ size 3) (first ramp))
        (map (lambda (dx dy radius)
               (foliage (+ x (* dx size)) (- y (* dy size))
                        (* radius size) (* radius size 0.9) ramp))
             '(0 -0.5 0.5 0) '(1.5 1 1 0.9) '(0.65 0.55 0.55 0.5))))

(define (along level count seed make)
  "Call MAKE with COUNT places on the skyline LEVEL, and a number from 0 to 1 for each."
  (scatter count 480 1 seed (lambda (x _) (make x (+ (level x) 3) (chance x seed)))))

(define (between low high part)
  (+ low (whole (* part (- high low)))))


;;; The meadow.

(save-picture "meadow-sky.png"
  (crop 480 270
        (sky '(#x4b9fe6 #x57abeb #x66b8ef #x78c5f2 #x8dd2f4 #xa5dff4 #xbfeaf2 #xdaf3ec))
        (map (lambda (radius color) (ellipse 392 50 radius radius color))
             '(27 21 16 14) (list #x7cc6f1 #xaadef3 #xfff0a8 #xfffbe0))
        (map (lambda (x y long) (cloud x y long (list #xc6e2f7 #xeef7fc white)))
             '(30 190 300 404 128) '(66 42 92 76 108) '(92 54 72 64 36))))

(save-picture "meadow-far.png"
  (let ((level (skyline 172 30 6 2)))
    (wrap 480 270
          (map (lambda (x peak) (mountain x peak '(#x9cc6e6 #xaed6ec) '(#xc6e2f7 #xeef7fc)))
               '(10 180 390) '(112 104 118))
          (map (lambda (x peak)
                 (mountain x peak '(#x7faad6 #x98c2e2) (list #xbcd6f0 white)))
               '(96 300) '(78 90))
          (along level 70 4 (lambda (x y size)
                              (pine x y (between 10 19 size) '(#x6aa8b8 #x79b8bc))))
          (hills level '(#x79b8bc #x84c3bc #x95cfbc)))))

(save-picture "meadow-near.png"
  (let ((back (skyline 192 34 4 11)) (front (skyline 216 20 5 8))
        (haze (lambda (letters amount) (fade (tones letters) #x9fd8d0 amount))))
    (wrap 480 270
          (along back 11 6 (lambda (x y size)
                             (oak x y (between 9 17 size) (haze "FGgl" 0.5))))
          (hills back (haze "Ggl" 0.5))
          (along front 4 9 (lambda (x y size)
                             (pine x y (between 38 58 size) (haze "EFG" 0.4))))
          (along front 34 2 (lambda (x y size)
                              (foliage x y (between 8 15 size) (between 6 13 size)
                                       (haze "FGg" 0.36))))
          (hills (lambda (x) (+ 5 (front x))) (haze "EFF" 0.36)))))


;;; The castle.

(save-picture "castle-sky.png"
  (crop 480 270
        (sky '(#x1f1a42 #x2a1f50 #x3a255e #x512c6a #x6e3572 #x924076 #xb95074 #xdc6a6e
                        #xf28e6c #xfbb678))
        (scatter 70 480 105 3 (lambda (x y)
                                (rect x y 1 1 (shade '(#x6c5a9c #xa893c9 #xfff0dc)
                                                     (chance x y)))))
        (map (lambda (x y) (at x y (sprite ".m.\nmwm\n.m.")))
             '(40 210 300 445) '(22 14 48 30))
        (ball 110 58 19 19 '(#xe2b8c0 #xf7dcc8 #xfff0dc #xfff0dc))
        (map (lambda (x y r) (ellipse x y r r #xecc9c2)) '(103 117 113 102) '(52 62 48 66)
             '(4 5 2 2))
        (map (lambda (x y long) (cloud x y long '(#xc9607a #x7c3a74 #x8f4478)))
             '(104 260 390) '(88 104 84) '(63 81 54))))

(define (turret x y wide)
  (over (rect x y wide 100 (lambda (i j) (if (< i (+ x 2)) #x8a4678 #x57316a)))
        (rect (- x 1) y (+ wide 2) 3 #x57316a)
        (polygon #x35214f (- x 3) y (+ x wide 3) y (+ x (/ wide 2)) (- y (* wide 1.5)))
        (series 2 (lambda (i)
                    (rect (+ x (/ wide 2) -1) (+ y 8 (* 15 i)) 2 4 (tone "y"))))))

(define (battlements x y wide high tooth ink)
  (rect x y wide high (lambda (i j)
                        (and (or (>= j (+ y tooth)) (even? (quotient (- i x) tooth)))
                             (ink i j)))))

(save-picture "castle-far.png"
  (let ((level (skyline 178 30 6 5)))
    (wrap 480 270
          (map (lambda (x peak) (mountain x peak '(#x8f4478 #xad5478) '(#x8f4478 #xad5478)))
               '(40 170 420) '(112 128 122))
          (battlements 262 138 96 70 3 (const #x57316a))
          (map turret '(254 350 282 322 298) '(126 130 108 114 88) '(12 12 12 14 18))
          (along level 60 4 (lambda (x y size)
                              (pine x y (between 11 21 size) '(#x4c2c63 #x57316a))))
          (hills level '(#x46295f #x4c2c63 #x57316a)))))

(save-picture "castle-near.png"
  (let* ((wall (bricks 8 4 '(#x2a1f48 #x2f2350 #x332654 #x332654)))
         (arcade (lambda (x y)
                   (let ((gap (magnitude (make-rectangular (- (modulo x 48) 23.5)
                                                           (min 0 (- y 204))))))
                     (cond ((< gap 15) #f) ((< gap 17) #x402c60) (else (wall x y))))))
         (level (skyline 226 14 8 3)))
    (wrap 480 270
          (along level 9 1 (lambda (x y size)
                             (pine x y (between 44 78 size) '(#x271d45 #x332654))))
          (map (lambda (part) (bevel part #x7a4474 #x2a1f48))
               (list (battlements 0 172 192 70 6 arcade)
                     (battlements 336 178 96 70 6 arcade)
                     (battlements -9 140 42 100 6 wall)
                     (battlements 318 152 30 90 6 wall)))
          (map (lambda (x y) (at x y (sprite ".OO.\nOooO\nOyoO\nOyyO\nOyyO\nOooO")))
               '(10 331) '(158 168))
          (hills level '(#x1f1838 #x241b40 #x2a1f48)))))
