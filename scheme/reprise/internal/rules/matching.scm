;;; Matching a rule's patterns against the world as it is now, once its events are chosen:
;;; states, tests, absences and aggregates, each with its guards.

(define-module (reprise internal rules matching)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules forbidden-intervals)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules retention)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (%events-unknown-until
            call-tracing
            tracing?
            trace
            failed-guard
            own-event?
            for-each-completion))

;; #f, or a procedure that is told how far each match gets, for ,why-not.
(define %tracer (make-fluid #f))

(define (call-tracing tracer thunk)
  (with-fluid* %tracer tracer thunk))

(define (tracing?)
  (fluid-ref %tracer))

(define-syntax-rule (trace plan slots pattern outcome)
  (let ((tracer (fluid-ref %tracer)))
    (when tracer
      (tracer plan slots pattern outcome))))

(define (failed-guard guards slots)
  "Return the first of GUARDS that is false of SLOTS, or #f."
  (match guards
    (() #f)
    ((guard . rest) (if ((guard-test guard) slots) (failed-guard rest slots) guard))))

(define (own-event? plan slots event)
  "Return true if EVENT fills one of the event patterns of PLAN in SLOTS."
  (let loop ((patterns (plan-positives plan)))
    (and (pair? patterns)
         (let ((other (filling slots (car patterns))))
           (or (and (not (eq? other unfilled))
                    (= (event-serial other) (event-serial event)))
               (loop (cdr patterns)))))))

(define (passes? pattern guards slots event)
  "Put EVENT in the slot of PATTERN, and return true if GUARDS then hold."
  (fill! slots pattern event)
  (not (failed-guard guards slots)))

(define (state-candidates plan pattern slots)
  "Return the entities that may fill the state PATTERN, or a list of #f if it needs none."
  (let* ((query ((plan-query plan pattern)))
         (chosen (filling slots pattern))
         (join-key (plan-join-key plan pattern))
         (wanted (if (and join-key (eq? chosen unfilled))
                     (join-key-value join-key slots)
                     chosen)))
    (cond ((query-once? query) '(#f))
          ((eq? wanted unfilled) (%matches (query-with query) (query-without query)))
          ((and (exact-integer? wanted) (visit-entity wanted query (const #t)))
           (list wanted))
          (else '()))))

(define (window plan pattern slots)
  "Return the events that the aggregate PATTERN is over, before its guards."
  (define (option keyword accessor)
    (and=> (accessor (pattern-summary pattern))
           (lambda (term) (ticks-of keyword term slots))))
  (let* ((within (option #:within summary-within))
         (newest (option #:last summary-last))
         (since (lambda (tick)
                  (recall plan pattern (plan-join-key plan pattern) slots
                          (first-serial tick) most-positive-fixnum)))
         (events (cond ((not within) (since 0))
                       ((scaled?)
                        (drop-while (lambda (event) (>= (age event) within)) (since 0)))
                       (else (since (max 0 (+ (- (%world-tick #f) within) 1)))))))
    (if newest (take-right events (min newest (length events))) events)))

(define (aggregate-items name items)
  "Return what the aggregate NAME makes of ITEMS, or `unfilled' if nothing."
  (case name
    ((count) (length items))
    ((collect) items)
    (else (match (remove real? items)
            (() #t)
            ((item . _) (fail-in-rule "`~a' is of real numbers, not ~s" name item)))
          (case name
            ((sum) (fold + 0 items))
            ((mean) (if (null? items) unfilled (/ (fold + 0 items) (length items))))
            ((least) (reduce min unfilled items))
            ((most) (reduce max unfilled items))))))

(define (summarize plan pattern slots)
  "Return the value of the aggregate PATTERN, or `unfilled' if it has none."
  (let* ((summary (pattern-summary pattern))
         (term (summary-value summary)))
    (aggregate-items (summary-name summary)
                     (reverse! (fold (lambda (event items)
                                       (if (passes? pattern (pattern-guards pattern)
                                                    slots event)
                                           (cons (and term (evaluate term slots)) items)
                                           items))
                                     '() (window plan pattern slots))))))

(define (present? plan pattern slots deferred)
  "Return true if there is an event that the absence PATTERN rules out."
  (define (among? events guards)
    (any (lambda (event)
           (and (not (own-event? plan slots event)) (passes? pattern guards slots event)))
         events))
  (match (and deferred (assq pattern deferred))
    (#f (among? (recall plan pattern (plan-join-key plan pattern) slots
                        0 most-positive-fixnum)
                (pattern-guards pattern)))
    ((_ . events) (among? events (plan-open-guards plan pattern)))))

;; #f, or the last instant whose events are not known, as after a lost report.
(define %events-unknown-until (make-fluid #f))

(define (events-missing? plan pattern slots)
  "Return true if the absence or aggregate PATTERN may be about events that are not known."
  (define until (fluid-ref %events-unknown-until))
  (define now (and until (present-time)))
  (define (unknown? time) (reached? time (instant-time until)))
  (define (kept-from)
    (let ((ends (map (lambda (positive) (filling slots positive)) (plan-positives plan))))
      (- (reduce max now (map end-time ends)) (or (plan-keep plan) +inf.0))))
  (and until
       (match (pattern-summary pattern)
         (#f (and (timed? pattern)
                  (unknown? (max (absence-first-time pattern slots) (kept-from)))))
         (summary
          (let ((within (summary-within summary))
                (newest (summary-last summary)))
            (and (or (not within) (unknown? (- now (ticks-of #:within within slots) -1)))
                 (or (not newest)
                     (< (length (window plan pattern slots))
                        (ticks-of #:last newest slots)))
                 (or (fixed? within) (fixed? newest)
                     (unknown? (- now (plan-keep plan))))))))))

(define (for-each-completion plan patterns slots deferred proceed)
  "Call PROCEED on SLOTS each time that they have been filled in so as to satisfy PATTERNS.
DEFERRED is #f; or if the match has waited, an alist from the absences that it waited for to
the events that met their time relations, and whose other guards are yet to be tried."
  (define (try-guards pattern rest)
    (match (failed-guard (pattern-guards pattern) slots)
      (#f (visit rest))
      (guard (trace plan slots pattern (list 'guard guard)))))
  (define (try pattern rest)
    (case (pattern-kind pattern)
      ((event test) (try-guards pattern rest))
      ((state)
       (trace plan slots pattern '(no-entity))
       (for-each (lambda (entity)
                   (fill! slots pattern entity)
                   (try-guards pattern rest))
                 (state-candidates plan pattern slots)))
      ((absence)
       (cond ((events-missing? plan pattern slots)
              (trace plan slots pattern '(events-missing)))
             ((present? plan pattern slots deferred) (trace plan slots pattern '(present)))
             (else (fill! slots pattern unfilled)
                   (visit rest))))
      ((aggregate)
       (cond ((events-missing? plan pattern slots)
              (trace plan slots pattern '(events-missing)))
             (else (fill! slots pattern (summarize plan pattern slots))
                   (if (eq? (filling slots pattern) unfilled)
                       (trace plan slots pattern '(empty))
                       (visit rest)))))))
  (define visit
    (match-lambda
      (() (proceed slots))
      ((pattern . rest) (let ((before (filling slots pattern)))
                          (try pattern rest)
                          (fill! slots pattern before)))))
  (visit patterns))
