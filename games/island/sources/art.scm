;;; Paints the island: guile -L . games/island/sources/art.scm games/island/assets
;;;
;;; Tiles and buildings have frames of 32 by 48, with the ground's centre at 16, 40.

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (ice-9 match)
             (srfi srfi-1))


;;; The island's land and sea.

(define (from-centre x y)
  "Return how far the pixel X, Y is from the centre of the ground, whose edge is at 1."
  (+ (/ (abs (- x 31/2)) 16) (/ (abs (- y 79/2)) 8)))

(define (diamond ink)
  (repaint (rect 0 32 32 16 (lambda (x y) (and (< (from-centre x y) 1) 0))) ink))

(define (mottled ramp seed)
  "Return ground in the middle colour of RAMP, with flecks of the other two."
  (diamond (lambda (x y)
             (let ((n (noise (/ x 3) (/ y 1.3) seed)))
               ((cond ((< n 0.2) first) ((> n 0.78) third) (else second)) ramp)))))

(define (strew count seed make)
  "Call MAKE with COUNT places on the ground, from the back to the front."
  (scatter count 100 10 seed
           (lambda (across y)
             (make (+ 15 (quotient (* (- across 50) (- 12 (abs (+ y y -9)))) 50))
               (+ y 35)))))

(define (sea ramp seed beat)
  (define (ripple x y)
    (let* ((age (modulo (+ beat x y) 4)) (long (list-ref '(2 4 5 3) age)))
      (over (rect (- x (quotient long 2)) y long 1 (list-ref ramp (if (= age 2) 3 2)))
            (rect (+ x age -2) (+ y 1) (- long 1) 1 (first ramp)))))
  (let ((ripples (strew (+ 1 (modulo seed 2)) seed ripple)))
    (diamond (lambda (x y) (or (pixel ripples x y) (second ramp))))))

(define deep '(#x2560ad #x2869b6 #x3780c8 #x62aee2))
(define shallow '(#x38a0d2 #x42aed8 #x69c8e2 #xbdeef2))
(define dunes '(#xe3c17e #xedd190 #xf6e0a6))
(define pasture '(#x62ad4e #x6db752 #x7bc257))
(define moor '(#x7a9a58 #x86a65c #x97b168))
(define crags '(#x4f4d6e #x6d6c88 #x9a949e #xc2b8ae))
(define snow '(#x93a8d4 #xb4c6e6 #xeef4fa #xfffdf5))

(define (shore sides beat)
  "Return shallow water that laps at a beach on SIDES."
  (define water (sea shallow 2 beat))
  (define tide (list-ref '(0 0.7 1.4 0.7) beat))
  (define (bend bit distance) (if (logtest sides bit) (max 0 (- 8 distance)) 0))
  (diamond (lambda (x y)
             (let* ((u (+ (- y 39.5) (/ (- x 15.5) 2)))
                    (v (- (- y 39.5) (/ (- x 15.5) 2)))
                    (out (- 8 (magnitude
                               (make-rectangular (max (bend 2 (- 8 u)) (bend 8 (+ 8 u)))
                                                 (max (bend 4 (- 8 v)) (bend 1 (+ 8 v)))))))
                    (wobble (* 0.5 (wave (/ x 16)))))
               (cond ((< out -0.5) (second dunes))
                     ((< out (+ 0.8 wobble)) #xd4b47c)
                     ((< out (+ 2 wobble (* 0.6 tide))) #xe8fafa)
                     ((< out (+ 4 wobble tide)) (third shallow))
                     (else (pixel water x y)))))))

(define (sand seed)
  (over (mottled dunes seed)
        (strew (modulo seed 3) seed
               (lambda (x y) (at x y (sprite (if (odd? x) "w.\ntt" ".P\ntt")))))))

(define (grass seed)
  (over (mottled pasture seed)
        (strew (modulo seed 3) seed
               (lambda (x y)
                 (at (- x 1) (- y 1) (swap (sprite "l.l\nG.G") (tones "G") '(#x4c9c4b)))))))

(define (meadow seed petals)
  (over (mottled '(#x74bc54 #x82c558 #x96d05f) seed)
        (strew 7 seed (lambda (x y)
                        (over (rect x (+ y 1) 1 1 #x4c9c4b)
                              (rect x y (if (odd? y) 2 1) 1
                                    (shade (tones petals) (chance x y))))))))

(define (broadleaf x y size ramp)
  (outline (tone "E")
           (rect (- x 1) (- y 4) 1 4 (tone "b")) (rect x (- y 4) 1 4 (tone "D"))
           (foliage x (- y 2 size) (+ size 0.5) size ramp)
           (foliage (- x 0.5) (- y 3 (* 1.5 size)) (* 0.7 size) (* 0.7 size) ramp)))

(define (fir x y high)
  (outline (tone "E") (pine x y high (tones "FGGgl"))))

(define (forest . trees)
  (over (mottled '(#x448f4b #x55a14d #x62ad4e) (length trees)) trees))

(define (peak x high half seed snow-line)
  "Return a crag HIGH pixels above the ground at X, white above the row SNOW-LINE."
  (define summit (- 40 high))
  (rect 0 summit 32 (+ high 8)
        (lambda (i j)
          (let* ((down (/ (- j summit -1) high))
                 (rough (lambda (n)
                          (* 4 (min 1 (* 2 down)) (- (noise n (/ j 3) seed) 0.5))))
                 (across (- i x -0.5))
                 (reach (+ 0.6 (* half (expt down 0.9))))
                 (gully? (> (noise (* 3.5 (/ across reach)) (/ j 9) (+ seed 1)) 0.6)))
            (and (< (- (* 0.6 (rough 0)) reach) across (+ (* 0.6 (rough 1)) reach))
                 (or (< j 40)
                     (< (from-centre i j) (+ 0.65 (* 0.35 (noise (/ i 2) 0 seed)))))
                 (list-ref (if (< j (+ snow-line (* 7 (noise (/ i 2) 0 seed)))) snow crags)
                           (+ (if (< across (+ (rough 2) down)) 2 0) (if gully? 0 1))))))))

(define (range snow-line . peaks)
  (over (mottled '(#x6d7a70 #x7f8c72 #x8f9a7a) snow-line)
        (map (match-lambda
               ((x high half)
                (let ((crag (peak x high half (+ x high) snow-line)))
                  (over (at 0 -1 (repaint crag #x3e3c5c)) crag))))
             peaks)))

(define (hill seed . stones)
  (over (mottled moor seed)
        (ball 16 39 12 6 '(#x6c8f56 #x86a65c #x97b168 #xb0c276))
        (map (match-lambda
               ((x y size)
                (outline (first crags)
                         (rock x y size (* 0.8 size) `(,@(cdr crags) #xe6ded0)))))
             stones)))

(define (road seed)
  (over (mottled '(#xb98a58 #xc69a62 #xd2aa70) seed)
        (strew 4 seed (lambda (x y) (at x y (sprite "TT\nbb"))))))

(define (seas ramp)
  (append-map (lambda (beat) (map (lambda (seed) (sea ramp seed beat)) '(2 5 8 13)))
              (iota 4)))

(define summer (tones "FGggll"))

(save-picture "tiles.png"
  (sheet 32 48
         (append (map sand '(3 6 1 5))
                 (map grass '(3 9 4 8))
                 (map meadow '(1 2 3 4) '("wY" "wPp" "YYw" "MwC"))
                 (list (forest (broadleaf 16 38 5 summer) (broadleaf 8 42 4 summer)
                               (broadleaf 22 44 5 summer))
                       (forest (fir 14 38 20) (fir 24 42 16) (fir 8 42 14) (fir 16 46 15))
                       (forest (fir 20 39 21) (broadleaf 10 42 5 summer) (fir 20 45 12))
                       (forest (fir 11 39 17) (broadleaf 23 41 4 summer)
                               (broadleaf 15 45 5 (tones "GglL")))
                       (hill 1 '(14 35 4) '(21 40 2.5))
                       (hill 2 '(19 35 3.5) '(10 39 3) '(17 42 2))
                       (hill 3 '(12 37 2.5))
                       (hill 4 '(17 34 5) '(11 39 3))
                       (range 0 '(16 18 15))
                       (range 1 '(19 20 12) '(10 11 9))
                       (range 2 '(13 17 12) '(22 10 9))
                       (range 3 '(12 15 11) '(20 14 11))
                       (range 23 '(16 28 15))
                       (range 22 '(18 31 13) '(9 14 8))
                       (range 25 '(13 26 12) '(22 16 9))
                       (range 24 '(19 24 12) '(12 20 11)))
                 (map road '(1 2 3 4))
                 (seas deep)
                 (seas shallow)
                 (append-map (lambda (beat) (series 16 (lambda (sides) (shore sides beat))))
                             (iota 4)))
         8))


;;; The island's buildings.
;;;
;;; They are drawn in space: from the centre of the ground, u runs to the lower right and
;;; v to the lower left, each to 8 at the tile's edge, and z runs up.

(define (face ink . corners)
  "Return a flat shape whose CORNERS are u, v, z, u, v, z and so on."
  (define project
    (match-lambda
      (() '())
      ((u v z . rest) (cons* (+ 16 u (- v)) (+ 40 (/ (+ u v) 2) (- z)) (project rest)))))
  (apply polygon ink (project corners)))

(define (sunny ink v u0 u1 z0 z1) (face ink u0 v z0 u1 v z0 u1 v z1 u0 v z1))
(define (shady ink u v0 v1 z0 z1) (face ink u v0 z0 u v1 z0 u v1 z1 u v0 z1))
(define (level ink z u0 v0 u1 v1) (face ink u0 v0 z u1 v0 z u1 v1 z u0 v1 z))

(define (box u0 v0 u1 v1 z0 z1 inks)
  "Return a box whose INKS are for its shady side, its sunny side and its top."
  (over (shady (first inks) u1 v0 v1 z0 z1)
        (sunny (second inks) v1 u0 u1 z0 z1)
        (level (third inks) z1 u0 v0 u1 v1)))

(define (courses letters slope)
  "Return an ink of the first of two LETTERS with lines of the second, at SLOPE."
  (lambda (x y)
    (list-ref (tones letters) (if (zero? (modulo (- y (floor (* x slope))) 3)) 1 0))))

(define (cottage u0 v0 u1 v1 high walls tiles)
  "Return walls under a roof whose ridge runs along u.  TILES has four letters, from dark
to light."
  (let* ((v (/ (+ v0 v1) 2)) (ridge (+ high (* 0.6 (- v1 v0)))) (eaves (- high 1))
         (back (- u0 1)) (front (+ u1 1)) (ramp (tones tiles)))
    (over (face (second ramp) back v ridge front v ridge front (- v0 1) eaves
                back (- v0 1) eaves)
          (box u0 v0 u1 v1 0 high walls)
          (face (first walls) u1 v0 high u1 v1 high u1 v ridge)
          (face (first ramp) front v ridge front (- v0 1) eaves
                front (- v0 1) (- eaves 1) front v (- ridge 2))
          (bevel (face (courses (string-reverse (substring tiles 1 3)) 1/2)
                       back v ridge front v ridge front (+ v1 1) eaves back (+ v1 1) eaves)
                 (fourth ramp) (first ramp)))))

(define (spire u v half z high tiles)
  (let ((u0 (- u half)) (u1 (+ u half)) (v0 (- v half)) (v1 (+ v half)) (tip (+ z high)))
    (over (face (first (tones tiles)) u1 v0 z u1 v1 z u v tip)
          (face (second (tones tiles)) u0 v1 z u1 v1 z u v tip))))

(define plaster '(#xc9a898 #xfbeed0 #xfbeed0))
(define logs (list (courses "BD" -1/2) (courses "tb" 1/2) (tone "t")))
(define ashlar (tones "356"))

(define (yard . parts)
  "Return PARTS on trodden earth."
  (over (repaint (level 0 0 -7 -7 7 7)
                 (lambda (x y) (if (< (chance x y) 0.15) #xb98a58 #xcaa46a)))
        parts))

(define (built . parts)
  (outline (tone "A") parts))

(define (town-hall phase)
  (over (level (courses "54" 1/2) 0 -8 -8 8 8)
        (built (cottage -6 -5 6 5 11 plaster "NUua")
               (sunny (tone "4") 5 -6 6 0 2) (shady (tone "3") 6 -5 5 0 2)
               (sunny (tone "D") 5 -2 2 0 6) (sunny (tone "b") 5 -1 1 0 5)
               (sunny (tone "u") 5 -5 -3 4 7) (sunny (tone "u") 5 3 5 4 7)
               (shady (tone "U") 6 -3 -1 4 8) (shady (tone "U") 6 1 3 4 8))
        (built (box -2 -2 3 3 17 25 plaster)
               (at 12 19 (sprite ".y.\nyky\n.y."))
               (shady (tone "D") 3 -1 1 20 23)
               (spire 0.5 0.5 3.5 25 8 "Ua")
               (rect 15 2 1 7 (tone "y"))
               (at 16 2 (pennant 7 4 (tones "Rrp") phase)))))

(define (house tiles)
  (built (cottage -5 -4 5 4 8 plaster tiles)
         (box -3 -2 -1 0 13 17 (tones "35k"))
         (sunny (tone "B") 4 1 4 0 5) (sunny (tone "u") 4 -3 -1 3 5)
         (shady (tone "Y") 5 -1 1 3 6) (shady (tone "B") 5 -4 4 7 8)))

(define timber
  (sprite "
    .....bt.
    ...bttbB
    .bttbBB.
    TTbBB...
    TtB....."))

(define lumber-hut
  (yard (fir 24 38 17)
        (built (cottage -6 -3 1 4 7 logs "1345") (shady night 1 -1 2 0 5))
        (built (at 17 39 timber) (at 20 40 timber) (at 18 37 timber))
        (built (at 11 41 (sprite "..65\n.b5.\nTTt.\nbBD.")))))

(define (sail turns)
  (define (place along aside)
    (let ((c (wave (+ turns 1/4))) (s (wave turns)))
      (list (+ 14 (* 0.9 (- (* along c) (* aside s)))) (+ 21 (* along s) (* aside c)))))
  (over (apply polygon white (append-map place '(3.5 12.5 12.5 3.5) '(0 0 4 3)))
        (apply line (append (map (lambda (n) (- n 0.5)) (append (place 0 0) (place 12 0)))
                            (tones "B")))))

(define (farm phase)
  (over (level (tone "B") 0 -8 -8 8 8)
        (series 5 (lambda (row)
                    (let ((v (- (* 3 row) 7)))
                      (box -7 v 7 (+ v 2) 0 2
                           (list (tone "O") (tone "o")
                                 (lambda (x y) (shade (tones "yYY") (chance x y))))))))
        (built (polygon (lambda (x y) (shade '(#xfbeed0 #xfbeed0 #xe6cdb0 #xc9a898)
                                             (/ (- x 10) 12)))
                        12 22 20 22 22 38 19 40 13 40 10 38)
               (crop 32 23 (ball 16 23 5.5 7 (tones "QRrp")))
               (rect 14 35 3 5 (tone "B")))
        (outline (tone "D") (series 4 (lambda (i) (sail (/ (+ i phase) 4)))))
        (rect 13 20 2 2 (tone "y"))))

(define quarry
  (over (level (courses "43" -1/2) 0 -7 -7 7 7)
        (built (box -7 -7 -1 0 0 11 ashlar) (box -1 -7 5 -3 0 7 ashlar)
               (box -7 0 -3 6 0 5 ashlar) (box -1 -3 2 0 0 3 ashlar))
        (built (box 3 3 6 6 0 3 (tones "45w")))
        (built (rect 26 20 1 21 (tone "t")) (rect 27 20 1 21 (tone "B"))
               (line 28 23 17 17 (tone "t")))
        (line 18 19 18 26 (tone "T"))
        (built (at 16 26 (sprite ".ww6.\n56643\n55543\n.554.")))))

(define (lighthouse phase)
  (define (stripes x y)
    (shade (if (even? (quotient (+ y (if (< 12 x 19) 0 1)) 6))
               (tones "rprRQ")
               (tones "6ww54"))
           (/ (- x 10) 12)))
  (define sweep (wave phase))
  (define (beam spread color)
    (let ((end (+ 16 (* 17 sweep))))
      (polygon color 16 7.5 end (- 9 spread) end (+ 9 spread) 16 10.5)))
  (over (beam 6 (translucent (tone "Y") 0.45))
        (beam 3 (translucent (tone "W") 0.8))
        (built (rock 16 41 11 5 crags)
               (polygon stripes 12 14 20 14 22 40 19 42 13 42 10 40)
               (rect 14 37 3 5 (tone "D")) (rect 15 25 2 3 (tone "N"))
               (at 10 1 (sprite "
                 .....yy.....
                 .....pr.....
                 ...ppprrR...
                 ..pPprrrRR..
                 .ppprrrRRRQ.
                 ...2YWWY1...
                 ...2WwwW1...
                 ...2WwwW1...
                 ...2YWWY1...
                 4.4.yYYy.2.2
                 455444333322
                 .3332222111.
                 ..22221111..")))
        (and (= phase 0) (at 12 4 (sprite "
          ...WW...
          ...ww...
          ..WwwW..
          WwwwwwwW
          ..WwwW..
          ...ww...
          ...WW...")))))

(define (cycle count make)
  (series count (lambda (i) (make (/ i count)))))

(save-picture "buildings.png"
  (sheet 32 48
         (append (list (yard (house "QRrp"))
                       (yard (swap (mirror (crop 32 48 (house "BbtT")))
                                   plaster (cons (second plaster) plaster))
                             (built (foliage 25 41 2.5 2.5 summer)))
                       lumber-hut
                       quarry)
                 (cycle 4 town-hall)
                 (cycle 4 farm)
                 (cycle 8 lighthouse))
         8))


;;; What moves over the island, and its icons.

(save-picture "cursor.png"
  (diamond (lambda (x y) (if (> (from-centre x y) 0.85) white (translucent white 0.2)))))

(define (ship beat)
  (over (rect 1 18 22 4 (lambda (x y)
                          (and (< (chance (quotient x 2) y beat) (- 1.1 (* 0.3 (- y 18))))
                               (translucent white 0.75))))
        (at 2 (+ 1 beat) (built (sprite "
          .........Brrp.......
          .........Brr........
          .........B..........
          .....bbbbbbbb.......
          ......wwwwww6.......
          .......wwwwww6......
          .......pppprrR.w....
          .......pppprrR.ww...
          .......wwwwww6.ww6..
          .......wwwww65.www6.
          ......wwwww65..ww66.
          .....6666555..w665..
          tTTt.....B........tt
          tbbtt....B......ttb.
          BbYbtTTTTTTTTTTTtb..
          .BbbbbbbbbbbbbbbbB..
          .DBBkBBBkBBBkBBBD...
          ..DDDDDDDDDDDDDD....")))))

(save-picture "ship.png" (sheet 24 24 (series 2 ship)))

(save-picture "cloud.png"
  (let ((heap (over (map (lambda (x y rx ry) (ellipse x y rx ry white))
                         '(11 23 38 51 32) '(21 15 12 20 22) '(10 11 12 12 20)
                         '(6 9 11 7 7)))))
    (crop 64 32 (repaint heap (lambda (x y)
                                (cond ((not (pixel heap (+ x 1) (+ y 2)))
                                       (translucent #xbcd6f0 0.75))
                                      ((not (pixel heap (+ x 3) (+ y 6)))
                                       (translucent #xdfedf9 0.85))
                                      (else (translucent white 0.9))))))))

(save-picture "icons.png"
  (sheet 12 12 (map (lambda (icon) (at 1 1 (inked icon))) (sprites "
    .......... .......... .....B.gl. ...BBbB...
    ......btb. ...6665... .....Bgg.. ..BbbbbB..
    ....bttbbB ..666554.. ..rrrDrr.. ..BssssB..
    ..bttbbBBB .66655543. .rPprrrrR. ..skssks..
    .TTTbbBBBD .55554433. rPwprrrrrR ..ssssss..
    TtbtTBBDD. 6554443332 rpprrrrrrR ...SssS...
    TbTbTBDD.. 5544433322 rrrrrrrrRR .aaayyuuU.
    TtbtTDD... 4443333222 .rrrrrrRR. aaauuuuuUU
    .TTT...... .33322222. .RrrrrRRR. sauuuuuuUs
    .......... .......... ..RR.RRR.. .uuuuuUUU."))))

(save-picture "logo.png"
  (over (lighthouse 1/4) (at 36 10 (title "Beacon Isle" (tones "acCw") (tone "U")))))
