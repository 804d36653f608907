;;; A running game whose image and shader are saved, broken and mended.

(use-modules (srfi srfi-64) (support harness) (support pictures) (support process))

(test-begin "assets, live")

(define (write-shader! channels)
  (write-file "game/swap.glsl" "vec4 effect(vec4 color, vec2 uv, vec2 pixel) {"
              (string-append "  return color." channels ";") "}"))
(write-shader! "rgba")
(write-picture "game/dot.xpm" "r")

(define path (in-scratch "game.sock"))
(define game
  (start-game (write-file "game/main.scm"
                          '(use-modules (reprise) (reprise draw))
                          '(define-game #:size '(8 8))
                          '(define-image dot "dot.xpm")
                          '(define-shader swap "swap.glsl")
                          '(define-system show () #:set draw
                             (with-shader swap (draw-image dot 0 0))))
              "--headless" "--socket" path))
(define client (connect-to path))
(ask client '(time-limit 120))

(define said "")
(define (shown)
  (set! said (string-append said (ask client `(save-screenshot ,(in-scratch "shot.png")))))
  ((read-picture (in-scratch "shot.png")) 0 0))
(define (test-shown name color)
  (test-assert name (eventually name (lambda () (= color (shown))))))

(dynamic-wind
  (const #t)
  (lambda ()
    (test-equal "an image is shown" #xff0000 (shown))
    (write-picture "game/dot.xpm" "g")
    (test-shown "and follows a save" #x00ff00)
    (write-file "game/dot.xpm" "/* XPM */")
    (test-shown "half written, it is a placeholder" #xff00ff)
    (test-match "and is reported" "cannot read the image [^\n]*dot.xpm" said)
    (delete-file (in-scratch "game/dot.xpm"))
    (write-picture "game/dot.xpm" "b")
    (test-shown "deleted and written again, it is back" #x0000ff)
    (write-shader! "bgra")
    (test-shown "a shader follows a save" #xff0000)
    (write-shader! "oops")
    (test-shown "and is left out when it is broken" #x0000ff))
  (lambda () (stop game)))

(test-end)
