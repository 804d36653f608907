;;; What comes out of the dark.  Change a template while the game runs, and the whole crowd
;;; changes with it.

(define-module (games vigil foes)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil hero)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (foe monster shade moth skeleton witch golem hex slain
            summon! cast-hex! foe-touching fresh? health-left strike! blast!))

(define-component foe
  "It dies when its WOUNDS come to its HEALTH, and leaves BOUNTY in embers.  Within GIRTH
its touch does HARM.  FLINCHED counts the first moments after a blow."
  (health f64) (wounds f64) (bounty i32 1) (girth f64 6) (harm f64 12) (weight f64 1)
  (flinched f64 1))

(define-component chaser "Makes for the hero, until it is as near as it DARES."
  (speed f64) (dares f64))

(define-component flier)
(define-component caster (rest f64 2))

(define-template monster
  foe in-mode position velocity (sprite #:animation 'move #:layer 1))

(define-template shade
  monster (sprite #:image shade-sheet) (foe #:health 10) (chaser #:speed 35))

(define-template moth
  monster flier (sprite #:image moth-sheet)
  (foe #:health 6 #:harm 8 #:girth 5 #:weight 0.7) (chaser #:speed 66))

(define-template skeleton
  monster (sprite #:image skeleton-sheet)
  (foe #:health 48 #:harm 18 #:bounty 2 #:weight 1.5) (chaser #:speed 48))

(define-template witch
  monster caster (sprite #:image witch-sheet) (lamp #:radius 44 #:color #x58b040)
  (foe #:health 70 #:bounty 5) (chaser #:speed 36 #:dares 115))

(define-template golem
  monster (sprite #:image golem-sheet) (lamp #:radius 56 #:color #xd05020)
  (foe #:health 520 #:harm 30 #:bounty 25 #:girth 13 #:weight 9) (chaser #:speed 32))

(define (summon! template point)
  ;; Each begins at another moment of its animation, so that a crowd is not in step.
  (spawn! template (position #:xy point) (sprite #:since (- (current-tick) (random 30)))))

;;; Hunting.

(define-system chase () #:set combat
  (let ((goal (hero-spot)))
    (for-each-entity ((c chaser) (p position) (v velocity) (s sprite))
      (let* ((gap (- goal p.xy))
             (far (max 1.0 (distance gap 0)))
             (pace (if (< far c.dares) (- c.speed) c.speed)))
        (set! v.xy (lerp v.xy (* gap (/ pace far)) (* 5 dt)))
        (set! s.flip-x? (< (real-part gap) 0))))))

(define-system flutter (flier (v velocity) (s sprite)) #:set combat
  (set! v.xy (rotate v.xy (* 5 dt (sin (+ s.since (* 4 dt (game-time))))))))

(define-system jostle (chaser (f foe) (p position) (v velocity)) #:set combat
  (with-entity (nearest-entity f (chaser) #:within (* 2.3 f.girth)) ((other position))
    (set! v.xy (+ v.xy (* 260 dt (toward other.xy p.xy))))))

(define-system flinch ((f foe) (s sprite)) #:set combat
  (when (< f.flinched 0.4)
    (set! f.flinched (+ f.flinched dt))
    (set! s.animation (if (< f.flinched 0.09) 'struck 'move))))

(define* (foe-touching point radius #:optional (wanted? alive?))
  "Return the nearest foe that is WANTED? and comes within RADIUS of POINT, or #f."
  (nearest-entity point ((f foe) (p position)) #:within (+ radius 22)
                  (and (< (distance p.xy point) (+ radius f.girth)) (wanted? f))))

(define-system maul ((h hero) (p position)) #:set combat
  (with-entity (foe-touching p.xy 2) ((f foe))
    (wound! h f.harm)))

;;; Hexes.

(define-component hex (harm f64 16))

(define (cast-hex! point speed)
  (spawn! hex in-mode (position #:xy point) (velocity #:xy speed) (fleeting #:span 5)
          (sprite #:image motes-sheet #:animation 'hex #:layer 3)
          (lamp #:radius 26 #:color #xc02850)))

(define-system cast ((c caster) (p position)) #:set combat
  (set! c.rest (- c.rest dt))
  (when (and (<= c.rest 0) (< (distance p.xy (hero-spot)) 150))
    (set! c.rest 3)
    (cast-hex! p.xy (* 75 (toward p.xy (hero-spot))))
    (sound! hex-sound)))

(define-system curse ((h hero)) #:set combat
  (with-entity (nearest-entity h (hex) #:within 7) ((x hex))
    (wound! h x.harm)
    (despawn! x)))

;;; Being struck.

(define-event slain x y bounty)

(define (fresh? who)
  "Return true if WHO has got over its last flinch."
  (> (field-ref who foe 'flinched) 0.3))

(define (health-left who)
  "Return the share of its health that WHO still has."
  (or (with-entity who ((f foe)) (max 0 (- 1 (/ f.wounds f.health)))) 0))

(define (strike! who damage push)
  "Deal WHO the hero's DAMAGE, and knock it back by the vector PUSH."
  (with-entity who ((f foe) (p position) (v velocity))
    (let ((dealt (* damage (field-ref (the-hero) hero 'power))))
      (set! f.wounds (+ f.wounds dealt))
      (set! v.xy (+ v.xy (/ push f.weight)))
      (emit-particles! sparks p.xy #:direction (angle push))
      (when (fresh? who)
        (set! f.flinched 0)
        (figure! p.xy dealt white)
        (sound! hit-sound)))))

(define (blast! point radius damage color)
  "Strike every foe within RADIUS of POINT."
  (shockwave! point radius color)
  (for-each-entity ((f foe) (p position))
    (when (< (distance p.xy point) (+ radius f.girth))
      (strike! f damage (* 170 (toward point p.xy))))))

(define-system perish (chaser (f foe) (p position)) #:set combat
  (when (and (>= f.wounds f.health) (> f.flinched 0.05)) ;its flinch is seen first
    (emit! (slain #:xy p.xy #:bounty f.bounty))
    (emit-particles! wisps p.xy)
    (play-sound! slay-sound)
    (when (> f.weight 5)
      (emit-particles! fireball p.xy)
      (sound! boom-sound)
      (scale-time! 0 (seconds 0.07))
      (shake! 3))
    (despawn! f)))
