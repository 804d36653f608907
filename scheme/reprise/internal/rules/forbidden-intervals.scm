;;; When an event would break an absence.  The absence's time relations tether the start and
;;; the end of that event to those of the match's own.  Once these are known, the tethers
;;; come to a curfew: the ticks in which it must not start and end.

(define-module (reprise internal rules forbidden-intervals)
  #:use-module (ice-9 match)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (absence-ranges
            tethers
            ending?
            curfew
            breaks?
            curfew-deadline
            absence-outset))

(define (absence-ranges pattern value-of)
  "Return a list of the numbers of each time relation of the absence PATTERN.  VALUE-OF is
asked for those that do not read the absent event."
  (define (known? term) (not (reads? term pattern)))
  (map (lambda (timing) (ranges-of timing known? value-of)) (pattern-timings pattern)))

;; So many ticks are for ever, and yet a sum of them is a fixnum.
(define-syntax ever (identifier-syntax (ash 1 58)))

(define-inlinable (lesser a b) (if (< a b) a b))
(define-inlinable (greater a b) (if (> a b) a b))

(define-record-type <tether>
  (make-tether end? slot time-of least most)
  tether?
  (end? tether-end?)                    ;whether it holds the event's end, or its start
  (slot tether-slot)                    ;of the event that it is tied to
  (time-of tether-time-of)              ;`event-start' or `event-end', for that one
  (least tether-least)                  ;how many ticks later than that
  (most tether-most))

(define (tethers pattern ranges)
  "Return the tethers of the absence PATTERN, whose relations have RANGES."
  (define (whole ticks)
    (cond ((>= ticks ever) ever)
          ((<= ticks (- ever)) (- ever))
          (else (inexact->exact ticks))))
  (define (tether own other least most)
    (make-tether (odd? own) (quotient other 2) (if (odd? other) event-end event-start)
                 (whole (ceiling least)) (whole (floor most))))
  (map (match-lambda
         ((x y least most) (if (= (quotient x 2) (pattern-slot pattern))
                               (tether x y least most)
                               (tether y x (- most) (- least)))))
       (append-map timing-limits (pattern-timings pattern) ranges)))

(define (ending? tethers)
  "Return true if a time comes when no event can meet TETHERS any more."
  (any (lambda (tether) (< (tether-most tether) ever)) tethers))

(define (curfew tethers slots)
  "Return a vector of the first and last start, and the first and last end, of an event that
meets TETHERS to the events in SLOTS."
  (let loop ((tethers tethers)
             (first-start (- ever)) (last-start ever) (first-end (- ever)) (last-end ever))
    (match tethers
      (() (vector first-start last-start first-end last-end))
      ((($ <tether> end? slot time-of least most) . rest)
       (let* ((time (time-of (vector-ref slots slot)))
              (first (+ time least))
              (last (+ time most)))
         (if end?
             (loop rest first-start last-start
                   (greater first first-end) (lesser last last-end))
             (loop rest (greater first first-start) (lesser last last-start)
                   first-end last-end)))))))

(define (breaks? event curfew)
  (match curfew
    (#(first-start last-start first-end last-end)
     (and (<= first-end (event-end event) last-end)
          (<= first-start (event-start event) last-start)))))

(define (curfew-deadline curfew pattern)
  "Return the last tick in which an event of PATTERN could break CURFEW.  That is -1 if none
can, and may be infinite."
  (match curfew
    (#(first-start last-start first-end last-end)
     (let ((end (lesser last-end (+ last-start (event-longest (pattern-subject pattern))))))
       (cond ((or (> first-start last-start) (> (greater first-start first-end) end)) -1)
             ((> end (/ ever 2)) +inf.0)
             (else end))))))

(define (absence-outset pattern slots)
  "Return the first tick in which an event could end that the timed absence PATTERN rules
out, given the events in SLOTS."
  (define ranges
    (absence-ranges pattern (lambda (term) (or (foreseen-range term slots) 0))))
  (match (curfew (tethers pattern ranges) slots)
    (#(first-start _ first-end _) (greater first-start first-end))))
