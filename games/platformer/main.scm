;;; A small platformer: run with the arrows, jump with space, collect the coins.
;;;
;;; Change anything here while it runs, starting with `gravity'.  F switches on
;;; a fault that makes jumps too high, and R switches the rule that repairs it.

(define-module (games platformer main)
  #:use-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (reprise))

(define-game #:title "Platformer" #:size '(640 360) #:level "level.scm")

(define gravity 1500.0)
(define run-speed 180.0)
(define jump-speed 520.0)
(define fastest-fall 900.0)

;;; Running and jumping.

(define-system steer ((v velocity) (r runner))
  (let ((direction (- (if (key-down? 'right) 1 0) (if (key-down? 'left) 1 0))))
    (set! v.x (* direction run-speed))
    (unless (zero? direction)
      (set! r.facing direction))))

(define-system take-off ((v velocity) (r runner))
  (when (and r.grounded? (or (key-pressed? 'space) (key-pressed? 'up)))
    (set! v.y (- (* jump-speed (if (enabled? 'faults) 1.7 1))))
    (emit! (jump #:who v #:speed (- v.y)))))

(define-system fall ((v velocity))
  (set! v.y (min fastest-fall (+ v.y (* gravity dt)))))

(define (touching? a b)
  (with-entity a ((p position) (s size))
    (with-entity b ((q position) (t size))
      (and (< p.x (+ q.x t.width)) (< q.x (+ p.x s.width))
           (< p.y (+ q.y t.height)) (< q.y (+ p.y s.height))))))

(define-system move-across ((p position) (s size) (v velocity))
  (set! p.x (max 0 (min (- level-width s.width) (+ p.x (* v.x dt)))))
  (for-each-entity (solid (wall position) (extent size))
    (when (touching? p wall)
      (set! p.x (if (> v.x 0) (- wall.x s.width) (+ wall.x extent.width))))))

(define-system move-down ((p position) (s size) (v velocity) (r runner))
  (set! p.y (+ p.y (* v.y dt)))
  (set! r.grounded? #f)
  (for-each-entity (solid (block position) (extent size))
    (when (touching? p block)
      (set! r.grounded? (>= v.y 0))
      (set! p.y (if r.grounded? (- block.y s.height) (+ block.y extent.height)))
      (set! v.y 0))))

(define-system note-home ((p position) (r runner)) #:set start
  (set! r.home-x p.x)
  (set! r.home-y p.y))

(define-system rescue ((p position) (v velocity) (r runner))
  "Whoever falls down a pit starts again."
  (when (> p.y 480)
    (set! p.x r.home-x)
    (set! p.y r.home-y)
    (set! v.y 0)))

;;; Coins.

(define-system collect ((entity collector) runner (s score))
  (for-each-entity ((entity prize) coin)
    (when (touching? collector prize)
      (despawn! prize)
      (set! s.coins (+ s.coins 1)))))

;;; A fault, and the rule that repairs it in play.

(define-set faults #:enabled? #f)

(define-repair limit-jump (who) #:valid? (alive? who)
  (field-set! who velocity 'y (- jump-speed)))

(define-rule jump-too-high #:category invalid-position
  (when (j jump (> j.speed jump-speed)))
  (then (repair! limit-jump j.who)))

(define (toggle! switch)
  (if (enabled? switch) (disable! switch) (enable! switch)))

(define-system switches ()
  (when (key-pressed? 'f) (toggle! faults))
  (when (key-pressed? 'r) (toggle! jump-too-high))
  (when (key-pressed? 'return) (restart!)))
