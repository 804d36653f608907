;;; The ticks that another panel wants marked on the Time panel's scrubber, in the next
;;; frame.

(define-module (reprise internal panels highlights)
  #:export (highlight-ticks!
            take-highlights!))

(define highlights '())

(define (highlight-ticks! ticks)
  (set! highlights ticks))

(define (take-highlights!)
  (let ((ticks highlights))
    (set! highlights '())
    ticks))
