;;; For what a panel shows in every frame, but is too dear to work out in every one.

(define-module (reprise internal panels throttle)
  #:export (make-pacer))

(define frame-time (quotient internal-time-units-per-second 60))

(define* (make-pacer frames #:key (phase 0))
  "Return a thunk to call in each frame, which is true once in FRAMES, or sooner when frames
are slow.  Pacers of different PHASEs take turns."
  (define age (modulo phase frames))
  (define since (get-internal-real-time))
  (lambda ()
    (let ((now (get-internal-real-time)))
      (set! age (modulo (+ age 1) frames))
      (and (or (= age 0) (> (- now since) (* (+ frames 1) frame-time)))
           (begin (set! since now) #t)))))
