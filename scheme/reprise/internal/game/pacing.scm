;;; Pacing: when each frame starts, how many ticks it runs, and what moment it shows.  Times
;;; are in seconds, and nothing here reads a clock.
;;;
;;; With a window, there is a frame for each refresh of the display.  If the display is slow
;;; to take them, or there is none, there is one whenever a tick is due.

(define-module (reprise internal game pacing)
  #:use-module (reprise internal base record-types)
  #:export (make-pace
            first-frame
            next-frame
            frame-start
            frame-gap
            frame-ticks
            frame-lag
            frame-drawn!
            time-since-drawn
            earliest-start
            latest-start))

(define-record-type <pace>
  (make-pace tick-length speed most-ticks refresh)
  pace?
  (tick-length pace-tick-length)
  (speed pace-speed)
  (most-ticks pace-most-ticks)          ;in a frame, at normal speed
  (refresh pace-refresh))               ;the time from one to the next, or #f with no window

(define-record-type <frame>
  (make-frame start gap time ticks part last-drawn)
  frame?
  (start frame-start)
  (gap frame-gap)                       ;since the last began, or #f if time was stopped
  (time frame-time)                     ;its start, but for the jitter in waking up
  (ticks frame-ticks)                   ;that are due
  (part frame-part)                     ;the fraction of another that is left for the next
  (last-drawn frame-last-drawn set-frame-last-drawn!)) ;the time of the latest to be drawn

(define (first-frame start)
  (make-frame start #f start 1 0 -inf.0))

(define (frame-lag frame)
  "Return how far behind its last tick FRAME is to be drawn, as a fraction of one."
  (- 1 (frame-part frame)))

(define (frame-drawn! frame)
  (set-frame-last-drawn! frame (frame-time frame)))

(define (time-since-drawn frame)
  (- (frame-time frame) (frame-last-drawn frame)))

(define (steadied start frame refresh)
  "Return the time of a frame that follows FRAME at START.  One that is near the next
refresh will be seen just one refresh later, so it only corrects the drift."
  (let ((late (- start (frame-last-drawn frame) refresh)))
    (if (< (abs late) (/ refresh 2))
        (- start (* 0.9 late))
        start)))

(define (next-frame frame pace start stopped?)
  "Return the frame that follows FRAME at START.  STOPPED? says if time has been stopped."
  (let* ((time (if (pace-refresh pace) (steadied start frame (pace-refresh pace)) start))
         (passed (/ (max 0 (- time (frame-time frame))) (pace-tick-length pace)))
         (owed (+ (frame-part frame)
                  (* (pace-speed pace) (min passed (pace-most-ticks pace))))))
    (make-frame start (and (not stopped?) (- start (frame-start frame))) time
                (inexact->exact (floor owed)) (- owed (floor owed))
                (min time (frame-last-drawn frame)))))

(define (ticks-due frame pace)
  "Return the time at which FRAME is to be followed, if only the ticks count."
  (let* ((speed (pace-speed pace))
         (ticks (- (max 1 (floor speed)) (frame-part frame))))
    (+ (frame-time frame) (* (pace-tick-length pace) (min 1 (/ ticks speed))))))

(define (earliest-start frame pace)
  "Return the time from which FRAME is followed as soon as the display is ready.  This is
all that holds back a display whose driver does not wait for it."
  (if (pace-refresh pace)
      (+ (frame-last-drawn frame) (* 3/4 (pace-refresh pace)))
      (ticks-due frame pace)))

(define (latest-start frame pace)
  "Return the time at which FRAME is followed, ready or not."
  (if (pace-refresh pace)
      (max (ticks-due frame pace) (+ (frame-last-drawn frame) (* 3/2 (pace-refresh pace))))
      (ticks-due frame pace)))
