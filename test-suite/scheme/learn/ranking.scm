;;; Which invariants get a rule, when there is not room for all.

(use-modules (reprise) (reprise internal learn evidence) (reprise internal learn invariants)
             (reprise internal learn ranking) (srfi srfi-64) (support harness))

(define (ranges tag . fields)
  (make-invariant 'bounds (list tag)
                  (map (lambda (field)
                         (clause `(value velocity ,field) (list (make-spread -9 9 0 0 100))
                                 #:low -10 #:high 10))
                       fields)))

(define (best most . invariants)
  (map (compose car invariant-terms) (ranked invariants most)))

(test-begin "ranking")

(test-equal "one more range of the same field comes after that of another field"
  '(cart lift)
  (best 2 (ranges 'cart 'x) (ranges 'boat 'x) (ranges 'lift 'y)))
(test-equal "and after one that has another field as well" '(cart bird)
  (best 2 (ranges 'cart 'x) (ranges 'boat 'x) (ranges 'bird 'x 'y)))

(test-end)
