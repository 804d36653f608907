;;; Coins, checkpoints, the key and its door.

(define-module (games platformer prizes)
  #:use-module (games platformer assets)
  #:use-module (games platformer story)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:export (welcome))

(define welcome "Your key fits this door!")

(define-system collect ((s score)) #:set playing
  (for-each-touch (who thing coin)
    (let ((total (+ s.coins (field-ref thing coin 'worth))))
      (emit! (scored #:from s.coins #:to total))
      (set! s.coins total)
      (puff! glitter thing coin-sound)
      (despawn! thing))))

(define-system raise-flag () #:set playing
  (for-each-touch (who thing checkpoint)
    (with-entity thing ((c checkpoint) (p position))
      (attach! who (home #:xy p.xy))
      (unless c.raised?
        (set! c.raised? #t)
        (animate! thing 'up)
        (puff! glitter thing checkpoint-sound #:above 26)))))

(define-system take-key () #:set playing
  (for-each-touch (who thing key)
    (puff! glitter thing key-sound)
    (despawn! thing)
    (field-set! who hero 'key? #t)
    (emit! (key-taken #:who who))
    (for-each-entity (lock (h hint))
      (set! h.text welcome))))

(define-system unlock () #:set playing
  (for-each-touch (who door lock)
    (when (field-ref who hero 'key?)
      (animate! who 'cheer)
      (play-sound! door-sound)
      (emit! (unlocking #:door door))
      (switch-mode! leaving))))
