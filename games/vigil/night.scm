;;; The night, from dusk to dawn, as one script.  Change an hour that is yet to come, and
;;; save.

(define-module (games vigil night)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil foes)
  #:use-module (games vigil gifts)
  #:use-module (games vigil hero)
  #:use-module (games vigil queen)
  #:use-module (games vigil world)
  #:use-module (games vigil yard)
  #:use-module (reprise game)
  #:export (hour-length hours most-foes begin-night! night))

(define hour-length 60)                 ;in seconds
(define hours 8)                        ;before the queen comes
(define most-foes 500)
(define out-of-sight 290)

(define (begin-night!)
  (let ((who (spawn! lamplighter)))
    (give! who (car gifts))
    (film! (camera-rig #:target who #:smoothing 0.08)))
  (for-each (lambda (spot) (spawn! cold-brazier (position #:xy spot))) brazier-spots)
  (play-music! night-theme #:fade (seconds 2)))

(define (send! template way)
  "Have a foe of TEMPLATE come from the direction WAY, unless there are enough."
  (when (< (entity-count (foe)) most-foes)
    (summon! template (+ (hero-spot) (* out-of-sight way)))))

(define (encircle! template count)
  (for-each (lambda (way) (send! template way)) (around count (random turn))))

(define (flock! template count)
  (let ((way (random-direction)))
    (do ((i 0 (+ i 1))) ((= i count))
      (send! template (+ (* 1.2 way) (* (random 0.2) (random-direction)))))))

(define-script stream (rate kinds)
  "Send RATE foes a second, for ever.  KINDS is an alist from templates to weights."
  (while #t
    (wait (seconds 1))
    (do ((i 0 (+ i 1))) ((>= i rate))
      (send! (weighted-choice kinds) (random-direction)))))

(define-script turn-sky (color time)
  (tween! #f (sky #:color color) (seconds time)))

(define-script hour (text color rate kinds surge! template count)
  "Stream foes for an hour under a sky of COLOR, and twice in it, have a SURGE! of more."
  (announce! text)
  (play-sound! bell-sound #:pitch 0.5 #:volume 2)
  (race (stream rate kinds)
        (begin (turn-sky color (* 1/3 hour-length))
               (surge! template count)
               (wait (seconds (* 1/3 hour-length)))
               (surge! template count)
               (wait (seconds (* 1/3 hour-length))))))

(define-script night ()
  (hour "Keep the light until dawn" #x403c6c 2 '((shade . 1)) flock! shade 8)
  (hour "Braziers burn foes, and heal you" #x343468 4 '((shade . 3) (moth . 1))
        flock! moth 24)
  (hour "The graves are opening" #x2c3860 6 '((shade . 4) (skeleton . 1))
        encircle! shade 70)
  (hour "The witching hour" #x244450 9 '((shade . 20) (skeleton . 6) (witch . 1))
        encircle! witch 5)
  (hour "The stones are walking" #x342c58 12 '((shade . 3) (moth . 2) (skeleton . 2))
        encircle! golem 3)
  (hour "Wings in the dark" #x242c5c 18 '((moth . 20) (skeleton . 8) (witch . 1))
        flock! moth 120)
  (hour "The moon turns red" #x5c2440 18 '((shade . 20) (skeleton . 24) (golem . 1))
        encircle! skeleton 90)
  (hour "The darkest hour" #x201e44 24
        '((shade . 20) (moth . 15) (skeleton . 36) (witch . 2) (golem . 1))
        encircle! shade 160)
  (announce! "The Moth Queen")
  (play-music! queen-theme #:fade (seconds 1))
  (together (turn-sky #x34204c 4)
            (race (fight-queen) (stream 2 '((shade . 1)))))
  (play-music! dawn-theme #:fade (seconds 3))
  (blast! (hero-spot) 900 1000 gold)
  (for-each despawn! (entities hex))
  (turn-sky #x905060 3)
  (turn-sky #xd8b8a0 4))
