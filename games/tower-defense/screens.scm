;;; Drawing the title, the win and the loss.

(define-module (games tower-defense screens)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:export (title-screen ending-screen))

(define-set title-screen #:draw? #t)
(define-set ending-screen #:draw? #t)

(define instructions
  '(("1-5" . "Choose what to build")
    ("Click" . "Build, or upgrade a tower")
    ("Right click" . "Sell")
    ("Space" . "Call the wave early")
    ("F11" . "Full screen")))

(define (draw-prompt text x y)
  (draw-outlined text x y (if (even? (quotient (current-tick) 30)) yellow white)))

(define (draw-parade y)
  (for-each (lambda (image place)
              (let ((x (- (modulo (+ (quotient (current-tick) 2) (* 70 place)) 560) 40)))
                (draw-image shadow-image x y #:scale 2)
                (draw-image image x y #:animation 'move #:scale 2)))
            (list rat-sheet goblin-sheet bat-sheet brute-sheet
                  rat-sheet dragon-sheet goblin-sheet bat-sheet)
            (iota 8)))

(define-system draw-title () #:set title-screen
  (draw-rectangle 0 0 480 270 night #:alpha 0.3)
  (draw-image logo-image 240 (round (+ 44 (* 2 (sin (/ (current-tick) 30))))))
  (draw-rectangle 110 84 260 108 night #:alpha 0.85 #:radius 4)
  (draw-label "Eight waves are coming for the keep.
Wall them into a maze, and line it with towers." 240 91 white #:align 'center)
  (draw-label (string-join (map car instructions) "\n") 206 117 green #:align 'right)
  (draw-label (string-join (map cdr instructions) "\n") 214 117 silver)
  (draw-prompt "Click or press Return" 240 175)
  (draw-parade 252))

(define-system draw-ending ((r realm)) #:set ending-screen
  (let ((won? (positive? r.lives)))
    (draw-plate 82 100 220 90 slate (if won? yellow red))
    (draw-outlined (if won? "The keep stands!" "The keep has fallen") 192 112
                   (if won? yellow red) #:size 20)
    (draw-label (if won?
                    (format #f "Every wave is beaten, with ~a ♥ to spare." r.lives)
                    "Longer mazes give towers more time.")
                192 142 white #:align 'center)
    (draw-prompt "Press Return to play again" 192 168)))
