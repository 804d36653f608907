;;; A game as it was written for the first release.  Nothing in this folder may change.

(use-modules (reprise))

(define-game #:title "Stored" #:seed 7 #:level "level.scm")

(define-component position (x f64) (y f32))
(define-component badge (rank i32) (lit? bool) (friend entity) (kind symbol) (notes value))
(define-component ground (tiles grid))
(define-component spinning)
(define-resource score (points i32) (motto value))
(define-template walker (position) (badge #:rank 1) spinning)

(define-event jump who #:longest 3)
(define-event landing who)

(define-system walk ((p position) spinning)
  (when (key-down? 'right)
    (set! p.x (+ p.x 1))))

(define-system leap ((entity e) spinning)
  (when (key-pressed? 'space)
    (emit! (jump #:who e) #:duration 2)))

(define-repair reward (points) #:ready? (> (current-tick) 15)
  (resource-set! score 'points (+ (resource-ref score 'points) points)))

(define-rule hovering
  (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 12))))
  (then (repair! reward 100)))

(define-rule landed
  (when (j jump) (l landing (eqv? l.who j.who) (after l j 0 20)))
  (then))

(define-rule eager
  (when (j jump) (n (count (o jump (eqv? o.who j.who)) #:within 20)) (test (= n 2)))
  (then))

(define-rule far #:for 10
  (when (state ((p position)) (> p.x 35)))
  (then))

(define-rule first-step
  (when (state ((p position)) (= p.x 33)))
  (then (repair! reward 1)))
