;;; Finding the invariants of components, resources and variables.

(define-module (reprise internal learn field-invariants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn invariants)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal learn ranges)
  #:use-module (reprise internal learn subjects)
  #:use-module (srfi srfi-1)
  #:export (field-invariants))

(define (in subject) (matching (subject-terms subject)))

(define (arrivals evidence owner subject)
  (count-of evidence '(arrivals) (matching (cons owner (subject-terms subject)))))

(define (rows evidence owner subject)
  (count-of evidence '(rows) (matching (cons owner (subject-terms subject)))))

(define (entities evidence owner subject)
  "Return at least how many entities of SUBJECT there have been."
  (apply max (arrivals evidence owner subject)
         (highs (spreads-of evidence '(rows)
                            (matching (cons owner (subject-terms subject)))))))

(define (walled? clause)
  (let ((span (- (clause-seen-high clause) (clause-seen-low clause))))
    (< 0 (- (clause-high clause) (clause-low clause)) (* 21/20 span))))

(define (as-tight? wide narrow)
  "Return true if the clause WIDE leaves hardly more room than NARROW."
  (let ((slack (* 2/5 (max (- (clause-seen-high wide) (clause-seen-low wide))
                           (abs (clause-seen-high wide))))))
    (and (or (walled? wide) (not (walled? narrow)))
         (>= (clause-low wide) (- (clause-low narrow) slack))
         (<= (clause-high wide) (+ (clause-high narrow) slack)))))

;;; Values.

(define (place? evidence owner field)
  "Return true if FIELD seems to say where something is.  For one kind of thing, that is up
to the level and the player."
  (and (memq field '(x y z)) (not (eq? owner 'velocity))
       (or (eq? owner 'position)
           (let ((all (total-spread (spreads-of evidence (list 'value owner field)))))
             (< (- (spread-low all)) (/ (spread-high all) 3))))))

(define (wall-clause evidence owner field subject)
  "Return a clause with no margin, if FIELD keeps coming to rest at both ends of its range.
Places that are not whole numbers would never agree by chance."
  (define measure (list 'value owner field))
  (define spreads (spreads-of evidence measure (in subject)))
  (define rests (spreads-of evidence (list 'rest owner field) (in subject)))
  (define (wall extremes)
    (and (= (first (extremes rests)) (first (extremes spreads)))
         (if (and (place? evidence owner field) (zero? (unit-of measure spreads)))
             (>= (reached-by (extremes rests)) 3)
             (pinned? (extremes rests)))
         (tight-limit (first (extremes rests)) (width spreads))))
  (and (pair? rests) (or (eq? owner 'position) (games-own? owner)) (finite? (width spreads))
       (let ((low (wall negated-lows)) (high (wall highs)))
         (and low high (clause measure spreads #:low (- low) #:high high)))))

(define (roams? evidence owner field subject)
  "Return true if SUBJECT moves, and comes to both ends of its range in half of the play."
  (define spreads (spreads-of evidence (list 'value owner field) (in subject)))
  (define (usual? extremes)
    (<= (- (first extremes) (list-ref extremes (quotient fold-count 2)))
        (/ (width spreads) 50)))
  (and (> (length spreads) (quotient fold-count 2))
       (>= (count-of evidence (list 'step owner field) (in subject)) fewest-changes)
       (usual? (highs spreads)) (usual? (negated-lows spreads))))

(define (margin-clause evidence owner field subject renewed?)
  (define measure (list 'value owner field))
  (define spreads (spreads-of evidence measure (in subject)))
  (define steps (total-spread (spreads-of evidence (list 'step owner field) (in subject))))
  ;; A value that just stays is in many folds, but is evidence only once.
  (define fresh (spreads-of evidence (list 'fresh owner field) (in subject)))
  (define (limited? extremes forth back)
    ;; What only ever goes one way is a score, unless new entities keep starting afresh.
    ;; And what is added up in small steps goes as far as its player takes it, unless the
    ;; game stops it.
    (and (or renewed? (positive? (back steps)))
         (or (not steps) (memq field '(x y z)) (not (< 0 (forth steps) (/ (width fresh) 4)))
             (firm? extremes (width fresh)))))
  (define (fall steps) (- (spread-low steps)))
  (define (counts-down?)
    "Is this a whole number such as health, whose entity goes rather than show a zero?"
    (and renewed? steps (negative? (spread-high steps)) (= (unit-of measure spreads) 1)
         (< 0 (spread-low (total-spread spreads)) (+ (fall steps) 1))
         (>= (reached-by (negated-lows spreads)) 3)))
  (and=> (and (pair? fresh) (not (constant? fresh))
              (range-clause measure fresh
                            #:low? (and (limited? (negated-lows fresh) fall spread-high)
                                        (not (sinks? evidence spreads)))
                            #:high? (and (limited? (highs fresh) spread-high fall)
                                         (not (rises? evidence spreads)))))
         (lambda (found)
           (let ((whole (widened-clause found spreads (lambda (_ count) count))))
             (and (says-something? whole)
                  (if (and (< (clause-low whole) 1) (counts-down?))
                      (with-end whole 'low (clause-seen-low whole) 1)
                      whole))))))

(define (bounds-clause evidence owner field subject)
  (define spreads (spreads-of evidence (list 'value owner field) (in subject)))
  (define renewed? (>= (arrivals evidence owner subject) fewest-changes))
  (define all? (null? (subject-terms subject)))
  (and (pair? spreads) (not (constant? spreads))
       (or renewed?
           (>= (count-of evidence (list 'step owner field) (in subject)) fewest-changes))
       (or all? (not (subject-passing? subject)))
       (or (wall-clause evidence owner field subject)
           (and (or all? (not (place? evidence owner field))
                    (roams? evidence owner field subject))
                (margin-clause evidence owner field subject renewed?)))))

(define (constant-clause evidence owner field subject)
  "Return a clause if FIELD, which changes in others, always has one value in SUBJECT."
  (define measure (list 'value owner field))
  (define spreads (spreads-of evidence measure (in subject)))
  (and (>= (length spreads) 3) (constant? spreads)
       ;; How often it would have changed, at the rate of all.
       (>= (* (count-of evidence measure) (rows evidence owner subject))
           (* fewest-changes (rows evidence owner widest-subject)))
       (>= (arrivals evidence owner subject) 5)
       (let ((value (spread-low (first spreads))))
         (and (or (zero? value) (not (or (place? evidence owner field)
                                         (eq? (type-of owner field) 'entity))))
              (clause measure spreads #:low value #:high value)))))

(define (states-clauses evidence owner field subject)
  (and (>= (count-of evidence (list 'value owner field)) fewest-changes)
       (or (>= (entities evidence owner subject) 3)
           (>= (count-of evidence (list 'value owner field) (in subject)) fewest-changes))
       (state-clauses evidence
                      (filter (lambda (state)
                                (equal? (take state 3) (list 'state owner field)))
                              (measures evidence 'state))
                      (in subject))))

;;; Steps.

(define (steady-clause evidence owner field subject)
  (define values (spreads-of evidence (list 'value owner field)))
  (and (games-own? owner) (null? (subject-terms subject))
       (>= (length values) 3) (>= (entities evidence owner subject) 3)
       (zero? (count-of evidence (list 'value owner field)))
       ;; A zero that has stayed so may be a count that has not begun.
       (not (and (constant? values) (zero? (spread-low (first values)))))
       (clause (list 'step owner field) (list (make-spread 0 0 0 0 0)) #:low 0 #:high 0)))

(define (with-rests spreads)
  (map (lambda (spread) (join-spreads spread (make-spread 0 0 0 0 0))) spreads))

(define (one-at-a-time? evidence owner field subject)
  "Return true if two changes of FIELD would have been seen in one tick, were that possible.
If they come when they like, some come closer than any did."
  (let ((changes (count-of evidence (list 'step owner field) (in subject)))
        (pauses (spreads-of evidence (list 'pause owner field) (in subject))))
    (< (exp (- (/ (* changes changes (max 1 (spread-low (total-spread pauses))))
                  1.0 (rows evidence owner subject))))
       significance)))

(define (step-clause evidence owner field subject)
  (define measure (list 'step owner field))
  (define values (spreads-of evidence (list 'value owner field) (in subject)))
  (define steps (with-rests (spreads-of evidence measure (in subject))))
  (define changes (apply + (map spread-count steps)))
  (define (useful seen limit) (and (< (abs seen) (/ (width values) 2)) limit))
  (cond ((or (< changes fewest-changes) (grows? evidence steps)
             (and (subject-passing? subject) (pair? (subject-terms subject))))
         #f)
        (else
         (match (if (one-at-a-time? evidence owner field subject)
                    (range-clause measure steps #:share 1/4)
                    (range-clause measure steps #:share 1 #:tight? #f))
           (#f #f)
           (found (let ((low (useful (clause-seen-low found) (clause-low found)))
                        (high (useful (clause-seen-high found) (clause-high found))))
                    ;; A leap one way, as to a checkpoint, may next be the other way.
                    (and (finite? (clause-low found)) (finite? (clause-high found))
                         (or low high)
                         (clause measure steps #:low low #:high high
                                 #:firm? (clause-firm? found)))))))))

;;; Two fields as one vector.

(define (length-clause evidence measure subject)
  "Return a clause for MEASURE, a `length' or a `stride', if each of its fields alone has
all but reached it.  The limit is then a circle, whose corners a range for each would miss."
  (match-let* (((kind owner . fields) measure)
               (spreads (spreads-of evidence measure (in subject))))
    (define (its kind field) (spreads-of evidence (list kind owner field) (in subject)))
    (define (reaches? field)
      (match (its (if (eq? kind 'length) 'value 'step) field)
        (() #f)
        (all (let ((most (first (highs spreads))))
               (and (> (first (highs all)) (* 9/10 most))
                    (> (first (negated-lows all)) (* 9/10 most))
                    (or (eq? kind 'length) (< most (/ (width (its 'value field)) 2))))))))
    (and (>= (length spreads) 3) (not (subject-passing? subject))
         (>= (count-of evidence measure (in subject)) fewest-changes)
         (every reaches? fields) (firm? (highs spreads) (first (highs spreads)))
         (and=> (upper-limit (highs spreads) (first (highs spreads)) 0)
                (lambda (limit) (clause measure spreads #:high limit))))))

(define (as-short? wide narrow)
  (<= (clause-high wide) (* 6/5 (clause-high narrow))))

;;; Times.

(define (time-clause evidence measure subject)
  (define spreads (spreads-of evidence measure (in subject)))
  (define ended (filter (compose positive? spread-count) spreads))
  (and (not (and=> (second measure) real-time-set?))
       (every symbol? (subject-terms subject))
       (>= (apply + (map spread-count ended)) 3)
       ;; Two long times would hardly agree by chance.
       (>= (length ended) (if (> (first (highs ended)) 50) 2 3))
       (let ((limit (time-limit-of evidence ended)))
         (and limit (<= (first (highs spreads)) (+ (first (highs ended)) 1))
              (clause measure spreads #:high limit)))))

(define (restless? evidence measure subject)
  "Return true if the number of MEASURE has changed in all but every tick, and by steps
that keep away from zero.  If they come as near to it as chance takes them, it is one more."
  (match-let (((_ _ owner field _) measure))
    (and (every (lambda (spread) (<= (spread-high spread) 3))
                (spreads-of evidence measure (in subject)))
         (match (negated-lows (spreads-of evidence (list 'size owner field) (in subject)))
           (() #f)
           (least (firm? least (- (first least))))))))

(define (in-main-modes evidence measures)
  "Return MEASURES, each in just the mode that has seen the most of it."
  (filter (lambda (measure)
            (eq? measure
                 (reduce (lambda (a b)
                           (if (> (count-of evidence a) (count-of evidence b)) a b))
                         #f
                         (filter (lambda (other) (equal? (cddr other) (cddr measure)))
                                 measures))))
          measures))

(define (as-soon? wide narrow)
  (<= (clause-high wide) (* 2 (clause-high narrow))))

;;; All of them.

(define (population-invariant evidence measure)
  (let* ((spreads (spreads-of evidence measure))
         (most (highs spreads)))
    (and (games-own? (second measure))
         (>= (count-of evidence measure) (max (* 2 fewest-changes) (* 3 (first most))))
         (>= (first most) 3) (not (grows? evidence spreads))
         (and=> (upper-limit most (first most) 1 #:share 1/2 #:least 3)
                (lambda (limit)
                  (make-invariant 'population '()
                                  (list (clause measure spreads #:high limit
                                                #:firm? (firm? most 0)))))))))

(define (grouped kind found)
  "Return an invariant of KIND for each subject in FOUND, an alist from them to clauses."
  (map (lambda (subject)
         (make-invariant kind (subject-terms subject)
                         (filter-map (match-lambda
                                       ((its . clause) (and (eq? its subject) clause)))
                                     found)))
       (delete-duplicates (map car found) eq?)))

(define (each kind found)
  (map (match-lambda
         ((subject . clauses)
          (make-invariant kind (subject-terms subject)
                          (if (list? clauses) clauses (list clauses)))))
       found))

(define (owner-invariants evidence owner subjects)
  (define (own kind position)
    (filter (lambda (measure) (eq? (list-ref measure position) owner))
            (measures evidence kind)))
  (define* (for-fields types find implies? #:optional (subjects subjects))
    (append-map (match-lambda
                  ((_ _ field)
                   (if (memq (type-of owner field) types)
                       (unimplied subjects
                                  (lambda (subject) (find evidence owner field subject))
                                  implies?)
                       '())))
                (own 'value 1)))
  (define (timed kind wanted?)
    (append-map (lambda (measure)
                  (each kind (unimplied subjects
                                        (lambda (subject)
                                          (and (wanted? measure subject)
                                               (time-clause evidence measure subject)))
                                        as-soon?)))
                (in-main-modes evidence (own kind 2))))
  (define (vectors kind)
    (append-map (lambda (measure)
                  (each kind (unimplied subjects
                                        (lambda (subject)
                                          (length-clause evidence measure subject))
                                        as-short?)))
                (own kind 1)))
  (define (short-lived? mode component)
    (time-clause evidence (list 'lasts mode component) widest-subject))
  (append (grouped 'bounds (for-fields '(f64 f32 i32) bounds-clause as-tight?
                                       (if (eq? owner 'position)
                                           (cons widest-subject
                                                 (filter (compose pair? subject-terms)
                                                         subjects))
                                           subjects)))
          (vectors 'length)
          (vectors 'stride)
          (grouped 'steady (for-fields '(f64 f32 i32) steady-clause as-tight?))
          (grouped 'step (for-fields '(f64 f32 i32) step-clause as-tight?))
          (each 'constant
                ;; The engine's fields tell something only if a tag brings their value.
                (filter (lambda (found)
                          (or (not (memq owner '(sprite body)))
                              (positive? (clause-count (cdr found)))))
                        (for-fields '(f64 f32 i32 bool entity) constant-clause (const #t))))
          (each 'states (for-fields '(symbol) states-clauses
                                    (lambda (wide narrow)
                                      (<= (length wide) (* 3/2 (length narrow))))))
          (timed 'lasts (lambda (measure subject)
                          (and (games-own? owner)
                               (not (any (lambda (term)
                                           (short-lived? (second measure) term))
                                         (subject-terms subject))))))
          (timed 'stays
                 (match-lambda*
                   (((and measure (_ mode _ field state)) subject)
                    (and (cond ((numeric? owner field) (restless? evidence measure subject))
                               ((eq? (type-of owner field) 'symbol) (symbol? state))
                               (else #t))
                         (not (any (lambda (component) (short-lived? mode component))
                                   (cons owner (subject-terms subject))))))))))

(define (variable-invariant evidence measure)
  (match measure
    ((_ (? list? module) name)
     (and (>= (count-of evidence measure) fewest-changes)
          (and=> (margin-clause evidence module name widest-subject #f)
                 (lambda (clause) (make-invariant 'bounds '() (list clause))))))
    (_ #f)))

(define (field-invariants evidence)
  (define subjects-of (subject-finder evidence))
  (append (append-map (lambda (owner) (owner-invariants evidence owner (subjects-of owner)))
                      (delete-duplicates (map third (measures evidence 'lasts))))
          (filter-map (lambda (measure) (population-invariant evidence measure))
                      (measures evidence 'population))
          (filter-map (lambda (measure) (variable-invariant evidence measure))
                      (measures evidence 'step))))
