;;; Mossy Keep: wall eight waves of monsters into a maze, and line it with towers.
;;;
;;; This file leads from the title through the battle to its end.  To change the game while
;;; it runs, start with the templates in towers.scm and enemies.scm, or the script in
;;; waves.scm.

(define-module (games tower-defense main)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense panel)
  #:use-module (games tower-defense rules)
  #:use-module (games tower-defense scene)
  #:use-module (games tower-defense waves)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (reprise game))

(define-game #:title "Mossy Keep" #:size '(480 270) #:scaling 'pixels #:level "level.scm")

(define-system begin-music () #:set start
  (play-music! battle-theme #:volume 0.5 #:fade (seconds 1)))

(define-set always #:real-time? #t)

(define-system toggle-full-screen () #:set always
  (when (key-pressed? 'f11)
    (set-full-screen! (not (full-screen?)))))

;;; The title.

(define-mode title
  (wait-until (or (key-pressed? 'return) (key-pressed? 'mouse-left)))
  (switch-mode! battle))

(define instructions
  '(("1-5" . "Choose what to build")
    ("Click" . "Build, or upgrade a tower")
    ("Right click" . "Sell")
    ("Space" . "Call the wave early")
    ("P, hold F" . "Pause, fast-forward")
    ("F11" . "Full screen")))

(define (draw-parade y)
  (for-each (lambda (image place)
              (let ((x (- (modulo (+ (quotient (current-tick) 2) (* 70 place)) 560) 40)))
                (draw-image shadow-image x y #:scale 2)
                (draw-image image x y #:animation 'move #:scale 2)))
            (list rat-sheet goblin-sheet bat-sheet brute-sheet
                  rat-sheet dragon-sheet goblin-sheet bat-sheet)
            (iota 8)))

(define-system draw-title () #:set title #:draw? #t
  (draw-rectangle 0 0 480 270 night #:alpha 0.3)
  (draw-image logo-image 240 (round (+ 44 (* 2 (sin (/ (current-tick) 30))))))
  (draw-rectangle 110 84 260 118 night #:alpha 0.85 #:radius 4)
  (draw-label "Eight waves are coming for the keep.
Wall them into a maze, and line it with towers." 240 91 white #:align 'center)
  (draw-label (string-join (map car instructions) "\n") 206 117 green #:align 'right)
  (draw-label (string-join (map cdr instructions) "\n") 214 117 silver)
  (draw-prompt "Click or press Return" 240 185)
  (draw-parade 252))

;;; The battle, which can be hurried and paused.

(define-mode battle #:sets (combat guides interface)
  (race (wait-until (fallen?)) (siege))
  (stop-music! #:fade (seconds 0.5))
  (switch-mode! ending))

(define-system keep-time () #:set battle
  (when (key-down? 'f) (scale-time! 2 1))
  (when (key-pressed? 'p) (push-mode! paused)))

(define-mode paused #:time-scale 0
  (wait-until (key-pressed? 'p))
  (pop-mode!))

(define-system draw-pause () #:set paused #:draw? #t
  (draw-outlined "Paused" 192 140 white #:size 20))

;;; The win or the loss.

(define-mode ending #:sets (interface)
  (play-sound! (if (fallen?) lose-sound win-sound))
  (race (wait-until (key-pressed? 'return))
        (while #t
          (if (fallen?)
              (burst! (named 'keep) smoke)
              (emit-particles! confetti (+ 20 (random 344)) (+ 50 (random 180))))
          (wait 20)))
  (load-level! "level.scm")
  (switch-mode! battle))

(define-system draw-ending ((r realm)) #:set ending #:draw? #t
  (let ((won? (not (fallen?))))
    (draw-plate 82 100 220 90 slate (if won? yellow red))
    (draw-outlined (if won? "The keep stands!" "The keep has fallen") 192 112
                   (if won? yellow red) #:size 20)
    (draw-label (if won?
                    (format #f "Every wave is beaten, with ~a ♥ to spare." r.lives)
                    "Longer mazes give towers more time.")
                192 142 white #:align 'center)
    (draw-prompt "Press Return to play again" 192 168)))

;;; Views, from the back to the front.

(define-view field-view #:sets (draw guides overlay) #:background slate
  #:camera (if (mode-on? title) (camera #:x 264 #:y 124 #:zoom 2) (camera #:x 240 #:y 135)))

(define-view front-view #:sets (interface title paused ending))
