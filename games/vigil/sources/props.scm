;;; What stands in the yard, and what flies about it.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (games vigil sources inks))

(define (weathered seed)
  (lambda (x y)
    (if (> (+ (noise (/ x 3) (/ y 3) seed) (/ (- y 60) 22)) 0.66)
        (tone "F")
        (shade (tones "234") (+ (- 0.6 (/ (- x 24) 18)) (* 0.2 (chance x y seed)))))))

(define (carved . parts)
  (over (shadow 26 60 9)
        (inked (at 2 0 (repaint (over parts) (tone "1")))
               (bevel (over parts) (tone "5") (tone "2")))))

(define (tree seed ramp)
  (define (bough x y radius) (foliage x y radius (* 0.8 radius) ramp))
  (over (shadow 25 59 16)
        (inked (polygon (lambda (x y) (shade (tones "ADB") (- 0.9 (/ (- x 20) 9))))
                        17 61 21 55 21 30 27 30 27 55 31 61)
               (bough 13 34 11) (bough 35 33 11) (bough 24 31 13)
               (bough (+ 15 seed) 21 11) (bough 32 20 10) (bough (- 25 seed) 12 10))))

(define dead-tree
  (letrec ((branch
            (lambda (from way depth)
              (let ((to (+ from way)))
                (list (series (max 1 (- depth 1))
                              (lambda (i)
                                (line (+ (real-part from) i) (imag-part from)
                                      (+ (real-part to) (* 0.7 i)) (imag-part to)
                                      (tone (if (zero? i) "B" "D")))))
                      (and (> depth 1)
                           (list (branch to (* way (make-polar 0.7 -0.6)) (- depth 1))
                                 (branch to (* way (make-polar 0.62 0.55))
                                         (- depth 1)))))))))
    (over (shadow 25 60 9) (inked (branch 22+60i 1-19i 5)))))

(define (toadstools color)
  (define (one x y size)
    (inked (rect (- x 1) (- y size) 2 size (tone "5"))
           (crop 48 (- y size -1) (ellipse x (- y size -1) size size color))
           (rect (- x 2) (- y size 1) 1 1 white)))
  (over (one 24 58 5) (one 18 61 3) (one 30 61 3)))

(define crystals
  (let ((shard (lambda (x lean tall)
                 (inked (polygon (lambda (u v)
                                   (if (< u (+ x (* lean (/ (- 61 v) tall))))
                                       #xc9a0ff
                                       (tone "v")))
                                 (- x 2) 61 (+ x lean -3) (- 65 tall) (+ x lean) (- 61 tall)
                                 (+ x lean 3) (- 65 tall) (+ x 2) 61)))))
    (over (shadow 24 60 10) (shard 24 1 19) (shard 20 -4 12) (shard 28 5 10))))

(save-picture "props.png"
  (sheet 48 64
         (list (carved (ellipse 23 50 5 5 (weathered 1)) (rect 18 50 10 11 (weathered 1))
                       (rect 21 50 4 1 (tone "1")) (rect 20 53 6 1 (tone "1")))
               (carved (rect 21 41 4 18 (weathered 2)) (rect 17 45 12 4 (weathered 2))
                       (rect 19 58 8 3 (weathered 2)))
               (carved (polygon (weathered 3) 20 57 21 38 23 34 25 38 26 57)
                       (rect 17 56 12 5 (weathered 3)))
               (over (shadow 25 60 10) (inked (rock 24 55 8 6 (tones "1234"))))
               dead-tree
               (tree 1 (tones "EEFGg"))
               (tree -1 (tones "AQROo"))
               (over (shadow 25 60 13) (inked (pine 24 62 54 (tones "kEEFG"))))
               (toadstools frost)
               (toadstools venom)
               crystals)))

(define (fire x y phase)
  (define (tongue size color)
    (rect (- x 9) (- y 24) 18 25
          (lambda (u v)
            (let* ((up (/ (- y v) (* 3 size)))
                   (middle (+ x (* 2.2 up (wave (- up phase)))))
                   (half (* size (- 1 (* up up)) (+ 0.85 (* 0.15 (wave (- up up phase)))))))
              (and (< (abs (- u -0.5 middle)) half) color)))))
  (over (tongue 6.5 #xff5a30) (tongue 5 flame) (tongue 3.5 (tone "Y")) (tongue 2 white)))

(save-picture "brazier.png"
  (let ((stand (over (shadow 16 44 12)
                     (inked (bevel (rect 8 41 16 4 (tone "3")) (tone "4") (tone "2"))
                            (pillar 12 31 8 10 (tones "1234"))
                            (polygon (lambda (x y) (shade (tones "AOoy") (- 1 (/ x 28))))
                                     6 26 26 26 22 32 10 32)
                            (ellipse 16 26 10 2.5 (tone "o"))
                            (ellipse 16 26 8 1.5 (tone "A"))))))
    (sheet 32 50 (cons (over stand (rect 13 25 1 1 blood) (rect 18 26 2 1 blood))
                       (series 6 (lambda (i) (over stand (fire 16 26 (/ i 6)))))))))

(define (orb radius rim)
  (lambda (i)
    (let ((radius (+ radius (* 0.5 (wave (/ i 4))))))
      (over (ellipse 8 8 radius radius rim)
            (ellipse 8 8 (- radius 1.6) (- radius 1.6) white)))))

(save-picture "motes.png"
  (sheet 16 16
         (append (series 4 (lambda (i)
                             (over (polygon flame 11 5 11 11 (modulo i 2) 8)
                                   (ellipse 11 8 3.2 2.8 (tone "Y"))
                                   (ellipse 11 8 2 1.5 white))))
                 (series 4 (orb 3 venom))
                 (series 4 (lambda (i) (inked ((orb 4 blood) i))))
                 (map (lambda (ember) (at 6 4 (inked ember)))
                      (drawings "
                        ..f.. ..f.. ..Y.. ..f..
                        .fYf. .fYo. .YwY. .oYf.
                        oYWfo .YWf. fWwWf .fWY.
                        .ofo. .ofo. .fYf. .ofo.
                        ..o.. ..o.. ..f.. ..o..")))
         4))

(save-picture "light.png"
  (rect 0 0 64 64
        (lambda (x y)
          (let ((far (min 1 (/ (magnitude (make-rectangular (- x 31.5) (- y 31.5))) 32))))
            (blend 0 #xffffff (* (expt (- 1 (* far far)) 2) (- 1 (* 0.5 far))))))))
