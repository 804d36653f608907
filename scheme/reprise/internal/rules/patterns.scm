;;; A rule's patterns, as `define-rule' leaves them for the matcher.
;;;
;;; A match is a vector with a slot for each pattern: its event, its entity or its
;;; aggregate.  All the user's code in a rule is procedures of a match.

(define-module (reprise internal rules patterns)
  #:use-module (reprise internal core)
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
            make-term
            term-value
            term-slots
            term-field
            make-equality
            equality?
            equality-terms
            make-timing
            timing?
            timing-relation
            timing-slots
            timing-ranges
            meanings
            index-key
            unfilled))

(define-record-type <pattern>
  (make-pattern kind slot source variable subject guards summary)
  pattern?
  (kind pattern-kind)                   ;`event', `absence', `aggregate', `state' or `test'
  (slot pattern-slot)
  (source pattern-source)
  (variable pattern-variable)           ;a name; for a state, one or #f for each term
  (subject pattern-subject)             ;an event's handle, or (roles . owners) for a state
  (guards pattern-guards)
  (summary pattern-summary))            ;of an aggregate

(define (of-kind patterns . kinds)
  (filter (lambda (pattern) (memq (pattern-kind pattern) kinds)) patterns))

(define-record-type <summary>
  (make-summary name value within last)
  summary?
  (name summary-name)                   ;`count', `sum' and so on
  (value summary-value)                 ;these three are terms, or #f
  (within summary-within)
  (last summary-last))

(define-record-type <guard>
  (make-guard source test meaning)
  guard?
  (source guard-source)
  (test guard-test)
  (meaning guard-meaning))              ;an equality, a timing, or #f for any other

(define-record-type <term>
  (make-term value slots field)
  term?
  (value term-value)
  (slots term-slots)                    ;those that it reads
  (field term-field))                   ;a name if it is just an event's field; #t for an entity

(define-record-type <equality>
  (make-equality terms)
  equality?
  (terms equality-terms))               ;two, neither of which can fail

(define-record-type <timing>
  (make-timing relation slots ranges)
  timing?
  (relation timing-relation)
  (slots timing-slots)                  ;of its two events
  (ranges timing-ranges))               ;terms

(define (meanings kind? patterns)
  "Return those meanings of the guards of PATTERNS that satisfy KIND?."
  (filter kind? (map guard-meaning (append-map pattern-guards patterns))))

(define (index-key value)
  "Return plain data that is the same for values that any equality takes to be equal."
  (cond ((and (real? value) (finite? value)) (inexact->exact value))
        ((boolean? value) value)
        (else (%datum-hash value))))

;; What is in a slot that has nothing yet.
(define unfilled (make-symbol "unfilled"))
