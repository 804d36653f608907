;;; Rules about events.  Each new event is joined with earlier ones, through the indexes,
;;; so a combination is found once: by its newest.  If an event that it rules out could
;;; still come, it waits in the agenda for its deadline.  Guards that may read the world
;;; are left until the rule would fire.

(define-module (reprise internal rules joins)
  #:use-module ((ice-9 match) #:select ((match . destructure) match-lambda))
  #:use-module (reprise internal core)
  #:use-module (reprise internal events)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (match-events
            waiting-deadlines))

;;; Combinations.

(define (possible? meaning match)
  "Return false if the events of MATCH are sure to fail the guard with MEANING."
  (define (value-of term) ((term-value term) match))
  (if (equality? meaning)
      (apply equal? (map (compose index-key value-of) (equality-terms meaning)))
      (let ((ranges (map value-of (timing-ranges meaning))))
        (or (not (every real? ranges))
            (destructure (timing-slots meaning)
              ((a b) (apply related? (timing-relation meaning)
                            (vector-ref match a) (vector-ref match b) ranges)))))))

(define (for-each-combination plan seed event proceed)
  "Call PROCEED on a new match for each way to join earlier events to EVENT, as SEED."
  (define match (blank-match plan))
  (vector-set! match (pattern-slot seed) event)
  (let join ((steps (plan-joins plan seed)))
    (destructure steps
      (() (proceed (vector-copy match)))
      (((pattern . link) . rest)
       (trace plan match pattern '(no-event))
       (for-each (lambda (other)
                   (unless (own-event? plan match other)
                     (vector-set! match (pattern-slot pattern) other)
                     (join rest)
                     (vector-set! match (pattern-slot pattern) unfilled)))
                 (recall plan pattern link match 0 (- (event-serial event) 1)))))))

;;; Waiting.  A match that waits is kept as (DEADLINE SLOTS SUSPECTS), under a serial number
;;; which is also kept under each topic that could cancel it.

(define (pack event) (cons (event-serial event) (event-content event)))

(define (unpack pattern packed)
  (content->event (pattern-subject pattern) (car packed) (cdr packed)))

(define (pack-match plan match)
  (map (lambda (pattern value)
         (case (pattern-kind pattern)
           ((event) (pack value))
           ((state) (and (not (eq? value unfilled)) (list value)))
           (else #f)))
       (plan-patterns plan) (vector->list match)))

(define (unpack-match plan slots)
  (list->vector (map (lambda (pattern packed)
                       (cond ((not packed) unfilled)
                             ((eq? (pattern-kind pattern) 'event) (unpack pattern packed))
                             (else (car packed))))
                     (plan-patterns plan) slots)))

(define (judge plan pattern match event)
  "Return `cancels' if EVENT settles the absence PATTERN of MATCH, `suspect' if it may yet,
and otherwise #f."
  (define (with-event thunk)
    (vector-set! match (pattern-slot pattern) event)
    (let ((result (with-phase 'rule (thunk))))
      (vector-set! match (pattern-slot pattern) unfilled)
      result))
  (cond ((own-event? plan match event) #f)
        ((not (self-contained? plan pattern)) 'suspect)
        (else (with-event (lambda ()
                            (and (not (failed-guard pattern match))
                                 (begin (trace plan match pattern '(present)) 'cancels)))))))

(define (wait! plan match deadline serial)
  (define (suspects-of pattern)
    "Return the slot of PATTERN and its suspects so far, or #f if one has come."
    (let* ((events (recall plan pattern (plan-link plan pattern) match))
           (verdicts (map (lambda (event) (judge plan pattern match event)) events)))
      (and (not (memq 'cancels verdicts))
           (cons (pattern-slot pattern)
                 (filter-map (lambda (event verdict) (and verdict (pack event))) events verdicts)))))
  (let ((suspects (map suspects-of (plan-awaited plan))))
    (when (every identity suspects)
      (trace plan match (last (plan-awaited plan)) (list 'waiting deadline))
      (note! plan 'waiting serial (list deadline (pack-match plan match) suspects) deadline #t)
      (for-each (lambda (pattern)
                  (note! plan (list 'watch (link-topic pattern (plan-link plan pattern) match))
                         serial #t deadline))
                (plan-awaited plan)))))

(define (waiting plan serial)
  (assv-ref (notes plan 'waiting serial serial) serial))

(define (tell-waiting! plan pattern event)
  "Show EVENT, of the absence PATTERN, to the waiting matches that it may concern."
  (define topic
    (list 'watch (field-topic pattern (and=> (plan-link plan pattern) link-field) event)))
  (define (suspecting suspects)
    (map (lambda (entry)
           (if (= (car entry) (pattern-slot pattern)) (append entry (list (pack event))) entry))
         suspects))
  (for-each (match-lambda
              ((serial . _)
               (destructure (waiting plan serial)
                 (#f (erase! plan topic serial))
                 ((deadline slots suspects)
                  (case (judge plan pattern (unpack-match plan slots) event)
                    ((cancels) (erase! plan 'waiting serial)
                               (erase! plan topic serial))
                    ((suspect) (note! plan 'waiting serial
                                      (list deadline slots (suspecting suspects)) deadline #t)))))))
            (notes plan topic)))

(define (waiting-deadlines plan)
  (map cadr (notes plan 'waiting)))

(define (deadline-of plan match)
  (let ((latest (fold (lambda (pattern latest) (max latest (absence-deadline pattern match)))
                      0 (plan-awaited plan)))
        (oldest (apply min (map (lambda (pattern) (event-end (vector-ref match (pattern-slot pattern))))
                                (plan-positives plan)))))
    (inexact->exact (min latest (+ oldest (or (plan-keep plan) most-positive-fixnum))))))

;;; A tick.

(define (match-events plan events-of due fire)
  "Call FIRE on each match of PLAN that is complete in this tick.  EVENTS-OF gives this
tick's events of a type, which have been remembered; DUE lists the matches whose time is up."
  (define now (%world-tick #f))
  (define serial (first-serial now))
  (define (finish match suspects)
    (for-each-completion plan (plan-patterns plan) match suspects fire))
  (define (wake! serial)
    (destructure (waiting plan serial)
      (#f #t)
      ((_ slots suspects)
       (erase! plan 'waiting serial)
       (finish (unpack-match plan slots)
               (map (lambda (pattern entry)
                      (cons (car entry) (map (lambda (packed) (unpack pattern packed)) (cdr entry))))
                    (plan-awaited plan) suspects)))))
  (define (with-deadlines match)
    "Return a pair of a match and its deadline for each way through the preface."
    (let ((found '()))
      (for-each-completion plan (plan-preface plan) match #f
                           (lambda (match)
                             (set! found (acons (vector-copy match) (deadline-of plan match) found))))
      (reverse found)))
  (define (begin! match)
    (if (and (pair? (plan-awaited plan))
             (with-phase 'rule (every (lambda (check) (possible? check match)) (plan-checks plan))))
        (for-each (match-lambda
                    ((match . (? (lambda (deadline) (<= deadline now)))) (finish match #f))
                    ((match . deadline) (set! serial (+ serial 1))
                                        (wait! plan match deadline serial)))
                  (with-deadlines match))
        (finish match #f)))
  (for-each (lambda (pattern)
              (for-each (lambda (event) (tell-waiting! plan pattern event))
                        (events-of (pattern-subject pattern))))
            (plan-awaited plan))
  (for-each wake! due)
  (for-each (match-lambda ((event . seed) (for-each-combination plan seed event begin!)))
            (reduce (lambda (later earlier)
                      (merge earlier later
                             (lambda (a b) (< (event-serial (car a)) (event-serial (car b))))))
                    '()
                    (map (lambda (seed)
                           (map (lambda (event) (cons event seed))
                                (events-of (pattern-subject seed))))
                         (plan-positives plan)))))
