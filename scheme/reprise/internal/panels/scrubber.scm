;;; The Time panel's scrubber: a picture of the timeline, or of a part of it, with its
;;; marks, a range that the user has marked, and the values of a watch.

(define-module (reprise internal panels scrubber)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug hindsight)
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels highlights)
  #:use-module (reprise internal replay following)
  #:use-module (reprise profile)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:export (make-scrubber
            marked-range
            clear-range!
            show-scrubber))

(define-record-type <scrubber>
  (%make-scrubber zoom range held)
  scrubber?
  (zoom scrubber-zoom set-scrubber-zoom!) ;the first and the last tick in sight, or #f
  (range scrubber-range set-scrubber-range!) ;where its marking began and ended, or #f
  (held scrubber-held set-scrubber-held!)) ;the tick under the mouse's button, or #f

(define (make-scrubber) (%make-scrubber #f #f #f))

(define (marked-range scrubber)
  "Return a list of the first and the last tick of the range that is marked, or #f."
  (match (scrubber-range scrubber)
    ((a . b) (and (not (= a b)) (list (min a b) (max a b))))
    (#f #f)))

(define (clear-range! scrubber) (set-scrubber-range! scrubber #f))

;;; Zooming.

(define fewest-ticks 20)

(define (window-of start span first last)
  "Return the SPAN ticks from about START that are within FIRST and LAST, or #f for all."
  (and (< span (- last first))
       (let ((start (max first (min start (- last span)))))
         (cons start (+ start span)))))

(define (ticks-in-sight! scrubber first last)
  "Return the first and the last tick to show.  They follow a game that is running."
  (match (scrubber-zoom scrubber)
    (#f #t)
    ((from . to)
     (set-scrubber-zoom! scrubber
                         (window-of (if (or (paused?) (<= from (current-tick) to))
                                        from
                                        (- (current-tick) (quotient (- to from) 10)))
                                    (- to from) first last))))
  (match (or (scrubber-zoom scrubber) (cons first last))
    ((from . to) (values from to))))

(define (zoom! scrubber notches part from to first last)
  "Zoom in by NOTCHES, about the point that is PART of the way from the tick FROM to TO."
  (let ((span (max fewest-ticks (whole (* (- to from) (expt 0.7 notches))))))
    (set-scrubber-zoom! scrubber
                        (window-of (whole (+ from (* part (- to from span)))) span first
                                   last))))

(define (whole x) (inexact->exact (round x)))

;;; Drawing.

(define mark-colors '((violation . #xff5566) (definition . #xffd24d) (edit . #x5ce08a)))
(define event-color #x40d8ff)
(define margin 4)

(define (draw-plot points x-of height)
  "POINTS is a list of (TICK . NUMBER)."
  (let* ((least (reduce min 0 (map cdr points)))
         (range (- (/ (reduce max 0 (map cdr points)) 2)
                   (/ least 2)))) ;which cannot overflow
    (draw-lines (map (match-lambda
                      ((tick . number)
                       (list (x-of tick)
                             (- height 2 (* (- height 4)
                                            (if (zero? range)
                                                1/2
                                                (/ (- (/ number 2) (/ least 2)) range)))))))
                     points)
                bright)))

(define (draw-scrubber scrubber from to points width height)
  (define scale (/ (- width margin margin) (max 1.0 (- to from))))
  (define (x-of tick) (max -2 (min (+ width 2) (+ margin (* scale (- tick from))))))
  (define (draw-span start end color alpha)
    (draw-rectangle (x-of start) 0 (- (x-of end) (x-of start)) height color #:alpha alpha))
  (define lanes
    (cons (cons event-color (take-highlights!))
          (map (match-lambda ((kind . color) (cons color (timeline-marks kind))))
               mark-colors)))
  (define lane (/ (- height 2.0) (length lanes)))
  (draw-rectangle 0 0 width height #x15141f)
  (draw-span from (current-tick) #x353357 1)
  (and=> (marked-range scrubber)
         (match-lambda ((start end) (draw-span start end #xffa53d 0.3))))
  (for-each (match-lambda*
              (((color . ticks) index)
               (for-each (lambda (tick)
                           (draw-rectangle (- (x-of tick) 1) (+ 1 (* index lane)) 2 lane
                                           color))
                         ticks)))
            lanes (iota (length lanes)))
  (draw-plot points x-of height)
  (draw-rectangle (- (x-of (current-tick)) 1) 0 2 height #xffffff))

;;; The mouse.

(define legend "Violations are red, definitions yellow, edits green, listed events blue.
The wheel zooms, and a drag with Shift marks a range.")

(define (describe tick points)
  (simple-format #f "Tick ~a~a.~%~a" tick
                 (match (find (lambda (point) (>= (car point) tick)) points)
                   (#f "")
                   ((at . number)
                    (simple-format #f "; the watch has ~a in tick ~a" number at)))
                 legend))

(define (hold! scrubber tick)
  "Follow the mouse's button, which is down over TICK, or is up if that is #f."
  (let ((before (scrubber-held scrubber)))
    (set-scrubber-held! scrubber tick)
    (cond ((or (not tick) (eqv? tick before)) #t)
          ((modifier-down? 'shift)
           (set-scrubber-range! scrubber
                                (cons (if (and before (scrubber-range scrubber))
                                          (car (scrubber-range scrubber))
                                          tick)
                                      tick)))
          (else (scrub! tick)))))

(define (show-scrubber scrubber watch)
  "Show the timeline, with the values of WATCH unless that is #f."
  (define-values (first kept) (timeline-extent))
  (define last (max kept (or (following-until) 0)))
  (define-values (from to) (ticks-in-sight! scrubber first last))
  (define-values (width room-below) (room))
  (define height (max 12 (min (if watch 90 30) room-below)))
  (define points (if watch (plot-points watch (selected-entity) from (min to kept)) '()))
  (with-surface ('scrubber width height)
    (draw-scrubber scrubber from to points width height))
  (match (widget-pointer)
    (#f (hold! scrubber #f))
    ((x _ _ _ wheel)
     (let* ((part (max 0 (min 1 (/ (- x margin) (max 1 (- width margin margin))))))
            (tick (+ from (whole (* part (- to from))))))
       (tooltip (describe tick points))
       (unless (zero? wheel)
         (zoom! scrubber wheel part from to first last))
       (hold! scrubber (and (widget-active?) (min tick kept)))))))
