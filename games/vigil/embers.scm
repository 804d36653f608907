;;; The slain leave embers.  Enough of those make a level, and a choice of gifts.

(define-module (games vigil embers)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil foes)
  #:use-module (games vigil gifts)
  #:use-module (games vigil hero)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (ember embers-needed offer accept!))

(define-component ember (worth i32 1) (drawn? bool))

(define-system drop-embers () #:set combat
  (for-each-event (s slain)
    (let ((size (if (> s.bounty 4) 1.6 1)))
      (spawn! in-mode (ember #:worth s.bounty) (position #:xy (within-yard s.xy))
              (fleeting #:span 20) (lamp #:radius (* 14 size) #:color #x803810)
              (sprite #:image motes-sheet #:animation 'ember #:since (current-tick)
                      #:scale-x size #:scale-y size)))))

(define-system gather ((h hero) (at position)) #:set combat
  (for-each-entity ((e ember) (p position))
    (let ((far (distance p.xy at.xy)))
      (cond ((< far 9)
             (set! h.embers (+ h.embers e.worth))
             (play-sound! ember-sound #:pitch (+ 0.7 (/ h.embers (embers-needed h.level))))
             (despawn! e))
            ((or e.drawn? (< far h.pull))
             (set! e.drawn? #t)
             (set! p.xy (+ p.xy (* 210 dt (toward p.xy at.xy)))))))))

(define (embers-needed level)
  (+ 2 (* 4 level) (quotient (* 2 level level) 3)))

(define-resource offer (gifts value '()))

(define-system level-up ((h hero) (o offer)) #:set combat
  (when (and (>= h.embers (embers-needed h.level)) (not (fallen?)))
    (set! h.embers (- h.embers (embers-needed h.level)))
    (set! h.level (+ h.level 1))
    (set! o.gifts (deal-gifts h))
    (play-sound! gift-sound)
    (unless (null? o.gifts)
      (push-mode! 'choosing))))

(define (accept! gift)
  (give! (the-hero) gift)
  (emit-particles! glitter (hero-spot))
  (blast! (hero-spot) 50 1 white)
  (pop-mode!))
