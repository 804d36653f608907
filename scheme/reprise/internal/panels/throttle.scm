;;; Throttling, for what a panel shows in every frame but is too costly to work out in every
;;; one.

(define-module (reprise internal panels throttle)
  #:use-module (reprise internal base clocks)
  #:export (make-throttle))

(define frame-time (quotient internal-time-units-per-second 60))

(define* (make-throttle frames #:key (phase 0))
  "Return a thunk to call in each frame, which is true once in FRAMES, or sooner when frames
are slow.  Throttles of different PHASEs take turns."
  (define age (modulo phase frames))
  (define since (get-internal-real-time))
  (lambda ()
    (let ((now (get-internal-real-time)))
      (set! age (modulo (+ age 1) frames))
      (and (or (= age 0) (> (- now since) (* (+ frames 1) frame-time)))
           (begin (set! since now) #t)))))
