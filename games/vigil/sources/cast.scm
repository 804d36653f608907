;;; The lamplighter and her foes.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games vigil sources inks)
             (srfi srfi-1))

;;; The lamplighter.

(define lantern
  (drawing "
    ..O..
    .OoO.
    oYWYo
    oWwWo
    oYWYo
    .OoO."))

(define hood
  (drawing "
    ..RR.......
    ...RrrR....
    ..RrpprrR..
    .RrpprrrrR.
    .RrprrRRRrR
    .RrrrQDDDQR
    .RrrQSkSkS.
    .RRrQSkSkS.
    ..RRrQSSS.."))

(define cloaks
  (drawings "
    ....oyyyyyo. ....oyyyyyo. .oy.oyyyyyo. o...oyyyyyo.
    ...oyroorrR. ..oyyroorrR. o.oyyroorrR. .oyyyroorrR.
    ...oRprrrrrS .o.Rrprrrrr. ...Rrprrrrr. ...Rrprrrrr.
    ...RrprrRrR. ..RrprrrRrRS ..RrprrrRrRS .RRrprrrRrRS
    ..RrprrrRrR. .RrprrrrRrR. RRrpprrrRrR. RrrpprrrRrR.
    ..RrrrrrRrRQ .RrrrrrRrrR. QRrrrrrRrrR. .QRRrrrRrrR.
    ..QRRRRRQRRQ .QQRRRRQRRQ. ..QQRRRQRRQ. ...QQRRQRRQ."))

(define (lamplighter cloak bob stride swing)
  (define (boot x lift) (rect x (- 25 lift) 3 2 (tone "B")))
  (over (shadow 14 27 7)
        (inked (boot (- 11 stride) (if (> stride 1) 1 0))
               (boot (+ 15 stride) (if (< stride -1) 1 0))
               (at 0 bob
                   (line 20 24 21 5 (tone "b")) (line 21 4 24 4 (tone "t"))
                   (at 8 18 (list-ref cloaks cloak))
                   (at 9 9 hood)))
        (at (+ 23 swing) (+ 6 bob) (inked lantern))))

(save-picture "hero.png"
  (let ((still (lamplighter 0 0 0 0)))
    (sheet 30 31
           (list still (lamplighter 0 1 0 0) (lamplighter 1 1 0 1) (lamplighter 1 0 0 0)
                 (lamplighter 1 0 2 0) (lamplighter 2 -1 1 -1) (lamplighter 3 -1 -1 -1)
                 (lamplighter 2 0 -3 0) (lamplighter 3 -1 -1 1) (lamplighter 2 -1 1 1)
                 (repaint (crop 30 26 still) white)))))

;;; Each foe has four frames of motion, and a white one for when it is struck.

(define (save-foe name size girth pose)
  (let ((poses (series 4 (lambda (i) (inked (pose i (wave (/ i 4))))))))
    (save-picture name
      (sheet size size
             (map (lambda (body)
                    (over (shadow (/ size 2) (- size 1 (* 0.4 girth)) girth) body))
                  (append poses (list (repaint (first poses) white))))))))

(save-foe "shade.png" 22 5
  (lambda (i sway)
    (define (hem x) (+ 15 (* 1.6 (wave (+ (/ x 5) (/ i 4))))))
    (at 0 (round (* 0.6 sway))
        (rect 4 9 13 9
              (lambda (x y)
                (and (< y (hem x)) (> x (- 5 (/ (- y 9) 4)))
                     (shade (tones "XVvm") (- 0.95 (/ (- x 4) 24) (/ (- y 9) 16))))))
        (ball 11 8.5 5.8 6 (tones "VvmM"))
        (ellipse 12.5 9 3.8 3.2 (tone "X"))
        (rect 10 8 2 2 frost) (rect 14 8 2 2 frost)
        (rect 16 (+ 12 sway) 3 2 (tone "m")))))

(save-foe "moth.png" 22 3
  (lambda (i sway)
    (let* ((span (list-ref '(4.4 3.4 2 3.4) i))
           (lift (list-ref '(0 -1 -2 1) i))
           (wing (over (ball (- 10 (* 0.7 span)) 11 (* 0.7 span) 2.6 (tones "345"))
                       (ball (- 10.5 span) (+ 7 lift) span 3.2 (tones "3456"))
                       (rect (- 9.5 span) (+ 6 lift) 2 2 orchid)))
           (side (crop 22 22 wing (line 10 5 8 2 (tone "T")))))
      (over side (mirror side) (ball 11 9 1.6 4.5 (tones "XVvm"))))))

(save-foe "skeleton.png" 24 5
  (let ((skull (drawing "
          .56665.
          5666665
          56kx6kx
          45kk5kk
          .45565.
          ..5k5k."))
        (ribs (drawing "
          .UuuuuU..
          U5U565U5.
          N5k444k.5
          N4.565...
          .N.343..."))
        (legs (drawings "
          ..5.4.. ..54... ..4.5.. ..45...
          .5...4. ..5.4.. .4...5. ..4.5..
          .55..44 ..55... .44..55 ..44...")))
    (lambda (i sway)
      (over (at 8 18 (list-ref legs i))
            (at 0 (- (modulo i 2))
                (at 7 13 ribs) (at 9 7 skull)
                (line 17 15 (+ 19 sway) 7 (tone "4")) (rect 16 15 3 1 (tone "o")))))))

(save-foe "witch.png" 28 6
  (lambda (i sway)
    (at 0 (round (* 0.6 sway))
        (polygon (lambda (x y) (shade (tones "EFG") (- 1.1 (/ (- x 7) 12))))
                 11 13 17 13 19 24 14 23 (+ 7 sway) 24)
        (rect 11 11 6 4 (tone "X")) (rect 13 12 1 1 venom) (rect 16 12 1 1 venom)
        (ball 14 10 8 1.8 (tones "EFG"))
        (polygon (lambda (x y) (shade (tones "EFGg") (- 1 (/ (- x 9) 9))))
                 10 10 (+ 10 sway) 2 14 4 18 10)
        (rect 11 8 6 1 (tone "o"))
        (rect 17 17 3 1 (tone "5"))
        (ellipse 22 15 2 (+ 2.5 (* 0.6 sway)) venom) (rect 21 15 2 2 white))))

(save-foe "golem.png" 42 12
  (lambda (i sway)
    (define (stone x y rx ry) (inked (ball x y rx ry (tones "12345"))))
    (over (stone 14 (- 33 (max 0 (* 2 sway))) 4 4)
          (stone 25 (- 33 (max 0 (* -2 sway))) 4 4)
          (at 0 (- (modulo i 2))
              (stone 32 (+ 24 (* 2 sway)) 4.5 7)
              (stone 20 20 11 11)
              (foliage 15 12 7 3.5 (tones "EFGg"))
              (line 19 21 22 24 flame) (line 22 24 20 28 flame) (line 22 24 26 23 flame)
              (rect 21 23 2 2 (tone "Y"))
              (stone 24 12 5.5 5)
              (rect 22 11 2 2 flame) (rect 26 11 2 2 flame)
              (stone 8 (- 24 (* 2 sway)) 5 7.5)))))

(save-foe "queen.png" 96 22
  (lambda (i sway)
    (define spread (list-ref '(1 0.85 0.6 0.8) i))
    (define lift (list-ref '(0 -3 -6 2) i))
    (define (out distance) (- 48 (* spread distance)))
    (define (veined ramp)
      (lambda (x y)
        (let* ((from (make-rectangular (/ (- 48 x) spread) (- y 44)))
               (far (magnitude from)))
          (if (< (modulo (whole (* 40 (angle from))) 12) 1)
              (first ramp)
              (dither ramp (+ (/ far 52) (* 0.08 (wave (/ far 11)))) x y)))))
    (define (eye x y size color)
      (over (ellipse x y (* spread size) size (tone "X"))
            (ellipse x y (* spread (- size 1.5)) (- size 1.5) color)
            (ellipse x y (* spread (- size 3)) (- size 3) (tone "X"))
            (rect (- x 1) (- y 1) 2 2 white)))
    (let ((side (crop 96 96
                      (inked (polygon (veined (tones "NUuac"))
                                      47 44 (out 30) 46 (out 36) 58 (out 29) 67 (out 23) 70
                                      (out 25) 84 (out 19) 80 (out 14) 67 47 56))
                      (eye (out 22) 58 5 frost)
                      (inked (polygon (veined (tones "XVvmM"))
                                      47 37 (out 16) (+ 22 lift) (out 32) (+ 14 lift)
                                      (out 46) (+ 14 lift) (out 45) (+ 27 lift)
                                      (out 38) 42 (out 26) 50 47 48))
                      (eye (out 29) (+ 31 (/ lift 2)) 7.5 orchid)
                      (line 46 28 39 14 (tone "T"))
                      (series 5 (lambda (n)
                                  (line (- 44 n) (- 23 n n) (- 39 n) (- 23 n n)
                                        (tone "t")))))))
      (over side (mirror side)
            (inked (repaint (ellipse 48 56 5.5 14 white)
                            (lambda (x y)
                              (shade (tones (if (< (modulo y 4) 1) "XV" "3456"))
                                     (- 1 (/ (- x 43) 11))))))
            (inked (foliage 48 41 9 8 (tones "3456")))
            (inked (ball 48 31 6 5 (tones "3456")))
            (ellipse 45 32 2 2.5 blood) (ellipse 51 32 2 2.5 blood)
            (at 44 22 (inked (drawing "
              Y..YY..Y
              yY.yy.Yy
              yyyxxyyy
              oooooooo")))))))
