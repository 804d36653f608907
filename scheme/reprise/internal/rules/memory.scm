;;; The events that a rule remembers.  They are in the world's agenda, under a topic for
;;; each pattern and each value of a field that it is found by, until they cannot matter.

(define-module (reprise internal rules memory)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal events)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (srfi srfi-1)
  #:export (note!
            erase!
            notes
            field-topic
            link-topic
            remember!
            recall))

(define* (note! plan topic order value #:optional last-tick alarm?)
  "Keep VALUE under TOPIC and ORDER through LAST-TICK, which may be #f or infinite for ever.
With ALARM?, wake the rule of PLAN in that tick, and keep VALUE until it is erased."
  (%agenda-put! %rule-memory (plan-owner plan) topic order value
                (and last-tick (< last-tick most-positive-fixnum)
                     (+ (inexact->exact (floor last-tick)) (if alarm? 0 1)))
                alarm?))

(define (erase! plan topic order)
  (%agenda-remove! %rule-memory (plan-owner plan) topic order))

(define* (notes plan topic #:optional (from 0) (to most-positive-fixnum))
  "Return an alist from the orders FROM to TO, in order, to their values under TOPIC."
  (%agenda-range %rule-memory (plan-owner plan) topic from to))

(define (field-topic pattern field event)
  "Return the topic of EVENT among those of PATTERN that are kept by FIELD, or #f for none."
  (if field
      (list (pattern-slot pattern) field (index-key (event-ref event field)))
      (pattern-slot pattern)))

(define (link-topic pattern link slots)
  "Return the topic of the events of PATTERN that LINK, or #f, allows in SLOTS."
  (if link
      (list (pattern-slot pattern) (link-field link) (link-key link slots))
      (pattern-slot pattern)))

(define (trim! plan pattern)
  "Forget all but as many events of PATTERN as its #:last takes, if that is fixed."
  (let ((limit (and=> (pattern-summary pattern) summary-last))
        (topic (pattern-slot pattern)))
    (when (fixed? limit)
      (let* ((kept (notes plan topic))
             (excess (- (length kept) (ticks-of #:last limit #f))))
        (for-each (match-lambda ((serial . _) (erase! plan topic serial)))
                  (take kept (max 0 excess)))))))

(define (remember! plan pattern events)
  "Keep EVENTS, which are this tick's, for as long as PATTERN may want them."
  (define fields (plan-indexes plan pattern))
  (define (keep! event ticks)
    (when (>= ticks 0)
      (for-each (lambda (field)
                  (note! plan (field-topic pattern field event) (event-serial event)
                         (event-content event) (+ (event-end event) ticks)))
                fields)))
  (unless (or (null? fields) (null? events))
    (for-each keep! events (with-phase 'rule (map ((plan-horizon plan pattern)) events)))
    (trim! plan pattern)))

(define* (recall plan pattern link slots #:optional (from 0) (to most-positive-fixnum))
  "Return the events of PATTERN that LINK allows in SLOTS, with serials FROM to TO."
  (map (match-lambda
         ((serial . content) (content->event (pattern-subject pattern) serial content)))
       (notes plan (link-topic pattern link slots) from to)))
