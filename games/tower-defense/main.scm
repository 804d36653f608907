;;; Mossy Keep: wall eight waves of monsters into a maze, and line it with towers.
;;;
;;; This file leads from the title through the battle to its end, and says what is seen
;;; in each.  To change the game while it runs, start with the templates in towers.scm,
;;; enemies.scm and waves.scm.

(define-module (games tower-defense main)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense card)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense overlay)
  #:use-module (games tower-defense panel)
  #:use-module (games tower-defense rules)
  #:use-module (games tower-defense scene)
  #:use-module (games tower-defense screens)
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense waves)
  #:use-module (games tower-defense world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound))

(define-game #:title "Mossy Keep" #:size '(480 270) #:scaling 'pixels #:level "level.scm")

;;; From mode to mode.

(define-system begin-music () #:set start
  (play-music! battle-theme #:volume 0.5 #:fade (seconds 1)))

(define-system leave-title () #:set title
  (when (or (key-pressed? 'return) (key-pressed? 'mouse-left))
    (switch-mode! battle)))

(define (end-battle! sound)
  (for-each despawn! (entities shot))
  (stop-music! #:fade (seconds 0.5))
  (play-sound! sound)
  (switch-mode! ending))

(define-system judge ((r realm)) #:set battle
  (cond ((zero? r.lives) (end-battle! lose-sound))
        ((null? (entities wave)) (end-battle! win-sound))))

(define-system celebrate-or-burn ((r realm)) #:set ending
  (when (zero? (modulo (current-tick) 20))
    (if (positive? r.lives)
        (emit-particles! confetti (+ 20 (random 344)) (+ 50 (random 180)))
        (burst! (named 'keep) smoke))))

(define-system play-again () #:set ending
  (when (key-pressed? 'return)
    (load-level! "level.scm")
    (switch-mode! battle)))

(define-system toggle-full-screen ()
  (when (key-pressed? 'f11)
    (set-full-screen! (not (full-screen?)))))

;;; Views, from the back to the front.

(define (field-camera)
  (if (enabled? title)
      (camera #:x 264 #:y 124 #:zoom 2)
      (camera #:x (+ 240 (round (* (resource-ref tremor 'size) (sin (current-tick)))))
              #:y 135)))

(define-view field-view #:sets (draw overlay) #:camera (field-camera) #:background slate)
(define-view panel-view #:sets (interface) #:when (not (enabled? title)))
(define-view title-view #:sets (title-screen) #:when (enabled? title))
(define-view ending-view #:sets (ending-screen) #:when (enabled? ending))
