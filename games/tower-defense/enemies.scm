;;; The enemies: walkers, who go by the ground, and flyers, who go straight for the keep.
;;;
;;; Change a template while the game runs, and those on the field change with it.

(define-module (games tower-defense enemies)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (reprise game)
  #:export (enemy walker flyer chill goblin rat brute bat dragon girth
            send-out! way-open? trodden? distance-to-keep health-left hurt! chill!))

(define-component enemy
  "It dies once its WOUNDS come to HEALTH times the VIGOR of its wave.  ARMOR comes off
each hit.  It is worth BOUNTY in gold, and takes HARM lives if it gets to the keep."
  (health f64)
  (armor f64)
  (bounty i32)
  (harm i32 1)
  (vigor f64 1)
  (wounds f64))

(define-component walker
  "Its `course' is to the next spot, from which the rest of the way costs AHEAD."
  (ahead f64))

(define-component flyer)
(define-component chill "Loses SHARE of its speed for TIME seconds." (share f64) (time f64))

(define chill-time 2.0)
(define girth 3)                        ;from the middle of an enemy to its edge

(define-template monster
  position course enemy
  (hitbox #:x (- girth) #:y (- girth) #:width (* 2 girth) #:height (* 2 girth))
  (sprite #:animation 'move #:layer 1)
  (child #:name 'shadow (sprite #:image shadow-image) (offset #:order -1)))

(define-template goblin
  monster walker (sprite #:image goblin-sheet)
  (course #:speed 35) (enemy #:health 36 #:bounty 5))

(define-template rat
  monster walker (sprite #:image rat-sheet)
  (course #:speed 58) (enemy #:health 18 #:bounty 3))

(define-template brute
  monster walker (sprite #:image brute-sheet)
  (course #:speed 26) (enemy #:health 130 #:armor 4 #:bounty 16 #:harm 2))

(define-template bat
  monster flyer (sprite #:image bat-sheet #:layer 2)
  (course #:speed 40) (enemy #:health 21 #:bounty 5))

(define-template dragon
  monster flyer (sprite #:image dragon-sheet #:layer 2)
  (course #:speed 20) (enemy #:health 190 #:armor 2 #:bounty 40 #:harm 5))

(define (send-out! template vigor)
  "Have an enemy of TEMPLATE come out of the gate."
  (let ((who (spawn! template (position #:xy (spot-of (named 'gate)))
                     (enemy #:vigor vigor) (sprite #:since (current-tick)))))
    (head-for! who (named (if (has? who walker) 'gate 'keep)))
    who))

;;; Getting to the keep.

(define (way-open?)
  "Return true if the keep can be reached from the gate, and by every walker."
  (let ((way (way-to-keep)))
    (and (flow-distance way (named 'gate))
         (zero? (entity-count (walker (c course)) (not (flow-distance way c.xy)))))))

(define (trodden? spot)
  "Return true if a walker is on SPOT, or is stepping onto it."
  (positive? (entity-count (walker (c course)) (or (= spot c.xy) (= spot (spot-of c))))))

(define (distance-to-keep who)
  "Return roughly how many pixels WHO has yet to go, with slow ground counting for more."
  (+ (distance-left who) (or (with-entity who ((w walker)) (* tile-size w.ahead)) 0)))

(define-system follow-way ((w walker) (c course)) #:set combat
  (when (arrived? w)
    (let ((way (way-to-keep)))
      (when (flow-distance way w)
        (set! c.xy (flow-waypoint way w))
        (set! w.ahead (flow-distance way c.xy))))))

(define-system set-pace (enemy (c course) (optional (w walker)) (optional (f chill)))
  #:set combat
  (set! c.pace (/ (if f (- 1 f.share) 1)
                  (or (and w (cost-at (spot-of w))) 1))))

(define-system pose (enemy (p position) (c course) (s sprite) (optional (f chill)))
  #:set combat
  (set! s.tint (if f #x88ccff #xffffff))
  (unless (= c.x p.x)
    (set! s.flip-x? (< c.x p.x))))

(define-system storm-keep ((e enemy) (p position) (r realm)) #:set combat
  (when (and (arrived? e) (= (spot-of e) (spot-of (named 'keep))))
    (set! r.lives (max 0 (- r.lives e.harm)))
    (announce! p.xy (format #f "-~a ♥" e.harm) red)
    (burst! e smoke leak-sound)
    (shake! 4)
    (despawn! e)))

;;; Being shot.

(define (health-left who)
  "Return the share of its health that WHO still has."
  (with-entity who ((e enemy))
    (- 1 (/ e.wounds (* e.health e.vigor)))))

(define (hurt! who damage)
  (with-entity who ((e enemy) (p position))
    (set! e.wounds (+ e.wounds (max 1 (- damage e.armor))))
    (when (<= (health-left who) 0)
      (earn! e.bounty)
      (announce! p.xy (format #f "+~a" e.bounty) yellow)
      (burst! who smoke pop-sound)
      (despawn! who))))

(define (chill! who share)
  "Take SHARE of WHO's speed for a while, unless a deeper chill is on it."
  (unless (with-entity who ((f chill)) (> f.share share))
    (attach! who (chill #:share share #:time chill-time))))

(define-system thaw ((f chill)) #:set combat
  (set! f.time (- f.time dt))
  (when (<= f.time 0)
    (detach! f chill)))
