;;; Invariants: what has always held in some play, as plain data.  Each becomes one rule.
;;;
;;; An invariant is about the entities that match its terms, and has a clause for each
;;; measure (see evidence.scm) that it limits.  A new kind needs to be found, in
;;; field-invariants.scm or event-invariants.scm; a weight, in ranking.scm; and its text, in
;;; rule-text.scm.

(define-module (reprise internal learn invariants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-invariant
            invariant-kind
            invariant-terms
            invariant-clauses
            invariant-names
            clause
            clause-measure
            clause-seen-low
            clause-seen-high
            clause-low
            clause-high
            clause-count
            clause-firm?
            matching
            unit-of
            time-limit-of
            widened-clause
            says-something?
            widened
            invariant->datum
            datum->invariant))

(define-record-type <invariant>
  (make-invariant kind terms clauses)
  invariant?
  (kind invariant-kind)
  (terms invariant-terms)               ;each COMPONENT or (not COMPONENT)
  (clauses invariant-clauses))

(define-immutable-record-type <clause>
  (make-clause measure seen-low seen-high low high count firm?)
  clause?
  (measure clause-measure)
  (seen-low clause-seen-low)
  (seen-high clause-seen-high)
  (low clause-low)                      ;the limits, which may be infinite
  (high clause-high)
  (count clause-count)
  (firm? clause-firm?))

(define* (clause measure spreads #:key low high (firm? #t))
  (let ((all (total-spread spreads)))
    (make-clause measure (spread-low all) (spread-high all) (or low -inf.0) (or high +inf.0)
                 (spread-count all) firm?)))

(define (invariant-names invariant)
  "Return the components, resources, events and modes that INVARIANT is about."
  (define (names measure)
    (match measure
      (((or 'lasts 'stays) mode owner . _) (list mode owner))
      (('delay mode (first . _) (next . _)) (list mode first next))
      (((or 'gap 'burst 'repeat) (events . _) ...) events)
      ((_ owner . _) (list owner))))
  (delete-duplicates
   (filter identity
           (append (map (match-lambda ((or ('not name) name) name))
                        (invariant-terms invariant))
                   (names (clause-measure (first (invariant-clauses invariant))))))))

(define (matching terms)
  "Return a test for the archetypes that match TERMS."
  (lambda (archetype)
    (every (match-lambda
             (('not component) (not (memq component archetype)))
             (component (memq component archetype)))
           terms)))

;;; Round limits.

(define (unit-of measure spreads)
  "Return 1 if MEASURE is in whole numbers, or else 0."
  (match measure
    (((or 'value 'step 'difference) owner field . _)
     (match (type-of owner field)
       ('i32 1)
       ('value
        (if (every (lambda (spread) (exact-integer? (spread-high spread))) spreads) 1 0))
       (_ 0)))
    (_ 1)))

(define (round-time ticks)
  "Return TICKS, which has a margin, made up to round seconds if it is long."
  (if (< ticks (seconds 1/2))
      ticks
      (seconds (let ((length (/ ticks (seconds 1)))) (roundest length (* 5/4 length) 0)))))

(define (time-limit-of spreads)
  "Return a limit in ticks for the times in SPREADS, if the game seems to have one."
  (let* ((longest (highs spreads))
         (scale (max (first longest) 50))) ;so that a tick more or less is no difference
    (and (firm? longest scale)
         (round-time (past (first longest) (max 2 (/ (first longest) 5)) 1)))))

;;; Widening.

(define (wider measure spreads seen limit scale)
  "Return LIMIT, or if SEEN is greater, a new one; or infinity if that would say nothing."
  (cond ((<= seen limit) limit)
        ((or (zero? scale) (not (<= (- seen limit) (* 4 scale)))) +inf.0)
        (else (let ((next (past seen (* 15/100 (+ scale (- seen limit)))
                                (unit-of measure spreads))))
                (if (memq (car measure) '(lasts stays delay)) (round-time next) next)))))

(define (widened-clause old spreads add-counts)
  (match (cons old (total-spread spreads))
    ((_ . #f) old)
    ((($ <clause> measure seen-low seen-high low high count firm?) . all)
     (let ((scale (match (list (finite? low) (finite? high))
                    (_ (=> next) (if (eq? (car measure) 'repeat) 0 (next)))
                    ((#t #t) (- high low))
                    ((#f #t) (max (abs high) (- seen-high seen-low)))
                    (_ (if (eq? (car measure) 'gap)
                           (/ (spread-low all) 2)
                           (- seen-high seen-low))))))
       (make-clause measure (min seen-low (spread-low all))
                    (max seen-high (spread-high all))
                    (- (wider measure spreads (- (spread-low all)) (- low) scale))
                    (wider measure spreads (spread-high all) high scale)
                    (add-counts count (spread-count all)) firm?)))))

(define (says-something? clause)
  (if (eq? (car (clause-measure clause)) 'gap)
      (> (clause-low clause) 1)
      (or (finite? (clause-low clause)) (finite? (clause-high clause)))))

(define (widened invariant evidence add-counts)
  "Return INVARIANT with room for EVIDENCE too, or #f if it no longer says anything.
ADD-COUNTS makes one count of an old and a new one."
  (match-let* ((($ <invariant> kind terms old) invariant)
               (spreads (lambda (measure) (spreads-of evidence measure (matching terms))))
               (clauses (map (lambda (clause)
                               (widened-clause clause (spreads (clause-measure clause))
                                               add-counts))
                             old)))
    (match (cons kind (map clause-measure clauses))
      (('states . (and known (('state owner field _) . _)))
       (let ((more (filter (lambda (measure)
                             (and (equal? (take measure 3) (list 'state owner field))
                                  (not (member measure known))
                                  (pair? (spreads measure))))
                           (measures evidence 'state))))
         (and (not (memq #t (map fourth more)))
              (make-invariant kind terms
                              (append clauses
                                      (map (lambda (measure)
                                             (clause measure (spreads measure)))
                                           more))))))
      (_ (and (any says-something? clauses) (make-invariant kind terms clauses))))))

;;; As it is kept in a file.

(define invariant->datum
  (match-lambda
    (($ <invariant> kind terms (($ <clause> measures seen-lows seen-highs lows highs counts)
                                ...))
     (cons* kind terms (zip measures seen-lows seen-highs lows highs counts)))))

(define datum->invariant
  (match-lambda
    (((? symbol? kind) (? list? terms) (and clauses ((_ _ ..1) (? real?) (? real?) (? real?)
                                                     (? real?) (? real?)))
      ..1)
     (make-invariant kind terms
                     (map (lambda (fields) (apply make-clause (append fields '(#t))))
                          clauses)))
    (_ #f)))
