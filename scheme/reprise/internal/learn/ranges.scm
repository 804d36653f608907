;;; The clauses that give a number a range, or a symbol a few values, whether it is a field
;;; of an entity or of an event.

(define-module (reprise internal learn ranges)
  #:use-module (ice-9 match)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn limits)
  #:use-module (srfi srfi-1)
  #:export (fewest-changes
            width
            constant?
            tight-limit
            range-clause
            state-clauses))

;; Fewer show only that play has not got far.
(define fewest-changes 10)

(define (width spreads)
  (let ((all (total-spread spreads)))
    (- (spread-high all) (spread-low all))))

(define (constant? spreads)
  (zero? (width spreads)))

(define (sign? measure spreads)
  (let ((all (total-spread spreads)))
    (and (eq? (car measure) 'value) (= (unit-of measure spreads) 1)
         (= (spread-low all) -1) (= (spread-high all) 1))))

(define (both-ways spreads)
  "Return SPREADS as they would be if all had gone the other way as well."
  (map (lambda (spread)
         (let ((most (max (spread-high spread) (- (spread-low spread)))))
           (make-spread (- most) most 0 0 0)))
       spreads))

(define (mirrored? measure spreads)
  "Return true if MEASURE is of motion, which might as well have been in the other
direction."
  (match measure
    ((or ('step _ (and field (or 'x 'y))) (_ 'velocity field))
     (let ((all (total-spread spreads)))
       (or (eq? field 'x) (eq? (car measure) 'step)
           (>= (* (spread-low all) (spread-high all)) 0))))
    (_ #f)))

(define (tight-limit extreme span)
  "Return EXTREME, or a rounder number just past it: a count from 300 is seen from 299."
  (roundest extreme (+ extreme (if (< span 20) 0 (max 1 (/ span 100)))) 0))

(define* (range-clause measure seen #:key (low? #t) (high? #t) (share 15/100) (tight? #t))
  "Return a clause with the ends of the spreads SEEN that seem to have a limit, or #f if
neither does.  Unless LOW? or HIGH?, that end is not tried.  If TIGHT?, a whole number that
play keeps reaching gets no margin."
  (define spreads (if (mirrored? measure seen) (both-ways seen) seen))
  (define span (width spreads))
  (define (scale extremes)
    (cond ((or (zero? span) (eq? (car measure) 'step)) (abs (first extremes)))
          ((positive? (first extremes)) (max (/ span 4) (min (first extremes) span)))
          (else span)))
  (define (limit extremes)
    (cond ((sign? measure spreads) 1)
          ((and tight? (= (unit-of measure spreads) 1) (pinned? extremes))
           (tight-limit (first extremes) (if (eq? (car measure) 'step) 0 span)))
          (else (upper-limit extremes (scale extremes) (unit-of measure spreads)
                             #:share share))))
  (define (above-zero low)
    "What has kept well above zero, or keeps stopping short of it, is taken to be of a kind
that cannot be negative."
    (if (and (negative? low)
             (> (spread-low (total-spread spreads))
                (if (and (eq? (car measure) 'value)
                         (> (reached-by (negated-lows spreads)) 2))
                    0
                    (/ span 20)))
             (not (memq (last measure) '(x y z))))
        0
        low))
  (define (steady? limit extremes) (or (not limit) (firm? extremes (scale extremes))))
  (and (>= (length spreads) 3) (finite? span)
       (let ((low (and low? (limit (negated-lows spreads))))
             (high (and high? (limit (highs spreads)))))
         ;; Where one end is open, a loose limit at the other is luck.
         (and (or (and low high)
                  (and (or low high)
                       (steady? low (negated-lows spreads)) (steady? high (highs spreads))))
              (clause measure seen #:low (and low (above-zero (- low))) #:high high
                      #:firm? (and (steady? low (negated-lows spreads))
                                   (steady? high (highs spreads))))))))

(define (state-clauses evidence states wanted?)
  "Return a clause for each of the measures STATES, of one field, that the archetypes that
are WANTED? have had; or #f if there may be more.  There may, if one fold alone had any of
them."
  (let* ((spreads (map (lambda (state) (spreads-of evidence state wanted?)) states))
         (seen (filter (compose pair? cdr) (map cons states spreads))))
    (and (any (match-lambda (((_ _ _ state) . _) state)) seen)
         (every (match-lambda
                  (((_ _ _ state) . spreads)
                   (and (not (eq? state #t)) (>= (length spreads) 3))))
                seen)
         (map (match-lambda ((state . spreads) (clause state spreads))) seen))))
