;;; The events that a rule remembers.  They are in the world's agenda, under a topic for
;;; each pattern and each value of a field that it is found by, until they cannot matter.

(define-module (reprise internal rules memory)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal events)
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
  "Keep VALUE through LAST-TICK, which may be #f or infinite, or have it ring then."
  (%agenda-put! %rule-memory (plan-owner plan) topic order value
                (and last-tick (< last-tick most-positive-fixnum)
                     (+ (inexact->exact (floor last-tick)) (if alarm? 0 1)))
                alarm?))

(define (erase! plan topic order)
  (%agenda-remove! %rule-memory (plan-owner plan) topic order))

(define* (notes plan topic #:optional (first 0) (last most-positive-fixnum))
  "Return an alist from orders to the values under TOPIC."
  (%agenda-range %rule-memory (plan-owner plan) topic first last))

(define (field-topic pattern field event)
  (if field
      (list (pattern-slot pattern) field (index-key (event-ref event field)))
      (pattern-slot pattern)))

(define (link-topic pattern link match)
  "Return the topic of the events of PATTERN that LINK, or #f, allows in MATCH."
  (if link
      (list (pattern-slot pattern) (link-field link)
            (index-key ((term-value (link-term link)) match)))
      (pattern-slot pattern)))

(define (horizon plan pattern event)
  (define match (blank-match plan))
  (define own (list (pattern-slot pattern)))
  (define (value-of term)
    (and (or (null? (term-slots term)) (equal? (term-slots term) own))
         ((term-value term) match)))
  (vector-set! match (car own) event)
  (min ((plan-horizon plan pattern) value-of) (or (plan-keep plan) +inf.0)))

(define (trim! plan pattern)
  "Forget all but as many events of PATTERN as its #:last takes, if that is fixed."
  (match (and=> (pattern-summary pattern) summary-last)
    ((? identity (? (compose null? term-slots) last))
     (let ((kept (map car (notes plan (pattern-slot pattern)))))
       (for-each (lambda (serial) (erase! plan (pattern-slot pattern) serial))
                 (take kept (max 0 (- (length kept) (ticks-of #:last last (blank-match plan))))))))
    (_ #t)))

(define (remember! plan pattern events)
  "Keep EVENTS, which are this tick's, for as long as PATTERN may want them."
  (define fields (plan-indexes plan pattern))
  (unless (or (null? fields) (null? events))
    (for-each (lambda (event)
                (let ((ticks (horizon plan pattern event)))
                  (when (>= ticks 0)
                    (for-each (lambda (field)
                                (note! plan (field-topic pattern field event) (event-serial event)
                                       (event-content event) (+ (event-end event) ticks)))
                              fields))))
              events)
    (trim! plan pattern)))

(define* (recall plan pattern link match #:optional (first 0) (last most-positive-fixnum))
  "Return the events of PATTERN that LINK allows in MATCH, with serials from FIRST to LAST."
  (map (match-lambda
         ((serial . content) (content->event (pattern-subject pattern) serial content)))
       (notes plan (link-topic pattern link match) first last)))
