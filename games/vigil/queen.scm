;;; The Moth Queen.  Her fight is a script: edit an attack while she makes it.

(define-module (games vigil queen)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil foes)
  #:use-module (games vigil hero)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (queen omen fight-queen))

(define-component queen)
(define-component omen "Shows that the queen is about to swoop to X, Y." (x f64) (y f64))

(define-template moth-queen
  monster queen (sprite #:image queen-sheet #:layer 2) (lamp #:radius 150 #:color #x8850b8)
  (foe #:health 15000 #:harm 30 #:girth 20 #:weight +inf.0))

;;; Her moves.

(define-script fly (her point time ease)
  (tween! her (position #:xy (within-yard point)) (seconds time) #:ease ease))

(define-script close-in (her)
  (let ((side (rotate (toward (hero-spot) (spot-of her)) (- (random 2.0) 1))))
    (fly her (+ (hero-spot) (* 95 side)) 1 'in-out-sine)))

(define-script rings (her count size)
  (close-in her)
  (for-each (lambda (ring)
              (for-each (lambda (way) (cast-hex! (spot-of her) (* 70 way)))
                        (around size (* ring 1/2 (/ turn size))))
              (shockwave! (spot-of her) 50 orchid)
              (sound! hex-sound 0.7)
              (wait (seconds 0.8)))
            (iota count)))

(define-script spiral (her arms)
  (close-in her)
  (for-each (lambda (angle)
              (for-each (lambda (way) (cast-hex! (spot-of her) (* 80 way)))
                        (around arms angle))
              (sound! hex-sound)
              (wait (seconds 0.17)))
            (iota 22 0 0.27)))

(define-script swoop (her)
  (let ((goal (within-yard (+ (hero-spot) (* 70 (toward (spot-of her) (hero-spot)))))))
    (attach! her (omen #:xy goal))
    (sound! shriek-sound 1.6)
    (wait (seconds 0.8))
    (detach! her omen)
    (fly her goal 0.5 'in-quad)
    (emit-particles! glitter goal)
    (shake! 4)))

(define-script brood (her size)
  (for-each (lambda (way) (summon! moth (+ (spot-of her) (* 30 way)))) (around size))
  (emit-particles! glitter (spot-of her))
  (wait (seconds 1.2)))

;;; The fight.

(define-script shriek (her)
  (detach! her omen)
  (for-each despawn! (entities hex))
  (play-sound! shriek-sound)
  (shockwave! (spot-of her) 220 orchid)
  (scale-time! 0 (seconds 0.2))
  (shake! 8 #:ticks (seconds 1))
  (wait (seconds 1.2)))

(define-script wounded-to (her share)
  (wait-until (<= (health-left her) share)))

(define-script fall (her)
  (race (tween! her (sprite #:scale-x 0.6 #:scale-y 0.6 #:angle 0.6) (seconds 1.6))
        (while #t
          (emit-particles! fireball (+ (spot-of her) (* 24 (random-direction))))
          (sound! boom-sound)
          (shake! 5)
          (wait (seconds 0.2))))
  (emit-particles! glitter (spot-of her) #:count 400)
  (blast! (spot-of her) 600 1000 white)
  (scale-time! 1/4 (seconds 1))
  (despawn! her))

(define-script fight-queen ()
  (let ((her (summon! moth-queen (- (hero-spot) +260i))))
    (fly her (- (hero-spot) +70i) 2.5 'out-cubic)
    (shriek her)
    (race (wounded-to her 2/3)
          (while #t (rings her 3 14) (swoop her) (brood her 14)))
    (shriek her)
    (race (wounded-to her 1/3)
          (while #t (spiral her 3) (swoop her) (swoop her) (brood her 22)))
    (shriek her)
    (race (wounded-to her 0)
          (while #t
            (together (spiral her 4) (brood her 30))
            (swoop her) (swoop her) (swoop her)
            (rings her 4 20)))
    (detach! her foe)
    (shriek her)
    (fall her)))
