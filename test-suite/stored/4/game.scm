;;; A game with children, scripts, a mode and game time.  Nothing in this folder may change.

(use-modules (reprise) (reprise modes) (reprise parents) (reprise scripts)
             (reprise sprites))

(define-game #:level "level.scm")

(define-template wheel sprite)
(define-template turret (child #:name 'muzzle (offset #:x 5)))
(define-template tank
  position (child wheel) (child wheel (offset #:x 8)) (child turret (offset #:y -4)))

(define-event horn who)
(define-resource diary (entries value '()))

(define (note! entry)
  (resource-set! diary 'entries (cons entry (resource-ref diary 'entries))))

(define-script patrol (tank)
  (let ((laps 0) (letters (char-set #\a)) (later (delay 'forced)))
    (set! laps (+ laps 1))
    (together (tween! tank (position #:x 8) 4)
              (wait-for (h horn (eqv? h.who tank)) (note! 'horn)))
    (note! (list laps (char-set->string letters) (force later)))))

(define-mode driving
  (start-script! (patrol (named 'tank-1)))
  (set-time-scale! 1/2)
  (wait 2)
  (emit! (horn #:who (named 'tank-1))))
