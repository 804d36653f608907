;;; The design of Lantern Hill, as what must never happen and what to do if it does.
;;;
;;; Nothing here knows how a fault comes about.  Each limit leaves room to tune the game.

(define-module (games platformer rules)
  #:use-module (games platformer dangers)
  #:use-module (games platformer prizes)
  #:use-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:use-module (reprise monitor)
  #:use-module (reprise rules)
  #:export (rules))

(define-set rules "The switch for them all.")

;;; Running.

(define-publication pace (hero (v velocity)) #:set rules #:every (seconds 1/4)
  "WHO is going along at SPEED.  A rule that needs only events can run outside the tick."
  (speed (abs v.x)))

(define-repair rein-in (who) #:valid? (alive? who)
  (field-set! who velocity 'x 0))

(define-rule running-too-fast #:set rules #:category bad-action
  "The hero never runs at more than 400 pixels a second.  He starts with 115."
  (when (p pace (> p.speed 400)))
  (then (repair! rein-in p.who)))

;;; Jumping.

(define-repair ease-jump (who) #:valid? (alive? who)
  (field-set! who velocity 'y -300))

(define-bounds-rule jump-too-high (hero) velocity #:y '(-460 +inf.0)
  "The hero never rises faster than 460 pixels a second.  A jump starts at about 340."
  #:set rules #:repair ease-jump)

(define-last-good-repair cancel-jump () (position.y velocity.y))

(define-rule jump-in-mid-air #:set rules #:category bad-action
  "Between a jump and the next there is a landing."
  (when (two jump)
        (latest (one jump (eqv? one.who two.who) (after two one 1 (seconds 2))))
        (not (l landing (eqv? l.who two.who) (follows l one) (follows two l))))
  (then (repair! cancel-jump two.who)))

(define-repair jump-now (who) #:valid? (alive? who)
  (field-set! who hero 'asked (current-tick)))

(define-response-rule jump-ignored (hero (not dying)) wish.who jump.who 3
  "Told to jump, the hero does so within three ticks."
  #:set rules #:repair jump-now)

(define-event pulled who)

(define-repair pull-down (who) #:valid? (alive? who)
  (attach! who (heavy #:weight 1) (velocity #:y 60))
  (emit! (pulled #:who who)))

(define-last-good-repair put-back ((b body)) (position.x position.y velocity.y heavy.weight)
  "Return to the last firm ground: a lift may have moved on."
  #:when (has? b.ground tilemap) #:within (seconds 10))

(define-hover-rule hanging-in-the-air (hero (b body) (not dying)) velocity.y (seconds 1/2)
  "What goes up comes down.  If pulling him down would break a rule, he is put back."
  #:set rules #:when (and (not b.ground) (mode-on? 'playing))
  #:repair (pull-down put-back))

(define-repair give-life-back ()
  (resource-set! score 'lives (+ (resource-ref score 'lives) 1)))

(define-rule pulled-to-his-death #:set rules #:category bad-action
  "A repair never costs a life.  This is what keeps `pull-down' off spikes and pits."
  (when (p pulled)
        (d death (eqv? d.who p.who) (after d p 0 (seconds 1)))
        (not (l landing (eqv? l.who p.who) (follows l p) (follows d l))))
  (then (repair! give-life-back)))

;;; Dying.

(define-repair take-life (who) #:valid? (and (alive? who) (not (has? who dying)))
  (kill! who))

(define-bounds-rule alive-in-the-abyss (hero (not dying)) position
  #:y (list -inf.0 (+ abyss 60))
  "Nobody falls out of the level and lives."
  #:set rules #:repair take-life)

(define-repair hold-still (who)
  (with-entity who ((p position) (v velocity))
    (set! p.x (- p.x (* v.x dt)))
    (set! v.x 0)))

(define-rule moving-while-dead #:set rules #:category bad-action #:every 1
  "The dead fall straight down."
  (when (state (dying (v velocity)) (not (zero? v.x))))
  (then (repair! hold-still v)))

;;; Beetles and cannons.

(define-repair turn-round (who)
  (with-entity who ((w patrol))
    (set! w.direction (- w.direction))))

(define-stuck-rule beetle-at-a-wall (patrol (b body) (not stunned)) position (seconds 1)
  "A beetle does not push at a wall for a second."
  #:set rules #:when (and b.wall (mode-on? 'playing)) #:repair turn-round)

(define-timeout-rule stunned-too-long (patrol) stunned (seconds 5)
  "A stomped beetle is up again within five seconds."
  #:set rules #:when (mode-on? 'playing))

(define-rate-rule firing-too-often (gun) shot.cannon 1 (seconds 3/2)
  "A cannon leaves a second and a half between shots, to get past in."
  #:set rules #:remove shot.ball)

;;; Coins and doors.

(define-change-rule coin-miscounted scored.from scored.to '(1 1)
  "A coin is worth one."
  #:set rules #:correct score.coins)

(define-sprite-rule coin-misdrawn (coin) missing-frame
  "A coin looks like a coin."
  #:set rules #:restore (sprite #:animation 'spin #:frame 0))

(define-truth-rule door-says-locked (lock) hint.text welcome
  "Once the hero has the key, the door says so."
  #:set rules #:when (with-entity (named 'hero) ((h hero)) h.key?))

(define-completion-rule door-half-open (lock) unlocking.door opened.door (seconds 1)
  "A door that starts to open is open within a second, although play has stopped for it."
  #:set rules)

;;; The ground.

(define (in-sight? column columns)
  (<= (- (* tile columns)) (- (* tile column) (left-edge)) width))

(define-repair fill-in (slip column)
  "Bring the far side of the pit at COLUMN to within an easy jump, while nobody is looking."
  #:valid? (alive? slip)
  #:ready? (not (in-sight? column (pit-width column)))
  (let ((far (+ column (pit-width column))))
    (do ((filled (- far 1) (- filled 1))) ((< filled (+ column 3)))
      (set-column! filled (surface far) 'earth))))

(define-rule pit-too-wide #:set rules #:category bad-action
  "A landslip leaves no pit of more than five tiles.  The builder may make what it likes."
  (when (state ((s landslip)) (> (pit-width s.column) 5)))
  (then (repair! fill-in s s.column)))
