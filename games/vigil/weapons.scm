;;; Weapons, which attack by themselves.  Each is a record with a closure in it.

(define-module (games vigil weapons)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil foes)
  #:use-module (games vigil hero)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:use-module (srfi srfi-9)
  #:export (weapon-name set-weapon-ready! attacked
            spark-thrower firefly-jar hand-bell storm-glass))

;; ATTACK is called on the hero every PERIOD seconds, and returns #f if it found nothing to
;; aim at.  READY is the game time from which it may be called again.
(define-record-type <weapon>
  (make-weapon name period attack ready)
  weapon?
  (name weapon-name)
  (period weapon-period)
  (attack weapon-attack)
  (ready weapon-ready set-weapon-ready!))

(define (weapon name period attack)
  (make-weapon name period attack 0))

(define-event attacked weapon)

(define-system attack ((h hero)) #:set combat
  (for-each (lambda (weapon)
              (when (and (>= (game-time) (weapon-ready weapon))
                         (not (fallen?))
                         ((weapon-attack weapon) h))
                (emit! (attacked #:weapon (weapon-name weapon)))
                (set-weapon-ready!
                 weapon (+ (game-time) (seconds (/ (weapon-period weapon) h.haste))))))
            h.weapons))

;;; Sparks fly at the nearest foe, in a fan.

(define-component spark (damage f64))

(define (spark-thrower rank)
  (define (throw! from way)
    (spawn! in-mode (spark #:damage (+ 9 rank)) (fleeting #:span 0.8)
            (position #:xy from) (velocity #:xy (* 240 way))
            (sprite #:image motes-sheet #:animation 'spark #:angle (angle way) #:layer 3)
            (lamp #:radius 34 #:color #xc06820)))
  (weapon 'sparks 0.6
          (lambda (who)
            (with-entity (nearest-entity who (foe) #:within 150) ((target position))
              (let ((aim (toward (spot-of who) target.xy)))
                (for-each (lambda (spread) (throw! (spot-of who) (rotate aim spread)))
                          (list-head '(0 0.15 -0.15 0.3 -0.3 0.45 -0.45) rank))
                (sound! spark-sound)
                #t)))))

(define (standing? who)
  (> (health-left who) 0))

(define-system burn ((s spark) (p position) (v velocity)) #:set combat
  (let ((target (foe-touching p.xy 4 standing?)))
    (when target
      (strike! target s.damage (* 0.3 v.xy))
      (despawn! s))))

;;; Fireflies circle the hero for a while.

(define-component firefly (damage f64))

(define (firefly-jar rank)
  (weapon 'fireflies 5
          (lambda (who)
            (map (lambda (way)
                   (spawn! in-mode (firefly #:damage (+ 8 (* 3 rank))) (fleeting #:span 4)
                           (position #:xy (spot-of who))
                           (orbit #:centre who #:angle (angle way) #:speed 3.4)
                           (sprite #:image motes-sheet #:animation 'firefly #:layer 3)
                           (lamp #:radius 42 #:color #x60b040)))
                 (around (+ rank 1))))))

(define-system sting ((s firefly) (o orbit) (f fleeting) (p position)) #:set combat
  (set! o.radius (min 44 (* 150 f.age) (* 150 (- f.span f.age))))
  (let ((target (foe-touching p.xy 7 fresh?)))
    (when target
      (strike! target s.damage (make-polar 90 o.angle)))))

;;; The bell throws back all that is near.

(define (hand-bell rank)
  (let ((radius (+ 48 (* 9 rank))))
    (weapon 'bell 3.2
            (lambda (who)
              (and (foe-touching (spot-of who) (* 0.7 radius))
                   (begin (blast! (spot-of who) radius (+ 6 (* 5 rank)) gold)
                          (sound! bell-sound)
                          #t))))))

;;; Lightning leaps from foe to foe.

(define (storm-glass rank)
  (define (leap! from reach struck)
    (or (and (< (length struck) (+ 1 (* 2 rank)))
             (with-entity (nearest-entity from ((f foe)) #:within reach
                                          (not (memv f struck)))
                 ((p position))
               (bolt! from p.xy)
               (strike! p (+ 14 (* 5 rank)) (* 30 (toward from p.xy)))
               (leap! p.xy 70 (cons p struck))))
        (pair? struck)))
  (weapon 'lightning 2.2
          (lambda (who)
            (and (leap! (spot-of who) 120 '())
                 (begin (sound! zap-sound) #t)))))
