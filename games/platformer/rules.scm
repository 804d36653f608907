;;; The design of Lantern Hill, as what must never happen and what to do if it does.
;;;
;;; Nothing here knows how a fault comes about.  Each limit leaves room to tune the game.

(define-module (games platformer rules)
  #:use-module (games platformer prizes)
  #:use-module (games platformer repairs)
  #:use-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise monitor)
  #:use-module (reprise physics)
  #:use-module (reprise rules frequency)
  #:use-module (reprise rules graphics)
  #:use-module (reprise rules information)
  #:use-module (reprise rules interruption)
  #:use-module (reprise rules motion)
  #:use-module (reprise rules position)
  #:use-module (reprise rules response)
  #:use-module (reprise rules state)
  #:use-module (reprise rules stupidity)
  #:use-module (reprise rules value)
  #:use-module (reprise sprites)
  #:export (rules))

(define-set rules "The switch for them all.")
(define-set in-play "The rules that rest while the level does, as in the builder."
  #:enabled? #f)

(define-system referee () #:after unlock
  (let ((wanted? (and (enabled? rules) (enabled? playing))))
    (unless (eq? wanted? (enabled? in-play))
      ((if wanted? enable! disable!) in-play))))

;;; Running.

(define-publication pace (hero (v velocity)) #:set in-play #:every (seconds 1/4)
  "WHO is going along at SPEED.  A rule that needs only events can run outside the tick."
  (speed (abs v.x)))

(define-rule running-too-fast #:set in-play #:category bad-action
  "The hero never runs at more than 400 pixels a second.  He starts with 115."
  (when (p pace (> p.speed 400)))
  (then (repair! rein-in p.who)))

;;; Jumping.

(define-bounds-rule jump-too-high (hero) velocity #:y '(-460 +inf.0)
  "The hero never rises faster than 460 pixels a second.  A jump starts at about 340."
  #:set in-play #:repair ease-jump)

(define-rule jump-in-mid-air #:set in-play #:category bad-action
  "Between a jump and the next there is a landing."
  (when (one jump)
        (two jump (eqv? two.who one.who) (after two one 1 (seconds 2)))
        (not (l landing (eqv? l.who one.who) (follows l one) (follows two l)))
        (not (j jump (eqv? j.who one.who) (follows j one) (follows two j))))
  (then (repair! cancel-jump two.who)))

(define-response-rule jump-ignored (hero (not dying)) wish.who jump.who 3
  "Told to jump, the hero does so within three ticks."
  #:set in-play #:repair jump-now)

(define-hover-rule hanging-in-the-air (hero (b body) (not dying)) velocity.y (seconds 1/2)
  "What goes up comes down.  If pulling him down would break a rule, he is put back."
  #:set in-play #:when (not b.ground) #:repair (pull-down put-back))

(define-rule pulled-to-his-death #:set in-play #:category bad-action
  "A repair never costs a life.  This is what keeps `pull-down' off spikes and pits."
  (when (p pulled)
        (d death (eqv? d.who p.who) (after d p 0 (seconds 1)))
        (not (l landing (eqv? l.who p.who) (follows l p) (follows d l))))
  (then (repair! give-life-back)))

;;; Dying.

(define-bounds-rule alive-in-the-abyss (hero (not dying)) position
  #:y (list -inf.0 (+ abyss 60))
  "Nobody falls out of the level and lives."
  #:set in-play #:repair take-life)

(define-rule moving-while-dead #:set in-play #:category bad-action #:every 1
  "The dead fall straight down."
  (when (state (dying (v velocity)) (not (zero? v.x))))
  (then (repair! hold-still v)))

;;; Beetles and cannons.

(define-stuck-rule beetle-at-a-wall (patrol (b body) (not stunned)) position (seconds 1)
  "A beetle does not push at a wall for a second."
  #:set in-play #:when b.wall #:repair turn-round)

(define-timeout-rule stunned-too-long (patrol) stunned (seconds 5)
  "A stomped beetle is up again within five seconds."
  #:set in-play #:repair wake-up)

(define-rate-rule firing-too-often (gun) shot.cannon 1 (seconds 3/2)
  "A cannon leaves a second and a half between shots, to get past in."
  #:set in-play #:remove shot.ball)

;;; Coins and doors.

(define-change-rule coin-miscounted scored.from scored.to '(1 1)
  "A coin is worth one."
  #:set in-play #:correct score.coins)

(define-sprite-rule coin-misdrawn (coin) missing-frame
  "A coin looks like a coin."
  #:set in-play #:restore (sprite #:animation 'spin #:frame 0))

(define-truth-rule door-says-locked (lock) hint.text welcome
  "Once the hero has the key, the door says so."
  #:set in-play #:when (with-entity (named 'hero) ((h hero)) h.key?))

(define-completion-rule door-half-open (lock) unlocking.door opened.door (seconds 1)
  "A door that starts to open is open within a second, although play has stopped for it."
  #:set rules)

;;; The ground.

(define-rule pit-too-wide #:set in-play #:category bad-action
  "A landslip leaves no pit of more than five tiles.  The builder may make what it likes."
  (when (state ((s landslip)) (> (pit-width s.column) 5)))
  (then (repair! fill-in s s.column)))
