;;; What the benchmarks share.

(define-module (support timing)
  #:use-module (ice-9 format)
  #:use-module (srfi srfi-1)
  #:export (nanoseconds
            median
            medians
            allocated
            heading
            row))

(define (nanoseconds thunk)
  (let ((start (get-internal-real-time)))
    (thunk)
    (* (- (get-internal-real-time) start) (/ 1e9 internal-time-units-per-second))))

(define (median numbers)
  (list-ref (sort numbers <) (quotient (length numbers) 2)))

(define (medians rounds runs . thunks)
  "Return the median time of each of THUNKS.  They take turns, ROUNDS times, to run
RUNS times each, so that a change in the machine's load falls on them all."
  (define (turn thunk)
    (list-tabulate runs (lambda (_) (nanoseconds thunk))))
  (apply map (lambda turns (median (concatenate turns)))
         (list-tabulate rounds (lambda (_) (map-in-order turn thunks)))))

(define (allocated)
  (assq-ref (gc-stats) 'heap-total-allocated))

(define (heading text)
  (format #t "~%~a~%" text))

(define (row label template . arguments)
  (format #t "  ~34a~?~%" label template arguments)
  (force-output))
