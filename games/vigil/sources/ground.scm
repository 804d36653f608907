;;; The ground of the yard, as one picture: a round court, four paths and a ring of cobbles,
;;; in grass, fallen leaves and puddles.

(use-modules (games studio files)
             (games studio paint)
             (games vigil sources inks)
             (srfi srfi-1))

(define half 520)
(define court 76)
(define ring 290)

(define (hypot x y) (sqrt (+ (* x x) (* y y))))

(define (off-road x y)
  "Return how far X, Y is from the paving, which is negative on it."
  (let ((far (hypot x y)))
    (min (- far court 8)
         (- (abs (- far ring)) 16)
         (if (< far ring) (- (min (abs x) (abs y)) 15) 99)
         (- (hypot (- (max (abs x) (abs y)) ring) (min (abs x) (abs y))) 44))))

(define slate '(#x2f2f48 #x4a4d68 #x585d79 #x666c87 #x7c839b))
(define turf '(#x223f45 #x28504a #x30624c #x3f7650 #x578a55))
(define soil '(#x3a2c3c #x4c3842 #x5f4747 #x70564c))
(define brass '(#x7a6560 #x8f7a68))
(define water '(#x1c2850 #x24396b #x2f5188))

(define (flagstone x y)
  (let* ((far (hypot (+ x 0.5) (+ y 0.5)))
         (course (whole (/ far 12.7)))
         (bearing (+ 0.5 (/ (atan (+ y 0.5) (+ x 0.5)) 6.2832)))
         (around (* (+ 4 (* 5 course)) bearing))
         (ray (abs (- (modulo (whole (* 160 bearing)) 20) 10))))
    (cond ((< 49 far 51.5) (first brass))
          ((and (< 20 far 46) (< far (+ 12 (* 3.4 ray)))) (shade brass (/ ray 16)))
          ((or (< (- far (* 12.7 course)) 1.1)
               (< (* (- around (floor around)) 14) 1.1))
           (if (> (noise (/ x 9) (/ y 9) 4) 0.6) (third turf) (first slate)))
          (else (shade (cdr slate) (+ (* 0.7 (chance course (whole around)))
                                      (* 0.3 (noise (/ x 3) (/ y 2) 8))))))))

(define (cobble x y)
  (let* ((row (floor-quotient y 7))
         (shifted (+ x (whole (* 10 (chance row)))))
         (column (floor-quotient shifted 10))
         (u (modulo shifted 10))
         (v (modulo y 7))
         (luck (chance column row 3)))
    (and (< (off-road (- x u -5) (- y v -3)) (- (* 12 (chance column row)) 8))
         (> luck 0.07)
         (cond ((or (= u 9) (= v 6) (and (memv u '(0 8)) (memv v '(0 5)))) (first slate))
               (else (shade (cdr slate)
                            (+ (* 0.6 luck) (case v ((0) 0.35) ((5) -0.25) (else 0.05))
                               (* 0.1 (chance x y)))))))))

(define (dampness x y) (noise (/ x 70.) (/ y 48.) 11))

(define (earth x y)
  (let* ((road (off-road x y))
         (grain (noise (/ x 2.) (/ y 3.) 2))
         (damp (+ (dampness x y) (* 0.05 grain) (min 0 (/ (- road 30) 90)))))
    (cond ((< (hypot x y) court) (flagstone x y))
          ((and (< road 12) (cobble x y)))
          ((< road (* 11 grain)) (dither soil (+ 0.15 (* 0.6 grain)) x y))
          ((> damp 0.86)
           (if (and (zero? (modulo y 4)) (> (noise (/ x 5.) y 3) 0.78))
               #x5f8fc0
               (dither water (- 1 (* 7 (- damp 0.86))) x y)))
          ((> damp 0.81) (shade soil (- 0.8 (* 14 (- damp 0.81)))))
          ((< (+ (dampness x y) (* 0.14 grain)) 0.24) (shade soil (+ 0.2 (* 0.7 grain))))
          (else (shade turf (+ (* 0.55 (noise (/ x 27.) (/ y 19.) 5)) (* 0.3 grain)))))))

(define tufts
  (drawings "
    ..g.. g...G ..... .G...
    G.g.G .g.G. g.g.. .G.g.
    .GGF. .FGF. .GF.G ..GF."))

(define flowers
  (drawings "
    .6. .M. .c. .p.
    6y6 MyM c6c pyp
    .F. .F. .F. .F."))

(define leaves
  (drawings "
    Oo. .R. bO. .o.
    .O. RR. ... OO."))

(define bones
  (drawings "
    .555. 5...5 .....
    5k5k5 .555. 5.5.5
    .454. 5...4 44444"))

(define (litter i)
  (let* ((x (whole (* half (- (* 2 (chance i 1)) 1))))
         (y (whole (* half (- (* 2 (chance i 2)) 1))))
         (damp (dampness x y))
         (kind (cond ((> damp 0.8) #f)
                     ((< (off-road x y) 4) (and (< (chance i 3) 0.15) leaves))
                     ((< damp 0.26) leaves)
                     ((< (chance i 3) 0.008) bones)
                     ((> (noise (/ x 40) (/ y 40) 9) 0.76) flowers)
                     ((< (chance i 3) 0.45) tufts)
                     (else #f))))
    (and kind (at x y (list-ref kind (modulo i (length kind)))))))

(save-picture "ground.png"
  (crop (* 2 half) (* 2 half)
        (at half half
            (rect (- half) (- half) (* 2 half) (* 2 half) earth)
            (series 9000 litter))))
