;;; The records that `define-rule' makes of a rule's patterns and guards, for the matcher.
;;;
;;; A match is a vector of slots, one for each pattern: its event, its entity or its
;;; value.  While a rule expands, these records have syntax and phrases (scopes.scm) where
;;; they will have values and procedures of those slots.

(define-module (reprise internal rules patterns)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (make-pattern
            pattern-kind
            pattern-slot
            pattern-source
            pattern-variable
            pattern-subject
            pattern-guards
            pattern-summary
            pattern-timings
            timed?
            awaited?
            of-kind
            positives
            about-events
            make-summary
            summary-name
            summary-value
            summary-within
            summary-last
            make-guard
            guard-source
            guard-phrase
            guard-meaning
            guard-inner-timings
            guard-timings
            settled?
            open-guards
            make-term
            term-value
            term-slots
            term-field
            evaluate
            fixed?
            reads?
            reads-only?
            make-equality
            equality?
            equality-terms
            equality-test
            make-timing
            timing?
            timing-relation
            timing-slots
            timing-ranges
            meanings
            unfilled
            blank-slots
            filling
            fill!
            fail-in-rule))

;; The kinds are `event', `latest', `state', `test' and `value'; `absence', for a `not'; and
;; for a `count' or the like, `aggregate' if it is of events, and `census' if of entities.
(define-record-type <pattern>
  (%make-pattern kind slot source variable subject guards summary timings)
  pattern?
  (kind pattern-kind)
  (slot pattern-slot)
  (source pattern-source)
  (variable pattern-variable)           ;a name; for a state, one or #f for each term
  (subject pattern-subject)             ;an event's handle, or (roles . owners) for a state
  (guards pattern-guards)
  (summary pattern-summary)             ;of an aggregate, a census or a value
  (timings pattern-timings))            ;those of its guards that tie its event to another

(define (timed? pattern)
  "Return true if a time relation ties the event of PATTERN to another."
  (pair? (pattern-timings pattern)))

(define (of-kind patterns . kinds)
  (filter (lambda (pattern) (memq (pattern-kind pattern) kinds)) patterns))

(define (awaited? pattern)
  (and (eq? (pattern-kind pattern) 'absence) (timed? pattern)))

(define (positives patterns)
  "Return those of PATTERNS that an event fills."
  (of-kind patterns 'event 'latest))

(define (about-events patterns)
  (of-kind patterns 'event 'latest 'absence 'aggregate))

;; What an aggregate computes, and over which events.
(define-record-type <summary>
  (make-summary name value within last)
  summary?
  (name summary-name)                   ;`count', `sum' and so on
  (value summary-value)                 ;these three are terms, or #f
  (within summary-within)
  (last summary-last))

(define-record-type <guard>
  (make-guard source phrase meaning inner-timings)
  guard?
  (source guard-source)
  (phrase guard-phrase)                 ;only while it expands
  (meaning guard-meaning)               ;an equality, a timing, or #f for any other
  (inner-timings guard-inner-timings))  ;under `or', `not' or `if'

;; An expression in a guard or an option, with what the planner needs to know of it.
(define-record-type <term>
  (make-term value slots field)
  term?
  (value term-value)                    ;a procedure of the slots
  (slots term-slots)                    ;those that it reads
  (field term-field))                   ;the field that it is, #t for an entity, or #f

(define-inlinable (evaluate term slots)
  ((term-value term) slots))

(define (fixed? term)
  "Return true if TERM, which may be #f, is one that reads no slot."
  (and term (null? (term-slots term))))

(define (reads? term pattern)
  (memv (pattern-slot pattern) (term-slots term)))

(define (reads-only? term patterns)
  (lset<= = (term-slots term) (map pattern-slot patterns)))

;; The meaning of a guard such as (eqv? a.who b.who).
(define-record-type <equality>
  (make-equality test terms)
  equality?
  (test equality-test)                  ;such as `eqv?'
  (terms equality-terms))               ;two, neither of which can fail

;; The meaning of a guard that is a time relation, such as (after a b 0 60).
(define-record-type <timing>
  (make-timing relation slots ranges)
  timing?
  (relation timing-relation)
  (slots timing-slots)                  ;of its two events
  (ranges timing-ranges))               ;terms

(define (guard-timings guard)
  "Return all the time relations in GUARD."
  (filter timing? (cons (guard-meaning guard) (guard-inner-timings guard))))

(define (make-pattern kind slot source variable subject guards summary)
  (define (own? meaning)
    (and (timing? meaning)
         (= 1 (count (lambda (other) (= other slot)) (timing-slots meaning)))))
  (%make-pattern kind slot source variable subject guards summary
                 (filter own? (map guard-meaning guards))))

(define (settled? guard pattern)
  "Return true if GUARD holds of any event that is within the bounds of the absence
PATTERN."
  (let ((timing (guard-meaning guard)))
    (and (memq timing (pattern-timings pattern))
         (not (any (lambda (term) (reads? term pattern)) (timing-ranges timing))))))

(define (open-guards pattern)
  (remove (lambda (guard) (settled? guard pattern)) (pattern-guards pattern)))

(define (meanings kind? patterns)
  "Return those meanings of the guards of PATTERNS that satisfy KIND?."
  (filter kind? (map guard-meaning (append-map pattern-guards patterns))))

;; What is in a slot that has nothing yet.
(define unfilled (make-symbol "unfilled"))

(define (blank-slots patterns)
  (make-vector (length patterns) unfilled))

(define-inlinable (filling slots pattern)
  (vector-ref slots (pattern-slot pattern)))

(define-inlinable (fill! slots pattern value)
  (vector-set! slots (pattern-slot pattern) value))

(define (fail-in-rule template . arguments)
  "Raise an error at the current rule, where the stack would show only what ran the tick."
  (apply fail-at (and=> (current-activity) activity-place) template arguments))
