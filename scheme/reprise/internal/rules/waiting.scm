;;; Matches that wait until a deadline, to see whether an event that a `not' pattern (an
;;; absence) rules out will come.
;;;
;;; Each is in the rule's memory with an alarm at its deadline, under a serial number and
;;; the key of the events that could break its first absence.  Under the key for any other
;;; absence is an entry that points to it.
;;;
;;; An event in an absence's forbidden interval cancels the match at once if the absence's
;;; other guards read only events.  Otherwise it is deferred: kept until the rule would
;;; fire, when those guards are tried.

(define-module (reprise internal rules waiting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules forbidden-intervals)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (interval-finder
            deadline-of
            wait!
            check-waiting!
            wake!
            waiting-deadlines))

;;; A match that waits is kept as #(DEADLINE SLOTS WAITS).  There is a wait for each awaited
;;; absence: (INTERVAL DEFERRED-EVENT ...).

(define (pack event) (cons (event-serial event) (event-content event)))

(define (unpack pattern packed)
  (match packed
    ((serial . content) (content->event (pattern-subject pattern) serial content))))

(define-inlinable (map-slots convert plan slots)
  "Return a vector of what CONVERT makes of each pattern of PLAN and its value in SLOTS."
  (let ((new (make-vector (vector-length slots) #f)))
    (let loop ((patterns (plan-patterns plan)))
      (match patterns
        (() new)
        ((pattern . rest) (fill! new pattern (convert pattern (filling slots pattern)))
                          (loop rest))))))

(define (pack-slots plan slots)
  (map-slots (lambda (pattern value)
               (case (pattern-kind pattern)
                 ((event) (pack value))
                 ((state) (and (not (eq? value unfilled)) (list value)))
                 (else #f)))
             plan slots))

(define (unpack-slots plan packed-slots)
  (map-slots (lambda (pattern packed)
               (cond ((not packed) unfilled)
                     ((eq? (pattern-kind pattern) 'event) (unpack pattern packed))
                     (else (car packed))))
             plan packed-slots))

(define-inlinable (waiting-group plan)
  (own-group (car (plan-awaited plan))))

(define (waiting plan key serial)
  (assv-ref (memory-range plan (waiting-group plan) key serial serial) serial))

(define (keep-waiting! plan key serial entry)
  (memory-put! plan (waiting-group plan) key serial entry (vector-ref entry 0) #t))

(define (waiting-deadlines plan)
  "Return the deadline of each match of PLAN that is waiting."
  (filter-map (match-lambda
                ((owner _ _ _ entry _ alarm?)
                 (and alarm? (= owner (plan-owner plan)) (vector-ref entry 0))))
              (%agenda-items (present-memory))))

;;; How long to wait.

(define (awaited-bounds plan slots)
  "Return a list of the time bounds in SLOTS of each absence that PLAN awaits.  If a range
is no number, raise an error; or return #f if the patterns before it do not match anyway."
  (define (ranges pattern)
    (absence-ranges pattern (lambda (term) (try-range term slots))))
  (define (raise-if-reached pattern)
    (define (check term) (check-range (evaluate term slots)))
    (for-each-completion plan (take (plan-patterns plan) (pattern-slot pattern)) slots #f
                         (lambda (_) (absence-ranges pattern check)))
    #f)
  (let ((all (map ranges (plan-awaited plan))))
    (and (every (lambda (pattern ranges)
                  (or (not (any (lambda (numbers) (memq #f numbers)) ranges))
                      (raise-if-reached pattern)))
                (plan-awaited plan) all)
         (map time-bounds (plan-awaited plan) all))))

(define (interval-finder plan)
  "Return a procedure, good for one tick, that takes a match and gives the forbidden
interval of each absence that PLAN awaits; or #f, as `awaited-bounds' does."
  (define common #f)                    ;time bounds that are the same in all matches
  (define (bounds-in slots)
    (let ((found (awaited-bounds plan slots)))
      (when (plan-fixed-ranges? plan)
        (set! common found))
      found))
  (lambda (slots)
    (let loop ((all (or common (bounds-in slots))))
      (if (pair? all) (cons (forbidden-interval (car all) slots) (loop (cdr all))) all))))

(define (deadline-of plan intervals slots)
  "Return the time at which the absences of the match SLOTS, with INTERVALS, are decided."
  (define (sooner pattern deadline)
    (let ((last (+ (end-time (filling slots pattern)) (plan-keep plan))))
      (if (< last deadline) last deadline)))
  (let loop ((patterns (plan-awaited plan)) (intervals intervals) (latest 0))
    (cond ((pair? patterns)
           (let ((deadline (interval-deadline (car intervals) (car patterns) slots)))
             (loop (cdr patterns) (cdr intervals)
                   (if (> deadline latest) deadline latest))))
          ((plan-keep plan) (fold sooner latest (plan-positives plan)))
          (else latest))))

;;; Waiting.

(define (event-effect plan pattern interval slots event)
  "Return `cancels' if EVENT breaks the absence PATTERN, with INTERVAL, of the match SLOTS;
`deferred' if it may; and otherwise #f."
  (define (guards-hold?)
    (not (failed-guard (plan-open-guards plan pattern) slots)))
  ;; A guard's error is ignored here.  It is raised later, if the rule gets as far as that
  ;; guard.
  (define (sure?)
    (if (infallible? plan pattern) (guards-hold?) (false-if-exception (guards-hold?))))
  (fill! slots pattern event)
  (let ((result
         (cond ((own-event? plan slots event) #f)
               ((not (in-interval? event interval (plan-positives plan) slots)) #f)
               ((not (in-sequence? (pattern-timings pattern) slots)) #f)
               ((and (self-contained? plan pattern) (sure?))
                (trace plan slots pattern '(present))
                'cancels)
               (else 'deferred))))
    (fill! slots pattern unfilled)
    result))

(define (start-wait plan pattern interval slots)
  "Return the wait of the absence PATTERN, or #f if an event has broken it already."
  (let loop ((events (recall plan pattern (plan-join-key plan pattern) slots
                             0 most-positive-fixnum))
             (deferred '()))
    (match events
      (() (cons interval deferred))
      ((event . rest) (case (event-effect plan pattern interval slots event)
                        ((cancels) #f)
                        ((deferred) (loop rest (cons (pack event) deferred)))
                        (else (loop rest deferred)))))))

(define (wait! plan slots intervals deadline serial)
  "Have the match SLOTS wait under SERIAL until DEADLINE, unless it is ruled out already."
  (define (key-for pattern) (wanted-key (plan-join-key plan pattern) slots))
  (define (start-waits patterns intervals)
    (if (null? patterns)
        '()
        (let* ((wait (start-wait plan (car patterns) (car intervals) slots))
               (rest (and wait (start-waits (cdr patterns) (cdr intervals)))))
          (and rest (cons wait rest)))))
  (match (cons (start-waits (plan-awaited plan) intervals) (plan-awaited plan))
    ((#f . _) #t)
    ((waits first . others)
     (trace plan slots (last (plan-awaited plan)) (list 'waiting deadline))
     (let ((key (key-for first)))
       (keep-waiting! plan key serial (vector deadline (pack-slots plan slots) waits))
       (unless (null? others)
         (for-each (lambda (other)
                     (memory-put! plan (own-group other) (key-for other)
                                  serial key deadline #f))
                   others))))))

(define (check-match! plan pattern event key serial entry)
  "Cancel the waiting match ENTRY if EVENT, of the absence PATTERN, rules it out.  Defer
EVENT if it may."
  (match entry
    (#((? (lambda (deadline) (not (reached? (end-time event) deadline)))) _ _) #t)
    (#(_ slots waits)
     (let ((wait (let loop ((patterns (plan-awaited plan)) (waits waits))
                   (if (eq? (car patterns) pattern)
                       (car waits)
                       (loop (cdr patterns) (cdr waits))))))
       (case (event-effect plan pattern (car wait) (unpack-slots plan slots) event)
         ((cancels) (memory-remove! plan (waiting-group plan) key serial))
         ((deferred) (set-cdr! wait (cons (pack event) (cdr wait)))
                     (keep-waiting! plan key serial entry)))))))

(define (check-waiting! plan pattern event)
  "Check EVENT, of the absence PATTERN, against the waiting matches that it may concern."
  (define join-key (plan-join-key plan pattern))
  (define key (event-key event (and join-key (join-key-field join-key))))
  (let loop ((found (memory-entries plan (own-group pattern) key)))
    (match found
      (() #t)
      (((serial . stored) . rest)
       (cond ((vector? stored) (check-match! plan pattern event key serial stored))
             ((waiting plan stored serial)
              => (lambda (entry) (check-match! plan pattern event stored serial entry)))
             (else (memory-remove! plan (own-group pattern) key serial)))
       (loop rest)))))

(define (wake! plan key serial proceed)
  "End the wait of the match SERIAL, under KEY, if its deadline has come.  Unless it was
cancelled, call PROCEED on its slots and an alist from its awaited absences to their
deferred events."
  (define (deferred pattern wait)
    (cons pattern (map (lambda (packed) (unpack pattern packed)) (reverse (cdr wait)))))
  (match (waiting plan key serial)
    (#f #t)
    (#(deadline slots waits)
     (when (reached? deadline (present-time))
       (memory-remove! plan (waiting-group plan) key serial)
       (proceed (unpack-slots plan slots) (map deferred (plan-awaited plan) waits))))))
