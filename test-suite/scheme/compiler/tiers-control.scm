;;; Escapes, continuations and lists that change under a loop are the same in both tiers.

(use-modules (ice-9 control) (reprise) (reprise profile) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(test-begin "tiers and control")

(define result #f)

(define (results-in-tiers)
  (system-tier 'subject)
  (map-in-order (lambda (tier)
                  (with-tier tier (step!) (list (current-tier 'subject) result)))
                tiers))

(define (test-tiers name expected expression)
  (eval `(define-system subject () (set! result ,expression)) (current-module))
  (test-equal name `((generic ,expected) (native ,expected)) (results-in-tiers)))

(define depth (make-parameter 1))
(test-tiers "an escape from `parameterize'" '(2 1)
            '(let ((inner (let/ec leave (parameterize ((depth 2)) (leave (depth))))))
               (list inner (depth))))
(test-tiers "a `break' out of it" 1
            '(begin (while #t (parameterize ((depth 2)) (break))) (depth)))
(test-tiers "an escape from `dynamic-wind'" '(out in)
            '(let ((trail '()))
               (let/ec leave
                 (dynamic-wind (lambda () (set! trail (cons 'in trail)))
                               (lambda () (leave #f))
                               (lambda () (set! trail (cons 'out trail)))))
               trail))
(test-tiers "the virtual machine's own procedures, as values" '(3 (1 2))
            '(let ((call (lambda (procedure . operands) (apply procedure operands))))
               (list (call apply + (iota 3))
                     (call call-with-values (lambda () (call values 1 2)) list))))

(for-each (lambda (operator expected)
            (test-tiers (format #f "`~a' passes over what it has deleted" operator) expected
                        `(let ((mobs (list 1 2 3 4)))
                           (,operator (lambda (mob) (delete! 2 mobs) (and (< mob 4) mob))
                                      mobs))))
          '(map (@ (guile) map) filter remove filter-map)
          '((1 3 #f) (1 3 #f) (1 3) (4) (1 3)))

;; The system is compiled before anything has `call/cc', and calls it only in place.
(define checkpoint (vector noop))
(define again #f)
(test-tiers "a call that returns once" 1
            '(let ((turns 0))
               ((vector-ref checkpoint 0))
               (set! turns (+ turns 1))
               (when (and again (< turns 3))
                 (again))
               turns))
(eval '(vector-set! checkpoint 0 (lambda () (call/cc (lambda (k) (set! again k)))))
      (current-module))
(test-equal "may come to return again, which undoes no `set!'" '((generic 3) (native 3))
  (results-in-tiers))

(test-tiers "`map' may return twice" '((1 10 3) (1 2 3))
            '(let ((all '()) (back #f))
               (let ((one (map (lambda (x)
                                 (call/cc (lambda (k) (when (= x 2) (set! back k)) x)))
                               (list 1 2 3))))
                 (set! all (cons one all))
                 (if (null? (cdr all)) (back 10) all))))

(test-end)
