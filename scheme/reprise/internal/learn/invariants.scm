;;; Invariants: what has always held in some play, as plain data.  Each becomes one rule.
;;;
;;; An invariant is about the entities that match its terms, and has a clause for each
;;; measure (see evidence.scm) that it limits.  A new kind needs to be found, in
;;; one of the files *-invariants.scm; its names and topics, here; a weight, in ranking.scm;
;;; and its text, in rule-words.scm and rule-text.scm.

(define-module (reprise internal learn invariants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-invariant
            invariant-kind
            invariant-terms
            invariant-clauses
            invariant-measure
            invariant-names
            missing-names
            clause-topics
            with-terms
            with-clauses
            without-clauses
            with-end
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
            refuted?
            invariant->datum
            datum->invariant))

(define-immutable-record-type <invariant>
  (make-invariant kind terms clauses)
  invariant?
  (kind invariant-kind)
  (terms invariant-terms with-terms)    ;each COMPONENT or (not COMPONENT)
  (clauses invariant-clauses with-clauses))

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

(define (invariant-measure invariant)
  (clause-measure (first (invariant-clauses invariant))))

(define (without-clauses unwanted? invariant)
  "Return INVARIANT less its clauses that are UNWANTED?, or #f if that is all of them."
  (match (remove unwanted? (invariant-clauses invariant))
    (() #f)
    (clauses (with-clauses invariant clauses))))

(define (with-end clause end seen limit)
  "Return CLAUSE with SEEN and LIMIT at its END, which is `low' or `high'."
  (match end
    ('low (set-fields clause ((clause-seen-low) seen) ((clause-low) limit)))
    ('high (set-fields clause ((clause-seen-high) seen) ((clause-high) limit)))))

(define (invariant-names invariant)
  "Return the components, resources, events and modes that INVARIANT is about."
  (define (names measure)
    (match measure
      (((or 'lasts 'stays) mode owner . _) (list mode owner))
      (('delay mode (first . _) (next . _)) (list mode first next))
      (((or 'gap 'burst 'repeat 'run) (events . _) ...) events)
      (('effect (event . _) owner . _) (list event owner))
      ((_ owner . _) (list owner))))
  (delete-duplicates
   (filter symbol?
           (append (map (match-lambda ((or ('not name) name) name))
                        (invariant-terms invariant))
                   (names (invariant-measure invariant))))))

(define (clause-fields clause)
  "Return a pair of an owner and a field, for each that CLAUSE is about."
  (define (of owner . fields) (map (lambda (field) (cons owner field)) fields))
  (match (clause-measure clause)
    (((or 'value 'step 'state) owner field . _) (of owner field))
    (('stays _ owner field _) (of owner field))
    (((or 'difference 'length 'stride) . names) (apply of names))
    (('effect role owner field _ amount)
     (filter cdr (cons role (append (of owner field) (apply of (car role) amount)))))
    ((_ . operands) (filter (lambda (role) (and (pair? role) (cdr role))) operands))))

(define (missing-names invariant)
  "Return the names and the pairs of an owner and a field, which INVARIANT is about and the
game no longer has."
  (let ((names (remove kind-of (invariant-names invariant))))
    (append names
            (remove (match-lambda
                      ((owner . field) (or (memq owner names) (type-of owner field))))
                    (delete-duplicates
                     (append-map clause-fields (invariant-clauses invariant)))))))

(define (clause-topics clause)
  "Return what CLAUSE is about, in words that are the same for its other forms."
  (match (clause-measure clause)
    (((or 'value 'state) owner field . _) `((value ,owner ,field)))
    (('length owner . fields) (map (lambda (field) (list 'value owner field)) fields))
    (('stride owner . fields) (map (lambda (field) (list 'step owner field)) fields))
    (((and kind (or 'lasts 'stays)) _ . what) (list (cons kind what)))
    (((or 'gap 'burst) (event . _)) `((rate ,event)))
    (('delay _ (a . _) (b . _)) `((delay ,a ,b)))
    (((and kind (or 'repeat 'run)) (a . _) (b . _)) `((,kind ,a ,b)))
    (('effect (event . _) owner field . _) `((effect ,event ,owner ,field)))
    (measure (list measure))))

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
    (((or 'length 'stride 'effect) . _) 0)
    (_ 1)))

(define (round-time ticks)
  "Return TICKS, which has a margin, made up to round seconds if it is long."
  (if (< ticks (seconds 1/2))
      ticks
      (seconds (let ((length (/ ticks (seconds 1)))) (roundest length (* 5/4 length) 0)))))

(define (time-limit-of evidence spreads)
  "Return a limit in ticks for the times in SPREADS, if the game seems to have one.  What
lasts for most of the longest play may have been cut short only by its end."
  (let* ((longest (highs spreads))
         (scale (max (first longest) 50))) ;so that a tick more or less is no difference
    (and (firm? longest scale) (< (first longest) (* 2/3 (evidence-age evidence)))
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

(define (refuted? invariant)
  "Return true if INVARIANT, which has been widened, no longer says anything."
  (define clauses (invariant-clauses invariant))
  (match (invariant-kind invariant)
    ('states (memq #t (map (compose fourth clause-measure) clauses)))
    ((or 'constant 'effect 'steady)
     (not (every (lambda (clause) (= (clause-low clause) (clause-high clause))) clauses)))
    (_ (not (any says-something? clauses)))))

(define (widened invariant evidence add-counts)
  "Return INVARIANT with room for EVIDENCE too.  ADD-COUNTS makes one count of an old and a
new one."
  (match-let* ((($ <invariant> kind terms old) invariant)
               (spreads (lambda (measure) (spreads-of evidence measure (matching terms))))
               (known (map clause-measure old)))
    (define (new-state? measure)
      (and (eq? kind 'states) (equal? (take measure 3) (take (first known) 3))
           (not (member measure known)) (pair? (spreads measure))))
    (make-invariant kind terms
                    (append (map (lambda (clause)
                                   (widened-clause clause (spreads (clause-measure clause))
                                                   add-counts))
                                 old)
                            (map (lambda (measure) (clause measure (spreads measure)))
                                 (filter new-state? (measures evidence 'state)))))))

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
