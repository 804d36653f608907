;;; The game's modes: from the title, through the theft of the lantern, to the end.

(define-module (games platformer story)
  #:use-module (games platformer assets)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:export (status playing leaving ending))

(define-action confirm return space pad-start pad-a)

(define-mode title
  (wait-until (action-pressed? confirm))
  (play-sound! click-sound)
  (switch-mode! (if (named 'thief) cut-scene playing)))

;;; The cut-scene.  The level says that the thief and the lantern end with it.

(define-mode cut-scene #:leave (resource-set! film 'bars 0)
  (race (theft (named 'hero) (named 'lantern) (named 'thief))
        (wait-until (action-pressed? confirm)))
  (switch-mode! playing))

(define (caption! text) (resource-set! film 'caption text))

(define-script theft (walker wick thief)
  (caption! "A fine day for a walk with Wick, the lantern…")
  (animate! wick 'cheer)
  (together (tween! #f (film #:bars 30) (seconds 1/3))
            (swoop thief (- (place-of wick) (vec 0 14)) (seconds 1.8) 'out-quad))

  (set-parent! wick thief)
  (puff! stars wick caw-sound #:above 10)
  (animate! walker 'hurt)

  (caption! "The crow has taken Wick! After it!")
  (swoop thief (vec 568 10) (seconds 2.7) 'in-quad))

(define-script swoop (bird goal ticks ease)
  "Fly BIRD to GOAL in an arc: steadily across, and with EASE up or down."
  (together (tween! bird (position #:x (vec-x goal)) ticks)
            (tween! bird (position #:y (vec-y goal)) ticks #:ease ease)))

;;; Play, which a pause or the builder can interrupt, and the way out of a level.

(define-set status "The lives and the coins, which three modes show." #:draw? #t)

(define-mode playing #:sets (status))

(define-system strike-up ((s stage)) #:set start
  (play-music! s.music #:fade (seconds 1)))

(define-mode leaving #:sets (status) #:leave (resource-set! film 'veil 0)
  (with-entity (nearest-entity (named 'hero) (lock)) ((l lock) (p position))
    (animate! l 'opening)
    (race (begin (wait-until (animation-done? l)) (emit! (opened #:door l)))
          (wait-for (o opened)))        ;by a repair, if it jams
    (animate! l 'open)
    (wait (seconds 0.2))
    (tween! #f (film #:veil 1) (seconds 0.5))
    (if l.leads-to
        (load-level! l.leads-to)
        (spawn! friend (position #:xy (+ p.xy (vec 8 0))) (sprite #:animation 'cheer)))
    (switch-mode! (if l.leads-to playing ending))))

;;; The end.

(define-mode ending #:sets (status)
  (stop-music!)
  (start-script! (if (lives-left?) (celebrate) (mourn)) #:owner (mode-entity))
  (wait (seconds 1))
  (wait-until (action-pressed? confirm))
  (restart!))

(define-script celebrate ()
  (load-progress! 'best)
  (for-each-entity ((r record) (s score))
    (set! r.coins (max r.coins s.coins)))
  (save-progress! 'best record)
  (play-sound! win-sound)
  (tween! #f (film #:veil 0.15) (seconds 0.15))
  (while #t
    (emit-particles! fireworks (+ (left-edge) 40 (random 400)) (+ 30 (random 90)))
    (wait (seconds 0.4))))

(define-script mourn ()
  (play-sound! lose-sound)
  (tween! #f (film #:veil 0.7) (seconds 0.7)))
