;;; Beetles, cannons and pits; dying, and coming back.

(define-module (games platformer dangers)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer effects)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise input)
  #:use-module (reprise physics)
  #:use-module (reprise sound)
  #:use-module (reprise sprites)
  #:export (kill!
            wake!))

(define stun-time (seconds 3))
(define ball-speed 95.0)

;;; Beetles.

(define (floor-at? x y)
  (pair? (entities-in x (+ y 1) 0 0 #:with (list solid))))

(define-system walk ((w patrol) (p position) (v velocity) (b body) (s sprite) (not stunned))
  #:set playing
  "Turn back at a wall or a ledge."
  (when (or (= b.side w.direction)
            (and b.ground (not (floor-at? (+ p.x (* 8 w.direction)) p.y))))
    (set! w.direction (- w.direction)))
  (set! v.x (* w.speed w.direction))
  (set! s.flip-x? (< w.direction 0)))

(define (stomp! who enemy)
  "Bounce WHO off ENEMY.  Once stuns it, and twice is the end of it."
  (field-set! who velocity 'y (if (action-down? leap) -330 -220))
  (with-entity enemy ((p position) (v velocity))
    (play-sound! stomp-sound)
    (emit-particles! stars p.x (- p.y 8))
    (set! v.x 0))
  (cond ((has? enemy stunned) (despawn! enemy))
        (else (attach! enemy (stunned #:since (current-tick)))
              (animate! enemy 'stunned))))

(define (wake! enemy)
  (animate! enemy 'walk)
  (detach! enemy stunned))

(define-system come-round ((s stunned)) #:set playing
  (when (>= (age s.since) stun-time)
    (wake! s)))

;;; Cannons.

(define-system fire ((g gun) (p position) (s sprite)) #:set playing
  (set! s.flip-x? (< g.direction 0))
  (set! g.loaded (+ g.loaded 1))
  (when (>= g.loaded g.period)
    (let ((x (+ p.x (* 13 g.direction)))
          (y (- p.y 8)))
      (set! g.loaded 0)
      (emit! (shot #:cannon g #:ball (spawn! ball (position #:x x #:y y)
                                             (velocity #:x (* ball-speed g.direction)))))
      (animate! s 'fire #:restart? #t)
      (play-sound! cannon-sound #:x x #:y y)
      (emit-particles! smoke x y))))

(define-system burn-out ((f fuse) (p position) (b body)) #:set playing
  (set! f.ticks (- f.ticks 1))
  (when (or b.wall (<= f.ticks 0))
    (emit-particles! smoke p.x p.y)
    (despawn! f)))

;;; Dying.

(define (kill! who)
  "Take a life, and have WHO hop and fall through everything."
  (attach! who (dying #:since (current-tick)) (hitbox #:mask 0) (velocity #:x 0 #:y -260))
  (resource-set! score 'lives (- (resource-ref score 'lives) 1))
  (animate! who 'hurt)
  (play-sound! hurt-sound)
  (emit! (death #:who who)))

(define-system clash () #:set playing
  (for-each-touch (who thing hurtful from-above?)
    (cond ((and from-above? (has? thing patrol)) (stomp! who thing))
          ((not (has? thing stunned)) (kill! who)))))

(define-system fall-out (heavy (p position) (not dying)) #:set playing
  (when (> p.y abyss)
    (if (has? p hero) (kill! p) (despawn! p))))

(define-system note-home ((h hero) (p position)) #:set start
  (set! h.home-x p.x)
  (set! h.home-y p.y))

(define-system respawn ((h hero) (d dying) (s score)) #:set playing
  (when (>= (age d.since) (seconds 1.3))
    (cond ((> s.lives 0)
           (detach! h dying)
           (attach! h (position #:x h.home-x #:y h.home-y) (velocity #:x 0 #:y 0)
                    (hitbox #:mask -1))
           (emit-particles! glitter h.home-x (- h.home-y 10)))
          (else (stop-music!)
                (play-sound! lose-sound)
                (set-mode! 'ending)))))
