;;; Rules about events.  Each new event is joined with earlier ones, through the indexes,
;;; so a combination is found once: by its newest.  If an event that it rules out could
;;; still come, it waits for its deadline.  Guards that may read the world are left until
;;; the rule would fire.

(define-module (reprise internal rules joins)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal events)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules waiting)
  #:use-module (srfi srfi-1)
  #:export (match-events
            waiting-deadlines))

(define (possible? meaning slots)
  "Return false if the events in SLOTS are sure to fail the guard with MEANING."
  (if (equality? meaning)
      (match (equality-terms meaning)
        ((a b) (eqv? (index-key (evaluate a slots)) (index-key (evaluate b slots)))))
      (let ((ranges (map (lambda (term) (foreseen-range term slots))
                         (timing-ranges meaning))))
        (or (memq #f ranges) (timing-holds? meaning ranges slots)))))

(define (promising? plan slots)
  "Return false if the events in SLOTS are sure never to make a match of PLAN."
  (with-phase 'rule (every (lambda (check) (possible? check slots)) (plan-checks plan))))

(define (for-each-combination plan seed event proceed)
  "Call PROCEED on the slots of each way to join earlier events to EVENT, which fills the
pattern SEED."
  (define slots (blank-match plan))
  (fill! slots seed event)
  (let join ((steps (plan-joins plan seed)))
    (match steps
      (() (proceed slots))
      (((pattern . link) . rest)
       (trace plan slots pattern '(no-event))
       (for-each (lambda (other)
                   (unless (own-event? plan slots other)
                     (fill! slots pattern other)
                     (join rest)
                     (fill! slots pattern unfilled)))
                 (recall plan pattern link slots 0 (- (event-serial event) 1)))))))

(define (seeds plan events-of)
  "Return a pair of each of this tick's events, in order, and each pattern that it fits."
  (define (earlier? a b) (< (event-serial (car a)) (event-serial (car b))))
  (fold (lambda (pattern seeds)
          (merge! seeds
                  (map (lambda (event) (cons event pattern))
                       (events-of (pattern-subject pattern)))
                  earlier?))
        '() (plan-positives plan)))

(define (waiting-deadlines plan)
  "Return the deadline of each match of PLAN that is waiting."
  (map cadr (notes plan 'waiting)))

(define (match-events plan events-of due fire)
  "Call FIRE on the slots of each match of PLAN that is complete in this tick.  EVENTS-OF
gives this tick's events of a type, which have been remembered, and DUE has the serials of
the matches whose wait is over."
  (define now (%world-tick #f))
  (define serial (first-serial now))
  (define (finish slots suspects)
    (for-each-completion plan (plan-patterns plan) slots suspects fire))
  (define (finish-or-wait slots ranges)
    (let ((deadline (deadline-of plan ranges slots)))
      (cond ((<= deadline now) (finish slots #f))
            (else (set! serial (+ serial 1))
                  (wait! plan slots ranges deadline serial)))))
  (define (start slots)
    (if (and (pair? (plan-awaited plan)) (promising? plan slots))
        (for-each (match-lambda ((slots . ranges) (finish-or-wait slots ranges)))
                  (ways-to-wait plan slots))
        (finish slots #f)))
  (for-each (lambda (pattern)
              (for-each (lambda (event) (tell-waiting! plan pattern event))
                        (events-of (pattern-subject pattern))))
            (plan-awaited plan))
  (for-each (lambda (serial) (wake! plan serial finish)) due)
  (for-each (match-lambda ((event . seed) (for-each-combination plan seed event start)))
            (seeds plan events-of)))
