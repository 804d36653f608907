;;; The time that rules go by: game time, or for a real-time rule, the ticks.
;;;
;;; Rules speak of whole numbers of ticks, so a distance in game time is rounded away from
;;; zero.  Only a tick is at no distance from itself: the next is at least 1 later, however
;;; slowly time passes, and even if it is frozen.

(define-module (reprise internal rules times)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:export (tolerance
            scaled?
            reached?
            end-time
            start-time
            distance
            age
            make-instant
            present-instant
            instant-tick
            instant-time
            time->string))

;; Times that differ by less than this differ only by rounding.
(define tolerance 1e-7)

(define (scaled?)
  "Return true if the present time may be other than the tick."
  (and (%clock) (not (real-time?))))

(define-inlinable (reached? time now)
  (or (<= time now)
      (and (not (and (exact-integer? time) (exact-integer? now)))
           (<= time (+ now tolerance)))))

;;; Events.

(define-inlinable (end-time event)
  (let ((time (event-game-time event)))
    (if (and time (not (real-time?))) time (event-end event))))

(define (start-time event)
  (- (end-time event) (event-duration event)))

(define (whole-ticks time ticks)
  "Return the distance that TIME makes, which took so many TICKS."
  (let ((size (if (exact? time)
                  (abs time)
                  (inexact->exact (ceiling (- (abs time) tolerance))))))
    (cond ((zero? size) (max -1 (min 1 ticks)))
          ((negative? time) (- size))
          (else size))))

(define (distance a a-end? b b-end?)
  "Return by how many ticks the start of the event A, or with A-END? its end, is after the
start or the end of B."
  (let* ((a-earlier (if a-end? 0 (event-duration a)))
         (b-earlier (if b-end? 0 (event-duration b)))
         (time (- (- (end-time a) a-earlier) (- (end-time b) b-earlier))))
    (if (or (event-game-time a) (event-game-time b))
        (whole-ticks time (if (= a-earlier b-earlier) (- (event-end a) (event-end b)) 0))
        time)))

(define (age event)
  "Return how many ticks ago EVENT ended."
  (whole-ticks (- (present-time) (end-time event)) (- (%world-tick #f) (event-end event))))

;;; An instant is a tick, which is paired with its game time if that differs.

(define (make-instant tick time)
  (if (eqv? tick time) tick (cons tick time)))

(define (present-instant)
  (make-instant (%world-tick #f) (present-time)))

(define instant-tick
  (match-lambda ((or (tick . _) tick) tick)))

(define instant-time
  (match-lambda ((tick . time) (if (real-time?) tick time)) (tick tick)))

(define (time->string time)
  (if (scaled?)
      (let ((rounded (/ (round (* 1000.0 time)) 1000)))
        (simple-format #f "game time ~a" (if (integer? rounded)
                                             (inexact->exact rounded)
                                             rounded)))
      (simple-format #f "tick ~a" time)))
