;;; Native scripts and repairs, and native systems that follow one another.

(use-modules (reprise) (reprise scripts) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "tiers-tick")

(define-component spot (x f64) (order i32))
(define-event hurt who amount)

(define (in-each-tier thunk)
  "Return what THUNK does in each tier, from the world as it is."
  (let ((start (snapshot)))
    (map-in-order (lambda (tier) (restore! start) (with-tier tier (thunk))) tiers)))

(define-syntax-rule (test-in-tiers name expected body ...)
  (test-equal name (map (const expected) tiers) (in-each-tier (lambda () body ...))))

(define e (spawn! spot))
(define (x) (field-ref e spot 'x))

(test-begin "a script")
(define opaque (compose - -))
(define-script pace (who)
  (do ((steps 1 (+ steps 1))) (#f)
    (field-set! who spot 'x (opaque steps))
    (wait 2)))
(test-equal "is compiled" '(native native) (list (system-tier pace) (system-tier 'pace)))
(test-in-tiers "and waits as in bytecode" 3.0
  (start-script! (pace e))
  (step! 5)
  (x))
(test-match "explain counts its calls in place" "tiers-tick.scm:25: `opaque', [1-9] calls"
  (explain pace))
(restart!)
(set! e (spawn! spot))
(test-end)

(test-begin "a repair")
(define-repair heal (who amount) (field-set! who spot 'x (/ 6 (opaque amount))))
(define-rule on-hurt (when (h hurt)) (then (repair! heal h.who h.amount)))
(test-equal "is compiled" 'native (system-tier heal))
(test-in-tiers "and is made as in bytecode" 2.0
  (emit! (hurt #:who e #:amount 3))
  (step!)
  (x))
(test-match "explain counts its calls in place" "`opaque', 1 call" (explain heal))
(test-equal "its error is the same" 1
  (length (delete-duplicates
           (in-each-tier (lambda ()
                           (emit! (hurt #:who e #:amount 0))
                           (error-of (step!)))))))
(undefine! 'on-hurt)
(restart!)
(set! e (spawn! spot))
(test-end)

(test-begin "systems in a row")
(define (then order digit) (+ (* 10 order) digit))
(define (order-of-tick)
  (field-set! e spot 'order 0)
  (step!)
  (field-ref e spot 'order))
(define-system one ((s spot)) (set! s.order (then s.order 1)))
(define-system two ((s spot))
  (set! s.order (then s.order 2))
  (cond ((= s.x 1) (disable! 'three))
        ((= s.x 2) (enable! 'three))))
(define-system three ((s spot)) (set! s.order (then s.order 3)))
(define-system four ((s spot)) (set! s.order (then s.order 4)))
(define (orders . xs)
  (map-in-order (lambda (x) (field-set! e spot 'x x) (order-of-tick)) xs))
(test-in-tiers "heed a switch in the tick that it is thrown" '(1234 1234 124 124 1234 1234)
  (orders 0 0 1 0 2 0))
(test-in-tiers "and one that a rewind undoes" '(124 1234)
  (let* ((before (snapshot))
         (off (orders 0 0 1)))
    (restore! before)
    (cons (last off) (orders 0))))
(orders 0 0)
(define (then order digit) (+ (* 100 order) digit))
(test-equal "follow a helper that is redefined" '(1020304) (orders 0))
(define-system three ((s spot)) (set! s.order (quotient s.order (inexact->exact s.x))))
(compile-systems!)
(orders 5 5)
(field-set! e spot 'x 0)
(test-refused "and a failure is of the one that failed" "system `three': " (step!))
(test-end)

(test-end)
