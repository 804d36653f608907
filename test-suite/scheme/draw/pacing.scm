;;; The pacing of frames, against a display and a clock that are simulated.

(use-modules (ice-9 match) (reprise internal game pacing) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(test-begin "pacing")

(define state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))

(define (simulate pace ready-after seconds)
  "Return the ticks that are run in SECONDS, and the moments that are drawn, in ticks.  The
display is next ready at the time that READY-AFTER gives for that of a swap.  Waking up
takes up to a millisecond, and so does drawing."
  (define (jitter) (random 0.001 state))
  (let loop ((frame (first-frame 0)) (ready 0) (ticks 0) (moments '()))
    (if (> (frame-start frame) seconds)
        (list ticks (reverse moments))
        (let* ((ticks (+ ticks (frame-ticks frame)))
               (drawn? (<= ready (frame-start frame)))
               (end (+ (frame-start frame) (jitter)))
               (ready (if drawn? (ready-after end) ready)))
          (when drawn?
            (frame-drawn! frame))
          (loop (next-frame frame pace
                            (+ (max end (earliest-start frame pace)
                                    (min ready (latest-start frame pace)))
                               (jitter))
                            #f)
                ready ticks
                (if drawn? (cons (- ticks (frame-lag frame)) moments) moments))))))

(define (refreshing rate)
  (lambda (time) (/ (+ (floor (* time rate)) 1) rate)))

(define (within? share wanted number)
  (<= (abs (- number wanted)) (* share wanted)))

(for-each
 (match-lambda
   ((said rate speed)
    (match (simulate (make-pace 1/60 speed 8 (/ 1.0 said)) (refreshing rate) 5)
      ((ticks moments)
       (let ((steps (drop (map - (cdr moments) moments) 30)))
         (test-equal (simple-format #f "at ~a Hz and a speed of ~a, frames are even"
                                    rate speed)
           '(#t #t ())
           (list (within? 0.03 (* 300 speed) ticks)
                 (within? 0.01 (* 5 rate) (length moments))
                 (remove (lambda (step) (within? 0.03 (/ (* 60 speed) rate) step))
                         steps))))))))
 '((60 59.94 1) (50 50 1) (75 75 1) (144 143.9 1) (240 240 1) (144 144 1/8) (60 60 3/4)
   (75 75 8)))

(test-assert "a display that never waits is drawn at about its rate"
  (match (simulate (make-pace 1/60 1 8 1/144) identity 5)
    ((ticks moments) (and (within? 0.01 300 ticks) (within? 0.03 720 (length moments))))))

(for-each (lambda (refresh)
            (test-assert "ticks go on with a display that takes nothing, and with none"
              (within? 0.01 300
                       (car (simulate (make-pace 1/60 1 8 refresh) (const +inf.0) 5)))))
          '(1/144 #f))

(let ((pace (make-pace 1/60 1 8 1/60))
      (frame (first-frame 1000)))
  (frame-drawn! frame)
  (test-equal "a long wait is not caught up" 8
    (frame-ticks (next-frame frame pace 1009 #f)))
  (test-assert "nor is a clock that was set back waited for"
    (< (latest-start (next-frame frame pace 5 #f) pace) 6)))

(test-end)
