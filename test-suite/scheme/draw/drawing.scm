;;; Shapes, images and text, pixel by pixel.

(use-modules (reprise) (reprise draw) (reprise internal draw picture)
             (reprise internal load assets) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support pictures))

(test-begin "drawing")

(define-game #:size '(301 200))
(define-values (red green blue white) (values #xff0000 #x00ff00 #x0000ff #xffffff))
(define-syntax-rule (all expression) (call-with-values (lambda () expression) list))
(define (at picture . points) (map (lambda (point) (apply picture point)) points))

(test-begin "shapes")
(define-component dot (x f32) (y f64))
(spawn! (dot #:x 200 #:y 20))
(define shapes
  (drawn (draw-rectangle 10 10 20 10 blue)
         (draw-rectangle 20 10 20 10 white #:alpha 0.2)
         (draw-circle 100 50 20 #x112233)
         (draw-line 0 100 50 100 #xabcdef #:width 4)
         (draw-dots dot #xff00ff #:size 4)
         (draw-rectangle 10 110 30 30 white #:outline 2 #:alpha 0.2)
         (draw-rectangle 50 110 40 30 white #:radius 10 #:alpha 0.2)
         (draw-circle 130 130 20 red #:outline 4 #:from 0 #:to 3.14)
         (draw-polygon '((200 100) (200 160) (260 160) (260 100) (230 140)) white
                       #:alpha 0.2)
         (draw-lines '((10 160) (40 160) (40 190)) green #:width 6)))
(test-equal "a rectangle covers just its pixels" (list 0 blue blue 0)
  (at shapes '(9 15) '(10 15) '(19 19) '(19 20)))
(test-equal "alpha blends" '(#x3333ff #x333333) (at shapes '(25 15) '(35 15)))
(test-equal "a circle is round" '(#x112233 #x112233 0)
  (at shapes '(100 31) '(112 62) '(116 66)))
(test-equal "a line has its width" '(0 #xabcdef #xabcdef 0)
  (at shapes '(25 97) '(25 98) '(25 101) '(25 102)))
(test-equal "dots are centred on their fields" '(#xff00ff 0)
  (at shapes '(198 18) '(202 20)))
(test-equal "an outline is inside, and covers its corners once"
  '(0 #x333333 #x333333 0 #x333333)
  (at shapes '(9 120) '(10 110) '(11 120) '(12 120) '(39 139)))
(test-equal "rounded corners" '((0 #x333333) (#x333333))
  (list (colors-in shapes 50 110 40 30) (colors-in shapes 54 114 32 22)))
(test-equal "an arc goes clockwise" (list red 0 0)
  (at shapes '(130 148) '(130 140) '(130 112)))
(test-equal "a concave polygon" '(0 (#x333333) #x333333)
  (list (shapes 230 120) (colors-in shapes 200 141 60 19) (shapes 203 110)))
(test-equal "lines meet in a corner" (list green) (colors-in shapes 37 157 6 6))
(test-equal "an outline of no width is not there" '(0)
  (colors-in (drawn (draw-circle 5 5 5 red #:outline 0)
                    (draw-rectangle 0 0 9 9 red #:outline 0))
             0 0 10 10))
(test-equal "vast shapes have their edges in the right place" (list 0 blue blue red red 0)
  (at (drawn (draw-rectangle -1e9 100 2e9 1e12 blue)
             (draw-line -1e9 -1e9 1e9 1e9 red #:width 4))
      '(300 99) '(300 100) '(0 199) '(0 0) '(52 50) '(54 50)))
(test-end)

(test-begin "render state")
(define styled
  (drawn (with-transform (#:x 50 #:y 50 #:angle (acos 0) #:scale 2)
           (draw-rectangle 0 0 10 2 red))
         (with-clip (100 0 10 10)
           (with-clip (105 0 20 20) (draw-rectangle 0 0 301 200 green)))
         (draw-rectangle 0 100 20 10 #x804020)
         (with-blend 'add (draw-rectangle 0 100 10 10 #x101010))
         (with-blend 'multiply (draw-rectangle 10 100 10 10 #xff00ff))
         (false-if-exception (with-transform (#:x 100) (error "out")))
         (draw-rectangle 0 0 1 1 blue)))
(test-equal "a transform scales, turns and moves" (list red red 0 0)
  (at styled '(49 50) '(46 69) '(50 50) '(46 70)))
(test-equal "clips nest" (list 0 green green 0 0)
  (at styled '(104 5) '(105 5) '(109 9) '(110 5) '(106 10)))
(test-equal "blending" '(#x905030 #x800020) (at styled '(5 105) '(15 105)))
(test-equal "the state is put back however a body ends" blue (styled 0 0))
(test-end)

(test-begin "images")
(define file (write-picture "sheet.xpm" "r.rg" "bbww"))
(define-image sheet file #:frame-size '(2 2) #:animations '((blink (1 0) #:rate 30)))
(define-image centred file #:frame-size '(2 2) #:origin 'center)
(define-image spaced (write-picture "spaced.xpm" "....." ".r.g." ".....")
  #:frame-size '(1 1) #:margin 1 #:spacing 1)
(define (square picture x y)
  (at picture `(,x ,y) `(,(+ x 1) ,y) `(,x ,(+ y 1)) `(,(+ x 1) ,(+ y 1))))
(define (show-images)
  (drawn (draw-rectangle 10 10 4 4 green)
         (draw-image sheet 10 10 #:scale 2)
         (draw-image sheet 20 10 #:frame 1 #:flip-x? #t)
         (draw-image sheet 30 10 #:frame 1 #:flip-y? #t #:tint #x00ffff)
         (draw-image centred 41 11 #:frame 1 #:angle (acos 0))
         (draw-image sheet 50 10 #:animation 'blink)
         (draw-image sheet 60.5 10.5 #:frame 1)
         (draw-image spaced 70 10 #:frame 1)))
(define images (show-images))
(test-equal "one scales, and shows what is behind it" (list red green blue blue)
  (square images 11 11))
(test-equal "mirrored" (list green red white white) (square images 20 10))
(test-equal "upside down and tinted" (list #x00ffff #x00ffff 0 green) (square images 30 10))
(test-equal "turned about its origin" (list white red white green) (square images 40 10))
(test-equal "at half a pixel it keeps its shape" (list red green white white)
  (square images 60 10))
(test-equal "margins and spacing" green (images 70 10))
(test-equal "an animation goes by the tick, and loops" (list green green 0 0 green)
  (map-in-order (lambda (_) (let ((color ((screenshot) 51 10))) (step!) color)) (iota 5)))
(test-equal "its size" '(2 2) (all (image-size sheet)))

(write-picture "sheet.xpm" "gggg" "gggg")
(reload-assets! (list file))
(test-equal "a changed file is read again" green ((screenshot) 20 11))

(define-image rippling (write-picture "ripple.xpm" "r.rg" "bbww")
  #:frame-size '(2 2) #:animations '((0 (1))))
(test-equal "a frame may be a float, and stand for an animation" green
  ((drawn (draw-image rippling 0 0 #:frame 0.0)) 1 0))
(define-image soft (write-picture "soft.xpm" "grbg") #:smooth? #t #:frame-size '(2 1)
  #:spacing 9)
(test-equal "a smooth one blends its own pixels, and no others" (list green #t red)
  (let ((picture (drawn (draw-image soft 0 0 #:scale 20))))
    (list (picture 0 0)
          (every (lambda (mask) (logtest mask (picture 20 9))) (list red green))
          (picture 39 19))))
(define wide-files
  (map (lambda (name letter) (write-picture name (make-string 3000 letter)))
       '("wide-1.xpm" "wide-2.xpm") '(#\r #\b)))
(define-image wide-1 (first wide-files))
(define-image wide-2 (second wide-files))
(define (show-wide) (drawn (draw-image 'wide-1 -2999 0) (draw-image 'wide-2 -2999 1)))
(test-equal "one may be larger than a texture" (list red blue 0)
  (at (show-wide) '(0 0) '(0 1) '(1 0)))
(undefine! 'wide-1)
(define-image wide-1 (write-picture "wide-1.xpm" (make-string 3000 #\g)))
(test-equal "one that is undefined is let go" green ((show-wide) 0 0))

(define-syntax-rule (test-placeholder name pattern body ...)
  (let* ((picture #f)
         (said (warnings-of (set! picture (drawn body ...)) (screenshot))))
    (test-match name (string-append "^reprise: [^\n]*" pattern "[^\n]*\n$") said)
    (test-assert "and has a placeholder" (memv #xff00ff (colors-in picture 0 0 16 16)))))

(define-image missing (in-scratch "missing.xpm"))
(define-image broken (write-file "broken.png" "no picture"))
(define-image small file #:frame-size '(8 8))
(test-placeholder "a missing file is reported once" "there is no image .*missing.xpm"
                  (draw-image missing 0 0 #:frame 3))
(test-placeholder "a broken one" "cannot read the image .*broken.png"
  (draw-image broken 0 0))
(define-image empty (write-file "empty.png"))
(test-placeholder "an empty one" "empty.png: it is empty" (draw-image empty 0 0))
(test-placeholder "one too small" "sheet.xpm is 4 by 2 pixels" (draw-image small 0 0))
(test-placeholder "a frame too many" "`sheet' has no frame 2"
  (draw-image sheet 0 0 #:frame 2))
(test-placeholder "a wrong name" "no image named `shet'; the nearest is `sheet'"
  (draw-image 'shet 8 8))
(reload-assets! (list (write-picture "missing.xpm" "b")))
(test-equal "a file that turns up is used" blue ((drawn (draw-image missing 0 0)) 0 0))
(test-refused "a malformed animation" "image `bad': an animation is"
  (evaluate (define-image bad "x.png" #:animations '((run 1 2)))))
(test-end)

(test-begin "text")
(define (width-of . arguments) (car (all (apply text-size arguments))))
(define (lines-of . arguments)
  (round (/ (cadr (all (apply text-size arguments))) (cadr (all (text-size ""))))))
(define (inked? picture . area) (> (length (apply colors-in picture area)) 1))
(define (ink picture color)
  "Return how many pixels in the corner of PICTURE are wholly of COLOR."
  (count (lambda (index) (= color (picture (remainder index 60) (quotient index 60))))
         (iota 3600)))
(define text (drawn (draw-text "right" 100 0 white #:align 'right)))
(test-equal "is UTF-8: an accent adds ink, and no width" '(#t #t)
  (let ((plain (drawn (draw-text "e" 0 0 white #:size 40)))
        (accented (drawn (draw-text "é" 0 0 white #:size 40))))
    (list (< 0 (ink plain white) (ink accented white))
          (< (abs (- (width-of "é") (width-of "e"))) 1))))
(test-equal "is aligned" '(#t #f) (list (inked? text 90 0 10 20) (inked? text 101 0 40 20)))
(test-equal "stays sharp when enlarged"
  (ink (drawn (draw-text "H" 0 0 green #:size 40)) green)
  (ink (drawn (with-transform (#:scale 4) (draw-text "H" 0 0 green #:size 10))) green))
(test-assert "is proportional" (< (* 2 (width-of "iiii")) (width-of "mmmm")))
(test-equal "scales evenly" (* 2 (width-of "Words")) (width-of "Words" #:size 32))
(test-equal "breaks at newlines, at spaces, and in words that are too long" '(3.0 2.0 3.0)
  (list (lines-of "a\n\nb") (lines-of "one two three" #:width (width-of "one two t"))
        (lines-of "mmmmm" #:width (+ 1 (width-of "mm")))))
(define-font pixel-font (in-source "games/studio/pixel.bdf"))
(test-equal "a bitmap font has no greys, and doubles exactly" (list 0 white)
  (sort (colors-in (drawn (draw-text "Jig" 0.3 0 white #:font pixel-font #:size 20)) 0 0 40
                   20) <))
(define-font lost "lost.ttf")
(test-match "a missing font is reported, and the usual one stands in"
  "there is no font .*lost.ttf"
  (warnings-of (test-equal (width-of "x") (width-of "x" #:font lost))))
(define-font folder (in-scratch ""))
(test-match "so is a folder" "cannot read the font .*: it is not a file"
  (warnings-of (width-of "x" #:font folder)))
(test-end)

(test-begin "shaders")
(define glsl
  (write-file "swap.glsl" "uniform vec3 glow; uniform float left_edge;"
              "vec4 effect(vec4 color, vec2 uv, vec2 pixel) {"
              "  return pixel.x < left_edge ? vec4(glow, 1) : color.gbra;"
              "}"))
(define-shader swap glsl)
(define (shaded)
  (drawn (with-shader (swap #:glow #x336699 #:left-edge 5) (draw-rectangle 0 0 10 10 red))
         (draw-rectangle 10 0 10 10 red)))
(test-equal "one sees the colour, the pixel and its uniforms" (list #x336699 blue red)
  (at (shaded) '(4 5) '(5 5) '(15 5)))
(define-shader clock
  (write-file "clock.glsl" "uniform float time;"
              "vec4 effect(vec4 c, vec2 u, vec2 p) { return vec4(0, 0, time, 1); }"))
(test-equal "its time is game time" #x33
  (begin (restart!) (set-time-scale! 0.5) (step! 24)
         ((drawn (with-shader clock (draw-rectangle 0 0 10 10 red))) 5 5)))
(restart!)
(reload-assets! (list (write-file "swap.glsl" ""
                                  "vec4 effect(vec4 c, vec2 u, vec2 p) { oops; }")))
(test-match "a broken one is located, once, and draws plainly"
  "^reprise: [^\n]*swap.glsl:2: [^\n]*oops[^\n]*\n$"
  (warnings-of (shaded) (test-equal red ((shaded) 5 5))))
(reload-assets! (list (write-file "swap.glsl" "float unset() { float z; return z; }"
                                  "vec4 effect(vec4 c, vec2 u, vec2 p) { return oops; }")))
(test-match "a warning does not hide its error" "swap.glsl:2: [^\n]*oops"
  (warnings-of (shaded)))
(reload-assets! (list (write-file "swap.glsl" "uniform mat2 glow;"
                                  "vec4 effect(vec4 c, vec2 u, vec2 p) {"
                                  "  return vec4(glow * u, 0, 1);"
                                  "}")))
(test-refused "a uniform of another type" "the uniform `glow' cannot be given a value"
  (shaded))
(test-end)

(test-refused "drawing outside a frame" "only a system in a drawing set can draw"
  (draw-circle 0 0 1 0))
(test-refused "drawing cannot change the world"
  "system `show': drawing cannot change the world"
  (drawn (spawn! dot)))
(define-component tally (n f64))
(spawn! tally)
(define-system recount ((t tally)) #:set draw (set! t.n (+ t.n 1)))
(undefine! 'show)
(for-each (lambda (tier)
            (test-refused (format #f "nor set a field, in ~a code" tier)
                "system `recount': drawing cannot change the world"
              (with-tier tier (screenshot))))
          tiers)
(undefine! 'recount)
(test-refused "a colour that is none" "red is not a colour"
  (drawn (draw-circle 0 0 1 'red)))
(test-equal "numbers that are no use draw nothing, and do no harm" '(0)
  (colors-in (drawn (for-each (lambda (n)
                                (draw-circle n n 1 red) (draw-circle -1 -1 (- (abs n)) red)
                                (draw-image sheet n 0) (draw-text "a" n n red)
                                (with-clip (n n 1 1) (draw-rectangle 0 0 9 9 red)))
                              '(+nan.0 +inf.0 -inf.0 1e300)))
             0 0 20 20))

(define-system show () #:set draw
  (random 10)
  (do ((i 0 (+ i 1))) ((= i 5000))
    (draw-image (if (odd? i) sheet spaced) (modulo i 300) 0)
    (with-camera (camera #:x i) (draw-rectangle i 0 1 1 white))
    (draw-text "a" 0 0 white)))
(define before (world-hash))
(test-equal "images, shapes, text and cameras share one draw call" 1 (draw-frame! error))
(test-equal "and drawing's random numbers are not the world's" before (world-hash))

(test-end)
