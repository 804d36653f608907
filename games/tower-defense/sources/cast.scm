;;; The enemies, the shots and the icons.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(define (walker size body strides)
  "Return a sheet in which BODY bobs on the two STRIDES, and on their mirror images."
  (sheet size size
         (map (lambda (legs bob)
                (at (quotient (- size (width body)) 2)
                    (- size (height body) (height legs) 1)
                    (inked (at 0 (height body) legs) (at 0 bob body))))
              (append strides (map mirror strides))
              '(0 1 0 1))))

(save-picture "rat.png"
  (walker 16
          (sprite "
            .......PP.....
            P......Ppt....
            P....ttbtTTt..
            .P.tTTTttTkTt.
            .pPtTttttttttP
            ...bttttbbTT..
            ....BbbbB.....")
          (sprites "
            ...b......b... .....b..B.....
            ..P........p.. .....PP.pp....")))

(save-picture "goblin.png"
  (walker 16
          (sprite "
            .....mMMm.....
            Mm..mMMmmm..tT
            .mMmmmmmmmm.tt
            ..vmmYkmmYk.bt
            ...vmmmmmmm.b.
            ....vmwkkwv.b.
            ...RrvvvvvRmM.
            ..mMrrprrrRvB.
            ..vmBBByBB....
            ....RrrrRR....")
          (sprites "
            ....vv...v.... .....vv.v.....
            ...mm....mm... .....mmVV.....")))

(save-picture "brute.png"
  (walker 24
          (sprite "
            ....w.........w.....
            ....Tt..5665.tT.....
            .....Tt566554t......
            .......655544.......
            ..565.5kkkkkk3.54...
            .566545kYkkYk35443..
            .6554344pprp3354432.
            .4433234wrrw3YYYYyo.
            .rpr3453RRRR3Y5543o.
            .ppr356554443Y5rR3o.
            .rrR355544433yrrRRo.
            .565244443332y4RR2o.
            .443BBBByYBBBy4332o.
            .....RrrrrRRR.y32o..
            .....3RrrrRR22.oo...")
          (sprites "
            .....443....332..... .......443.32.......
            .....54.....432..... .......543.22.......
            ....5543............ .......554322.......")))

(define (flyer size body . wings)
  "Return a sheet of BODY between each of WINGS, which are left wings, and their twins."
  (sheet size size
         (map (lambda (wing bob)
                (at 1 bob (inked wing (at (- size 2 (width wing)) 0 (mirror wing)) body)))
              (append wings (list (second wings)))
              '(3 2 1 2))))

(save-picture "bat.png"
  (apply flyer 20
         (at 6 3 (sprite "
           u....u
           UuuuuU
           uauuuU
           uYuuYU
           UuuuUU
           .wUUw.
           .NUUN.
           .N..N."))
         (sprites "
           ..uu... ....... .......
           .uUNu.. ....... .......
           uUNUNu. ....... .......
           uNUUNu. ....... .......
           U.NUNUu ..uuu.. .......
           ...NNNu .uUUNuu .....uu
           .....NN uUNUNUN ...uuUN
           ....... uN.NN.N ..uUNUN
           ....... U...N.. .uUNUN.
           ....... ....... .uN.N..
           ....... ....... .uN....
           ....... ....... ..U....")))

(define (dragon lift)
  (define (wing x ramp)
    (over (polygon (first ramp) (- x 5) 14 (- x 10) (- 13 (* lift 0.6))
                   (- x 5) (- 13 (* lift 0.7)) (- x 3) (- 13 lift)
                   (+ x 2) (- 13 (* lift 0.6)) (+ x 1) 14)
          (line x 13 (+ x 1) (- 13 (* lift 0.6)) (second ramp))
          (line (+ x 1) (- 13 (* lift 0.6)) (- x 3) (- 13 lift) (second ramp))
          (line x (- 13 (* lift 0.6)) (- x 8) (- 13 (* lift 0.6)) (second ramp))))
  (at 0 (/ lift 8)
      (inked (wing 17 (tones "OR"))
             (at 1 7 (sprite "
               .................T..T.....
               ..................TtpTp...
               ..................pppppp..
               yY...............rprYkrppp
               .yr..............rrrrrrrrk
               ..r.......pppp..rrrRwRwRR.
               ..rr....pprrrrrrrryRRR....
               ...rrrrrrrrrrrrrryy.......
               ....RRrrrrrrrrrYyo........
               ......RRRrrrYYYyo.........
               .........RRoyyoR..........
               ..........Rr...Rr.........
               ..........RTT..RT.........")))
      (outline (tone "Q") (wing 14 (tones "yr")))))

(save-picture "dragon.png" (sheet 28 28 (map dragon '(10 5 -9 -4))))

(save-picture "arrow.png"
  (at 1 1 (inked (sprite "pp.....6.\n.rTTTtt6w\nrr.....5."))))
(save-picture "shard.png"
  (at 1 1 (outline (tone "U") (sprite "...CCw..\nacCCwwww\n...acC.."))))
(save-picture "ball.png" (crop 8 8 (inked (ball 4 4 3 3 (tones "1235")))))

(define (burst age ramp)
  "Return a ring of puffs at AGE, from 0 to 1."
  (series 7 (lambda (i)
              (let ((reach (* (+ 3 (* 9 age)) (+ 0.8 (* 0.3 (chance i)))))
                    (size (* (+ 0.64 (* 0.32 (chance i 1)))
                             (- 7 (* 13 (expt (- age 0.35) 2))))))
                (ball (+ 16 (* reach (wave (/ i 7))))
                      (+ 16 (* reach (wave (+ 1/4 (/ i 7)))))
                      size size ramp)))))

(save-picture "blast.png"
  (sheet 32 32 (map burst '(0 0.3 0.55 0.8 1)
                    (map tones '("YWw" "pyYW" "Rrpy" "2345" "345")))))

(define swords
  (let ((sword (sprite "
          w6.......
          6w5......
          .5w5.....
          ..5w5....
          ...5w5.y.
          ....5wyo.
          .....yB..
          ....yo.b.
          ........y")))
    (over (mirror sword) sword)))

(save-picture "icons.png"
  (sheet 12 12 (list (at 1 1 (inked (first coins)))
                     (at 1 2 (inked heart))
                     (at 1 1 (inked swords)))))
