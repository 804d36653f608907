;;; Going through a rule's patterns as the world is now, once its events are chosen.

(define-module (reprise internal rules matching)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal events)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal queries)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (srfi srfi-1)
  #:export (call-tracing
            trace
            failed-guard
            own-event?
            for-each-completion))

;; #f, or a procedure to be told how far each match gets.
(define %tracer (make-fluid #f))

(define (call-tracing tracer thunk)
  (with-fluid* %tracer tracer thunk))

(define-syntax-rule (trace plan match pattern outcome)
  (let ((tracer (fluid-ref %tracer)))
    (when tracer
      (tracer plan match pattern outcome))))

(define (failed-guard pattern match)
  (let loop ((guards (pattern-guards pattern)))
    (cond ((null? guards) #f)
          (((guard-test (car guards)) match) (loop (cdr guards)))
          (else (car guards)))))

(define (own-event? plan match event)
  "Return true if EVENT fills one of the patterns of MATCH."
  (any (lambda (pattern)
         (let ((other (vector-ref match (pattern-slot pattern))))
           (and (not (eq? other unfilled)) (= (event-serial other) (event-serial event)))))
       (plan-positives plan)))

(define (passing pattern match)
  "Return a predicate that puts an event in PATTERN's slot of MATCH, and tries the guards."
  (lambda (event)
    (vector-set! match (pattern-slot pattern) event)
    (not (failed-guard pattern match))))

(define (state-candidates plan pattern match)
  (let* ((query (state-query pattern))
         (chosen (vector-ref match (pattern-slot pattern)))
         (link (plan-link plan pattern))
         (wanted (cond ((not (eq? chosen unfilled)) chosen)
                       (link (index-key ((term-value (link-term link)) match)))
                       (else unfilled))))
    (cond ((query-once? query) '(#f))
          ((eq? wanted unfilled) (%matches (query-with query) (query-without query)))
          ((and (exact-integer? wanted) (visit-entity wanted query (const #t))) (list wanted))
          (else '()))))

(define (window plan pattern match)
  "Return the events that the aggregate PATTERN is over, before its guards."
  (let* ((summary (pattern-summary pattern))
         (count (lambda (keyword term) (and term (ticks-of keyword term match))))
         (within (count #:within (summary-within summary)))
         (last (count #:last (summary-last summary)))
         (events (recall plan pattern (plan-link plan pattern) match
                         (if within (first-serial (max 0 (- (%world-tick #f) within -1))) 0))))
    (if last (take-right events (min last (length events))) events)))

(define (summarize plan pattern match)
  "Return the value of the aggregate PATTERN, or `unfilled' if it has none."
  (define summary (pattern-summary pattern))
  (define passes? (passing pattern match))
  (define value-of (or (and=> (summary-value summary) term-value) (const #t)))
  (let ((values (append-map (lambda (event) (if (passes? event) (list (value-of match)) '()))
                            (window plan pattern match))))
    (case (summary-name summary)
      ((count) (length values))
      ((collect) values)
      (else => (lambda (name)
                 (and=> (find-tail (negate real?) values)
                        (lambda (rest) (fail "`~a' is of real numbers, not ~s" name (car rest))))
                 (cond ((eq? name 'sum) (fold + 0 values))
                       ((null? values) unfilled)
                       ((eq? name 'mean) (/ (fold + 0 values) (length values)))
                       (else (reduce (if (eq? name 'least) min max) #f values))))))))

(define (for-each-completion plan patterns match suspects proceed)
  "Call PROCEED on MATCH each time that it has been filled in so as to satisfy PATTERNS.
SUSPECTS is #f, or if it has waited, an alist from the slots of absences to the events
that may count against them."
  (define (against pattern)
    (or (and suspects (assv-ref suspects (pattern-slot pattern)))
        (recall plan pattern (plan-link plan pattern) match)))
  (define (try-guards pattern rest)
    (let ((guard (failed-guard pattern match)))
      (if guard
          (trace plan match pattern (list 'guard guard))
          (visit rest))))
  (define (visit patterns)
    (if (null? patterns)
        (proceed match)
        (let* ((pattern (car patterns))
               (slot (pattern-slot pattern))
               (before (vector-ref match slot)))
          (case (pattern-kind pattern)
            ((event test) (try-guards pattern (cdr patterns)))
            ((state)
             (trace plan match pattern '(no-entity))
             (for-each (lambda (entity)
                         (vector-set! match slot entity)
                         (try-guards pattern (cdr patterns)))
                       (state-candidates plan pattern match)))
            ((absence)
             (if (any (passing pattern match)
                      (remove (lambda (event) (own-event? plan match event)) (against pattern)))
                 (trace plan match pattern '(present))
                 (begin (vector-set! match slot unfilled)
                        (visit (cdr patterns)))))
            ((aggregate)
             (vector-set! match slot (summarize plan pattern match))
             (if (eq? (vector-ref match slot) unfilled)
                 (trace plan match pattern '(empty))
                 (visit (cdr patterns)))))
          (vector-set! match slot before))))
  (with-phase 'rule (visit patterns)))
