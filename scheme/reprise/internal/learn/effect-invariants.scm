;;; Finding the events that always go with a change of a field or a variable.

(define-module (reprise internal learn effect-invariants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal learn event-invariants)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn ranges)
  #:use-module (srfi srfi-1)
  #:export (effect-invariants))

(define (event-of clause) (caadr (clause-measure clause)))
(define (target-of clause) (take (cddr (clause-measure clause)) 2))

(define (changes evidence target)
  (count-of evidence (cons 'step target)))

(define (rate evidence target times)
  "Return the share of its chances that the field TARGET has taken, if it changed TIMES."
  (/ times 1.0 (max 1 (match target
                        (((? list? module) _) (evidence-ticks evidence))
                        ((owner _) (count-of evidence '(rows) (matching (list owner))))))))

(define (effect-clause evidence measure)
  (match-let* (((_ role owner field _ amount) measure)
               (spreads (spreads-of evidence measure))
               (ratio (spread-low (first spreads))))
    (and (constant? spreads) (not (zero? ratio)) (>= (length spreads) 3)
         (role? evidence role)
         (not (any (lambda (field) (role? evidence (cons (car role) field))) amount))
         (let* ((times (count-of evidence measure))
                (all (changes evidence (list owner field)))
                (share (rate evidence (list owner field) all)))
           ;; A timer is always changing, whatever happens.
           (and (>= times (max fewest-changes (/ all (if (< share 1/10) 20 2))))
                (< (expt (min 1 share) times) significance)
                (clause measure spreads #:low ratio #:high ratio))))))

(define (merit evidence clause)
  "Prefer the event that tells the most changes, and then the one that tells their size."
  (match-let (((_ (event . who) _ _ lag amount) (clause-measure clause)))
    (define (only-one? field)
      (let ((values (spreads-of evidence (list 'value event field))))
        (and (constant? values) (= (spread-low (first values)) 1))))
    (+ (clause-count clause)
       (cond ((null? amount) 0.3)
             ((and (= (abs (clause-low clause)) 1) (not (every only-one? amount)))
              (+ 0.4 (* 0.1 (length amount))))
             (else 0))
       (if who 0.05 0)
       (if (zero? lag) 0.02 0))))

(define (causes evidence clauses)
  "Return those of CLAUSES, which are about one field, that tell of separate changes."
  (define (together? a b)
    (> (* 2 (count-of evidence (list 'together (event-of a) (event-of b))))
       (count-of evidence (list 'together (event-of b) (event-of b)))))
  (fold (lambda (clause kept)
          (if (or (any (lambda (other) (together? other clause)) kept)
                  (> (apply + (map clause-count (cons clause kept)))
                     (changes evidence (target-of clause))))
              kept
              (append kept (list clause))))
        '()
        (stable-sort clauses (lambda (a b) (> (merit evidence a) (merit evidence b))))))

(define (safe? evidence clause causes)
  "Return true unless a change that none of CAUSES tells of may yet fall in the same tick as
that of CLAUSE.  It will not if such ticks would be rare, or if they would have been seen.
What a change of mode does comes after the rules."
  (let* ((target (target-of clause))
         (others (max 0 (- (changes evidence target) (apply + (map clause-count causes))
                           (count-of evidence '(modes)))))
         (unseen (exp (- (* (clause-count clause) (rate evidence target others))))))
    (< (* unseen (- 1 unseen)) 1/20)))

(define (effect-invariants evidence)
  "The terms of each are (not EVENT), for the other events that change its field."
  (define clauses
    (filter-map (lambda (measure) (effect-clause evidence measure))
                (measures evidence 'effect)))
  (define (about target)
    (let ((causes (causes evidence
                          (filter (lambda (clause) (equal? (target-of clause) target))
                                  clauses))))
      (map (lambda (clause)
             (make-invariant 'effect
                             (map (lambda (other) (list 'not (event-of other)))
                                  (delq clause causes))
                             (list clause)))
           (filter (lambda (clause) (safe? evidence clause causes)) causes))))
  (append-map about (delete-duplicates (map target-of clauses))))
