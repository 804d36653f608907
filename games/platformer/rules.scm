;;; A fault, and the rule that repairs it in play.  F switches the one, and R the other.

(define-module (games platformer rules)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise physics))

(define-set faults #:enabled? #f)

(define-repair limit-jump (who) #:valid? (alive? who)
  (field-set! who velocity 'y -340))

(define-rule jump-too-high #:category invalid-position
  (when (j jump (> j.speed 340)))
  (then (repair! limit-jump j.who)))

(define (toggle! switch)
  (if (enabled? switch) (disable! switch) (enable! switch)))

(define-system switches ()
  (when (key-pressed? 'f) (toggle! faults))
  (when (key-pressed? 'r) (toggle! jump-too-high)))
