;;; What rules.scm may ask for, beyond the repairs that come with the stock rules.

(define-module (games platformer repairs)
  #:use-module (games platformer dangers)
  #:use-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise physics)
  #:use-module (reprise rules last-good)
  #:use-module (reprise tiles)
  #:export (pulled))

;;; The hero.

(define-repair rein-in (who) #:valid? (alive? who)
  (field-set! who velocity 'x 0))

(define-repair ease-jump (who) #:valid? (alive? who)
  (field-set! who velocity 'y -300))

(define-last-good-repair cancel-jump () (position.y velocity.y))

(define-repair jump-now (who) #:valid? (alive? who)
  (field-set! who hero 'asked (current-tick)))

(define-event pulled who)

(define-repair pull-down (who) #:valid? (alive? who)
  (attach! who (heavy #:weight 1) (velocity #:y 60))
  (emit! (pulled #:who who)))

(define-last-good-repair put-back ((b body)) (position.x position.y velocity.y heavy.weight)
  "Return to the last firm ground: a lift may have moved on."
  #:when (has? b.ground tilemap) #:within (seconds 10))

(define-repair take-life (who) #:valid? (and (alive? who) (not (has? who dying)))
  (kill! who))

(define-repair give-life-back ()
  (resource-set! score 'lives (+ (resource-ref score 'lives) 1)))

(define-repair hold-still (who)
  (with-entity who ((p position) (v velocity))
    (set! p.x (- p.x (* v.x dt)))
    (set! v.x 0)))

;;; Beetles.

(define-repair turn-round (who)
  (with-entity who ((w patrol))
    (set! w.direction (- w.direction))))

(define-repair wake-up (who) #:valid? (has? who stunned)
  (wake! who))

;;; The ground.

(define (out-of-sight? column columns)
  (> (abs (- (* tile (+ column (/ columns 2))) (resource-ref eye 'x)))
     (/ (+ width (* tile columns)) 2)))

(define-repair fill-in (slip column)
  "Bring the far side of the pit at COLUMN to within an easy jump, while nobody is looking."
  #:valid? (alive? slip)
  #:ready? (out-of-sight? column (pit-width column))
  (let ((far (+ column (pit-width column))))
    (do ((filled (- far 1) (- filled 1))) ((< filled (+ column 3)))
      (set-column! filled (surface far) 'earth))))
