;;; Coins, checkpoints, the key and its door.

(define-module (games platformer prizes)
  #:use-module (games platformer assets)
  #:use-module (games platformer effects)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:use-module (reprise sprites)
  #:export (welcome))

(define welcome "Your key fits this door!")

(define (pick-up! thing sound)
  (with-entity thing ((p position))
    (emit-particles! glitter p.x p.y))
  (play-sound! sound)
  (despawn! thing))

(define-system collect ((s score)) #:set playing
  (for-each-touch (who thing coin from-above?)
    (let ((before s.coins))
      (set! s.coins (+ before (field-ref thing coin 'worth)))
      (pick-up! thing coin-sound)
      (emit! (scored #:from before #:to s.coins)))))

(define-system raise-flag () #:set playing
  (for-each-touch (who thing checkpoint from-above?)
    (with-entity thing ((c checkpoint) (p position))
      (attach! who (hero #:home-x p.x #:home-y p.y))
      (unless c.raised?
        (set! c.raised? #t)
        (animate! thing 'up)
        (play-sound! checkpoint-sound)
        (emit-particles! glitter p.x (- p.y 26))))))

(define-system take-key () #:set playing
  (for-each-touch (who thing key from-above?)
    (pick-up! thing key-sound)
    (field-set! who hero 'key? #t)
    (emit! (key-taken #:who who))
    (for-each-entity (lock (h hint))
      (set! h.text welcome))))

(define-system unlock () #:set playing
  (for-each-touch (who door lock from-above?)
    (when (field-ref who hero 'key?)
      (animate! door 'opening)
      (animate! who 'cheer)
      (play-sound! door-sound)
      (emit! (unlocking #:door door))
      (set-mode! 'leaving))))

(define-system swing (lock (s sprite)) #:set leaving
  (for-each-event (o opened)
    (animate! o.door 'open))
  (when (and (eq? s.animation 'opening) (animation-done? s))
    (emit! (opened #:door s))))
