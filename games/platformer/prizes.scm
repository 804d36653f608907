;;; Coins, checkpoints, the key and its door.

(define-module (games platformer prizes)
  #:use-module (games platformer assets)
  #:use-module (games platformer effects)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:use-module (reprise sprites))

(define (pick-up! thing sound)
  (with-entity thing ((p position))
    (emit-particles! glitter p.x p.y))
  (play-sound! sound)
  (despawn! thing))

(define-system collect ((s score)) #:set playing
  (for-each-touch (who thing coin from-above?)
    (let ((before s.coins))
      (pick-up! thing coin-sound)
      (set! s.coins (+ before 1))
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
    (for-each-entity ((entity door) lock)
      (detach! door hint))))

(define-system unlock () #:set playing
  (for-each-touch (who door lock from-above?)
    (when (field-ref who hero 'key?)
      (animate! door 'opening)
      (animate! who 'cheer)
      (play-sound! door-sound)
      (set-mode! 'leaving))))
