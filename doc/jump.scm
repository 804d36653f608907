;;; Draws the frames of the README's animation, in the current folder: a jump is played,
;;; rewound, edited, and played again on the same input.

(use-modules (ice-9 format) (ice-9 match) (ice-9 receive) (reprise) (reprise debug)
             (reprise draw) (reprise modes) (reprise space))

(define game (load-game "platformer"))

(define caption "")
(define paths '())                      ;each (COLOR POINT ...), the latest first

(define-set notes #:draw? #t)
(define-view margin #:sets (notes))

(define-system draw-paths () #:set draw
  (for-each (match-lambda
              ((color . points)
               (for-each (match-lambda ((x y) (draw-circle x (- y 10) 1.5 color))) points)))
            (reverse paths)))

(define-system draw-caption () #:set notes
  (receive (left top width height) (visible-area)
    (draw-rectangle 0 (- height 26) width 26 #x221a33)
    (draw-text caption 12 (- height 19) #xffe066 #:font 'pixel-font)))

(define frames 0)

(define* (film! #:optional (count 1))
  (do ((left count (- left 1))) ((= left 0))
    (save-screenshot (format #f "frame-~3,'0d.png" frames))
    (set! frames (+ frames 1))))

(define (hero-point)
  (map (lambda (field) (field-ref (named 'hero) position field)) '(x y)))

(define (play! text color)
  (set! caption text)
  (set! paths (cons (list color) paths))
  (do ((tick 0 (+ tick 3))) ((= tick 90))
    (step! 3)
    (set! paths (cons (append (car paths) (list (hero-point))) (cdr paths)))
    (film!))
  (film! 10))

(define (type! text)
  (do ((shown 8 (+ shown 2))) ((> shown (string-length text)))
    (set! caption (string-take text shown))
    (film!))
  (set! caption text)
  (film! 14))

(disable! 'rules)
(switch-mode! 'playing)
(step! 30)
(press-key! 'right)
(step! 45)

(define start (current-tick))

(press-key! 'space)
(play! "A jump falls short." #xffffff)

(define jump (timeline-recording start (current-tick)))

(set! caption ",rewind 90")
(while (> (current-tick) start)
  (rewind! 6)
  (film!))

(type! "(define gravity 620.0)")
(eval '(define gravity 620.0) game)
(replay! jump)
(play! "The same keys, under the new code." #xffe066)
(film! 15)
