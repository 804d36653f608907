;;; The time that rules go by: game time, or for a real-time rule, the ticks.
;;; engine/rules/event.h says how it is rounded.

(define-module (reprise internal rules times)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay events)
  #:export (scaled?
            reached?
            end-time
            distance
            make-instant
            present-instant
            instant-tick
            instant-time
            time->string))

;; Times that differ by less than this differ only by rounding.
(define tolerance 1e-7)

(define-inlinable (scaled?)
  "Return true if the present time may be other than the tick."
  (and (%clock) (not (real-time?))))

(define (reached? time now)
  (<= time (+ now tolerance)))

;;; Events.

(define (end-time event)
  (let ((time (event-game-time event)))
    (if (and time (not (real-time?))) time (event-end event))))

(define (distance a a-end? b b-end?)
  "Return by how many ticks the start of the event A, or with A-END? its end, is after the
start or the end of B."
  (%distance (event-end a) (end-time a) (if a-end? 0 (event-duration a))
             (event-end b) (end-time b) (if b-end? 0 (event-duration b))))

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
