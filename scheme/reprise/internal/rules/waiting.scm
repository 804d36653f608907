;;; Matches that wait to see whether an event comes.  Each is in the agenda with an alarm at
;;; its deadline, under a serial number and the key of the events that could break its first
;;; absence.  Under the key for any other absence is a note of where to find it.
;;;
;;; An event that breaks an absence's curfew cancels the match at once if the other guards
;;; read only events.  Otherwise it is kept as a suspect, until the rule would fire.

(define-module (reprise internal rules waiting)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules forbidden-intervals)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (curfew-finder
            deadline-of
            wait!
            tell-waiting!
            wake!
            waiting-deadlines))

;;; A match that waits is kept as #(DEADLINE SLOTS VIGILS).  There is a vigil for each
;;; awaited absence: (CURFEW SUSPECT ...).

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

(define-inlinable (waiting-shelf plan)
  (own-shelf (car (plan-awaited plan))))

(define (waiting plan key serial)
  (assv-ref (notes plan (waiting-shelf plan) key serial serial) serial))

(define (keep-waiting! plan key serial entry)
  (note! plan (waiting-shelf plan) key serial entry (vector-ref entry 0) #t))

(define (waiting-deadlines plan)
  "Return the deadline of each match of PLAN that is waiting."
  (filter-map (match-lambda
                ((owner _ _ _ entry _ alarm?)
                 (and alarm? (= owner (plan-owner plan)) (vector-ref entry 0))))
              (%agenda-items %rule-memory)))

;;; How long to wait.

(define (tethers-to-wait-by plan slots)
  "Return a list of the tethers in SLOTS of each absence that PLAN awaits.  If a range is no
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
         (map tethers (plan-awaited plan) all))))

(define (curfew-finder plan)
  "Return a procedure, good for one tick, that gives a list of the curfews in a match of
the absences that PLAN awaits; or #f, as `tethers-to-wait-by' does."
  (define common #f)                    ;tethers that are the same in all matches
  (define (tethers-in slots)
    (let ((found (tethers-to-wait-by plan slots)))
      (when (plan-steady? plan)
        (set! common found))
      found))
  (lambda (slots)
    (let loop ((all (or common (tethers-in slots))))
      (if (pair? all) (cons (curfew (car all) slots) (loop (cdr all))) all))))

(define (deadline-of plan curfews slots)
  "Return the tick in which the absences of the match SLOTS, with CURFEWS, are settled."
  (define (sooner pattern deadline)
    (let ((last (+ (event-end (filling slots pattern)) (plan-keep plan))))
      (if (< last deadline) last deadline)))
  (let loop ((patterns (plan-awaited plan)) (curfews curfews) (latest 0))
    (cond ((pair? patterns)
           (let ((deadline (curfew-deadline (car curfews) (car patterns))))
             (loop (cdr patterns) (cdr curfews) (if (> deadline latest) deadline latest))))
          ((plan-keep plan) (fold sooner latest (plan-positives plan)))
          (else latest))))

;;; Waiting.

(define (verdict plan pattern curfew slots event)
  "Return `cancels' if EVENT breaks the absence PATTERN, with CURFEW, of the match SLOTS;
`suspect' if it may; and otherwise #f."
  (define (guards-hold?)
    (not (failed-guard (plan-open-guards plan pattern) slots)))
  ;; An error is for the guards to raise in their turn, if that comes.
  (define (sure?)
    (if (infallible? plan pattern) (guards-hold?) (false-if-exception (guards-hold?))))
  (fill! slots pattern event)
  (let ((result
         (cond ((or (own-event? plan slots event) (not (breaks? event curfew))) #f)
               ((not (in-sequence? (pattern-timings pattern) slots)) #f)
               ((and (self-contained? plan pattern) (sure?))
                (trace plan slots pattern '(present))
                'cancels)
               (else 'suspect))))
    (fill! slots pattern unfilled)
    result))

(define (start-vigil plan pattern curfew slots)
  "Return the vigil of the absence PATTERN, or #f if an event has broken it already."
  (let loop ((events (recall plan pattern (plan-link plan pattern) slots
                             0 most-positive-fixnum))
             (suspects '()))
    (match events
      (() (cons curfew suspects))
      ((event . rest) (case (verdict plan pattern curfew slots event)
                        ((cancels) #f)
                        ((suspect) (loop rest (cons (pack event) suspects)))
                        (else (loop rest suspects)))))))

(define (wait! plan slots curfews deadline serial)
  "Have the match SLOTS wait under SERIAL until DEADLINE, unless it is ruled out already."
  (define (key-for pattern) (wanted-key (plan-link plan pattern) slots))
  (define (start-vigils patterns curfews)
    (if (null? patterns)
        '()
        (let* ((vigil (start-vigil plan (car patterns) (car curfews) slots))
               (rest (and vigil (start-vigils (cdr patterns) (cdr curfews)))))
          (and rest (cons vigil rest)))))
  (match (cons (start-vigils (plan-awaited plan) curfews) (plan-awaited plan))
    ((#f . _) #t)
    ((vigils first . others)
     (trace plan slots (last (plan-awaited plan)) (list 'waiting deadline))
     (let ((key (key-for first)))
       (keep-waiting! plan key serial (vector deadline (pack-slots plan slots) vigils))
       (unless (null? others)
         (for-each (lambda (other)
                     (note! plan (own-shelf other) (key-for other) serial key deadline #f))
                   others))))))

(define (tell! plan pattern event key serial entry)
  "Show EVENT, of the absence PATTERN, to the waiting match ENTRY."
  (match entry
    (#(_ slots vigils)
     (let ((vigil (let loop ((patterns (plan-awaited plan)) (vigils vigils))
                    (if (eq? (car patterns) pattern)
                        (car vigils)
                        (loop (cdr patterns) (cdr vigils))))))
       (case (verdict plan pattern (car vigil) (unpack-slots plan slots) event)
         ((cancels) (erase! plan (waiting-shelf plan) key serial))
         ((suspect) (set-cdr! vigil (cons (pack event) (cdr vigil)))
                    (keep-waiting! plan key serial entry)))))))

(define (tell-waiting! plan pattern event)
  "Show EVENT, of the absence PATTERN, to the waiting matches that it may concern."
  (define link (plan-link plan pattern))
  (define key (event-key event (and link (link-field link))))
  (let loop ((found (all-notes plan (own-shelf pattern) key)))
    (match found
      (() #t)
      (((serial . note) . rest)
       (cond ((vector? note) (tell! plan pattern event key serial note))
             ((waiting plan note serial)
              => (lambda (entry) (tell! plan pattern event note serial entry)))
             (else (erase! plan (own-shelf pattern) key serial)))
       (loop rest)))))

(define (wake! plan key serial proceed)
  "End the wait of the match SERIAL, under KEY.  Unless it was cancelled, call PROCEED on its
slots and an alist from its awaited absences to their suspects."
  (define (suspects pattern vigil)
    (cons pattern (map (lambda (packed) (unpack pattern packed)) (reverse (cdr vigil)))))
  (match (waiting plan key serial)
    (#f #t)
    (#(_ slots vigils)
     (erase! plan (waiting-shelf plan) key serial)
     (proceed (unpack-slots plan slots) (map suspects (plan-awaited plan) vigils)))))
