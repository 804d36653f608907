;;; For a `not' pattern (an absence), working out the interval of ticks in which a matching
;;; event would cancel the match.
;;;
;;; The pattern's time relations put time bounds on the start and the end of that event,
;;; relative to the match's own events.  Once those events are known, the bounds give the
;;; forbidden interval.

(define-module (reprise internal rules forbidden-intervals)
  #:use-module (ice-9 match)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (absence-ranges
            time-bounds
            has-deadline?
            forbidden-interval
            in-interval?
            interval-deadline
            absence-first-tick))

(define (absence-ranges pattern value-of)
  "Return a list of the numbers of each time relation of the absence PATTERN.  VALUE-OF is
asked for those that do not read the absent event."
  (define (known? term) (not (reads? term pattern)))
  (map (lambda (timing) (ranges-of timing known? value-of)) (pattern-timings pattern)))

;; Stands for infinitely many ticks, but is small enough that sums are fixnums.
(define-syntax forever (identifier-syntax (ash 1 58)))

(define-inlinable (lesser a b) (if (< a b) a b))
(define-inlinable (greater a b) (if (> a b) a b))

(define-record-type <time-bound>
  (make-bound end? slot time-of least most)
  bound?
  (end? bound-end?)                     ;whether it limits the event's end, or its start
  (slot bound-slot)                     ;of the event that it is relative to
  (time-of bound-time-of)               ;`event-start' or `event-end', for that one
  (least bound-least)                   ;how many ticks later than that
  (most bound-most))

(define (time-bounds pattern ranges)
  "Return the time bounds of the absence PATTERN, whose relations have RANGES."
  (define (whole ticks)
    (cond ((>= ticks forever) forever)
          ((<= ticks (- forever)) (- forever))
          (else (inexact->exact ticks))))
  (define (bound own other least most)
    (make-bound (odd? own) (quotient other 2) (if (odd? other) event-end event-start)
                (whole (ceiling least)) (whole (floor most))))
  (map (match-lambda
         ((x y least most) (if (= (quotient x 2) (pattern-slot pattern))
                               (bound x y least most)
                               (bound y x (- most) (- least)))))
       (append-map timing-limits (pattern-timings pattern) ranges)))

(define (has-deadline? bounds)
  "Return true if a time comes when no event can meet BOUNDS any more."
  (any (lambda (bound) (< (bound-most bound) forever)) bounds))

(define (forbidden-interval bounds slots)
  "Return a vector of the first and last start, and the first and last end, of an event that
is within BOUNDS of the events in SLOTS."
  (let loop ((bounds bounds)
             (first-start (- forever)) (last-start forever)
             (first-end (- forever)) (last-end forever))
    (match bounds
      (() (vector first-start last-start first-end last-end))
      ((($ <time-bound> end? slot time-of least most) . rest)
       (let* ((time (time-of (vector-ref slots slot)))
              (first (+ time least))
              (last (+ time most)))
         (if end?
             (loop rest first-start last-start
                   (greater first first-end) (lesser last last-end))
             (loop rest (greater first first-start) (lesser last last-start)
                   first-end last-end)))))))

(define (in-interval? event interval)
  (match interval
    (#(first-start last-start first-end last-end)
     (and (<= first-end (event-end event) last-end)
          (<= first-start (event-start event) last-start)))))

(define (interval-deadline interval pattern)
  "Return the last tick in which an event of PATTERN could fall in INTERVAL.  That is -1 if
none can, and may be infinite."
  (match interval
    (#(first-start last-start first-end last-end)
     (let ((end (lesser last-end (+ last-start (event-longest (pattern-subject pattern))))))
       (cond ((or (> first-start last-start) (> (greater first-start first-end) end)) -1)
             ((> end (/ forever 2)) +inf.0)
             (else end))))))

(define (absence-first-tick pattern slots)
  "Return the first tick in which an event could end that the timed absence PATTERN rules
out, given the events in SLOTS."
  (define ranges
    (absence-ranges pattern (lambda (term) (or (try-range term slots) 0))))
  (match (forbidden-interval (time-bounds pattern ranges) slots)
    (#(first-start _ first-end _) (greater first-start first-end))))
