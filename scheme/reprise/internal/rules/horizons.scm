;;; How long an event can matter to a rule, worked out from its windows, its time relations
;;; and the events' longest durations.

(define-module (reprise internal rules horizons)
  #:use-module (ice-9 match)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal events)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (timed?
            ticks-of
            make-horizon
            absence-deadline
            check-bounded))

(define (own-timings pattern)
  (filter (lambda (timing) (memv (pattern-slot pattern) (timing-slots timing)))
          (meanings timing? (list pattern))))

(define (timed? pattern)
  "Return true if PATTERN has a time relation on its own event."
  (pair? (own-timings pattern)))

(define (ticks-of keyword term match)
  (let ((count ((term-value term) match)))
    (check-option (and (exact-integer? count) (>= count 0)) keyword "a whole number" count)
    count))

(define (ranges-of timing value-of)
  "Return TIMING's numbers.  VALUE-OF gives one for a term, or something else if it cannot."
  (map (lambda (term widest)
         (let ((value (value-of term)))
           (if (and (real? value) (not (nan? value))) value widest)))
       (timing-ranges timing)
       (take (widest-ranges (timing-relation timing)) (length (timing-ranges timing)))))

;;; Looking back.  The start of the event in slot n is point 2n, and its end 2n + 1.

(define (start-of slot) (* 2 slot))
(define (end-of slot) (+ (* 2 slot) 1))

(define (distances slots events timings ranges)
  "Return an array of the most that one point can be after another, for the patterns EVENTS
under TIMINGS with their RANGES."
  (define points (iota (* 2 slots)))
  (define most (make-array +inf.0 (* 2 slots) (* 2 slots)))
  (define (limit! x y distance)
    (when (< distance (array-ref most x y))
      (array-set! most distance x y)))
  (define limit-both!
    (match-lambda ((x y least greatest) (limit! x y greatest) (limit! y x (- least)))))
  (for-each (lambda (pattern)
              (let ((slot (pattern-slot pattern)))
                (limit-both! (list (end-of slot) (start-of slot)
                                   0 (event-longest (pattern-subject pattern))))))
            events)
  (for-each (lambda (timing ranges)
              (match (timing-slots timing)
                ((a b) (for-each limit-both!
                                 (relation-limits (timing-relation timing) ranges
                                                  (start-of a) (end-of a)
                                                  (start-of b) (end-of b))))))
            timings ranges)
  (for-each (lambda (via)
              (for-each (lambda (x)
                          (for-each (lambda (y)
                                      (limit! x y (+ (array-ref most x via) (array-ref most via y))))
                                    points))
                        points))
            points)
  most)

(define (make-horizon pattern patterns)
  "Return a procedure that says for how many ticks after its end an event of PATTERN can
still take part in a new match.  That may be negative, or infinite.  It is given a procedure
that returns the value of a term, or #f if that depends on another slot."
  (define positives (of-kind patterns 'event))
  (define (by-relations timings)
    (define others (delq pattern positives))
    (define known '(#f . #f))           ;the last ranges, and what came of them
    (lambda (value-of)
      (let ((ranges (map (lambda (timing) (ranges-of timing value-of)) timings)))
        (unless (equal? ranges (car known))
          (let ((most (distances (length patterns) (cons pattern others) timings ranges)))
            (set! known
                  (cons ranges
                        (fold (lambda (other furthest)
                                (max furthest (array-ref most (end-of (pattern-slot other))
                                                         (end-of (pattern-slot pattern)))))
                              -1 others)))))
        (cdr known))))
  (define shared (meanings timing? (of-kind patterns 'event 'state 'test)))
  (match (pattern-kind pattern)
    ('event (by-relations shared))
    ('absence (if (timed? pattern)
                  (by-relations (append shared (meanings timing? (list pattern))))
                  (const 0)))
    ('aggregate
     (lambda (value-of)
       (match (and=> (summary-within (pattern-summary pattern)) value-of)
         ((? real? ticks) (- ticks 1))
         (_ +inf.0))))))

;;; Looking ahead.

(define (latest-end pattern value-of point-at)
  "Return a list of the last and the first tick in which an event of the absence PATTERN
could end.  POINT-AT gives the time of another event's point."
  (define slot (pattern-slot pattern))
  (define bounds `((,(start-of slot) -inf.0 +inf.0) (,(end-of slot) -inf.0 +inf.0)))
  (define (narrow! point least most)
    (match (assv-ref bounds point)
      ((low high) (set! bounds (acons point (list (max low (ceiling least)) (min high (floor most)))
                                      bounds)))))
  (define own? (lambda (point) (= (quotient point 2) slot)))
  (for-each (lambda (timing)
              (match (timing-slots timing)
                ((a b)
                 (for-each (match-lambda
                             (((? own?) (? own?) . _) #t)
                             (((? own? x) y least most)
                              (narrow! x (+ (point-at y) least) (+ (point-at y) most)))
                             ((x y least most)
                              (narrow! y (- (point-at x) most) (- (point-at x) least))))
                           (relation-limits (timing-relation timing) (ranges-of timing value-of)
                                            (start-of a) (end-of a) (start-of b) (end-of b))))))
            (own-timings pattern))
  (match (map (lambda (point) (assv-ref bounds point)) (list (start-of slot) (end-of slot)))
    (((first-start last-start) (first-end last-end))
     (list (min last-end (+ last-start (event-longest (pattern-subject pattern))))
           (if (<= first-start last-start) (max first-start first-end) +inf.0)))))

(define (absence-deadline pattern match)
  "Return the last tick in which an event could come that the absence PATTERN rules out,
given the other events of MATCH.  It may be infinite, either way."
  (define (point-at point)
    ((if (even? point) event-start event-end) (vector-ref match (quotient point 2))))
  (define (value-of term)
    (and (not (memv (pattern-slot pattern) (term-slots term)))
         (let ((value ((term-value term) match)))
           ;; What is no number is for the guards to refuse, so the rule need not wait.
           (if (and (real? value) (not (nan? value))) value 0))))
  (apply (lambda (last first) (if (<= first last) last -inf.0))
         (latest-end pattern value-of point-at)))

;;; Refusing.

(define (check-bounded patterns)
  "Raise an error if a rule of PATTERNS would have to keep events for ever."
  (define blank (make-vector (length patterns) #f))
  (define (stand-in knowable?)
    (lambda (term)
      (cond ((null? (term-slots term)) ((term-value term) blank))
            (else (and (every knowable? (term-slots term)) 1)))))
  (define (refuse pattern what advice)
    (fail "it would have to ~a `~a' for ever, because of ~s; ~a, or give the rule #:keep"
          what (handle-name (pattern-subject pattern)) (pattern-source pattern) advice))
  (for-each
   (lambda (pattern)
     (define (own? slot) (= slot (pattern-slot pattern)))
     (when (and (eq? (pattern-kind pattern) 'absence) (timed? pattern)
                (= +inf.0 (first (latest-end pattern (stand-in (negate own?)) (const 0)))))
       (refuse pattern "wait for a" "give its time relation an upper limit"))
     (when (= +inf.0 ((make-horizon pattern patterns) (stand-in own?)))
       (match (pattern-summary pattern)
         (#f (refuse pattern "keep each"
                     "limit how much later the other events can be, with a time relation"))
         (summary (unless (and=> (summary-last summary) (compose null? term-slots))
                    (refuse pattern "keep each" "give it a fixed #:within or #:last"))))))
   (of-kind patterns 'event 'absence 'aggregate)))
