;;; The towers, the keep and the cave.

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(define (shadow x y rx ry)
  (ellipse x y rx ry (translucent (tone "E") 0.4)))

(define (roof x y half high ramp)
  "Return a cone whose eaves have their middle at X, Y."
  (polygon (lambda (i j)
             (let ((reach (* half (/ (- j (- y high 2)) high))))
               (shade ramp (- 0.55 (/ (- i x -0.5) reach 2)))))
           (- x half 0.5) y (+ x half 0.5) y x (- y high 1)))

(define (tower high ramp top)
  "Return a tower of masonry, HIGH pixels high, with the picture TOP on it."
  (over (shadow 8.5 21.5 7.5 2.5)
        (inked (pillar 3 (- 22 high) 10 high ramp)
               (pillar 2 21 12 2 (drop-right ramp 1))
               (at 7 19 (sprite "kk\nDB\nDB\nDB"))
               (at 1 (- 22 high (height top)) top))))

(define arrow-tops
  (sprites "
    .............. .............. ......Yy......
    .............. ......pr...... ......pr......
    .............. .....pprR..... .....Pprr.....
    .....rprr..... ....pPprrR.... ....pPprrR....
    ....rpprrR.t.. ...pPprrrRR... ...pPprrrRR...
    ....RsksksR.t. .ppppprrrRRRQ. .ppppprrrRRRQ.
    ....RSssss..t. ..bAAAAAAAAB.. YYWYYyyyyyoooO
    ....GgggGss.t. ..tAAskskAAb.. ..51AskskA13..
    .Tt.GgTtgG.Tt. ..tAAssssAAb.. .65.AssssA.43.
    .TTTTTttttttb. .TTTTTttttttb. .666655554443.
    .tbtbtbbBbBBD. .tbtbtbbBbBBD. .5rr5rr4RR3RR.
    ..DDDDDDDDDD.. ..DDDDDDDDDD.. ..2R22R22Q2Q.."))

(define frost-tops
  (sprites "
    .............. .............. ......wC......
    .............. ......wC...... .....wCca.....
    .............. .....wCca..... ....wCCcau....
    ......wC...... .....wCca..... .w..wCCcau..c.
    .....wCca..... ....wCCcau.... wCa.CCwcau.Cca
    .....CCca..... ....CCwcau.... Cca.cccauU.cau
    .....ccau..... ..w.cccauU.c.. .cauaccauUCcu.
    .....cauu..... ..Ca.cauU.Cu.. .Yau.aauU.cuo.
    ...6..au..4... .6cau.aU.cau4. .WYYYyyyyyooO.
    ..6666555544.. .666665555444. .666665555444.
    ..UuuuuUUUNN.. ..UuauuuUUNN.. ..UyuuyuUoNN.."))

(define cannon-tops
  (sprites "
    .............. .............. ...4554y44.YW.
    .............. .........455.. ..34433y3355Y.
    .............. ....444y45k3.. ..23322o2233y.
    .........45... ..44554y33k2.. ...1111O11.oO.
    ...34444454... .345333o2222.. .34554Y444.YW.
    ..345533333... .233222O1..... .33333y33355Y.
    ..233222222... ..12221....... .22222o22233y.
    ...12BtB.11... ....BtbB...... Y..1BtB11..oOo
    .tTTTtttttbbB. 66655555544443 YWYYYyyyyyoooO
    ..BBBBBDDDDD.. .332222222211. .RrRRRRRQQQQQ."))

(save-picture "towers.png"
  (sheet 16 24
         (append (map tower '(6 8 9) (map tones '("DBbt" "2345" "3456")) arrow-tops)
                 (map tower '(6 8 10) (map tones '("U345" "Uu56" "uacC")) frost-tops)
                 (map tower '(6 8 10) (map tones '("BbtT" "DOop" "QRrp")) cannon-tops))
         3))

(define (parapet x y wide)
  (rect x y wide 4 (lambda (i j)
                     (case (- j y)
                       ((0 1) (and (< (modulo (- i x) 4) 2) (tone (if (= j y) "6" "5"))))
                       ((2) (tone "5"))
                       (else (tone "3"))))))

(define (keep phase)
  (define (turret x)
    (inked (pillar x 24 7 15 (tones "3456")) (roof (+ x 3.5) 24 4 9 (tones "Uuac"))
           (rect (+ x 3) 28 1 3 night)))
  (over (shadow 16 37 16 3)
        (inked (rect 15 1 1 10 (tone "T")) (at 16 2 (pennant 9 5 (tones "Rrp") phase)))
        (inked (rect 9 14 14 14 (bricks 4 3 (tones "3445"))) (parapet 9 10 14)
               (map (lambda (x) (at x 16 (sprite "kk\nyo\nYy"))) '(12 18)))
        (inked (rect 7 27 18 11 (bricks 4 3 (tones "4556"))) (parapet 7 23 18))
        (at 12 29 (sprite "
          ..2222..
          .2DBBD2.
          2DbtbBD2
          2BbtDbB2
          2333333k
          2BbtDbB2
          2BbyDyB2
          2333333k
          2BbtDbB2"))
        (turret 2) (turret 23)))

(save-picture "keep.png" (sheet 32 40 (series 4 (lambda (i) (keep (/ i 4))))))

(define (cave glow)
  (define crag (fade (tones "1234") (tone "v") 0.14))
  (over (shadow 16 28 16 4)
        (inked (rock 16 15 12 12 crag)
               (map (lambda (x y rx ry) (outline (first crag) (rock x y rx ry crag)))
                    '(8 24 16) '(17 17 9) '(6 6 7) '(7 7 5))
               (foliage 13 4.5 4 2 (tones "FGgl")) (foliage 25 11 3 2 (tones "FGg")))
        (inked (let ((dark (lambda (x y)
                             (dither (tones "kkXVv")
                                     (+ (/ (- y 15) 17) (* glow 0.07)) x y))))
                 (over (ellipse 16 21 7 7 dark) (rect 9 21 14 8 dark))))
        (at 11 14 (sprite "..5....5..\n6.6....6.5\n6........5"))
        (and (< glow 2) (at 12 20 (sprite "rp....pr\n.Y....Y.")))
        (inked (rock 5 25 4 5 crag) (rock 27 25 4 5 crag))))

(save-picture "gate.png" (sheet 32 32 (series 3 cave)))

(save-picture "shadow.png" (crop 12 4 (shadow 6 2 6 2)))

(save-picture "logo.png"
  (let ((words (title "Mossy Keep" (tones "lLWw") (tone "G"))))
    (over (keep 0) (at 38 4 words))))
