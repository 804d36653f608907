;;; For a `not' pattern (an absence), working out the interval of ticks in which a matching
;;; event would cancel the match.
;;;
;;; The pattern's time relations put time bounds on the start and the end of that event,
;;; relative to the match's own events.  Once those events are known, the bounds give the
;;; forbidden interval.  While time is the ticks, that is a vector of the first and last
;;; start, and the first and last end.  Scaled time has to be rounded for each bound by
;;; itself, so then the interval is just the bounds.

(define-module (reprise internal rules forbidden-intervals)
  #:use-module (ice-9 match)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (absence-ranges
            time-bounds
            has-deadline?
            forbidden-interval
            in-interval?
            interval-deadline
            absence-first-time))

(define (absence-ranges pattern value-of)
  "Return a list of the numbers of each time relation of the absence PATTERN.  VALUE-OF is
asked for those that do not read the absent event."
  (define (known? term) (not (reads? term pattern)))
  (map (lambda (timing) (ranges-of timing known? value-of)) (pattern-timings pattern)))

;; Stands for infinitely many ticks, but is small enough that sums are fixnums.
(define-syntax forever (identifier-syntax (ash 1 58)))

(define-inlinable (lesser a b) (if (< a b) a b))
(define-inlinable (greater a b) (if (> a b) a b))

(define (time-bounds pattern ranges)
  "Return the time bounds of the absence PATTERN, whose relations have RANGES.  Each is
(END? POINT LEAST MOST): the event's start, or with END? its end, is from LEAST to MOST
ticks after that POINT of the match."
  (define (whole ticks)
    (cond ((>= ticks forever) forever)
          ((<= ticks (- forever)) (- forever))
          (else (inexact->exact ticks))))
  (define (bound own other least most)
    (list (odd? own) other (whole (ceiling least)) (whole (floor most))))
  (map (match-lambda
         ((x y least most) (if (= (quotient x 2) (pattern-slot pattern))
                               (bound x y least most)
                               (bound y x (- most) (- least)))))
       (append-map timing-limits (pattern-timings pattern) ranges)))

(define (has-deadline? bounds)
  "Return true if a time comes when no event can meet BOUNDS any more."
  (any (match-lambda ((_ _ _ most) (< most forever))) bounds))

(define-inlinable (event-at point slots)
  (vector-ref slots (ash point -1)))

(define (extent bounds slots)
  "Return a vector of the first and last start, and the first and last end, of an event that
is within BOUNDS of the events in SLOTS."
  (let loop ((bounds bounds)
             (first-start (- forever)) (last-start forever)
             (first-end (- forever)) (last-end forever))
    (match bounds
      (() (vector first-start last-start first-end last-end))
      (((end? point least most) . rest)
       (let* ((event (event-at point slots))
              (time (if (odd? point) (end-time event) (start-time event)))
              (first (+ time least))
              (last (+ time most)))
         (if end?
             (loop rest first-start last-start
                   (greater first first-end) (lesser last last-end))
             (loop rest (greater first first-start) (lesser last last-start)
                   first-end last-end)))))))

(define (forbidden-interval bounds slots)
  (if (scaled?) bounds (extent bounds slots)))

(define (in-interval? event interval positives slots)
  "Return true if EVENT is in INTERVAL, that of the match SLOTS of the patterns POSITIVES."
  (define (newer a b) (if (> (event-end a) (event-end b)) a b))
  (define (tick-of end?)
    (cond ((event-game-time event)      ;time has been scaled since the match began to wait
           (let ((newest (reduce newer #f (map (lambda (positive) (filling slots positive))
                                               positives))))
             (+ (event-end newest) (distance event end? newest #t))))
          (end? (event-end event))
          (else (event-start event))))
  (match interval
    (#(first-start last-start first-end last-end)
     (and (<= first-end (tick-of #t) last-end)
          (<= first-start (tick-of #f) last-start)))
    (bounds
     (every (match-lambda
              ((end? point least most)
               (<= least (distance event end? (event-at point slots) (odd? point)) most)))
            bounds))))

(define (interval-extent interval slots)
  (define margin (* 100 tolerance))     ;for a limit that is not itself allowed
  (define (in-game-time bound)
    (match (unrounded bound)
      ((end? point least most)
       (list end? point
             (if (= least (third bound)) (- least tolerance) (+ least margin))
             (if (= most (fourth bound)) most (- most margin))))))
  (if (vector? interval) interval (extent (map in-game-time interval) slots)))

(define (interval-deadline interval pattern slots)
  "Return the last time at which an event of PATTERN could end in INTERVAL, that of the
match SLOTS.  That is -1 if none can, and may be infinite."
  (match (interval-extent interval slots)
    (#(first-start last-start first-end last-end)
     (let* ((longest (lesser (event-longest (pattern-subject pattern))
                             (inexact->exact (floor (- last-end first-start)))))
            (end (lesser last-end (+ last-start longest))))
       (cond ((or (< longest 0) (> first-start last-start) (> first-end end)) -1)
             ((> end (/ forever 2)) +inf.0)
             (else end))))))

(define (absence-first-time pattern slots)
  "Return the first time at which an event could end that the timed absence PATTERN rules
out, given the events in SLOTS."
  (define ranges
    (absence-ranges pattern (lambda (term) (or (try-range term slots) 0))))
  (match (interval-extent (forbidden-interval (time-bounds pattern ranges) slots) slots)
    (#(first-start _ first-end _) (greater first-start first-end))))
