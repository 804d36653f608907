;;; Finding the invariants of components and resources.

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

(define (as-tight? wide narrow)
  "Return true if the clause WIDE leaves hardly more room than NARROW."
  (let ((slack (* 2/5 (max (- (clause-seen-high wide) (clause-seen-low wide))
                           (abs (clause-seen-high wide))))))
    (and (>= (clause-low wide) (- (clause-low narrow) slack))
         (<= (clause-high wide) (+ (clause-high narrow) slack)))))

;;; Values.

(define (place? evidence owner field)
  "Return true if FIELD seems to say where something is.  For one kind of thing, that is up
to the level and the player."
  (and (memq field '(x y z)) (not (eq? owner 'velocity))
       (or (eq? owner 'position)
           (let ((all (total-spread (spreads-of evidence (list 'value owner field)))))
             (< (- (spread-low all)) (/ (spread-high all) 3))))))

(define (bounds-clause evidence owner field subject)
  (define measure (list 'value owner field))
  (define spreads (spreads-of evidence measure (in subject)))
  (define steps (total-spread (spreads-of evidence (list 'step owner field) (in subject))))
  (define renewed? (>= (arrivals evidence owner subject) fewest-changes))
  (define (limited? back)
    ;; What only ever goes one way is a score, unless new entities keep starting afresh.
    (or renewed? (back steps)))
  (and (pair? spreads) (not (constant? spreads))
       (or renewed? (and steps (>= (spread-count steps) fewest-changes)))
       (or (null? (subject-terms subject))
           (not (or (subject-passing? subject) (place? evidence owner field))))
       ;; A value that just stays is in many folds, but is evidence only once.
       (let ((fresh (spreads-of evidence (list 'fresh owner field) (in subject))))
         (and=> (and (pair? fresh) (not (constant? fresh))
                     (range-clause measure fresh
                                   #:low? (and (limited? (compose positive? spread-high))
                                               (not (sinks? evidence spreads)))
                                   #:high? (and (limited? (compose negative? spread-low))
                                                (not (rises? evidence spreads)))))
                (lambda (found)
                  (let ((whole (widened-clause found spreads (lambda (_ count) count))))
                    (and (says-something? whole) whole)))))))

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

(define (step-clause evidence owner field subject)
  (define measure (list 'step owner field))
  (define values (spreads-of evidence (list 'value owner field) (in subject)))
  (define steps (with-rests (spreads-of evidence measure (in subject))))
  (define changes (apply + (map spread-count steps)))
  (define chances (rows evidence owner subject))
  (define (useful seen limit) (and (< (abs seen) (/ (width values) 2)) limit))
  (cond ((or (< changes fewest-changes) (grows? evidence steps)
             (and (subject-passing? subject) (pair? (subject-terms subject))))
         #f)
        (else
         ;; Two changes that are rare may yet fall in one tick.
         (match (range-clause measure steps
                              #:share (if (< (* changes changes) (* 5 chances)) 1 1/4))
           (#f #f)
           (found (let ((low (useful (clause-seen-low found) (clause-low found)))
                        (high (useful (clause-seen-high found) (clause-high found))))
                    ;; A leap one way, as to a checkpoint, may next be the other way.
                    (and (finite? (clause-low found)) (finite? (clause-high found))
                         (or low high)
                         (clause measure steps #:low low #:high high
                                 #:firm? (clause-firm? found)))))))))

;;; Times.

(define (time-clause evidence measure subject)
  (define spreads (spreads-of evidence measure (in subject)))
  (define ended (filter (compose positive? spread-count) spreads))
  (and (not (and=> (second measure) real-time-set?))
       (every symbol? (subject-terms subject))
       (>= (apply + (map spread-count ended)) 3)
       ;; Two long times would hardly agree by chance.
       (>= (length ended) (if (> (first (highs ended)) 50) 2 3))
       (let ((limit (time-limit-of ended)))
         (and limit (<= (first (highs spreads)) (+ (first (highs ended)) 1))
              (clause measure spreads #:high limit)))))

(define (restless? evidence measure subject)
  "Return true if the number of MEASURE has changed in all but every tick."
  (every (lambda (spread) (<= (spread-high spread) 3))
         (spreads-of evidence measure (in subject))))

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
  (define (short-lived? mode component)
    (time-clause evidence (list 'lasts mode component) widest-subject))
  (append (grouped 'bounds (for-fields '(f64 f32 i32) bounds-clause as-tight?
                                       (if (eq? owner 'position) (list widest-subject)
                                           subjects)))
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

(define (field-invariants evidence)
  (define subjects-of (subject-finder evidence))
  (append (append-map (lambda (owner) (owner-invariants evidence owner (subjects-of owner)))
                      (delete-duplicates (map third (measures evidence 'lasts))))
          (filter-map (lambda (measure) (population-invariant evidence measure))
                      (measures evidence 'population))))
