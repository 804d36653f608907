;;; A game as it was written for recordings of format 2.  Nothing in this folder may change.

(use-modules (reprise))

(define-game #:seed (or (and=> (getenv "SEED") string->number) 0) #:level "level.scm")

(define-component wall (age i32))
(define-resource tally (roll i32) (read i32) (seen value '()))
(define-set map-screen #:draw? #t #:enabled? #f)
(define-set counting)
(define-event knock)

(define-system age ((w wall))
  (set! w.age (+ w.age 1)))

(define-system count-knocks ((t tally)) #:set counting
  (for-each-event (k knock)
    (set! t.read (+ t.read 1))))

(define-system play ((t tally))
  (set! t.roll (random 1000))
  (set! t.seen (list (enabled? map-screen) (trial-budget) (paused?)))
  (emit! (knock))
  (when (key-pressed? 'b) (persisting (spawn! wall)))
  (when (key-pressed? 'r) (restart!)))

(define-system fail ()
  (when (key-pressed? 'f) (error "it fails")))
