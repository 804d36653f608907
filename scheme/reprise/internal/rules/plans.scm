;;; Planning how to match a rule, much as a database plans a query: which events to keep,
;;; which fields to index them by, and in what order to join them.

(define-module (reprise internal rules plans)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules retention)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-plan
            plan-owner
            plan-patterns
            plan-keep
            plan-positives
            plan-states
            plan-remembered
            plan-awaited
            plan-fixed-ranges?
            plan-prefix
            plan-checks
            plan-types
            plan-join-key
            plan-joins
            plan-indexes
            plan-retention
            join-key-field
            join-key-value
            plan-open-guards
            self-contained?
            infallible?
            plan-query
            blank-match))

;; A join key says that a pattern's FIELD, or its entity, must be equal to TERM.  So what
;; fills the pattern can be looked up, and need not be searched for.
(define-record-type <join-key>
  (make-join-key field term)
  join-key?
  (field join-key-field)
  (term join-key-term))

(define (join-key-value join-key slots)
  (index-key (evaluate (join-key-term join-key) slots)))

;; The plan for one pattern.  Its fields are described at their readers, below.
(define-record-type <subplan>
  (make-subplan join-key joins indexes retention open-guards self-contained? infallible?
                query)
  subplan?
  (join-key subplan-join-key)
  (joins subplan-joins)
  (indexes subplan-indexes)
  (retention subplan-retention)
  (open-guards subplan-open-guards)
  (self-contained? subplan-self-contained?)
  (infallible? subplan-infallible?)
  (query subplan-query))

(define-record-type <plan>
  (%make-plan owner patterns keep positives states remembered awaited fixed-ranges? prefix
              checks subplans)
  plan?
  (owner plan-owner)                    ;its key in the agenda: a hash of the rule's text
  (patterns plan-patterns)
  (keep plan-keep)                      ;the rule's #:keep, or #f
  (positives plan-positives)            ;the patterns that an event fills
  (states plan-states)
  (remembered plan-remembered)          ;the patterns whose events are kept
  (awaited plan-awaited)                ;the absences with time relations
  (fixed-ranges? plan-fixed-ranges?)    ;whether their ranges are the same in all matches
  (prefix plan-prefix)                  ;the patterns that must match before those can wait
  (checks plan-checks)                  ;the guards' meanings that need only the positives
  (subplans plan-subplans))             ;a vector, by slot

(define-syntax-rule (define-planned name documentation accessor)
  (define-inlinable (name plan pattern)
    documentation
    (accessor (vector-ref (plan-subplans plan) (pattern-slot pattern)))))

(define-planned plan-join-key
  "Return the join key of PATTERN, which is not a positive; or #f."
  subplan-join-key)

(define-planned plan-joins
  "Return the positives to join to PATTERN, in order, each paired with a join key or #f."
  subplan-joins)

(define-planned plan-indexes
  "Return the fields by which the events of PATTERN are kept, with #f for all together."
  subplan-indexes)

(define-planned plan-retention
  "Return what `make-retention' gave for PATTERN, or #f if its events are not kept."
  subplan-retention)

(define-planned plan-open-guards
  "Return the guards of PATTERN that are left to try on an event that fits its ranges."
  subplan-open-guards)

(define-planned self-contained?
  "Return true if the open guards of PATTERN can be decided as soon as an event comes."
  subplan-self-contained?)

(define-planned infallible?
  "Return true if the open guards of PATTERN cannot raise an error."
  subplan-infallible?)

(define-planned plan-query
  "Return a thunk for the current query of the state PATTERN."
  subplan-query)

(define (plan-types plan)
  "Return the handles of the events that PLAN mentions."
  (delete-duplicates
   (map pattern-subject (of-kind (plan-patterns plan) 'event 'absence 'aggregate)) eq?))

(define (blank-match plan)
  "Return slots for a match of PLAN, all unfilled."
  (make-vector (vector-length (plan-subplans plan)) unfilled))

(define (state-query pattern)
  (match (pattern-subject pattern)
    ((roles . owners) (make-query roles owners))))

;;; Join keys.

(define (find-join-key pattern equalities known?)
  "Return a join key, made of one of EQUALITIES, from PATTERN to a KNOWN? term; or #f."
  (define (join-key own other)
    (and (term-field own) (reads? own pattern) (not (reads? other pattern)) (known? other)
         (make-join-key (term-field own) other)))
  (any (lambda (equality)
         (match (equality-terms equality) ((a b) (or (join-key a b) (join-key b a)))))
       equalities))

(define (field-of patterns)
  "Return a predicate for the terms that are just a field of an event of PATTERNS."
  (lambda (term) (and (symbol? (term-field term)) (reads-only? term patterns))))

(define (required patterns)
  "Return those of PATTERNS whose guards hold in every match."
  (of-kind patterns 'event 'state 'test))

(define (join-key-of pattern patterns)
  (define own (meanings equality? (list pattern)))
  (define event-field? (field-of (of-kind patterns 'event)))
  (define (earlier? term) (reads-only? term (take patterns (pattern-slot pattern))))
  (case (pattern-kind pattern)
    ((state) (find-join-key pattern (meanings equality? (required patterns))
                            (lambda (term) (or (earlier? term) (event-field? term)))))
    ((absence) (find-join-key pattern own (if (timed? pattern) event-field? earlier?)))
    ;; The newest events of all are not the newest under one key.
    ((aggregate) (and (not (summary-last (pattern-summary pattern)))
                      (find-join-key pattern own earlier?)))
    (else #f)))

(define (join-order seed patterns)
  "Return the other positives of PATTERNS, each paired with a join key to SEED or to one
before it in the list, or with #f if there is none."
  (define equalities (meanings equality? (required patterns)))
  (let loop ((joined (list seed)) (left (delq seed (of-kind patterns 'event))))
    (define (keyed pattern)
      (and=> (find-join-key pattern equalities (field-of joined))
             (lambda (join-key) (cons pattern join-key))))
    (if (null? left)
        '()
        (match (or (any keyed left) (cons (car left) #f))
          ((and next (pattern . _))
           (cons next (loop (cons pattern joined) (delq pattern left))))))))

(define (indexes-of pattern patterns)
  (define (key-from seed) (assq-ref (join-order seed patterns) pattern))
  (delete-duplicates
   (map (lambda (join-key) (and=> join-key join-key-field))
        (case (pattern-kind pattern)
          ((event) (map key-from (delq pattern (of-kind patterns 'event))))
          ((absence aggregate) (list (join-key-of pattern patterns)))
          (else '())))))

;;; What can be decided before the rule would fire.

(define (about-only patterns)
  "Return a predicate for the meanings that depend on nothing but the events of PATTERNS."
  (match-lambda
    ((? equality? meaning) (every (field-of patterns) (equality-terms meaning)))
    ((? timing? meaning)
     (and (lset<= = (timing-slots meaning) (map pattern-slot patterns))
          (every (lambda (term) (reads-only? term patterns)) (timing-ranges meaning))))
    (#f #f)))

(define (open-guards pattern)
  (define (settled? timing)
    (and (memq timing (pattern-timings pattern))
         (not (any (lambda (term) (reads? term pattern)) (timing-ranges timing)))))
  (remove (compose settled? guard-meaning) (pattern-guards pattern)))

(define (all-ranges patterns)
  (append-map timing-ranges (append-map pattern-timings patterns)))

(define (prefix patterns awaited)
  "Return PATTERNS, but for absences, up to the last state or aggregate that a range of
AWAITED reads."
  (define (read? pattern) (any (lambda (term) (reads? term pattern)) (all-ranges awaited)))
  (match (filter read? (of-kind patterns 'state 'aggregate))
    (() '())
    ((_ ... final) (of-kind (take patterns (+ (pattern-slot final) 1))
                            'event 'state 'aggregate 'test))))

;;; The whole.

(define (plan-pattern pattern patterns keep)
  (define-derived (query) (state-query pattern))
  (let ((positives (of-kind patterns 'event))
        (indexes (indexes-of pattern patterns))
        (guards (open-guards pattern)))
    (make-subplan (join-key-of pattern patterns)
                  (if (memq pattern positives) (join-order pattern patterns) '())
                  indexes
                  (and (pair? indexes) (make-retention pattern patterns keep))
                  guards
                  (every (about-only (cons pattern positives)) (map guard-meaning guards))
                  (every (lambda (meaning)
                           (and (equality? meaning) (equality-total? meaning)))
                         (map guard-meaning guards))
                  (and (eq? (pattern-kind pattern) 'state) query))))

(define (unwatched source)
  "Return SOURCE without its watches, which must not change the world."
  (match source
    (('watch expression) (unwatched expression))
    ((head . tail) (cons (unwatched head) (unwatched tail)))
    (_ source)))

(define (make-plan name patterns keep)
  "Return the plan of the rule NAME, or raise an error if it cannot have one.  KEEP is its
#:keep, or #f."
  (define positives (of-kind patterns 'event))
  (define awaited (filter timed? (of-kind patterns 'absence)))
  (for-each state-query (of-kind patterns 'state)) ;which checks its terms
  (check-option (or (not keep) (and (exact-integer? keep) (>= keep 0)))
                #:keep "a number of ticks" keep)
  (check-windows patterns)
  (unless keep
    (check-bounded patterns))
  (%make-plan (%datum-hash
               (object->string (list name (unwatched (map pattern-source patterns)) keep)))
              patterns keep positives (of-kind patterns 'state)
              (filter (lambda (pattern) (pair? (indexes-of pattern patterns))) patterns)
              awaited
              (every fixed? (all-ranges awaited)) (prefix patterns awaited)
              (meanings (about-only positives) (required patterns))
              (list->vector (map (lambda (pattern) (plan-pattern pattern patterns keep))
                                 patterns))))
