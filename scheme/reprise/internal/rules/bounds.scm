;;; The bounds that the time relations of a `not' pattern (an absence) put on the start and
;;; the end of its event, relative to the match's own events.  engine/rules/intervals.h goes
;;; on from these.

(define-module (reprise internal rules bounds)
  #:use-module (ice-9 match)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (absence-ranges
            time-bounds
            bounds-in
            has-deadline?))

(define (absence-ranges pattern value-of)
  "Return a list of the numbers of each time relation of the absence PATTERN.  VALUE-OF is
asked for those that do not read the absent event."
  (define (known? term) (not (reads? term pattern)))
  (map (lambda (timing) (ranges-of timing known? value-of)) (pattern-timings pattern)))

;; Stands for infinitely many ticks, but is small enough that sums are fixnums.
(define forever (ash 1 58))

(define (time-bounds pattern value-of)
  "Return the time bounds of the absence PATTERN, where VALUE-OF is as above.  Each is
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
       (append-map timing-limits (pattern-timings pattern)
                   (absence-ranges pattern value-of))))

(define (bounds-in pattern slots otherwise)
  "Return the bounds of PATTERN in SLOTS, with OTHERWISE for a range that is no number."
  (time-bounds pattern (lambda (term) (or (try-range term slots) otherwise))))

(define (has-deadline? bounds)
  "Return true if a time comes when no event can meet BOUNDS any more."
  (any (match-lambda ((_ _ _ most) (< most forever))) bounds))
