;;; Finding the invariants of events.

(define-module (reprise internal learn event-invariants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn ranges)
  #:use-module (srfi srfi-1)
  #:export (occurrences
            role?
            event-invariants))

(define (invariant kind clause)
  (and clause (make-invariant kind '() (list clause))))

(define (occurrences evidence role)
  (count-of evidence (list 'burst role)))

(define (role? evidence role)
  "Return true if ROLE has no field, or one that all but always names an entity."
  (match role
    ((_ . #f) #t)
    ((event . _) (> (count-of evidence (list 'entity role))
                    (* 9/10 (occurrences evidence (cons event #f)))))))

;;; Fields.

(define (number-field? evidence event field)
  (and (eq? (kind-of event) 'event) (not (role? evidence (cons event field)))))

(define (number-clause evidence measure)
  (let ((spreads (spreads-of evidence measure)))
    (and (>= (count-of evidence measure) fewest-changes) (>= (length spreads) 3)
         (finite? (width spreads))
         (if (and (constant? spreads) (exact? (spread-low (first spreads))))
             (clause measure spreads #:low (spread-low (first spreads))
                     #:high (spread-low (first spreads)))
             (and (not (grows? evidence spreads)) (range-clause measure spreads))))))

(define (differences evidence)
  (filter-map (match-lambda
                ((and measure (_ event from to))
                 (define (spreads field) (spreads-of evidence (list 'value event field)))
                 (and (number-field? evidence event from) (number-field? evidence event to)
                      (< (* 3 (width (spreads-of evidence measure)))
                         (min (width (spreads from)) (width (spreads to))))
                      (invariant 'difference (number-clause evidence measure)))))
              (measures evidence 'difference)))

(define (fields evidence differences)
  (define (in-difference? event field)
    (any (lambda (difference)
           (match (clause-measure (first (invariant-clauses difference)))
             ((_ its . fields) (and (eq? its event) (memq field fields)))))
         differences))
  (define (states event field)
    (filter (lambda (state) (equal? (take state 3) (list 'state event field)))
            (measures evidence 'state)))
  (filter-map (match-lambda
                ((and measure (_ event field))
                 (and (number-field? evidence event field)
                      (not (in-difference? event field))
                      (>= (occurrences evidence (cons event #f)) fewest-changes)
                      (match (state-clauses evidence (states event field) (const #t))
                        (#f (invariant 'bounds (number-clause evidence measure)))
                        (clauses (make-invariant 'states '() clauses))))))
              (measures evidence 'value)))

;;; Rates.

(define (floor-depth evidence role least)
  "Return how far above LEAST one must go for enough gaps of ROLE to show that something
keeps them from being shorter; or #f.  If nothing did, each of those might as well have been
as far below it."
  (let loop ((measures (sort (filter (match-lambda
                                       ((_ its ticks)
                                        (and (equal? its role) (near-least? ticks least))))
                                     (measures evidence 'short-gap))
                             (lambda (a b) (< (third a) (third b)))))
             (chance 1))
    (match measures
      (() #f)
      ((measure . rest)
       (let ((chance (* chance (expt 0.5 (count-of evidence measure)))))
         (if (< chance significance) (- (third measure) least) (loop rest chance)))))))

(define (rate evidence role)
  (define (spreads kind) (spreads-of evidence (list kind role)))
  (define (by-gap)
    (let ((least (spread-low (total-spread (spreads 'gap)))))
      (and=> (and (>= least 4) (floor-depth evidence role least))
             (lambda (depth)
               (let ((margin (max (/ least 6) (* 2 depth))))
                 (invariant 'gap (clause (list 'gap role) (spreads 'gap)
                                         #:low (- (roundest (- margin least)
                                                            (- (+ margin (/ least 4)) least)
                                                            1)))))))))
  (define (by-burst)
    (let ((most (highs (spreads 'burst))))
      (and (not (grows? evidence (spreads 'burst)))
           (and=> (upper-limit most (first most) 1 #:share 1 #:least 3)
                  (lambda (limit)
                    (invariant 'burst (clause (list 'burst role) (spreads 'burst)
                                              #:high limit #:firm? #f)))))))
  (and (>= (count-of evidence (list 'gap role)) (* 2 fewest-changes))
       (>= (length (spreads 'gap)) 3)
       (or (by-gap) (by-burst))))

(define (rates evidence)
  "Return one for each event that has any: for an entity if that can be."
  (define roles
    (filter (lambda (role) (role? evidence role)) (map second (measures evidence 'gap))))
  (filter-map (lambda (event)
                (let ((its (filter (lambda (role) (eq? (car role) event)) roles)))
                  (any (lambda (role) (rate evidence role))
                       (append (filter cdr its) (remove cdr its)))))
              (delete-duplicates (map car roles))))

;;; Pairs.

(define (mean-gap evidence role)
  "Return the mean time between two of ROLE, or between any if none came twice."
  (let ((gaps (count-of evidence (list 'gap role))))
    (if (zero? gaps)
        (evidence-ticks evidence)
        (max 1 (/ (count-of evidence (list 'busy role)) gaps)))))

(define (pair-of-roles? evidence a b)
  (and (role? evidence a) (role? evidence b) (positive? (occurrences evidence b))
       (or (equal? a b) (not (eq? (car a) (car b))))))

(define (about-entities? evidence event)
  "Return true if EVENT has entities, which a level may be without."
  (any (match-lambda ((_ role) (and (eq? (car role) event) (role? evidence role))))
       (measures evidence 'entity)))

(define (window evidence measure limit)
  "Return how many ticks the second role of MEASURE, a delay, has had to come in by chance.
That is LIMIT, unless it always took as long, and does not keep time of itself."
  (match-let* (((_ mode a b) measure)
               (answers (spreads-of evidence (list 'answer mode a b)))
               (gaps (spreads-of evidence (list 'gap b)))
               (ticks (+ (width answers) 1)))
    (if (and (>= (count-of evidence measure) fewest-changes)
             (> (count (lambda (gap) (> (width (list gap)) (* 10 ticks))) gaps)
                (/ (length gaps) 2)))
        (min limit ticks)
        limit)))

(define (often-lapses? evidence a b)
  "Return true if the entity of A often goes without B.  A rule would then seem to say that
B always comes, and would say only that the entity does not last."
  (> (* 10 (count-of evidence (list 'lapse a b)))
     (count-of evidence (list 'answer #f a b))))

(define (follow-clause evidence measure)
  (match-let* (((_ mode a b) measure)
               (spreads (spreads-of evidence measure))
               (answers (spreads-of evidence (list 'answer #f a b)))
               (answered (count-of evidence measure))
               ;; Where all are in one fold, the later ones check the first.
               (limit (and (>= answered 2) (or (pair? (cdr answers)) (<= (width answers) 1))
                           (pair-of-roles? evidence a b)
                           (or (equal? a b) (not (often-lapses? evidence a b)))
                           (not (and mode (real-time-set? mode)))
                           (time-limit-of evidence (filter (compose positive? spread-count)
                                                           spreads)))))
    (and limit (< (spread-high (total-spread spreads)) limit)
         (if (equal? a b)
             (and (>= answered (* 2 fewest-changes)) (< limit (* 2 (mean-gap evidence a)))
                  (or (cdr a) (not (about-entities? evidence (car a)))))
             (let ((chance (/ (window evidence measure limit) 1.0 (mean-gap evidence b))))
               ;; Two that keep time would agree again and again, by one chance.
               (and (< chance 1/2) (< (expt chance answered) significance))))
         (clause measure spreads #:high limit))))

(define (between-clause evidence measure)
  (match-let* (((_ a b) measure)
               (spreads (spreads-of evidence measure))
               (as (occurrences evidence a))
               (bs (occurrences evidence b)))
    (and (not (equal? a b)) (pair-of-roles? evidence a b)
         (zero? (spread-high (total-spread spreads))) (>= (length spreads) 3)
         (>= (count-of evidence measure) (* 2 fewest-changes))
         (<= bs (* (if (cdr a) 3 3/2) as))
         (< (expt (/ bs 1.0 (+ as bs)) (count-of evidence measure)) significance)
         (clause measure spreads #:high 0))))

(define (untried-tags evidence clause)
  "Return terms that leave out an entity that has gained a tag, such as that it is dying,
with which the event of CLAUSE has never come.  That may cut off an answer that is due at
once, in a coincidence that this play did not have."
  (match-let* (((_ _ a _) (clause-measure clause))
               (archetypes (archetypes-of evidence '(rows))))
    (define (had component) (count-of evidence (list 'had a component)))
    (define usual
      (filter (lambda (component) (> (* 10 (had component)) (* 9 (occurrences evidence a))))
              (own-names 'component)))
    (define (gained? tag)
      (any (lambda (archetype)
             (and ((matching (cons tag usual)) archetype)
                  (member (delq tag archetype) archetypes)))
           archetypes))
    (if (and (pair? usual) (<= (clause-seen-high clause) 1))
        (filter-map (lambda (tag) (and (zero? (had tag)) (gained? tag) (list 'not tag)))
                    (own-names 'component))
        '())))

(define (run-clause evidence lapse)
  "Return a clause for how many of one event may come without another, if that is the
outcome of some of them: it is about the same entity, and there are many such entities."
  (match-let* (((_ a b) lapse)
               (measure `(run (,(car a) . #f) (,(car b) . #f)))
               (spreads (spreads-of evidence measure))
               (tries (occurrences evidence a))
               (outcomes (occurrences evidence b))
               (answered (count-of evidence (list 'answer #f a b))))
    (and (not (equal? a b)) (pair-of-roles? evidence a b) (often-lapses? evidence a b)
         (>= (- outcomes (count-of evidence (list 'gap b))) (* 2 fewest-changes))
         (>= answered (max (* 9/10 outcomes) (/ tries 4))) (< answered tries)
         ;; A run that bad luck would not explain is up to the player.
         (let ((unlucky (/ (log (/ significance tries)) (log (- 1 (/ answered tries))))))
           (and (<= (first (highs spreads)) (* 3/2 unlucky))
                (clause measure spreads
                        #:high (roundest (* 3 unlucky) (* 5 unlucky) 1)))))))

(define (roles-of clause) (take-right (clause-measure clause) 2))
(define (events-of clause) (map car (roles-of clause)))

(define (best-for-each-pair clauses)
  "Return one of CLAUSES for each two events: about an entity, and in one mode, if it can."
  (define (merit clause)
    (* (clause-count clause)
       (if (cdar (roles-of clause)) 4 1)
       (match (clause-measure clause) (('delay (not #f) . _) 2) (_ 1))))
  (delete-duplicates (stable-sort clauses (lambda (a b) (> (merit a) (merit b))))
                     (lambda (a b) (equal? (events-of a) (events-of b)))))

(define (without-chains clauses)
  "Return CLAUSES, less those from A to C for which there are two, from A to B and B to C."
  (fold (lambda (clause kept)
          (match-let* (((a c) (events-of clause))
                       (others (delete (list a c) (map events-of kept))))
            (if (any (match-lambda
                       ((from b)
                        (and (eq? from a) (not (eq? a c)) (member (list b c) others))))
                     others)
                (delq clause kept)
                kept)))
        clauses (reverse clauses)))

(define (pairs evidence kind find)
  (without-chains (best-for-each-pair (filter-map (lambda (measure) (find evidence measure))
                                                  (measures evidence kind)))))

(define (event-invariants evidence)
  (let ((differences (differences evidence)))
    (append differences
            (fields evidence differences)
            (rates evidence)
            (map (lambda (clause)
                   (make-invariant 'delay (untried-tags evidence clause) (list clause)))
                 (pairs evidence 'delay follow-clause))
            (map (lambda (clause) (invariant 'repeat clause))
                 (pairs evidence 'repeat between-clause))
            (map (lambda (clause) (invariant 'run clause))
                 (pairs evidence 'lapse run-clause)))))
