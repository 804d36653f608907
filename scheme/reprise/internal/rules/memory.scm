;;; A rule's memory: the past events that it may still need, and its other state.
;;;
;;; The memory is in the world's agenda, so it forks and rewinds with the world.  An entry
;;; is found by its rule, a group, a key and an order.  Events have a group for each pattern
;;; and each field that they are looked up by, and are keyed by that field's value.  They
;;; expire when they can no longer matter.  Those that matter only in their own tick are
;;; transient, and never go into the agenda.
;;;
;;; An agenda goes by one time.  So once game time has been scaled, the rules that are in
;;; real time have another.

(define-module (reprise internal rules memory)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules retention)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (memories
            present-memory
            memory-put!
            memory-remove!
            memory-range
            memory-entries
            own-group
            event-key
            wanted-key
            call-remembering
            recall))

;;; Entries of any kind.

(define memories (list %rule-memory %real-time-rule-memory))

(define-inlinable (present-memory)
  (if (and (real-time?) (%clock)) %real-time-rule-memory %rule-memory))

(define (memory-put! plan group key order value time alarm?)
  "Keep VALUE in GROUP, under KEY and ORDER, at least through TIME, which may be infinite.
With ALARM?, wake the rule of PLAN from that time's whole tick on, until VALUE is erased."
  (%agenda-put! (present-memory) (plan-owner plan) group key order value
                (and (< time most-positive-fixnum)
                     (+ (if (exact-integer? time)
                            time
                            (inexact->exact (floor (+ time tolerance))))
                        (if alarm? 0 1)))
                alarm?))

(define-inlinable (memory-remove! plan group key order)
  (%agenda-remove! (present-memory) (plan-owner plan) group key order))

(define-inlinable (memory-range plan group key from to)
  "Return an alist from the orders FROM to TO, in order, to their values under KEY."
  (%agenda-range (present-memory) (plan-owner plan) group key from to))

(define-inlinable (memory-entries plan group key)
  (memory-range plan group key 0 most-positive-fixnum))

(define-inlinable (own-group pattern)
  "Return the group for the entries about PATTERN that are not events."
  (- -1 (pattern-slot pattern)))

;;; Events.

(define (group-of plan pattern field)
  "Return the group of the events of PATTERN that are indexed by FIELD, or by #f for none."
  (let loop ((fields (plan-indexes plan pattern)) (group (pattern-slot pattern)))
    (if (eq? (car fields) field)
        group
        (loop (cdr fields) (+ group (length (plan-patterns plan)))))))

(define (event-key event field)
  (if field (index-key (event-ref event field)) 0))

(define (wanted-key join-key slots)
  "Return the key of the events that JOIN-KEY, or #f, allows in SLOTS."
  (if join-key (join-key-value join-key slots) 0))

(define (trim! plan pattern)
  "Forget all but as many events of PATTERN as its #:last takes, if that is fixed."
  (let ((limit (and=> (pattern-summary pattern) summary-last)))
    (when (fixed? limit)
      (let* ((group (group-of plan pattern #f))
             (kept (memory-entries plan group 0))
             (excess (- (length kept) (ticks-of #:last limit #f))))
        (for-each (match-lambda ((serial . _) (memory-remove! plan group 0 serial)))
                  (take kept (max 0 excess)))))))

(define (keep! plan pattern events retention)
  (define (keep-for! ticks event)
    (when (>= ticks 0)
      (for-each (lambda (field)
                  (memory-put! plan (group-of plan pattern field) (event-key event field)
                               (event-serial event) (event-content event)
                               (+ (end-time event) ticks) #f))
                (plan-indexes plan pattern))))
  (for-each (lambda (event)
              (keep-for! (if (number? retention) retention (retention event)) event))
            events)
  (trim! plan pattern))

;; A pattern's events of this tick, where they are not in the agenda.
(define-record-type <transient>
  (make-transient events tables)
  transient?
  (events transient-events)
  (tables transient-tables set-transient-tables!)) ;lazy indexes, by field

(define %transient (make-fluid '()))    ;an alist by pattern

(define (transient-under transient field key)
  (define (make-table!)
    (let ((table (make-hash-table (length (transient-events transient)))))
      (for-each (lambda (event)
                  (let ((entry (hashq-create-handle! table (event-key event field) '())))
                    (set-cdr! entry (cons event (cdr entry)))))
                (reverse (transient-events transient)))
      (set-transient-tables! transient (acons field table (transient-tables transient)))
      table))
  (hashq-ref (or (assq-ref (transient-tables transient) field) (make-table!)) key '()))

(define (call-remembering plan events-of thunk)
  "Store this tick's events, which EVENTS-OF gives for a type, for as long as PLAN may need
them.  Then call THUNK, which does the matching."
  ;; A rule with no event pattern is tried again after the repairs, and needs the events
  ;; then.
  (define allow-transient? (pair? (plan-positives plan)))
  (define (remember pattern transient)
    (match (events-of (pattern-subject pattern))
      (() transient)
      (events (match ((plan-retention plan pattern))
                ((? (lambda (ticks) (and allow-transient? (number? ticks) (zero? ticks))))
                 (acons pattern (make-transient events '()) transient))
                (retention (keep! plan pattern events retention)
                           transient)))))
  (if (null? (plan-remembered plan))
      (thunk)
      (with-fluids ((%transient (fold remember '() (plan-remembered plan))))
        (thunk))))

(define (recall plan pattern join-key slots from to)
  "Return the events of PATTERN that JOIN-KEY allows in SLOTS, with serials FROM to TO."
  (define field (and join-key (join-key-field join-key)))
  (define key (wanted-key join-key slots))
  (define (within events)
    (match events
      (() '())
      ((event . rest) (if (<= from (event-serial event) to)
                          (cons event (within rest))
                          (within rest)))))
  ;; The agenda expires by whole ticks of game time, and so may be late.
  (define oldest (and (scaled?) (greatest-age pattern (plan-keep plan))))
  (let loop ((kept (memory-range plan (group-of plan pattern field) key
                                 (if (eqv? oldest 0)
                                     (max from (first-serial (%world-tick #f)))
                                     from)
                                 to)))
    (match kept
      (((serial . content) . rest)
       (let ((event (content->event (pattern-subject pattern) serial content)))
         (if (and oldest (> (age event) oldest))
             (loop rest)
             (cons event (loop rest)))))
      (() (match (assq pattern (fluid-ref %transient))
            (#f '())
            ((_ . transient) (within (transient-under transient field key))))))))
