;;; The events that a rule remembers.  They are in the world's agenda until they cannot
;;; matter: on a shelf for each pattern and each field that it is found by, under that
;;; field's key.  Those that matter only in their own tick never get that far.

(define-module (reprise internal rules memory)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules retention)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (note!
            erase!
            notes
            all-notes
            own-shelf
            event-key
            wanted-key
            call-remembering
            recall))

;;; Notes of any kind.

(define (note! plan shelf key order value last-tick alarm?)
  "Keep VALUE on SHELF, under KEY and ORDER, through LAST-TICK, which may be infinite.  With
ALARM?, wake the rule of PLAN in that tick, and keep VALUE until it is erased."
  (%agenda-put! %rule-memory (plan-owner plan) shelf key order value
                (and (< last-tick most-positive-fixnum)
                     (+ (if (exact-integer? last-tick)
                            last-tick
                            (inexact->exact (floor last-tick)))
                        (if alarm? 0 1)))
                alarm?))

(define-inlinable (erase! plan shelf key order)
  (%agenda-remove! %rule-memory (plan-owner plan) shelf key order))

(define-inlinable (notes plan shelf key from to)
  "Return an alist from the orders FROM to TO, in order, to their values under KEY."
  (%agenda-range %rule-memory (plan-owner plan) shelf key from to))

(define-inlinable (all-notes plan shelf key)
  (notes plan shelf key 0 most-positive-fixnum))

(define-inlinable (own-shelf pattern)
  "Return a shelf for whatever else than its events there is to note about PATTERN."
  (- -1 (pattern-slot pattern)))

;;; Events.

(define (shelf-of plan pattern field)
  "Return the shelf of the events of PATTERN that are kept by FIELD, or by #f for none."
  (let loop ((fields (plan-indexes plan pattern)) (shelf (pattern-slot pattern)))
    (if (eq? (car fields) field)
        shelf
        (loop (cdr fields) (+ shelf (length (plan-patterns plan)))))))

(define (event-key event field)
  (if field (index-key (event-ref event field)) 0))

(define (wanted-key link slots)
  "Return the key of the events that LINK, or #f, allows in SLOTS."
  (if link (link-key link slots) 0))

(define (trim! plan pattern)
  "Forget all but as many events of PATTERN as its #:last takes, if that is fixed."
  (let ((limit (and=> (pattern-summary pattern) summary-last)))
    (when (fixed? limit)
      (let* ((shelf (shelf-of plan pattern #f))
             (kept (all-notes plan shelf 0))
             (excess (- (length kept) (ticks-of #:last limit #f))))
        (for-each (match-lambda ((serial . _) (erase! plan shelf 0 serial)))
                  (take kept (max 0 excess)))))))

(define (keep! plan pattern events horizon)
  (define (keep-for! ticks event)
    (when (>= ticks 0)
      (for-each (lambda (field)
                  (note! plan (shelf-of plan pattern field) (event-key event field)
                         (event-serial event) (event-content event)
                         (+ (event-end event) ticks) #f))
                (plan-indexes plan pattern))))
  (for-each (lambda (event) (keep-for! (if (number? horizon) horizon (horizon event)) event))
            events)
  (trim! plan pattern))

;; A pattern's events of this tick, where they are not in the agenda.
(define-record-type <passing>
  (make-passing events tables)
  passing?
  (events passing-events)
  (tables passing-tables set-passing-tables!)) ;by field, from keys to events, once wanted

(define %passing (make-fluid '()))      ;an alist by pattern

(define (passing-under passing field key)
  (define (make-table!)
    (let ((table (make-hash-table (length (passing-events passing)))))
      (for-each (lambda (event)
                  (let ((entry (hashq-create-handle! table (event-key event field) '())))
                    (set-cdr! entry (cons event (cdr entry)))))
                (reverse (passing-events passing)))
      (set-passing-tables! passing (acons field table (passing-tables passing)))
      table))
  (hashq-ref (or (assq-ref (passing-tables passing) field) (make-table!)) key '()))

(define (call-remembering plan events-of thunk)
  "Keep this tick's events, which EVENTS-OF gives for a type, for as long as PLAN may want
them.  THUNK does its matching."
  ;; A rule about how things are is tried again after the repairs.
  (define may-pass? (pair? (plan-positives plan)))
  (define (remember pattern passing)
    (match (events-of (pattern-subject pattern))
      (() passing)
      (events (match ((plan-horizon plan pattern))
                ((? (lambda (ticks) (and may-pass? (number? ticks) (zero? ticks))))
                 (acons pattern (make-passing events '()) passing))
                (horizon (keep! plan pattern events horizon)
                         passing)))))
  (if (null? (plan-remembered plan))
      (thunk)
      (with-fluids ((%passing (fold remember '() (plan-remembered plan))))
        (thunk))))

(define (recall plan pattern link slots from to)
  "Return the events of PATTERN that LINK allows in SLOTS, with serials FROM to TO."
  (define field (and link (link-field link)))
  (define key (wanted-key link slots))
  (define (within events)
    (match events
      (() '())
      ((event . rest) (if (<= from (event-serial event) to)
                          (cons event (within rest))
                          (within rest)))))
  (let loop ((kept (notes plan (shelf-of plan pattern field) key from to)))
    (match kept
      (((serial . content) . rest)
       (cons (content->event (pattern-subject pattern) serial content) (loop rest)))
      (() (match (assq pattern (fluid-ref %passing))
            (#f '())
            ((_ . passing) (within (passing-under passing field key))))))))
