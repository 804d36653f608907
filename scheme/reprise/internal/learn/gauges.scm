;;; Gauges: spreads that change in place, for the measures that are taken in Scheme.  A
;;; board has those that have been given a number since it was last drained.

(define-module (reprise internal learn gauges)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal learn evidence)
  #:export (gauge
            new-board
            set-board-tick!
            note!
            note-number!
            drain-board!))

(define-record-type <gauge>
  (make-gauge measure low high low-tick high-tick count)
  gauge?
  (measure gauge-measure)
  (low gauge-low set-gauge-low!)        ;#f until it has a number
  (high gauge-high set-gauge-high!)
  (low-tick gauge-low-tick set-gauge-low-tick!)
  (high-tick gauge-high-tick set-gauge-high-tick!)
  (count gauge-count set-gauge-count!))

(define (gauge . measure)
  (make-gauge measure #f #f 0 0 0))

(define-record-type <board>
  (make-board gauges tick)
  board?
  (gauges board-gauges set-board-gauges!)
  (tick board-tick set-board-tick!))

(define (new-board) (make-board '() 0))

(define (note! board gauge number count)
  (let ((new? (not (gauge-low gauge))))
    (when new?
      (set-board-gauges! board (cons gauge (board-gauges board))))
    (when (or new? (< number (gauge-low gauge)))
      (set-gauge-low! gauge number)
      (set-gauge-low-tick! gauge (board-tick board)))
    (when (or new? (> number (gauge-high gauge)))
      (set-gauge-high! gauge number)
      (set-gauge-high-tick! gauge (board-tick board)))
    (set-gauge-count! gauge (+ count (if new? 0 (gauge-count gauge))))))

(define (note-number! board gauge value)
  "What is no number, or a NaN, is in no range."
  (if (and (real? value) (not (nan? value)))
      (note! board gauge value 1)
      (begin (note! board gauge -inf.0 0) (note! board gauge +inf.0 0))))

(define (drain-board! board take!)
  "Call TAKE! on each measure and its spread since the last call."
  (for-each (match-lambda
              ((and gauge ($ <gauge> measure low high low-tick high-tick count))
               (take! measure (make-spread low high low-tick high-tick count))
               (set-gauge-low! gauge #f)))
            (reverse (board-gauges board)))
  (set-board-gauges! board '()))
