;;; What ends up in a screenshot.

(use-modules (reprise) (reprise draw) (reprise internal frame) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support pictures) (support process))

(test-begin "drawing")

(write-file "sheet.xpm" "/* XPM */" "static char *sheet[] = {" "\"4 1 3 1\","
            "\"r c #FF0000\", \"g c #00FF00\", \". c None\"," "\"r.rg\"};")

(define (screenshot . forms)
  "Return the output and the picture of a game of FORMS."
  (let* ((game (apply write-file "game.scm"
                      '(use-modules (reprise) (reprise draw))
                      '(define-game #:size '(301 200))
                      forms))
         (result (run "reprise" "run" game "--headless" "--ticks" "1"
                      "--screenshot" (in-scratch "shot.png"))))
    (values (cadr result) (read-picture (in-scratch "shot.png")))))

(define-values (quiet pixel)
  (screenshot '(define sheet (image "sheet.xpm" #:frame-size '(2 1)))
              '(define-component dot (x f32) (y f64))
              '(define-system place () #:set start (spawn! (dot #:x 200 #:y 20)))
              '(define-system show () #:set draw
                 (draw-rectangle 10 10 20 10 #x0000ff)
                 (draw-rectangle 20 10 20 10 #xffffff #:alpha 0.2)
                 (draw-circle 100 50 20 #x112233)
                 (draw-line 0 100 50 100 #xabcdef #:width 4)
                 (draw-dots dot #xff00ff #:size 4)
                 (draw-image sheet 10 10 #:scale 2)
                 (draw-image sheet 0 150 #:frame 1 #:flip? #t)
                 (draw-text "█é" 200 100 #xffff00 #:size 30)
                 (set-camera! -100 -100)
                 (draw-rectangle 0 80 5 5 #x00ffff))))

(test-equal "a rectangle covers just its pixels" '(0 #x0000ff #x0000ff 0)
  (list (pixel 9 15) (pixel 10 15) (pixel 19 19) (pixel 19 20)))
(test-equal "alpha blends" '(#x3333ff #x333333) (list (pixel 25 15) (pixel 35 15)))
(test-equal "a circle is round" '(#x112233 #x112233 0)
  (list (pixel 100 31) (pixel 112 62) (pixel 116 66)))
(test-equal "a line has its width" '(0 #xabcdef #xabcdef 0)
  (map (lambda (y) (pixel 25 y)) '(97 98 101 102)))
(test-equal "dots are centred on their fields" '(#xff00ff 0) (list (pixel 198 18) (pixel 202 20)))
(test-equal "an image scales, and shows what is behind it" '(#xff0000 #x0000ff)
  (list (pixel 11 11) (pixel 12 11)))
(test-equal "a frame, mirrored" '(#x00ff00 #xff0000) (list (pixel 0 150) (pixel 1 150)))
(test-equal "text" #xffff00 (pixel 208 115))
(test-equal "the camera moves what follows" #x00ffff (pixel 102 182))
(test-equal "and nothing is said" "" quiet)

(define-values (complaint spoiled)
  (screenshot '(define-component c (x f64))
              '(define-system place () #:set start (spawn! c))
              '(define-system meddle ((p c)) #:set draw (set! p.x 1.0))
              '(define-system show () #:set draw (draw-rectangle 0 0 301 200 #x00ff00))))
(test-match "drawing cannot change the world"
  "game.scm:5: system `meddle': drawing cannot change the world" complaint)
(test-equal "the other systems still draw" #x00ff00 (spoiled 5 195))
(test-assert "under a banner with text in it"
  (let ((banner (append-map (lambda (y) (map (lambda (x) (spoiled x y)) (iota 300))) (iota 30))))
    (and (not (memv #x00ff00 banner)) (any (lambda (color) (> color #xe00000)) banner))))

(test-refused "drawing outside a frame" "only a system in a drawing set can draw"
  (draw-circle 0 0 1 0))

(define sheet (image (in-scratch "sheet.xpm")))
(define-system show () #:set draw
  (random 10)
  (do ((i 0 (+ i 1))) ((= i 5000))
    (draw-image sheet i 0)
    (draw-rectangle i 0 1 1 #xffffff)))
(open-window! #t)
(define before (world-hash))
(test-equal "sprites and shapes share one draw call" 1 (draw-frame! error))
(test-equal "and drawing's random numbers are not the world's" before (world-hash))

(test-end)
