;;; Matching rules that have event patterns.
;;;
;;; Each new event is joined with earlier ones from the rule's memory, so a combination of
;;; events is found once: when its newest comes.  If an event that a `not' pattern rules out
;;; could still come, the match waits until its deadline (waiting.scm).  Guards that may
;;; read the world are not tried until the rule would fire.

(define-module (reprise internal rules joins)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules times)
  #:use-module (reprise internal rules waiting)
  #:use-module (srfi srfi-1)
  #:export (match-events))

(define (possible? meaning slots)
  "Return false if the events in SLOTS are sure to fail the guard with MEANING."
  (if (equality? meaning)
      (match (equality-terms meaning)
        ((a b) (eqv? (index-key (evaluate a slots)) (index-key (evaluate b slots)))))
      (let ((ranges (map (lambda (term) (try-range term slots))
                         (timing-ranges meaning))))
        (or (memq #f ranges) (timing-holds? meaning ranges slots)))))

(define (may-match? plan slots)
  "Return false if the events in SLOTS are sure never to make a match of PLAN."
  (or (null? (plan-checks plan))
      (every (lambda (check) (possible? check slots)) (plan-checks plan))))

(define (for-each-combination plan seed event slots proceed)
  "Call PROCEED on SLOTS, which are blank, filled in with each way to join earlier events to
EVENT, which fills the pattern SEED."
  (fill! slots seed event)
  (let join ((joins (plan-joins plan seed)))
    (match joins
      (() (proceed slots))
      (((pattern . join-key) . rest)
       (trace plan slots pattern '(no-event))
       (let try ((others (recall plan pattern join-key slots 0 (- (event-serial event) 1))))
         (unless (null? others)
           (unless (own-event? plan slots (car others))
             (fill! slots pattern (car others))
             (join rest)
             (fill! slots pattern unfilled))
           (try (cdr others)))))))
  (fill! slots seed unfilled))

(define (for-each-seed visit plan events-of)
  "Call VISIT on each pattern of PLAN that one of this tick's events fits, and that event,
in the order of the events."
  (define (events pattern) (events-of (pattern-subject pattern)))
  (define (earlier? a b) (< (event-serial (cdr a)) (event-serial (cdr b))))
  (define (add pattern seeds)
    (merge! seeds (map (lambda (event) (cons pattern event)) (events pattern)) earlier?))
  (match (plan-positives plan)
    ((only) (for-each (lambda (event) (visit only event)) (events only)))
    (patterns (for-each (match-lambda ((pattern . event) (visit pattern event)))
                        (fold add '() patterns)))))

(define (match-events plan events-of due fire)
  "Call FIRE on the slots of each match of PLAN that is complete in this tick.  EVENTS-OF
gives this tick's events of a type, which have been remembered, and DUE has the key and the
serial of each match whose wait is over."
  (define now (present-time))
  (define serial (first-serial (%world-tick #f)))
  (define intervals-in (interval-finder plan))
  (define blank (blank-match plan))
  (define (finish slots deferred)
    (for-each-completion plan (plan-patterns plan) slots deferred fire))
  (define (finish-or-wait slots)
    (match (intervals-in slots)
      (#f #t)
      (intervals (let ((deadline (deadline-of plan intervals slots)))
                   (cond ((reached? deadline now) (finish slots #f))
                         (else (set! serial (+ serial 1))
                               (wait! plan slots intervals deadline serial)))))))
  (define (start slots)
    (if (and (pair? (plan-awaited plan)) (may-match? plan slots))
        (for-each-completion plan (plan-prefix plan) slots #f finish-or-wait)
        (finish slots #f)))
  (for-each (lambda (pattern)
              (for-each (lambda (event) (check-waiting! plan pattern event))
                        (events-of (pattern-subject pattern))))
            (plan-awaited plan))
  (for-each (match-lambda ((key serial) (wake! plan key serial finish)))
            (sort! due (lambda (a b) (< (second a) (second b)))))
  (for-each-seed (lambda (seed event) (for-each-combination plan seed event blank start))
                 plan events-of))
