;;; How long an event can matter to a rule, and how long a rule must wait for one, worked
;;; out from its windows, its time relations and the events' longest durations.

(define-module (reprise internal rules horizons)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal events)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (timed?
            ticks-of
            foreseen-range
            make-horizon
            absence-ranges
            absence-deadline
            absence-outset
            check-windows
            check-bounded))

(define (timed? pattern)
  "Return true if a time relation ties the event of PATTERN to another."
  (pair? (pattern-timings pattern)))

(define (ticks-of keyword term slots)
  "Return the value in SLOTS of TERM, which was given for KEYWORD."
  (let ((ticks (evaluate term slots)))
    (unless (and (exact-integer? ticks) (>= ticks 0))
      (fail-in-rule "~s takes a whole number, not ~s" keyword ticks))
    ticks))

(define (foreseen-range term slots)
  "Return the number that TERM comes to in SLOTS, or #f.  The guards that protect it have
not been tried yet, so it may fail."
  (let ((value (false-if-exception (evaluate term slots))))
    (and (range? value) value)))

(define (ranges-of timing known? value-of)
  "Return the numbers of TIMING: what VALUE-OF gives for each term that is KNOWN?, and for
any other the number that allows most."
  (map (lambda (term widest) (if (known? term) (value-of term) widest))
       (timing-ranges timing)
       (widest-ranges (timing-relation timing))))

;;; Points.  The start of the event in slot n is point 2n, and its end 2n + 1.

(define (start-of slot) (* 2 slot))
(define (end-of slot) (+ (* 2 slot) 1))

(define (timing-limits timing ranges)
  (match (timing-slots timing)
    ((a b) (relation-limits (timing-relation timing) ranges
                            (start-of a) (end-of a) (start-of b) (end-of b)))))

(define (longest-of pattern)
  (event-longest (pattern-subject pattern)))

(define (duration-limit pattern)
  (let ((slot (pattern-slot pattern)))
    (list (end-of slot) (start-of slot) 0 (longest-of pattern))))

;;; Looking back.

(define (distances limits)
  "Return an array of the most that one point can be after another, under LIMITS.  This is
the Floyd-Warshall algorithm."
  (define points (delete-duplicates (append (map first limits) (map second limits))))
  (define size (+ (reduce max 0 points) 1))
  (define table (make-array +inf.0 size size))
  (define (distance x y) (array-ref table x y))
  (define (limit! x y most)
    (when (< most (distance x y))
      (array-set! table most x y)))
  (define (go-through! via)
    (for-each (lambda (x)
                (for-each (lambda (y) (limit! x y (+ (distance x via) (distance via y))))
                          points))
              points))
  (for-each (match-lambda ((x y least most) (limit! x y most) (limit! y x (- least))))
            limits)
  (for-each go-through! points)
  table)

(define (binding-timings pattern patterns)
  "Return the time relations that hold wherever an event of PATTERN matters."
  (meanings timing? (lset-adjoin eq? (of-kind patterns 'event 'state 'test) pattern)))

(define (limits-around pattern patterns value-of)
  "Return the limits on an event of PATTERN and those that it joins.  VALUE-OF is asked for
the ranges that read no other slot."
  (define (known? term) (reads-only? term (list pattern)))
  (append (map duration-limit (lset-adjoin eq? (of-kind patterns 'event) pattern))
          (append-map (lambda (timing)
                        (timing-limits timing (ranges-of timing known? value-of)))
                      (binding-timings pattern patterns))))

(define (reach pattern patterns limits)
  "Return the most ticks by which, under LIMITS, the other events of a match can end after
that of PATTERN.  It may be negative, or infinite."
  (let ((table (distances limits)))
    (fold (lambda (other furthest)
            (max furthest (array-ref table (end-of (pattern-slot other))
                                     (end-of (pattern-slot pattern)))))
          -1 (delq pattern (of-kind patterns 'event)))))

(define (joining-horizon pattern patterns keep)
  (define latest '(#f . #f))            ;the last limits, and what came of them
  (define (horizon event)
    (let* ((slots (blank-slots patterns))
           ;; An event whose range is no number can match nothing.
           (value-of (lambda (term) (or (foreseen-range term slots) 0))))
      (vector-set! slots (pattern-slot pattern) event)
      (let* ((limits (limits-around pattern patterns value-of))
             (known latest))            ;another thread may be running the rule too
        (if (equal? limits (car known))
            (cdr known)
            (let ((ticks (min keep (reach pattern patterns limits))))
              (set! latest (cons limits ticks))
              ticks)))))
  (if (any (lambda (term) (reads? term pattern))
           (append-map timing-ranges (binding-timings pattern patterns)))
      (const horizon)
      (lambda () (const (horizon #f)))))

(define (window-horizon summary keep)
  (let ((within (summary-within summary)))
    (cond ((fixed? within) (lambda () (const (- (ticks-of #:within within #f) 1))))
          ((fixed? (summary-last summary)) (const (const +inf.0)))
          (else (const (const keep))))))

(define (make-horizon pattern patterns keep)
  "Return a thunk to call in each tick.  It returns a procedure that says for how many ticks
after its end an event of PATTERN can matter, which may be negative or infinite.  KEEP is
the rule's #:keep, or #f."
  (let ((keep (or keep +inf.0)))
    (cond ((pattern-summary pattern) => (lambda (summary) (window-horizon summary keep)))
          ((or (eq? (pattern-kind pattern) 'event) (timed? pattern))
           (joining-horizon pattern patterns keep))
          (else (const (const 0))))))

;;; Looking ahead.

(define (absence-ranges pattern value-of)
  "Return a list of the numbers of each time relation of the absence PATTERN.  VALUE-OF is
asked for those that do not read the absent event."
  (define (known? term) (not (reads? term pattern)))
  (map (lambda (timing) (ranges-of timing known? value-of)) (pattern-timings pattern)))

(define (bounds point limits time-of)
  "Return the first and the last tick at which LIMITS let POINT be.  TIME-OF gives the tick
of each point to which they tie it."
  (let loop ((limits limits) (low -inf.0) (high +inf.0))
    (define (narrow least most)
      (loop (cdr limits) (if (> least low) least low) (if (< most high) most high)))
    (match limits
      (() (values (ceiling low) (floor high)))
      (((x y least most) . rest)
       (cond ((= x point) (let ((time (time-of y))) (narrow (+ time least) (+ time most))))
             ((= y point) (let ((time (time-of x))) (narrow (- time most) (- time least))))
             (else (loop rest low high)))))))

(define (latest-end pattern ranges time-of)
  "Return the last tick in which an event of the absence PATTERN could end, and whether
there can be such an event at all."
  (define slot (pattern-slot pattern))
  (define limits (append-map timing-limits (pattern-timings pattern) ranges))
  (receive (first-start last-start) (bounds (start-of slot) limits time-of)
    (receive (first-end last-end) (bounds (end-of slot) limits time-of)
      (let ((end (min last-end (+ last-start (longest-of pattern)))))
        (values end (and (<= first-start last-start)
                         (<= (max first-start first-end) end)))))))

(define (times-in slots)
  (lambda (point)
    ((if (even? point) event-start event-end) (vector-ref slots (quotient point 2)))))

(define (absence-deadline pattern ranges slots)
  "Return the last tick in which an event could come that the absence PATTERN rules out,
given its RANGES and the events in SLOTS.  It may be infinite, either way."
  (receive (end possible?) (latest-end pattern ranges (times-in slots))
    (if possible? end -inf.0)))

(define (absence-outset pattern slots)
  "Return the first tick in which an event could end that the timed absence PATTERN rules
out, given the events in SLOTS.  It may be infinite."
  (define ranges
    (absence-ranges pattern (lambda (term) (or (foreseen-range term slots) 0))))
  (define limits (append-map timing-limits (pattern-timings pattern) ranges))
  (define (earliest point)
    (receive (low _) (bounds (point (pattern-slot pattern)) limits (times-in slots))
      low))
  (max (earliest start-of) (earliest end-of)))

;;; Refusing.

(define (check-windows patterns)
  "Raise an error if a fixed range, #:within or #:last of PATTERNS is no fit number."
  (define (check keyword term)
    (when (fixed? term)
      (ticks-of keyword term #f)))
  (for-each (lambda (term) (check-range (evaluate term #f)))
            (filter fixed? (append-map timing-ranges (meanings timing? patterns))))
  (for-each (lambda (summary)
              (check #:within (summary-within summary))
              (check #:last (summary-last summary)))
            (filter-map pattern-summary patterns)))

(define (check-bounded patterns)
  "Raise an error if a rule of PATTERNS would have to keep events for ever."
  ;; Whether there is a bound does not depend on what a field holds.
  (define (value-of term) (if (fixed? term) (evaluate term #f) 1))
  (define (refuse pattern what advice)
    (fail "it would have to ~a `~a' for ever, because of ~s; ~a, or give the rule #:keep"
          what (handle-name (pattern-subject pattern)) (pattern-source pattern) advice))
  (define (check-wait pattern)
    (receive (end _) (latest-end pattern (absence-ranges pattern value-of) (const 0))
      (when (= end +inf.0)
        (refuse pattern "wait for a" "give its time relation an upper limit"))))
  (define (check-reach pattern)
    (when (= +inf.0 (reach pattern patterns (limits-around pattern patterns value-of)))
      (refuse pattern "keep each"
              "limit how much later the other events can be, with a time relation")))
  (define (check-window pattern)
    (let ((summary (pattern-summary pattern)))
      (unless (or (fixed? (summary-within summary)) (fixed? (summary-last summary)))
        (refuse pattern "keep each" "give it a fixed #:within or #:last"))))
  (let ((awaited (filter timed? (of-kind patterns 'absence))))
    (for-each check-wait awaited)
    (for-each check-reach (append (of-kind patterns 'event) awaited))
    (for-each check-window (of-kind patterns 'aggregate))))
