;;; Procedures that a system takes from its data are inlined, once it has called them often.

(use-modules (ice-9 regex) (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "tiers-callees")

(define-component actor (x f64) (effect value))
(define (halve x) (/ x 2))
(define (adding amount) (lambda (x) (+ x amount)))
(define (counting) (let ((n 0)) (lambda (x) (set! n (+ n 1)) (+ x n))))
(define (both first second) (lambda (x) (second (first x))))
(define (nested depth) (if (zero? depth) halve (both (adding depth) (nested (- depth 1)))))

(define-system populate () #:set start
  (do ((i 0 (+ i 1))) ((= i 50))
    (for-each (lambda (effect) (spawn! (actor #:x i #:effect effect)))
              (list halve (adding i) (counting) (both (adding 0.5) halve)))))

(define-system act ((a actor))
  (set! a.x (a.effect a.x)))

(define (calls-in-place)
  "Return how many a tick makes, when the compiler has seen all that there is to see."
  (define (total)
    (fold-matches "([0-9]+) calls?," (explain act) 0
                  (lambda (found sum) (+ sum (string->number (match:substring found 1))))))
  (for-each (lambda (_) (system-tier act) (step! 12)) (iota 4))
  (let ((before (total)))
    (step!)
    (- (total) before)))

(define (outcome tier)
  (let ((start (snapshot)))
    (with-tier tier
      (let ((result (list (error-of (step! 5)) (world-hash))))
        (restore! start)
        result))))

(define-syntax-rule (test-tiers-agree name)
  (test-equal name (outcome 'bytecode) (outcome 'native)))

(restart!)
(test-equal "none is called in place for long" 0 (calls-in-place))
(test-tiers-agree "and the result is the same")

(define (halve x) (/ x 4))
(define (adding amount) (lambda (x) (- x amount)))
(test-tiers-agree "a redefinition takes effect at once")
(calls-in-place)
(test-tiers-agree "and still holds when it has been inlined")

(define odd-one (spawn! (actor #:effect (nested 30))))
(calls-in-place)
(test-tiers-agree "closures may call closures to any depth")

(for-each (lambda (effect)
            (field-set! odd-one actor 'effect effect)
            (test-match "a mistake is an error" "system `act'" (car (outcome 'native)))
            (test-tiers-agree "as it is in bytecode"))
          (list (adding 'much) (both 3 halve) both 'none))

(test-end)
