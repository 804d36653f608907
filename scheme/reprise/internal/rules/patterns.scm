;;; The records that `define-rule' makes of a rule's patterns and guards, for the matcher.
;;;
;;; A match is a vector of slots, one for each pattern: its event, its entity or its
;;; aggregate.  All the user's code in a rule is procedures of those slots.

(define-module (reprise internal rules patterns)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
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
            of-kind
            make-summary
            summary-name
            summary-value
            summary-within
            summary-last
            make-guard
            guard-source
            guard-test
            guard-meaning
            guard-timings
            make-term
            term-field
            evaluate
            fixed?
            reads?
            reads-only?
            make-equality
            equality?
            equality-terms
            equality-total?
            make-timing
            timing?
            timing-relation
            timing-slots
            timing-ranges
            meanings
            index-key
            unfilled
            blank-slots
            filling
            fill!
            fail-in-rule))

;; An absence is a `not' pattern.  An aggregate is a `count', a `sum' or the like.
(define-record-type <pattern>
  (%make-pattern kind slot source variable subject guards summary timings)
  pattern?
  (kind pattern-kind)                   ;`event', `absence', `aggregate', `state' or `test'
  (slot pattern-slot)
  (source pattern-source)
  (variable pattern-variable)           ;a name; for a state, one or #f for each term
  (subject pattern-subject)             ;an event's handle, or (roles . owners) for a state
  (guards pattern-guards)
  (summary pattern-summary)             ;of an aggregate
  (timings pattern-timings))            ;those of its guards that tie its event to another

(define (timed? pattern)
  "Return true if a time relation ties the event of PATTERN to another."
  (pair? (pattern-timings pattern)))

(define (of-kind patterns . kinds)
  (filter (lambda (pattern) (memq (pattern-kind pattern) kinds)) patterns))

;; What an aggregate computes, and over which events.
(define-record-type <summary>
  (make-summary name value within last)
  summary?
  (name summary-name)                   ;`count', `sum' and so on
  (value summary-value)                 ;these three are terms, or #f
  (within summary-within)
  (last summary-last))

(define-record-type <guard>
  (make-guard source test meaning inner-timings)
  guard?
  (source guard-source)
  (test guard-test)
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
  (make-equality terms total?)
  equality?
  (terms equality-terms)                ;two, neither of which can fail
  (total? equality-total?))             ;whether it takes any values, as `=' does not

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

(define (meanings kind? patterns)
  "Return those meanings of the guards of PATTERNS that satisfy KIND?."
  (filter kind? (map guard-meaning (append-map pattern-guards patterns))))

(define (index-key value)
  "Return a fixnum that is the same for values that any equality takes to be equal."
  (cond ((and (exact-integer? value) (<= #x-1000000000000000 value #x1000000000000000))
         value)
        ((and (real? value) (inexact? value) (finite? value))
         (index-key (inexact->exact value)))
        ((and (number? value) (not (real? value)))
         (if (zero? (imag-part value))
             (index-key (real-part value))
             (%datum-hash (+ value 0.0))))   ;which is without a -0.0
        (else (or (%datum-hash value) 0))))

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
