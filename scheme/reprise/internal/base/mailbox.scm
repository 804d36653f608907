;;; Work that other threads hand to the game's, which does it between ticks.

(define-module (reprise internal base mailbox)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:export (now
            call-on-game-thread
            call-on-terminal
            serve-mailbox!))

(define mutex (make-mutex))
(define posted (make-condition-variable))
(define answered (make-condition-variable))
(define queue (make-q))

(define (now)
  "Return the time, in seconds since the epoch."
  (match (gettimeofday)
    ((seconds . microseconds) (+ seconds (* microseconds 1e-6)))))

;; While a job has its caller's ports, the game's own error port.
(define %terminal (make-fluid #f))

(define (call-on-terminal thunk)
  "Call THUNK with the game's own error port, whoever the game is working for."
  (with-error-to-port (or (fluid-ref %terminal) (current-error-port)) thunk))

(define (call-on-game-thread thunk)
  "Return the value of THUNK, or raise its error, once the game's thread has run it
under the watchdog, with the caller's ports.  On that thread, just call it."
  (define answer #f)                    ;a thunk
  (define fluids
    (map parameter-fluid (list current-input-port current-output-port
                               current-error-port current-warning-port)))
  (define ports (map fluid-ref fluids))
  (define (call-with-callers-ports)
    (with-fluids ((%terminal (or (fluid-ref %terminal) (current-error-port))))
      (with-fluids* fluids ports thunk)))
  (define (job)
    (let ((result (call-limited (* 2 (time-limit))
                                (lambda () (const (call-with-callers-ports)))
                                (lambda (fault) (lambda () (raise-fault fault))))))
      (with-mutex mutex
        (set! answer result)
        (broadcast-condition-variable answered))))
  (define (wait)
    (with-mutex mutex
      (enq! queue job)
      (signal-condition-variable posted)
      (while (not answer)
        (wait-condition-variable answered mutex))))
  (if (%game-thread?)
      (thunk)
      (begin (call-untimed wait)
             (answer))))

(define (take-job deadline)
  (with-mutex mutex
    (when (and (q-empty? queue) (< (now) deadline))
      (wait-condition-variable posted mutex deadline))
    (and (not (q-empty? queue)) (deq! queue))))

(define (serve-mailbox! deadline)
  "Do the jobs that come until the time DEADLINE, and at least one if any waits."
  (and=> (take-job deadline) with-continuation-barrier)
  (when (< 0 (- deadline (now)) 1)      ;not an hour, if the clock was set back
    (serve-mailbox! deadline)))
