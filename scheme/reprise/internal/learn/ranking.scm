;;; Choosing the invariants that are most worth a rule.

(define-module (reprise internal learn ranking)
  #:use-module (ice-9 match)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:export (ranked))

;; How much an invariant of each kind tells of a game's design.
(define weights
  '((delay . 1.2) (repeat . 1.2) (difference . 1.2) (lasts . 1.1) (gap . 1.1) (bounds . 1)
    (constant . 0.9) (steady . 1.1) (step . 0.8) (states . 0.85) (stays . 0.75)
    (burst . 0.5) (population . 0.6) (effect . 1.25) (length . 1.05) (stride . 0.85)
    (run . 1)))

(define (clause-merit clause)
  (* (if (clause-firm? clause) 1 0.6)
     (match (list (clause-low clause) (clause-high clause))
       ((or (0 +inf.0) (-inf.0 0)) (if (eq? (car (clause-measure clause)) 'value) 0.6 1))
       (_ 1))
     (+ 0.7 (* 0.3 (min 1 (/ (log (+ 1 (clause-count clause))) (log 100)))))))

(define (merit invariant)
  (* (assq-ref weights (invariant-kind invariant))
     ;; A value that comes with a tag says more than one that a kind of thing never leaves.
     (if (and (eq? (invariant-kind invariant) 'constant)
              (zero? (clause-count (first (invariant-clauses invariant)))))
         0.6
         1)
     (if (any games-own? (invariant-names invariant)) 1 0.95)
     (if (every symbol? (invariant-terms invariant)) 1 0.8)
     (apply max (map clause-merit (invariant-clauses invariant)))))

(define (overlap a b)
  "Return what is left of the merit of the invariant B, once A has been chosen."
  (define (same? part) (equal? (part a) (part b)))
  (define (measures invariant) (map clause-measure (invariant-clauses invariant)))
  (cond ((lset<= equal? (measures b) (measures a)) 0.85)
        ((and (same? invariant-kind) (same? invariant-names)) 0.7)
        ((same? invariant-names) 0.9)
        ((same? invariant-kind) 0.98)
        (else 1)))

(define (ranked invariants most)
  "Return at most MOST of INVARIANTS, the best first.  Each counts for less, the more like
it those before it are."
  (let loop ((scored (map cons invariants (map merit invariants)))
             (left most))
    (if (or (null? scored) (<= left 0))
        '()
        (let ((best (reduce (lambda (a b) (if (> (cdr a) (cdr b)) a b)) #f scored)))
          (cons (car best)
                (loop (map (match-lambda
                             ((other . score)
                              (cons other (* score (overlap (car best) other)))))
                           (delq best scored))
                      (- left 1)))))))
