;;; The lamplighter: running, dashing and being hurt.

(define-module (games vigil hero)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (hero lamplighter the-hero hero-spot fallen? wounded grace dash-rest wound! heal!
            move-left move-right move-up move-down dash))

(define-component hero
  "POWER multiplies her damage, and HASTE how often she attacks.  Embers come to her from
within PULL.  For SAFE seconds more nothing hurts her, and for WINDED she cannot dash."
  (health f64 100) (most-health f64 100)
  (speed f64 78) (power f64 1) (haste f64 1) (pull f64 42)
  (safe f64) (winded f64)
  (level i32 1) (embers i32) (kills i32)
  (gifts value '()) (weapons value '()) (charms value '()))

(define-template lamplighter
  hero in-mode position velocity (lamp #:radius 150 #:color #xffc890)
  (sprite #:image hero-sheet #:animation 'idle #:layer 1))

(define (the-hero) (only-entity (hero)))
(define (hero-spot) (spot-of (the-hero)))
(define (fallen?) (<= (field-ref (the-hero) hero 'health) 0))

;;; Moving.

(define-action move-up w up pad-up pad-left-stick-up)
(define-action move-left a left pad-left pad-left-stick-left)
(define-action move-down s down pad-down pad-left-stick-down)
(define-action move-right d right pad-right pad-left-stick-right)
(define-action dash space left-shift pad-a)

(define dash-speed 420)
(define dash-rest 1.4)

(define (steering)
  (normalize (vec (- (action-value move-right) (action-value move-left))
                  (- (action-value move-down) (action-value move-up)))))

(define-system run ((h hero) (p position) (v velocity)) #:set combat #:before drift
  (let ((way (if (fallen?) 0 (steering)))
        (dashing? (> h.winded (- dash-rest 0.2))))
    (set! h.safe (max 0 (- h.safe dt)))
    (set! h.winded (max 0 (- h.winded dt)))
    (set! v.xy (lerp v.xy (* h.speed way) (* (if dashing? 5 20) dt)))
    (when dashing?
      (emit-particles! cinders p.xy #:count 8))
    (when (and (action-pressed? dash) (zero? h.winded) (not (zero? way)))
      (set! v.xy (* dash-speed way))
      (set! h.winded dash-rest)
      (set! h.safe (max h.safe (/ grace 2)))
      (sound! dash-sound))))

(define-system pose-hero ((h hero) (p position) (v velocity) (s sprite)) #:set combat
  (let ((running? (> (distance v.xy 0) 20)))
    (animate! h (cond ((> h.safe (- grace 0.1)) 'struck) (running? 'run) (else 'idle)))
    (set! s.alpha (if (and (> h.safe 0) (odd? (quotient (current-tick) 2))) 0.5 1))
    (when (> (abs v.x) 10)
      (set! s.flip-x? (< v.x 0)))
    (when (and running? (zero? (modulo (current-tick) (seconds 0.2))))
      (emit-particles! dust (+ p.xy +6i)))))

;;; Health.

(define-event wounded who harm)

(define grace 0.7)                      ;the seconds of safety after a wound

(define (wound! who harm)
  (with-entity who ((h hero) (p position))
    (when (and (zero? h.safe) (> h.health 0))
      (set! h.health (max 0 (- h.health harm)))
      (set! h.safe grace)
      (emit! (wounded #:who who #:harm harm))
      (emit-particles! splinters p.xy)
      (figure! p.xy harm blood)
      (sound! hurt-sound)
      (scale-time! 0 (seconds 0.1))
      (shake! 5)
      (rumble! 0.7 (seconds 0.2)))))

(define (heal! who amount)
  (with-entity who ((h hero) (p position))
    (when (< 0 h.health h.most-health)
      (set! h.health (min h.most-health (+ h.health amount)))
      (figure! p.xy amount venom))))
