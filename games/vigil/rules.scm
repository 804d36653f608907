;;; What must never be so in Vigil, whatever has brought it about.  The rules of learnt.scm
;;; were worked out from play, by `reprise learn'.

(define-module (games vigil rules)
  #:use-module (games vigil foes)
  #:use-module (games vigil hero)
  #:use-module (games vigil queen)
  #:use-module (games vigil scene)
  #:use-module (games vigil weapons)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:use-module (reprise rules))

(define-repair refund (who harm) #:valid? (alive? who)
  (heal! who harm))

(define-rule wounded-twice #:category invalid-event-occurrence-over-time
  "A wound is followed by a moment's grace."
  (when (one wounded)
        (two wounded (after two one 0 (seconds (/ grace 2))) (follows two one)))
  (then (repair! refund two.who two.harm)))

(define-repair rearm (who) #:valid? (alive? who)
  (for-each (lambda (weapon) (set-weapon-ready! weapon 0)) (field-ref who hero 'weapons)))

(define-rule weapons-jammed #:category implementation-response #:set combat
  #:for (seconds 2) #:every (seconds 2)
  "With a foe at hand, the hero attacks."
  (when (state ((h hero)) (> h.health 0) (nearest-entity h (foe) #:within 100))
        (attacks (count (a attacked) #:within (seconds 2)))
        (test (zero? attacks)))
  (then (repair! rearm h)))

(define-timeout-rule omen-unfulfilled (queen) omen (seconds 2)
  "A swoop that is foretold comes.")

(define-frame-rule too-slow-to-bloom 20 (seconds 3)
  "A machine that cannot keep up does without the bloom."
  #:shed bloom)

(include "learnt.scm")
