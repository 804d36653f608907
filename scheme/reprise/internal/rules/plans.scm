;;; Planning how to match one alternative of a rule, much as a database plans a query: what
;;; can be decided when, and how long events are kept.  networks.scm tells the matcher.

(define-module (reprise internal rules plans)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules join-keys)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules retention)
  #:use-module (srfi srfi-1)
  #:export (make-plan
            plan-owner
            plan-patterns
            plan-keep
            plan-positives
            plan-states
            plan-awaited
            plan-prefix
            plan-checks
            plan-fixed-waits?
            plan-types
            plan-retention
            self-contained?))

(define-record-type <plan>
  (%make-plan owner patterns keep positives states awaited prefix checks fixed-waits?
              retentions)
  plan?
  (owner plan-owner)                    ;of its memory: a hash of the rule's text
  (patterns plan-patterns)
  (keep plan-keep)                      ;the rule's #:keep, or #f
  (positives plan-positives)            ;the patterns that an event fills
  (states plan-states)
  (awaited plan-awaited)                ;the absences with time relations
  (prefix plan-prefix)                  ;the patterns that must match before those can wait
  (checks plan-checks)                  ;the guards' meanings that need only the positives
  (fixed-waits? plan-fixed-waits?)      ;whether all matches wait alike, with no checks
  (retentions plan-retentions))

(define (plan-retention plan pattern)
  "Return what `make-retention' gave for PATTERN, or #f if its events are not kept."
  (list-ref (plan-retentions plan) (pattern-slot pattern)))

(define (plan-types plan)
  "Return the handles of the events that PLAN mentions."
  (delete-duplicates (map pattern-subject (about-events (plan-patterns plan))) eq?))

;;; What can be decided before the rule would fire.

(define (about-only patterns)
  "Return a predicate for the meanings that depend on nothing but the events of PATTERNS."
  (match-lambda
    ((? equality? meaning) (every (field-of patterns) (equality-terms meaning)))
    ((? timing? meaning)
     (and (lset<= = (timing-slots meaning) (map pattern-slot patterns))
          (every (lambda (term) (reads-only? term patterns)) (timing-ranges meaning))))
    (#f #f)))

(define (self-contained? plan pattern)
  "Return true if the open guards of PATTERN can be decided as soon as an event comes."
  (every (about-only (cons pattern (plan-positives plan)))
         (map guard-meaning (open-guards pattern))))

(define (all-ranges patterns)
  (append-map timing-ranges (append-map pattern-timings patterns)))

(define (prefix patterns awaited)
  "Return PATTERNS, but for absences, up to the last that is no event and that a range of
AWAITED reads."
  (define (read? pattern) (any (lambda (term) (reads? term pattern)) (all-ranges awaited)))
  (match (filter read? (of-kind patterns 'state 'aggregate 'census 'value))
    (() '())
    ((_ ... final) (lset-difference eq? (take patterns (+ (pattern-slot final) 1))
                                    (of-kind patterns 'absence)))))

;;; The whole.

(define (unwatched source)
  "Return SOURCE without its watches, which must not change the world."
  (match source
    (('watch expression) (unwatched expression))
    ((head . tail) (cons (unwatched head) (unwatched tail)))
    (_ source)))

(define (make-plan name patterns others keep)
  "Return the plan of PATTERNS, in the rule NAME, or raise an error if they cannot have one.
OTHERS are its other alternatives, and KEEP is its #:keep, or #f."
  (define (text patterns) (unwatched (map pattern-source patterns)))
  (define awaited (filter awaited? patterns))
  (define checks (meanings (about-only (positives patterns)) (required patterns)))
  (for-each (lambda (pattern)           ;which checks its terms
              (match (pattern-subject pattern)
                ((roles . owners) (make-query roles owners))))
            (of-kind patterns 'state 'census))
  (check-option (or (not keep) (and (exact-integer? keep) (>= keep 0)))
                #:keep "a number of ticks" keep)
  (check-windows patterns)
  (unless keep
    (check-bounded patterns))
  (%make-plan (%datum-hash (object->string (cons* name (text patterns) keep
                                                  (map text others))))
              patterns keep (positives patterns) (of-kind patterns 'state) awaited
              (prefix patterns awaited) checks
              (and (pair? awaited) (null? checks) (every fixed? (all-ranges awaited)))
              (map (lambda (pattern)
                     (and (pair? (indexes-of pattern patterns))
                          (make-retention pattern patterns keep)))
                   patterns)))
