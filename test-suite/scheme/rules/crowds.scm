;;; Many matches that wait at once, most of which take the matcher's quick way.

(use-modules (ice-9 match) (reprise) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support stories))

(define-event jump who #:longest 1)
(define-event landing who #:longest 3)

(define least 0)

(define-rule hovering
  (when (j jump) (not (l landing (eqv? l.who j.who) (after l j least 5))))
  (then (fired! j.who)))

(define state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))
(define (one-in? count) (zero? (random count state)))

(define (random-events make longest lag)
  "Return lists of a tick, an event, its duration and its key.  Most of a tick's have keys
that belong to one tick, which the thunk LAG says how long ago it was."
  (define (event tick source)
    (let* ((number (+ (* 10 (if (one-in? 10) tick source)) (random 10 state)))
           (who (cond ((one-in? 5) (exact->inexact number))
                      ((one-in? 25) 'someone)
                      (else number))))
      (list tick (make #:who who) (if (one-in? 8) longest 0) who)))
  (append-map (lambda (tick)
                (let ((source (- tick (lag))))
                  (list-tabulate 10 (lambda (_) (event tick source)))))
              (iota 60 1)))

(define (expected jumps landings)
  "The deadline leaves time for the longest landing to end."
  (filter-map (match-lambda
                ((tick _ _ who)
                 (and (not (any (match-lambda
                                  ((end _ duration other)
                                   (and (eqv? who other)
                                        (<= least (- end duration tick) 5))))
                                landings))
                      (list (+ tick 8) who))))
              jumps))

(test-begin "crowds")
(do ((left (env-number "REPRISE_TEST_COUNT" 20) (- left 1))) ((zero? left))
  (let ((jumps (random-events jump 1 (const 0)))
        (landings (random-events landing 3 (lambda () (random 9 state)))))
    (set! least (* 2 (modulo left 2)))
    (test-equal "each jump fires unless its own landing comes in time"
      (expected jumps landings)
      (apply firings 70 (map (lambda (item) (take item 3)) (append jumps landings))))))
(test-end)
