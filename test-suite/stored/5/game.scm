;;; A game with consumed events and a loop of repairs.  Nothing in this folder may change.

(use-modules (reprise))

(define-component tank (level i32))
(define-event order number)
(define-event delivery)
(define-event spill who)

(define-system begin-play () #:set start
  (spawn! (tank #:level 20)))

(define-system trade ()
  (case (current-tick)
    ((1 2) (emit! (order #:number (current-tick))))
    ((3 7 8) (emit! delivery))))

(define-rule delivered #:consume (o d)
  (when (o order) (or (d delivery (after d o 1 20)) (d spill (after d o 30 40))))
  (then))

(define-system drain ((t tank))
  (when (> t.level 10)
    (set! t.level 0)
    (emit! (spill #:who t))))

(define-repair refill (who)
  (field-set! who tank 'level 20))

(define-rule spilt (when (s spill)) (then (repair! refill s.who)))
