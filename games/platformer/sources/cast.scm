;;; The platformer's creatures and things.

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(define-values (face blinking wincing laughing)
  (apply values (sprites "
    ....rrrrr.... ....rrrrr.... ....rrrrr.... ....rrrrr....
    ..rrpPPprrr.. ..rrpPPprrr.. r.rrpPPprrr.. ..rrpPPprrr..
    .rrpprrrrrrr. .rrpprrrrrrr. rrrpprrrrrrr. .rrpprrrrrrr.
    rrrrrrRRRRRRr rrrrrrRRRRRRr RrrrrrRRRRRRr rrrrrrRRRRRRr
    rRrrrRDBBDBB. rRrrrRDBBDBB. .RrrrRDBBDBB. rRrrrRDBBDBB.
    R.RrRDBsssss. R.RrRDBsssss. ..RrRDkssssk. R.RrRDBsssss.
    ..RrRBskssks. ..RrRBssssss. ..RrRBskssks. ..RrRBskssks.
    ..RrRSskssks. ..RrRSkksskk. ..RrRSkssssk. ..RrRSpssssp.
    ..RRRSPssssP. ..RRRSPssssP. ..RRRSssQQss. ..RRRSsQQQss.
    ...RRRSSsss.. ...RRRSSsss.. ...RRRSSQQs.. ...RRRSsprs..")))

(define-values (standing leaping falling)
  (apply values (sprites "
    ....yYYYYy.... ....yYYYYy.ss. yo..yYYYYy....
    ...oyyyyyo.... ..yyoyyyyouss. ssyuoyyyyouss.
    ...ouauuuU.... .yoauuuuuUU... ssaauuuuuUUss.
    ...aUauuuUU... .ossuuuuuU.... ....uuuuuU....
    ..ssBBByBBss.. ..ssBBByBB.... ....BBByBB....
    ...UuuuuuUU... ...UuuuuuU22.. ..UuuuuuuuuU..
    ....22..22.... ...22.....Bb.. ....22...22...
    ....Bb..Bb.... ..Bb......Bbb. ....Bb...Bbb..
    ....Bbb.Bbb... ..Bb.......... ....Bb........")))

(define-values (striding passing reaching)
  (apply values (sprites "
    .yo.yYYYYy.... ....yYYYYy.... oy..yYYYYy....
    ..yyoyyyyo.... oyyyoyyyyo.... .oyyoyyyyo....
    ..aauuuuuUss.. ....uaauuU.... ..ssUuaauU....
    .ssUuuuuuUss.. ....uUssuU.... ..ssUuUaass...
    .ssBBBByBB.... ....BBssBB.... ....BBBBBss...
    ...UuuuuuuU... ...UuuuuuU.... ...UuuuuuuU...
    .bB22....22.b. ...BB222...... .BD11....33.t.
    .bB......Bbbb. ...B..Bb...... .BD......bttt.
    ..........Bb.. ......Bbb..... ..........bb..")))

(define (hero head body nod lift)
  (at 1 (- 4 lift) (inked (at 0 10 body) (at 0 nod head))))

(save-picture "hero.png"
  (sheet 16 24 (list (hero face standing 0 0) (hero face standing 1 0)
                     (hero face striding 0 1) (hero face passing 1 0)
                     (hero face reaching 0 1) (hero face passing 0 0)
                     (hero face leaping 0 1) (hero face falling 0 1)
                     (hero wincing falling 0 0) (hero blinking standing 0 0)
                     (hero laughing standing 1 0) (hero laughing falling 0 3))))

(define beetle-shell
  (sprite "
    ....mmmm....
    ..mMMMmmvv..
    .mMwMmmYyvv.
    .mMMmmmyovv.
    mmmmmvvvvvvV
    mYymvvvvvvVV
    vyovvvYyvvVV
    vvvvvvyoVVVV
    .VVVVVVVVVV."))

(define-values (beetle-head dazed-head)
  (apply values (sprites "
    ...Y..Y .......
    ...o.o. .......
    .oyyyo. .oyyyo.
    oykkyyk oykykyo
    oywkywk oyykyyo
    oywkywk oykykyo
    Ooyyyyo Ooyyyyo
    .OOQQO. .OOQQO.")))

(define beetle-legs
  (sprites "
    .33..33..33. ..33.33.33.. ...33..3333. ..33.33.33..
    44...44...44 ..44.44..44. ....44.4..44 .44..44.44.."))

(define twinkle (sprite ".Y.\nYwY\n.Y."))

(define (walking-beetle legs bob)
  (inked (at 2 17 legs) (at 1 (+ 8 bob) beetle-shell) (at 10 9 beetle-head)))

(define (stunned-beetle i)
  (over (inked (at 2 9 (flip (list-ref beetle-legs (* 2 i))))
               (at 1 10 (flip beetle-shell)) (at 10 11 dazed-head))
        (at (+ 8 i i) (+ 2 i i) twinkle) (at (- 15 i) (- 6 i i i) twinkle)))

(save-picture "beetle.png"
  (sheet 20 20 (map (lambda (frame) (at 1 0 frame))
                    (append (map walking-beetle beetle-legs '(0 1 0 1))
                            (series 2 stunned-beetle)))))

(define (cannon recoil flash)
  (over (inked (at (- 7 recoil) 4 (sprite "
                 ...4444y44.....45
                 .44566Y55554y4456
                 3344554y4444Y4445
                 4333333o3333y3334
                 2333333o3333o3334
                 .222222O2222O2223
                 ...2222O22.....22")))
        (inked (polygon (tone "B") 6 15 10 10 18 10 20 15))
        (inked (ball 15 11.5 3.5 3.5 (tones "Bbt")) (rect 14 11 2 1 (tone "D")))
        (and (positive? flash) (ball 27 7.5 flash (+ flash 1) (tones "pyYw")))))

(save-picture "cannon.png"
  (sheet 32 16 (list (cannon 0 0) (cannon 3 5) (cannon 2 3) (cannon 1 0))))

(save-picture "ball.png"
  (crop 10 10 (inked (ball 5 5 4 4 (tones "1234")) (rect 3 2 2 1 white))))

(save-picture "coin.png"
  (sheet 12 12 (map (lambda (coin) (at 1 1 (outline (tone "D") coin))) coins)))

(define key
  (at 1 4 (inked (sprite "
    .YWWY.........
    YWyyyy........
    Wy..yyYWWYYYYy
    Yy..yooooyoyoo
    yyyyyo...yo.yo
    .oooo....o..oo"))))

(save-picture "key.png"
  (sheet 16 16 (list key (over key (at 1 2 twinkle)) (over key (at 11 4 twinkle)))))

(save-picture "heart.png"
  (sheet 11 10 (list (at 1 1 (inked heart))
                     (at 1 1 (inked (bevel (repaint heart (tone "2"))
                                           (tone "1") (tone "3")))))))

(define (arch inset ink)
  (over (ellipse 12 12 (- 12 inset) (- 12 inset) ink)
        (rect inset 12 (- 24 inset inset) 20 ink)))

(define (door leaf-width)
  (define (planks x y)
    (and (< x (+ 4 leaf-width))
         (cond ((= x (+ 3 leaf-width)) (tone "D"))
               ((memv y '(12 26)) (tone (if (zero? (modulo x 3)) "5" "2")))
               (else (list-ref (tones "tbbB") (modulo x 4))))))
  (over (inked (arch 1 (bricks 8 4 (tones "2445"))))
        (arch 3 night)
        (arch 4 (lambda (x y) (dither (tones "XQOoyY") (/ (- y 6) 28) x y)))
        (arch 4 planks)
        (and (= leaf-width 16) (at 13 17 (inked (sprite "YYy\nYky\nyko\nyoo"))))))

(save-picture "door.png" (sheet 24 32 (map door '(16 11 6 2))))

(save-picture "sign.png"
  (crop 16 16 (at 1 2 (inked (sprite "
    ......tb......
    TTTTTTTTTTTTTt
    tttttttttttttb
    ttDDDtDDDDDttb
    tttttttttttttb
    ttDDDDDtDDtttb
    tttttttttttttb
    bbbbbbbbbbbbbB
    ......DD......
    ......bB......
    ......tB......
    ......tB......
    ......tB......
    ......tB......")))))

(define (flag cloth)
  (inked cloth (rect 11 3 1 28 (tone "6")) (rect 12 3 1 28 (tone "4"))
         (ball 12 3 2 2 (tones "oyW")) (rock 12 30 4 3 (tones "2345"))))

(save-picture "flag.png"
  (sheet 28 32 (map (lambda (cloth) (at 2 0 (flag cloth)))
                    (cons (bevel (polygon (tone "4") 13 15 17 20 17 27 13 24)
                                 (tone "5") (tone "3"))
                          (series 4 (lambda (i)
                                      (at 13 6 (pennant 12 9 (tones "Rrp") (/ i 4)))))))))

(save-picture "platform.png"
  (crop 48 8 (inked (rect 1 1 46 6 (lambda (x y)
                                     (list-ref (tones (if (zero? (modulo x 8))
                                                          "bBBBDD"
                                                          "TttbbB"))
                                               (- y 1))))
                    (map (lambda (x) (at x 1 (sprite "WYYy\nYyyo\nYWOo\nYyyo\nyyyo\noooO")))
                         '(1 22 43)))))

(define lanterns
  (sprites "
    ....3443.... ....3443.... ....3443....
    ...3....3... ...3....3... ...3....3...
    ....rppr.... ....rppr.... ....rppr....
    ..rpPPprrR.. ..rpPPprrR.. ..rpPPprrR..
    .RrrrrrrRRR. .RrrrrrrRRR. .RrrrrrrRRR.
    ..yYYWWYYy.. ..yyYYYYyy.. Y.YWWWWWWY.Y
    .yYWWwwWWYy. .yYYWWWWYYy. yyWWwwwwWWyy
    .yYWkwwWkYy. .yYWkWWWkYy. .yWWkwwkWWy.
    YyYWkwwWkYyY .yYWkWWWkYy. .yWPwwwwPWy.
    .yYPWWOWWPy. YyYPWWOWYPyY .yYWWQQWWYy.
    ..yYYYYYYy.. ..yyYYYYyy.. ..yYWppWYy..
    ..RrrrrrRR.. ..RrrrrrRR.. ..RrrrrrRR..
    ...33..33... ...33..33... ..33....33.."))

(save-picture "friend.png"
  (sheet 16 20 (map (lambda (i lift) (at 2 (- 6 lift) (inked (list-ref lanterns i))))
                    '(0 1 2 2) '(0 0 0 4))))

(define feathers '(#x2a2347 #x3b3463 #x524d87 #x7774ad))

(define (wing x lift ramp)
  "Return a fan of feathers from the shoulder at X, with its tip raised by LIFT."
  (series 5 (lambda (i)
              (let ((tip-x (- x 19 (* -4 i))) (tip-y (- 21 (* lift (+ 0.55 (* i 0.11))))))
                (bevel (polygon (list-ref ramp (modulo i 2))
                                (- x 7) 22 (- tip-x 1) tip-y (+ tip-x 3) tip-y
                                (+ tip-x 8) (/ (+ tip-y 21) 2) (+ x 3) 21)
                       (third ramp) (first ramp))))))

(define (crow lift)
  (at 0 (/ lift 12)
      (inked (at 4 -1 (wing 28 (* lift 0.85) feathers))
             (polygon (second feathers) 16 21 2 22 5 25 1 27 6 28 4 31 18 28)
             (at 20 29 (sprite ".o...o.\n.y...y.\n.y...y.\nyyy.yyy\no.o.o.o"))
             (ball 24 24 11 6.5 feathers)
             (polygon (third feathers) 32 18 28 11 33 13 33 10 38 15)
             (ball 35 19 6 5.5 feathers)
             (at 34 16 (sprite "
               kk...........
               .wkk.YYYy....
               .wwrkyyyyYYy.
               ..ww.oooyyyyy
               .....QQQQ...o
               ....Oooooo...")))
      (inked (wing 26 lift '(#x524d87 #x625e9b #x9492c8)))))

(save-picture "crow.png" (sheet 48 40 (map crow '(19 11 -6 -16 -8 9))))

(save-picture "logo.png"
  (let ((words (title "Lantern Hill" (tones "oyYW") (tone "R"))))
    (over words (at (+ (width words) 2) 3 (enlarge (inked (first lanterns)))))))
