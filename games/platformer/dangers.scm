;;; Beetles, cannons and pits; dying, and coming back.

(define-module (games platformer dangers)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer story)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:export (kill!))

(define stun-time (seconds 3))
(define ball-speed 95.0)

;;; Beetles.

(define (floor-at? x y)
  "Return true if there is something to walk on less than a tile below X, Y."
  (pair? (entities-in x (+ y 1) 0 (- tile 1) #:with (list solid))))

(define-system walk ((w patrol) (p position) (v velocity) (b body) (s sprite) (not stunned))
  #:set playing
  "Turn back at a wall or a ledge."
  (when (or (= b.side w.direction)
            (and b.ground (not (floor-at? (+ p.x (* 8 w.direction)) p.y))))
    (set! w.direction (- w.direction)))
  (set! v.x (* w.speed w.direction))
  (set! s.flip-x? (< w.direction 0))
  (set! s.animation 'walk))

(define (stomp! who enemy)
  "Bounce WHO off ENEMY, with a shake and a hit-stop.  Once stuns it, and twice ends it."
  (field-set! who velocity 'y (if (action-down? leap) -330 -220))
  (puff! stars enemy stomp-sound #:above 8)
  (shake! 3 #:ticks (seconds 0.2))
  (scale-time! 0 4)
  (if (has? enemy stunned)
      (despawn! enemy)
      (attach! enemy stunned (velocity #:x 0) (sprite #:animation 'stunned))))

(define-system come-round ((s stunned)) #:set playing
  (set! s.ticks (+ s.ticks 1))
  (when (>= s.ticks stun-time) (detach! s stunned)))

;;; Cannons.

(define-system fire ((g gun) (p position) (s sprite)) #:set playing
  (set! s.flip-x? (< g.direction 0))
  (set! g.loaded (+ g.loaded 1))
  (when (>= g.loaded g.period)
    (let ((new (spawn! ball (position #:xy (+ p.xy (vec (* 13 g.direction) -8)))
                       (velocity #:x (* ball-speed g.direction)))))
      (set! g.loaded 0)
      (emit! (shot #:cannon g #:ball new))
      (animate! s 'fire #:restart? #t)
      (play-sound! cannon-sound #:xy p.xy)
      (puff! smoke new))))

(define-system burn-out ((f fuse) (b body)) #:set playing
  (set! f.ticks (- f.ticks 1))
  (when (or b.wall (<= f.ticks 0))
    (puff! smoke f)
    (despawn! f)))

;;; Dying.

(define (kill! who)
  "Take a life, and have WHO hop and fall through everything."
  (attach! who dying (hitbox #:mask 0) (velocity #:x 0 #:y -260))
  (resource-set! score 'lives (- (resource-ref score 'lives) 1))
  (animate! who 'hurt)
  (play-sound! hurt-sound)
  (emit! (death #:who who))
  (start-script! (come-back who) #:owner who))

(define-script come-back (who)
  (wait (seconds 1.3))
  (cond ((lives-left?)
         (detach! who dying)
         (attach! who (position #:xy (field-ref who home 'xy)) (velocity #:xy 0)
                  (hitbox #:mask -1))
         (puff! glitter who #:above 10))
        (else (switch-mode! ending))))

(define-system clash () #:set playing
  (for-each-touch (who thing hurtful from-above?)
    (cond ((and from-above? (has? thing patrol)) (stomp! who thing))
          ((not (has? thing stunned)) (kill! who)))))

(define-system fall-out (heavy (p position) (not dying)) #:set playing
  (when (> p.y abyss)
    (if (has? p hero) (kill! p) (despawn! p))))

(define-system note-home ((h home) (p position)) #:set start
  (set! h.xy p.xy))
