;;; The field of the tower defense.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (ice-9 match)
             (srfi srfi-1))

(define lawn '(#x448f4b #x55a14d #x63ad50 #x74ba55 #x96d05f))

(define tufts
  (map (lambda (tuft) (swap tuft (tones "FGlL") (delete (third lawn) lawn)))
       (sprites "
         ..... ..... .L... .....
         l.l.. ..... .G.l. .ll..
         G.G.l .G.G. GF.G. .....
         .G..G ..G.. .F.F. ...G.")))

(define (grass seed . extras)
  (crop 16 16
        (rect 0 0 16 16 (lambda (x y)
                          (let ((n (chance (quotient x 2) y seed)))
                            (list-ref lawn (cond ((< n 0.03) 1) ((> n 0.95) 3) (else 2))))))
        (scatter (modulo seed 3) 11 12 seed
                 (lambda (x y) (at x y (shade tufts (chance x y seed)))))
        extras))

(define (blossoms petal seed)
  (scatter 3 12 12 seed
           (lambda (x y)
             (at x y (swap (sprite ".w.\nwyw\nGwG") (list white) (tones petal))))))

(define (patch sides ink)
  "Return grass with a patch whose SIDES are ragged.  INK takes x, y, the distance to the
nearest of those sides, and the distance to the upper one."
  (define (gap bit distance along)
    (if (logtest sides bit) (- distance (* 1.7 (noise (/ along 4) 0 bit 4))) 16))
  (define (bend distance) (max 0 (- 6 distance)))
  (grass 0 (rect 0 0 16 16
                 (lambda (x y)
                   (let* ((up (gap 1 y x))
                          (across (min (gap 2 (- 15 x) y) (gap 8 x y)))
                          (down (min up (gap 4 (- 15 y) x))))
                     (ink x y (- 6 (magnitude (make-rectangular (bend across) (bend down))))
                          up))))))

(define (water sides beat)
  (define (ripple? x y cx cy phase)
    (and (= y cy) (< (abs (- x cx beat)) (list-ref '(1 3 2) (modulo (+ beat phase) 3)))))
  (patch sides
         (lambda (x y depth up)
           (cond ((< depth -1) #f)
                 ((< depth 0) (first lawn))
                 ((< up 2) (tone (if (< up 1) "B" "D")))
                 ((< depth 1) (tone (if (< (chance x y beat) 0.6) "C" "c")))
                 ((< up 4) (tone "u"))
                 ((< depth (+ 2 (* 0.4 beat))) #x5fb8ec)
                 ((or (ripple? x y 3 4 0) (ripple? x y 10 11 1)) #x7fcdf2)
                 ((or (ripple? x y 4 5 0) (ripple? x y 11 12 1) (ripple? x y 11 2 2))
                  #x3888d4)
                 (else #x429ade)))))

(define puddles
  (swap (sprite "
    ................
    ...DDDD.........
    .DDBBBBDD.......
    .BBtbBBBB....b..
    .bBBBBBbb....D..
    ..bbbbb.........
    ................
    ................
    ..........DDD...
    ...b....DDBBBDD.
    ...D....BBBtBBB.
    ........bBBBBBb.
    .....b...bbbbb..
    .....D..........")
        (tones "D") '(#x74453f)))

(define (mud sides)
  (patch sides
         (lambda (x y depth up)
           (cond ((< depth -0.5) #f)
                 ((< depth 0.5) (if (< up 1) (first lawn) #xa07a4c))
                 ((< up 2) #x74453f)
                 ((and (> depth 1.5) (pixel puddles x y)))
                 (else #x966244)))))

(define (wall sides)
  (define (gap bit distance) (if (logtest sides bit) distance 16))
  (define face (bricks 4 3 (tones "1233")))
  (define paving (bricks 8 4 '(#x7b83a0 #x959db5 #x9fa8bd #x9fa8bd)))
  (rect 0 0 16 16
        (lambda (x y)
          (let ((up (gap 1 y)) (down (gap 4 (- 15 y)))
                (across (min (gap 2 (- 15 x)) (gap 8 x))))
            (cond ((zero? (min up down across)) (tone "1"))
                  ((< down 6) (face x (- y 1)))
                  ((or (< up 3) (< down 8)) (tone (if (< (modulo (- x 1) 4) 2) "6" "4")))
                  ((< across 3) (tone (if (< (modulo (- y 1) 4) 2) "6" "4")))
                  ((or (= up 3) (= (gap 8 x) 3)) (tone "3"))
                  (else (paving x y)))))))

(define (boulders seed . stones)
  (grass seed
         (map (match-lambda
                ((x y rx ry)
                 (over (ellipse (+ x 1) (+ y ry) (+ rx 0.5) 1.5 (first lawn))
                       (outline (tone "2") (rock x y rx ry (tones "3456"))))))
              stones)))

(define (tree . crown)
  (grass 0 (ellipse 8.5 13.5 7 2.5 (first lawn))
         (outline (tone "E") (rect 7 10 1 5 (tone "b")) (rect 8 10 1 5 (tone "D")) crown)))

(define (round-crown ramp)
  (list (foliage 8 5.5 5 4.5 ramp) (foliage 5 8.5 4 3.5 ramp) (foliage 11 8.5 4 3.5 ramp)))

(save-picture "tiles.png"
  (sheet 16 16
         (append (append-map (lambda (beat) (series 16 (lambda (sides) (water sides beat))))
                             (iota 3))
                 (series 16 mud)
                 (series 16 wall)
                 (map grass '(0 1 4 2 8 10))
                 (list (grass 3 (blossoms "w" 2)) (grass 6 (blossoms "P" 5))
                       (boulders 0 '(6 6 4.5 4) '(12 11 3 2.5) '(4 13 2 1.5))
                       (boulders 3 '(10 5 4 3.5) '(5 10 4 3.5) '(13 13 2 1.5))
                       (boulders 6 '(4 4 2.5 2) '(9 9 5.5 4.5))
                       (tree (round-crown (tones "FGgl")))
                       (tree (round-crown (tones "EFGg")))
                       (tree (pine 8 14 15 (tones "EFGg")))
                       (tree (round-crown (tones "ROoy")))))
         16))
