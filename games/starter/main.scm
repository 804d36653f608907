;;; Gather the coins with the arrows.  Change anything here while the game runs, starting
;;; with `speed': save the file, or evaluate the form from Emacs (M-x reprise).

(define-module (games starter main)
  #:use-module (reprise game))

(define-game #:title "Starter" #:size '(640 360) #:level "level.scm")

(define speed 180.0)

(define-component player)
(define-component coin)
(define-resource score (coins i32))

(define-action across #:negative (left a pad-left) #:positive (right d pad-right))
(define-action along #:negative (up w pad-up) #:positive (down s pad-down))
(define-action confirm return pad-start)

;;; Play.

(define-system walk (player (p position))
  (set! p.xy (+ p.xy (* speed dt (vec (action-value across) (action-value along))))))

(define-system gather (coin (c position) (s score))
  (when (nearest-entity c (player) #:within 20)
    (despawn! c)
    (set! s.coins (+ s.coins 1))))

(define (won?)
  (zero? (entity-count (coin))))

(define-system play-again ()
  (when (and (won?) (action-pressed? confirm))
    (restart!)))

;;; A rule says what must never happen, and asks for a repair when it does.  Nothing
;;; above stops the player from walking off the screen: try it.

(define-repair bring-back (who) #:valid? (alive? who)
  (attach! who (position #:x 320 #:y 180)))

(define-rule off-screen
  (when (state (player (p position)) (not (and (<= 0 p.x 640) (<= 0 p.y 360)))))
  (then (repair! bring-back p)))

;;; Drawing.

(define-system show-coin (coin (p position)) #:set draw
  (draw-circle p.xy 8 #xffd23f))

(define-system show-player (player (p position)) #:set draw
  (draw-circle p.xy 12 #x4fabe8))

(define-system show-score ((s score)) #:set draw
  (draw-text (format #f "Coins: ~a" s.coins) 12 8 #xffffff)
  (when (won?)
    (draw-text "Well done!  Return plays again." 320 160 #xffffff #:align 'center)))
