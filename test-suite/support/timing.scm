;;; What the benchmarks share.

(define-module (support timing)
  #:use-module (ice-9 format)
  #:use-module (srfi srfi-1)
  #:export (nanoseconds
            percentile
            median
            medians
            allocated
            megabytes-resident
            heading
            row))

(define (nanoseconds thunk)
  (let ((start (get-internal-real-time)))
    (thunk)
    (* (- (get-internal-real-time) start) (/ 1e9 internal-time-units-per-second))))

(define (percentile share numbers)
  (let ((count (length numbers)))
    (list-ref (sort numbers <) (min (- count 1) (inexact->exact (floor (* count share 1/100)))))))

(define (median numbers)
  (percentile 50 numbers))

(define (medians rounds runs . thunks)
  "Return the median time of each of THUNKS.  They take turns, ROUNDS times, to run
RUNS times each, so that a change in the machine's load falls on them all."
  (define (turn thunk)
    (list-tabulate runs (lambda (_) (nanoseconds thunk))))
  (apply map (lambda turns (median (concatenate turns)))
         (list-tabulate rounds (lambda (_) (map-in-order turn thunks)))))

(define (allocated)
  (assq-ref (gc-stats) 'heap-total-allocated))

(define (megabytes-resident)
  (call-with-input-file "/proc/self/statm"
    (lambda (port) (read port) (/ (* (read port) 4096.0) 1024 1024))))

(define (heading text)
  (format #t "~%~a~%" text))

(define (row label template . arguments)
  (format #t "  ~34a~?~%" label template arguments)
  (force-output))
