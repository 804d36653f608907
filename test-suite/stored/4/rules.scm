;;; A game whose rules have every kind of memory.  Nothing in this folder may change.

(use-modules (reprise))

(define-component heat (degrees i32))
(define-event jump who height)
(define-event landing who)
(define-event shot gun)

(define-system begin-play () #:set start
  (spawn! (heat #:degrees 90))
  (set-time-scale! 1/2))

(define-system play () #:set real
  (case (current-tick)
    ((2) (emit! (jump #:who 'ann #:height 3)) (emit! (shot #:gun "left")))
    ((3) (emit! (jump #:who 'bob #:height 4)) (emit! (jump #:who 2.5 #:height 5)))
    ((4) (emit! (landing #:who 'bob)) (emit! (shot #:gun "left")))
    ((9) (emit! (landing #:who 2.5)))
    ((10) (emit! (shot #:gun "left")))))

(define-set real #:real-time? #t)

(define-rule landed
  (when (j jump) (l landing (eqv? l.who j.who) (after l j 2 9))) (then))
(define-rule hovering
  (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 j.height)))) (then))
(define-rule hovering-by-the-clock #:real-time? #t
  (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 9)))) (then))
(define-rule unnoticed
  (when (j jump)
        (not (s shot (after s j 5 6)))
        (not (l landing (equal? (list l.who) (list j.who)) (after l j 0 6))))
  (then))
(define-rule volley
  (when (s shot) (n (count (o shot (equal? o.gun s.gun)) #:within 9)) (test (= n 3)))
  (then))
(define-rule high
  (when (l landing (eqv? l.who 2.5)) (h (sum j.height (j jump) #:last 2)) (test (= h 9)))
  (then))
(define-rule hot #:for 6 (when (state ((h heat)) (> h.degrees 50))) (then))
(define-rule warm #:every 7 (when (state ((h heat)) (> h.degrees 20))) (then))
