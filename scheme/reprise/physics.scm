;;; Boxes that move, stop at what is solid, and set off triggers.

(define-module (reprise physics)
  #:use-module (reprise)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise space)
  #:export (velocity
            hitbox
            body
            solid
            trigger
            collision
            trigger-entered
            trigger-left)
  #:re-export (position
               move-bodies!
               entities-in
               entities-near
               overlapping
               cast-ray))

(define-component velocity
  "How far `move-bodies!' takes the position in a second."
  (x f64) (y f64))

(define-component hitbox
  "A box whose top left corner is X and Y from the position.  Two things meet only if
each has a bit of its GROUPS in the other's MASK."
  (x f64) (y f64) (width f64 16) (height f64 16) (groups i32 1) (mask i32 -1))

(define-component body
  "Is stopped by solids, but not by one-way ones while DROPPING?.  The other fields say
what it touched in the last move; the WALL is to its left if SIDE is -1."
  (ground entity) (ceiling entity) (wall entity) (side i32) (dropping? bool))

(define-component solid
  "Stops bodies, with its hitbox or its tiles; if ONE-WAY?, only from above."
  (one-way? bool))

(define-component trigger
  "Announces what enters and leaves its hitbox or its tiles.")

(define-event collision
  "The body WHO has met a face of WHAT at SPEED, or has been CRUSHED? by it."
  who what normal-x normal-y speed crushed?)

(define-event trigger-entered
  "WHO has come into TRIGGER, through the face with that normal: from above if NORMAL-Y
is -1."
  trigger who normal-x normal-y)

(define-event trigger-left
  "WHO is no longer in TRIGGER.  Either may be dead."
  trigger who)
