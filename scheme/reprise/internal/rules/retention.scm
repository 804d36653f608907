;;; How long a rule must keep each event, worked out from its windows, its time relations
;;; and the events' longest durations.  A rule that would keep events for ever is refused
;;; here.

(define-module (reprise internal rules retention)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules bounds)
  #:use-module (reprise internal rules join-keys)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (make-retention
            greatest-age
            fixed-terms
            check-numbers
            check-windows
            check-bounded))

(define (duration-limit pattern)
  (let ((slot (pattern-slot pattern)))
    (list (end-of slot) (start-of slot) 0 (event-longest (pattern-subject pattern)))))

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
  ;; An event that is the latest hides earlier ones, whatever other patterns make of it.
  (define (beside-the-point? timing)
    (and (eq? (pattern-kind pattern) 'latest)
         (memv (pattern-slot pattern) (timing-slots timing))
         (not (memq timing (pattern-timings pattern)))))
  (remove beside-the-point?
          (meanings timing? (lset-adjoin eq? (required patterns) pattern))))

(define (limits-around pattern patterns value-of)
  "Return the limits on an event of PATTERN and those that it joins.  VALUE-OF is asked for
the ranges that read no other slot."
  (define (known? term) (reads-only? term (list pattern)))
  (append (map duration-limit (lset-adjoin eq? (positives patterns) pattern))
          (append-map (lambda (timing)
                        (map (if (scaled?) unrounded identity)
                             (timing-limits timing (ranges-of timing known? value-of))))
                      (binding-timings pattern patterns))))

(define (reach pattern patterns limits)
  "Return the most ticks by which, under LIMITS, the other events of a match can end after
that of PATTERN.  It may be negative, or infinite."
  (let ((table (distances limits)))
    (fold (lambda (other furthest)
            (max furthest (array-ref table (end-of (pattern-slot other))
                                     (end-of (pattern-slot pattern)))))
          -1 (delq pattern (of-kind patterns 'event)))))

(define (join-retention pattern patterns keep)
  (define terms
    (filter (lambda (term) (reads-only? term (list pattern)))
            (append-map timing-ranges (binding-timings pattern patterns))))
  (define types (map pattern-subject (cons pattern (positives patterns))))
  (define latest '(#f . #f))            ;the last numbers that went in, and what came out
  (define (retention event)
    (let* ((slots (blank-slots patterns))
           ;; An event whose range is no number can match nothing.
           (value-of (lambda (term) (or (try-range term slots) 0))))
      (fill! slots pattern event)
      (let ((numbers (cons (scaled?)
                           (append! (map value-of terms) (map event-longest types))))
            (known latest))             ;another thread may be running the rule too
        (if (equal? numbers (car known))
            (cdr known)
            (let ((ticks (min keep (reach pattern patterns
                                          (limits-around pattern patterns value-of)))))
              (set! latest (cons numbers ticks))
              ticks)))))
  (if (every fixed? terms) (lambda () (retention #f)) (const retention)))

(define (window-retention summary keep)
  (let ((within (summary-within summary)))
    (cond ((fixed? within) (lambda () (- (evaluate within #f) 1)))
          ((fixed? (summary-last summary)) (const +inf.0))
          (else (const keep)))))

(define (joined? pattern)
  (or (timed? pattern) (not (eq? (pattern-kind pattern) 'absence))))

(define (make-retention pattern patterns keep)
  "Return a thunk that says for how many ticks after its end an event of PATTERN can matter
now, which may be negative or infinite; or if that depends on the event, returns a procedure
that says.  KEEP is the rule's #:keep, or #f."
  (let ((keep (or keep +inf.0)))
    (cond ((pattern-summary pattern) => (lambda (summary) (window-retention summary keep)))
          ((joined? pattern)
           (join-retention pattern patterns keep))
          (else (const 0)))))

(define (greatest-age pattern keep)
  "Return the age beyond which a rule whose #:keep is KEEP must ignore the events of PATTERN
that it still has; or #f if its guards and its window see to that."
  (match (pattern-summary pattern)
    (#f (if (joined? pattern) keep 0))
    (summary (and (not (or (fixed? (summary-within summary))
                           (fixed? (summary-last summary))))
                  keep))))

;;; Checks, when a rule is defined.

(define (check-satisfiable guard)
  "Raise an error if the fixed numbers of a time relation in GUARD make an empty range."
  (define (value-of term) (try-range term #f))
  (define (known? term) (and (fixed? term) (value-of term)))
  (for-each (lambda (timing)
              (let ((ranges (ranges-of timing known? value-of)))
                (when (empty-range? timing ranges)
                  (fail "a time relation in ~s has an empty range, ~a, and can never hold"
                        (guard-source guard) ranges))))
            (guard-timings guard)))

(define (fixed-ranges patterns)
  (filter fixed? (append-map timing-ranges (meanings timing? patterns))))

(define (fixed-windows accessor patterns)
  (filter fixed? (map accessor (filter-map pattern-summary patterns))))

(define (fixed-terms patterns)
  "Return the ranges and windows of PATTERNS that are the same in all matches."
  (append (fixed-ranges patterns) (fixed-windows summary-within patterns)
          (fixed-windows summary-last patterns)))

(define (check-numbers patterns)
  "Raise an error if one of the `fixed-terms' of PATTERNS is not the number that it must
be."
  (for-each (lambda (term) (check-range (evaluate term #f))) (fixed-ranges patterns))
  (for-each (lambda (keyword accessor)
              (for-each (lambda (term) (check-ticks keyword (evaluate term #f)))
                        (fixed-windows accessor patterns)))
            '(#:within #:last) (list summary-within summary-last)))

(define (check-windows patterns)
  (check-numbers patterns)
  (for-each check-satisfiable (append-map pattern-guards patterns)))

(define (check-bounded patterns)
  "Raise an error if a rule of PATTERNS would have to keep events for ever."
  ;; Whether there is a bound does not depend on what a field holds.
  (define (value-of term) (if (fixed? term) (evaluate term #f) 1))
  (define (refuse pattern what advice)
    (fail "it would have to ~a `~a' for ever, because of ~s; ~a, or give the rule #:keep"
          what (handle-name (pattern-subject pattern)) (pattern-source pattern) advice))
  (define (check-wait pattern)
    (unless (has-deadline? (time-bounds pattern value-of))
      (refuse pattern "wait for a" "give its time relation an upper limit")))
  (define (check-reach pattern)
    (when (= +inf.0 (reach pattern patterns (limits-around pattern patterns value-of)))
      (refuse pattern "keep each"
              "limit how much later the other events can be, with a time relation")))
  (define (check-window pattern)
    (let ((summary (pattern-summary pattern)))
      (unless (or (fixed? (summary-within summary)) (fixed? (summary-last summary)))
        (refuse pattern "keep each" "give it a fixed #:within or #:last"))))
  (let ((awaited (filter awaited? patterns)))
    (for-each check-wait awaited)
    (for-each check-reach (append (positives patterns) awaited))
    (for-each check-window (of-kind patterns 'aggregate))))
