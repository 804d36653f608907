;;; The platformer's two sheets of tiles.

(use-modules (games studio files)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(define (ground sides fill crust rim)
  "Return a tile of the ink FILL that is open to the air on SIDES.  CRUST gives the colour
of its top, or #f below that.  RIM has the colours of its outline, shadow and light."
  (define (gap bit distance) (if (logtest sides bit) distance 16))
  (rect 0 0 16 16
        (lambda (x y)
          (let* ((up (gap 1 y)) (east (gap 2 (- 15 x)))
                 (down (gap 4 (- 15 y))) (west (gap 8 x))
                 (depth (min up east down west (+ (min up down) (min east west) -2))))
            (cond ((< depth 0) #f)
                  ((= depth 0) (first rim))
                  ((and (< up 16) (crust x y)))
                  ((= west 1) (third rim))
                  ((or (= depth 1) (= down 2) (and (= east 2) (odd? y))) (second rim))
                  (else (fill x y)))))))

(define (grounds fill crust rim finds)
  (append (series 16 (lambda (sides) (ground sides fill crust rim)))
          (map (lambda (find) (over (ground 0 fill crust rim) find)) finds)))

(define (slopes fill crust rim)
  "Return the slopes that rise to the right and to the left, and the ground under each."
  (define (slope surface top)
    (rect 0 0 16 16
          (lambda (x y)
            (let ((depth (- (+ top y) (surface x))))
              (cond ((< depth 0) #f)
                    ((= depth 0) (first rim))
                    (else (or (crust x depth) (fill x y))))))))
  (let ((surfaces (list (lambda (x) (- 15 x)) identity)))
    (append-map (lambda (top) (map (lambda (surface) (slope surface top)) surfaces))
                '(0 16))))

(define (ledges ramp)
  (let ((board (rect 0 1 48 4 (lambda (x y)
                                (list-ref ramp (- 4 (if (= (modulo x 16) 11) 4 y))))))
        (brace (polygon (first ramp) 3 5 11 5 5 11 3 11)))
    (series 3 (lambda (i)
                (at (* -16 i) 0
                    (inked brace (at 33 0 (mirror brace)) (at 1 0 (crop 46 5 board))))))))

(define spikes
  (let ((spike (sprite "
          ..w..
          ..6..
          .w64.
          .654.
          .653.
          66543
          65443
          54432")))
    (inked (at 1 7 spike) (at 9 7 spike) (rect 0 15 16 1 (tone "R")))))

(define (block ramp)
  (over (rect 0 0 16 16 night)
        (rect 1 1 14 14 (first ramp)) (rect 1 1 13 13 (fourth ramp))
        (rect 2 2 12 12 (third ramp)) (rect 4 4 8 8 (first ramp))
        (rect 5 5 7 7 (lambda (x y) (list-ref ramp (if (= 0 (modulo (+ x y) 4)) 2 1))))))

(define (planted picture)
  (at (quotient (- 16 (width picture)) 2) (- 16 (height picture)) picture))

(define (torch flame)
  (over (ellipse 8 6 7 6 (translucent (tone "y") 0.14))
        (at 6 9 (inked (sprite "4543\n.bB.\n.bB.\n.43.\n.BD.")))
        (at 5 0 flame)))

(define torches
  (map torch (sprites "
    ...p.. ...... .p....
    ...... ..p... ......
    ..pp.. ..pp.. ...p..
    ..pyp. .pyp.. ..ppp.
    .pyyp. .pyyp. ..pyp.
    pyYYyp pyYyp. .pyYyp
    pyWWyp pYWYyp pyYWYp
    pYwwYp pYwwYp pYwwYp
    .yWWy. .yWWy. .yWWy.")))

(define (tile-sheet . groups)
  (sheet 16 16 (concatenate groups) 8))


;;; The meadow.

(define soil
  (let ((clods (swap (sprite "
          BBBBBBBBBBBBBBBB
          BBbbbBBBBBBBBBBB
          BbbbbbBBBBBDBBBB
          BbbbbbBBBBBBBBBB
          BBDDDBBBBBBBBbBB
          BBBBBBBBbbBBBBBB
          BBBBBBBBDDBBBBBB
          BBBBBBBBBBBBBBBB
          BBBDBBBBBBBbbbBB
          BBBBBBBBBBbbbbbB
          BBBBBBBBBBbbbbDB
          bBBBBbbBBBBDDDBB
          BBBBbbbbBBBBBBBB
          BBBBBDDBBBBBBBBB
          BBBBBBBBBBDBBBBB
          BBBBBBBBBBBBBBBB") (tones "Db") '(#x74453f #x945b42))))
    (lambda (x y) (pixel clods x y))))

(define turf
  (let ((top (sprite "
          ................
          LLLlLLLLLlLLLLlL
          llllllLllllllLll
          lglllglllglglllg
          gggglggggggggggg
          GgggggGFGgggGGgG
          FGggGGFDFGgGFFGF
          DFGGFFD.DFGFDDFD
          .DFFDD...DFD..D.
          ..DD......D.....")))
    (lambda (x y) (pixel top x y))))

(save-picture "meadow-tiles.png"
  (tile-sheet
   (grounds soil turf (tones "ADb")
            (list (outline (tone "D") (rock 8 8 4 3 (tones "DBbt")))
                  (outline (tone "D") (rock 5 10 3 2.5 (tones "2334"))
                           (rock 11 5 2 2 (tones "2334")))
                  (at 4 5 (sprite ".bttb..\nbtDDtb.\ntDttDt.\ntDtDbt.\nbtDDDDb\n.bttttD"))
                  (at 3 4 (sprite "b.......\nDbb...b.\n.DDbbbD.\n...bDD..\n...Db..."))))
   (ledges (tones "BbtT"))
   (list spikes (block (tones "BbtT")))
   (map planted (sprites "
     ............ ............ ..w......... .......c.... ............
     ............ ............ .wyw....p... ......aCa... ..rrrr......
     ............ .......l.... ..w....pYp.. ..m....u.... .rwprrr.....
     ............ ..l....l.... ..G.....r... .mMm...G..c. rprrrwrR....
     ......l..... ..l...lg..l. ..G.l...G... ..v..l.G.aCa RRrrrRRR.pr.
     ..l...l..... ..gl..lg.lg. l.Gg....G.l. ..G..gGG..u. ..tTTt..pwrR
     ..gl.lg..l.. l.gg.lgG.gG. gGG...l.Gg.. l.G....G..G. ...TT....Tt.
     l.Gg.gG.lg.. gGGg.ggGgG.l .GG...gGG... gGG.l..Gg.G. ..TTTt...Tt.
     gGGgGgGGgG.. .GGGGgGGGGGg ..F....GF... .GF.gG.FG.F. .gTTttg.gTtg"))
   (list (outline (tone "F") (foliage 8 11 5 5 (tones "Ggll"))
                  (foliage 5 14 4 4 (tones "FGgl")) (foliage 11 14 4 4 (tones "FGgl"))
                  (map (lambda (x y) (rect x y 1 1 (tone "p"))) '(4 9 12) '(13 9 14)))
         (outline (tone "1") (rock 8 13 6 4 (tones "2345")))
         (outline (tone "D") (rect 0 8 16 1 (tone "t")) (rect 0 12 16 1 (tone "b"))
                  (series 2 (lambda (i)
                              (polygon (lambda (x y) (tone (if (odd? x) "T" "t")))
                                       (+ 3 (* 8 i)) 5 (+ 5 (* 8 i)) 5
                                       (+ 5 (* 8 i)) 16 (+ 3 (* 8 i)) 16))))
         (at 5 0 (transpose (sprite "
           .lg.......lg....
           .gG..FF...gG.FF.
           FFFFF..FFFFFF..F
           .....gl......gl.
           .....Gg......Gg."))))
   torches
   (slopes soil turf (tones "A"))))


;;; The castle.

(define masonry (bricks 16 8 '(#x2b2444 #x433c63 #x4b456e #x5a5580)))

(define (coping x y)
  (and (< y 7)
       (list-ref (if (= x 11)
                     '(#f #xb99aa8 #x5a5580 #x5a5580 #x4b456e #x2b2444 #x2b2444)
                     '(#f #xffd9b8 #xc4a5b0 #x9a8aa8 #x9a8aa8 #x6f6690 #x2b2444))
                 y)))

(save-picture "castle-tiles.png"
  (tile-sheet
   (grounds masonry coping (list night #x352e52 #x7d719a)
            (list (over (line 9 0 6 3 #x2b2444) (line 6 3 8 6 #x2b2444)
                        (line 2 10 4 13 #x2b2444))
                  (at 2 7 (sprite "EFFGFFEFE\n.EFFE.FE.\n..FE..E..\n..E......"))
                  (over (rect 0 0 15 7 (bricks 8 4 '(#x2b2444 #x4b456e #x433c63 #x5a5580))))
                  (bevel (rect 0 0 15 7 #x5d527c) #x7d719a #x4b456e)))
   (ledges (tones "DBbP"))
   (list spikes (block (tones "2345")))
   (map planted (sprites "
     ............ ............ ...Y........ ......C..... ............
     ............ ............ ...W........ .....Cca.... ............
     ............ ...56665.... ...o....Y... .....Cca.... ..acca......
     ............ ..5666654... ..wT....W... ..c..Cau.... .acCCca.....
     ......g..... ..6kk6kk4... ..Tt....o... .Cca.cau..c. uaaaaauU.ca.
     ..g...G..... ..6kk6kk4... ..Tt...wT... .Cau.cau.Cau ...54...aCau
     ..Gg.gF..g.. ..566k654... ..Tt...Tt... ..auUcaU.cuU ...54....54.
     g.FG.GF.gG.. ...6565..6.6 ..Tt.T.Tt... ..auUauUcuU. ...54....54.
     GFFGFGFFGF.. ...4.4..5655 .tTttttTtt.. .2uUUuUUuU2. .F554F..F54F"))
   (list (at 2 0 (inked (rect -1 1 14 1 (tone "b")) (sprite "
           ............
           ............
           .QRRRRRRRRQ.
           .RyrrrrrryR.
           .RyrrrrrryR.
           .RyrrYYrryR.
           .RyrYrrYryR.
           .RyrYWWYryR.
           .RyrYWWYryR.
           .RyrryyrryR.
           .RyrrrrrryR.
           .RyrrRRrryR.
           .RyrR..RryR.
           .RyR....RyR.
           .RR......RR.")))
         (inked (rock 6 13 5 4 (tones "1234")) (rock 12 14 3 2 (tones "1234")))
         (over (rect 0 7 16 1 (tone "2")) (rect 0 13 16 1 (tone "2"))
               (series 4 (lambda (i)
                           (at (* 4 i) 2 (sprite ".4.\n432") (rect 1 2 1 12 (tone "3"))))))
         (series 2 (lambda (i)
                     (at 6 (* 8 i)
                         (sprite ".43.\n4..2\n4..2\n3432\n.43.\n.42.\n.42.\n.32.")))))
   torches
   (slopes masonry coping (list night))))
