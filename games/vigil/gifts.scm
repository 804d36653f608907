;;; The gifts, of which the hero chooses one at each level.  To add one, add it to the list.

(define-module (games vigil gifts)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil foes)
  #:use-module (games vigil hero)
  #:use-module (games vigil weapons)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (gifts gift-name gift-icon gift-ranks gift-blurb rank-of give! deal-gifts))

;; A gift can be taken RANKS times.  Its EFFECT is called on the hero and the new rank.
(define-record-type <gift>
  (gift name icon ranks blurb effect)
  gift?
  (name gift-name)
  (icon gift-icon)
  (ranks gift-ranks)
  (blurb gift-blurb)
  (effect gift-effect))

;;; Kinds of effect.

(define (arming make-weapon)
  "Return an effect that gives a weapon, in the place of the same one of a lower rank."
  (lambda (who rank)
    (with-entity who ((h hero))
      (let ((new (make-weapon rank)))
        (set! h.weapons
              (cons new (remove (lambda (old) (eq? (weapon-name old) (weapon-name new)))
                                h.weapons)))))))

(define (raising component field amount)
  (lambda (who rank)
    (field-set! who component field (+ (field-ref who component field) amount))))

(define (both one other)
  (lambda (who rank) (one who rank) (other who rank)))

(define (after-kills kills act!)
  "Return an effect that gives a charm: a closure that counts the slain, and each time that
they come to KILLS calls ACT! on the hero and where the last one fell."
  (lambda (who rank)
    (with-entity who ((h hero))
      (let ((count 0))
        (define (charm point)
          (set! count (modulo (+ count 1) kills))
          (when (zero? count)
            (act! who point)))
        (set! h.charms (cons charm h.charms))))))

(define-system work-charms ((h hero)) #:set combat
  (for-each-event (s slain)
    (set! h.kills (+ h.kills 1))
    (for-each (lambda (charm) (charm s.xy)) h.charms)))

(define (explode! who point)
  (blast! point 34 20 flame)
  (emit-particles! fireball point)
  (play-sound! boom-sound #:volume 0.5))

;;; The gifts.

(define gifts
  (list (gift "Sparks" 0 6 "Throw one more spark" (arming spark-thrower))
        (gift "Fireflies" 1 5 "Fireflies circle you and sting" (arming firefly-jar))
        (gift "Bell" 2 5 "A peal throws back the crowd" (arming hand-bell))
        (gift "Lightning" 3 5 "It leaps from foe to foe" (arming storm-glass))
        (gift "Lamp oil" 4 5 "Deal 20% more damage" (raising hero 'power 0.2))
        (gift "Hourglass" 5 4 "Attack 15% more often" (raising hero 'haste 0.15))
        (gift "Boots" 6 3 "Run faster" (raising hero 'speed 9))
        (gift "Brave heart" 7 4 "Gain 25 health"
              (both (raising hero 'most-health 25) (raising hero 'health 25)))
        (gift "Lens" 8 3 "See and gather from further off"
              (both (raising hero 'pull 24) (raising lamp 'radius 22)))
        (gift "Gunpowder" 9 3 "Every 12th foe explodes" (after-kills 12 explode!))
        (gift "Dew" 10 3 "Every 40th foe heals you"
              (after-kills 40 (lambda (who point) (heal! who 2))))))

(define (rank-of who gift)
  (count (lambda (name) (string=? name (gift-name gift))) (field-ref who hero 'gifts)))

(define (give! who gift)
  (with-entity who ((h hero))
    (set! h.gifts (cons (gift-name gift) h.gifts))
    ((gift-effect gift) who (rank-of who gift))))

(define (deal-gifts who)
  "Return up to three gifts that WHO can still take."
  (let ((open (filter (lambda (gift) (< (rank-of who gift) (gift-ranks gift))) gifts)))
    (take (shuffle open) (min 3 (length open)))))
