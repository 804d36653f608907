;;; What the platformer is made of.

(define-module (games platformer world)
  #:use-module (games platformer assets)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:use-module (reprise shapes)
  #:export (tile width height abyss heavy hero home dying hurtful patrol stunned gun fuse
            lift coin key lock checkpoint hint landslip stage score record film
            backdrop terrain earth lens knight beetle cannon ball ferry gold door-key door
            flag sign friend crow wish jump landing shot scored death key-taken unlocking
            opened for-each-touch puff! place-of age lives-left? clamp level-width
            left-edge))

(define tile 16)
(define width 480)
(define height 270)
(define abyss (+ height 30))

(define-component heavy "Falls." (weight f64 1))
(define-component hero
  "GROUNDED and ASKED are the ticks when it last stood, and was last told to jump."
  (grounded i32 -99) (asked i32 -99) (key? bool))
(define-component home "Where the hero comes back to life." (x f64) (y f64))
(define-component dying)
(define-component hurtful)
(define-component patrol (speed f64 28) (direction i32 -1))
(define-component stunned "Has been so for TICKS." (ticks i32))
(define-component gun "Fires every PERIOD ticks."
  (period i32 150) (loaded i32) (direction i32 -1))
(define-component fuse "Is gone after so many ticks." (ticks i32))
(define-component lift "Turns back every PERIOD ticks." (period i32 120) (gone i32))
(define-component coin (worth i32 1))
(define-component key)
(define-component lock "Leads to another level, or if that is #f, to the end."
  (leads-to value))
(define-component checkpoint (raised? bool))
(define-component hint (text value ""))
(define-component landslip "The ground has given way, from COLUMN rightward." (column i32))

(define-resource stage (name value "") (music symbol))
(define-resource score (coins i32) (lives i32 3))
(define-resource record "The most that this player has won with." (coins i32))
(define-resource film "The height of the letterbox's BARS, and how dark the picture is."
  (bars f64) (caption value "") (veil f64))

;;; Templates.

(define (standing width height)
  "Return the hitbox of something whose position is between its feet."
  (hitbox #:x (/ width -2) #:y (- height) #:width width #:height height))

(define (floating side)
  (hitbox #:x (/ side -2) #:y (/ side -2) #:width side #:height side))

(define-template backdrop
  (position #:x (/ width -2) #:y (/ height -2)) sprite (parallax #:y 0 #:repeat-x? #t))
(define-template terrain position (tilemap #:layer -1))
(define-template earth
  terrain solid
  (collider #:shape '(tiles (37 (polygon (0 16) (16 0) (16 16)))
                            (38 (polygon (0 0) (16 16) (0 16))))))
(define-template lens (camera-rig #:left 0 #:top 0 #:bottom height))

(define-template knight
  hero home position velocity body footing heavy (standing 10 20)
  (sprite #:image hero-sheet #:animation 'idle #:layer 2))
(define-template beetle
  patrol hurtful trigger position velocity body footing heavy (standing 14 11)
  (sprite #:image beetle-sheet #:animation 'walk #:layer 1))
(define-template cannon
  gun solid position (standing 18 13) (sprite #:image cannon-sheet #:layer 1))
(define-template ball
  hurtful trigger position velocity body (floating 6) (fuse #:ticks 180)
  (sprite #:image ball-image))
(define-template ferry
  lift (solid #:one-way? #t) position velocity (hitbox #:width 48 #:height 8)
  (sprite #:image platform-image))

(define-template gold
  coin trigger position (floating 12) (sprite #:image coin-sheet #:animation 'spin))
(define-template door-key
  key trigger position (floating 14) (sprite #:image key-sheet #:animation 'shine))
(define-template door
  lock hint trigger position (standing 12 30) (sprite #:image door-sheet))
(define-template flag
  checkpoint trigger position (standing 12 96) (sprite #:image flag-sheet))
(define-template sign hint position (standing 36 24) (sprite #:image sign-image))

(define-template friend position (sprite #:image friend-sheet #:animation 'idle #:layer 2))
(define-template crow position (sprite #:image crow-sheet #:animation 'fly #:layer 3))

;;; What happens.

(define-event wish "WHO has been told to jump, while on the ground." who)
(define-event jump "WHO has left the ground, at SPEED upward." who speed)
(define-event landing who)
(define-event shot cannon ball)
(define-event scored "A coin has taken the score FROM one number TO another." from to)
(define-event death who)
(define-event key-taken who)
(define-event unlocking door)
(define-event opened door)

(define-syntax-rule (for-each-touch (who thing component from-above? ...) body ...)
  "Evaluate BODY for each THING with COMPONENT that the hero WHO has just run into.
A fourth name, if there is one, is bound to whether he came down on it."
  (for-each-event (t trigger-entered)
    (when (and (has? t.who hero) (not (has? t.who dying)) (has? t.trigger component))
      (let ((who t.who) (thing t.trigger) (from-above? (= t.normal-y -1)) ...)
        body ...))))

(define* (puff! particles thing #:optional sound #:key (above 0))
  "Emit PARTICLES at THING, or so far ABOVE it, and play SOUND."
  (when sound (play-sound! sound))
  (emit-particles! particles (- (place-of thing) (vec 0 above))))

(define (place-of thing) (field-ref thing position 'xy))
(define (age tick) (- (current-tick) tick))
(define (lives-left?) (> (resource-ref score 'lives) 0))
(define (clamp least x most) (max least (min x most)))

(define (level-width)
  (receive (column row columns rows) (tile-bounds (named 'ground))
    (* tile (+ column columns))))

(define (left-edge)
  "Return how far along the level the picture starts."
  (vec-x (pixel->world #f 0)))
