;;; From the title, through the theft of the lantern, to the end.

(define-module (games platformer story)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer effects)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise input)
  #:use-module (reprise sound)
  #:use-module (reprise sprites))

(define (at? time)
  "Return true in the tick when the mode has been on for TIME seconds."
  (= (seconds (mode-age)) (seconds time)))

(define-system set-the-stage ((s stage) (p position) hero) #:set start
  (play-music! s.music #:fade (seconds 1))
  (look-at! p.x))

(define-system full-screen ()
  (when (key-pressed? 'f11)
    (set-full-screen! (not (full-screen?)))))

(define-system begin-game () #:set title
  (when (action-pressed? confirm)
    (play-sound! click-sound)
    (set-mode! (if (named 'thief) 'cut-scene 'playing))))

;;; The cut-scene.

(define snatch-time 1.8)
(define scene-length 4.5)

(define-system swoop () #:set cut-scene
  "The crow comes down in an arc, whose bottom is where the lantern stood."
  (with-entity (named 'thief) ((c position))
    (with-entity (named 'lantern) ((l position) (s sprite))
      (let ((time (- (mode-age) snatch-time)))
        (cond ((at? 0.1) (animate! l 'cheer))
              ((at? snatch-time) (play-sound! caw-sound)
                                 (emit-particles! stars l.x (- l.y 10))
                                 (animate! (named 'hero) 'hurt)))
        (when (<= time 0)
          (set! c.x (+ l.x (* 150 time)))
          (set! c.y (- l.y 14 (* 70 time time))))
        (when (> time 0)
          (set! c.x (+ c.x (* 160 dt)))
          (set! c.y (- c.y (* 55 time dt)))
          (set! l.x c.x)
          (set! l.y (+ c.y 14)))))))

(define-system end-scene () #:set cut-scene
  (when (or (at? scene-length) (and (> (mode-age) 0) (action-pressed? confirm)))
    (despawn! (named 'thief))
    (despawn! (named 'lantern))
    (set-mode! 'playing)))

;;; Leaving a level.

(define-system go-through ((l lock) (p position) (s sprite)) #:set leaving
  (when (and (eq? s.animation 'open) (= (age s.since) (seconds 0.7)))
    (cond (l.leads-to (load-level! l.leads-to)
                      (set-mode! 'playing))
          (else (spawn! friend (position #:x (+ p.x 8) #:y p.y) (sprite #:animation 'cheer))
                (stop-music!)
                (play-sound! win-sound)
                (set-mode! 'ending)))))

(define-system keep-record ((s score) (r record)) #:set ending
  (when (and (> s.lives 0) (at? dt))
    (load-progress! 'best)
    (set! r.coins (max r.coins s.coins))
    (save-progress! 'best record)))

(define-system celebrate ((s score) (e eye)) #:set ending
  (when (and (> s.lives 0) (zero? (modulo (current-tick) 24)))
    (emit-particles! fireworks (+ e.x -200 (random 400)) (+ 30 (random 90)))))

(define-system play-again () #:set ending
  (when (and (> (mode-age) 1) (action-pressed? confirm))
    (restart!)))
