;;; Matches that wait to see whether an event comes.  Each is in the agenda under a serial
;;; number, with an alarm at its deadline; and that number is also under the topic of the
;;; events that could cancel it.
;;;
;;; An event that meets an absence's time relations cancels the match at once if the other
;;; guards read only events.  Otherwise it is kept as a suspect, until the rule would fire.

(define-module (reprise internal rules waiting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal events)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (ways-to-wait
            deadline-of
            wait!
            tell-waiting!
            wake!))

;;; A match that waits is kept as (DEADLINE SLOTS VIGIL ...).  There is a vigil for each
;;; awaited absence: (RANGES SUSPECT ...).

(define (pack event) (cons (event-serial event) (event-content event)))

(define (unpack pattern packed)
  (match packed
    ((serial . content) (content->event (pattern-subject pattern) serial content))))

(define (pack-slots plan slots)
  (map (lambda (pattern)
         (let ((value (filling slots pattern)))
           (case (pattern-kind pattern)
             ((event) (pack value))
             ((state) (and (not (eq? value unfilled)) (list value)))
             (else #f))))
       (plan-patterns plan)))

(define (unpack-slots plan packed-slots)
  (list->vector (map (lambda (pattern packed)
                       (cond ((not packed) unfilled)
                             ((eq? (pattern-kind pattern) 'event) (unpack pattern packed))
                             (else (car packed))))
                     (plan-patterns plan) packed-slots)))

(define (waiting plan serial)
  (assv-ref (notes plan 'waiting serial serial) serial))

;;; How long to wait.

(define (ranges-to-wait-by plan slots)
  "Return a list of the ranges in SLOTS of each absence that PLAN awaits.  If one is no
number, raise an error; or return #f if the patterns before it do not match anyway."
  (define (ranges pattern)
    (absence-ranges pattern (lambda (term) (foreseen-range term slots))))
  (define (complain pattern)
    (define (check term) (check-range (evaluate term slots)))
    (for-each-completion plan (take (plan-patterns plan) (pattern-slot pattern)) slots #f
                         (lambda (_) (absence-ranges pattern check)))
    #f)
  (let ((all (map ranges (plan-awaited plan))))
    (and (every (lambda (pattern ranges)
                  (or (not (any (lambda (numbers) (memq #f numbers)) ranges))
                      (complain pattern)))
                (plan-awaited plan) all)
         all)))

(define (ways-to-wait plan slots)
  "Return a pair of slots and their ranges for each way through the preface of PLAN."
  (define found '())
  (for-each-completion plan (plan-preface plan) slots #f
                       (lambda (slots)
                         (let ((ranges (ranges-to-wait-by plan slots)))
                           (when ranges
                             (set! found (acons (vector-copy slots) ranges found))))))
  (reverse! found))

(define (deadline-of plan ranges slots)
  "Return the tick in which the absences of the match SLOTS, with RANGES, are settled."
  (define (sooner pattern deadline)
    (min deadline (+ (event-end (filling slots pattern)) (or (plan-keep plan) +inf.0))))
  (define (later pattern ranges deadline)
    (max deadline (absence-deadline pattern ranges slots)))
  (let* ((latest (fold later 0 (plan-awaited plan) ranges))
         (deadline (fold sooner latest (plan-positives plan))))
    (if (finite? deadline) (inexact->exact deadline) deadline)))

;;; Waiting.

(define (verdict plan pattern ranges slots event)
  "Return `cancels' if EVENT breaks the absence PATTERN, with RANGES, of the match SLOTS;
`suspect' if it may; and otherwise #f."
  (define (holds? timing ranges) (timing-holds? timing ranges slots))
  ;; An error is for the guards to raise in their turn, if that comes.
  (define (sure?)
    (with-phase 'rule
      (false-if-exception (not (failed-guard (plan-open-guards plan pattern) slots)))))
  (fill! slots pattern event)
  (let ((result
         (cond ((own-event? plan slots event) #f)
               ((not (every holds? (pattern-timings pattern) ranges)) #f)
               ((and (self-contained? plan pattern) (sure?))
                (trace plan slots pattern '(present))
                'cancels)
               (else 'suspect))))
    (fill! slots pattern unfilled)
    result))

(define (wait! plan slots ranges deadline serial)
  "Have the match SLOTS wait under SERIAL until DEADLINE, unless it is ruled out already."
  (define (start-vigil pattern ranges)
    (let loop ((events (recall plan pattern (plan-link plan pattern) slots)) (suspects '()))
      (match events
        (() (cons ranges suspects))
        ((event . rest) (case (verdict plan pattern ranges slots event)
                          ((cancels) #f)
                          ((suspect) (loop rest (cons (pack event) suspects)))
                          (else (loop rest suspects)))))))
  (define (watch! pattern)
    (note! plan (cons 'watch (link-topic pattern (plan-link plan pattern) slots))
           serial #f deadline))
  (let ((vigils (map start-vigil (plan-awaited plan) ranges)))
    (when (every identity vigils)
      (trace plan slots (last (plan-awaited plan)) (list 'waiting deadline))
      (note! plan 'waiting serial (cons* deadline (pack-slots plan slots) vigils)
             deadline #t)
      (for-each watch! (plan-awaited plan)))))

(define (tell-waiting! plan pattern event)
  "Show EVENT, of the absence PATTERN, to the waiting matches that it may concern."
  (define topic
    (cons 'watch (field-topic pattern (and=> (plan-link plan pattern) link-field) event)))
  (define (tell! serial)
    (match (waiting plan serial)
      (#f (erase! plan topic serial))
      ((and entry (deadline slots . vigils))
       (let ((vigil (list-ref vigils (list-index (lambda (other) (eq? other pattern))
                                                 (plan-awaited plan)))))
         (case (verdict plan pattern (car vigil) (unpack-slots plan slots) event)
           ((cancels) (erase! plan 'waiting serial)
                      (erase! plan topic serial))
           ((suspect) (set-cdr! vigil (cons (pack event) (cdr vigil)))
                      (note! plan 'waiting serial entry deadline #t)))))))
  (for-each tell! (map car (notes plan topic))))

(define (wake! plan serial proceed)
  "End the wait of the match SERIAL, and unless it was cancelled, call PROCEED on its slots
and an alist from its awaited absences to their suspects."
  (define (suspects pattern vigil)
    (cons pattern (map (lambda (packed) (unpack pattern packed)) (reverse (cdr vigil)))))
  (match (waiting plan serial)
    (#f #t)
    ((_ slots . vigils)
     (erase! plan 'waiting serial)
     (proceed (unpack-slots plan slots) (map suspects (plan-awaited plan) vigils)))))
