;;; What the benchmarks share.

(define-module (support timing)
  #:use-module (ice-9 format)
  #:use-module (ice-9 popen)
  #:use-module (reprise)
  #:use-module (srfi srfi-1)
  #:export (nanoseconds
            percentile
            median
            medians
            take-turns
            in-luajit
            in-love
            require-native
            allocated
            megabytes-resident
            beside
            heading
            row))

(define (nanoseconds thunk)
  (let ((start (get-internal-real-time)))
    (thunk)
    (* (- (get-internal-real-time) start) (/ 1e9 internal-time-units-per-second))))

(define (percentile share numbers)
  (let ((count (length numbers)))
    (list-ref (sort numbers <)
              (min (- count 1) (inexact->exact (floor (* count share 1/100)))))))

(define (median numbers)
  (percentile 50 numbers))

(define (medians rounds runs . thunks)
  "Return the median time of each of THUNKS.  They take turns, ROUNDS times, to run
RUNS times each, so that a change in the machine's load falls on them all."
  (define (turn thunk)
    (list-tabulate runs (lambda (_) (nanoseconds thunk))))
  (apply map (lambda turns (median (concatenate turns)))
         (list-tabulate rounds (lambda (_) (map-in-order turn thunks)))))

(define (take-turns rounds . thunks)
  "Call THUNKS, which return a time or #f, in turn for ROUNDS, and return their medians."
  (apply map (lambda times (and (car times) (median times)))
         (list-tabulate rounds (lambda (_)
                                 (map-in-order (lambda (thunk) (thunk)) thunks)))))

(define (time-printed-by program . arguments)
  (and (search-path (parse-path (getenv "PATH")) program)
       (let* ((pipe (apply open-pipe* OPEN_READ program arguments))
              (time (read pipe)))
         (close-pipe pipe)
         time)))

(define (in-luajit work count ticks)
  "Return the median time of a tick of WORK in baseline.lua, or #f if there is no LuaJIT."
  (time-printed-by "luajit" (%search-load-path "bench/baseline.lua") work
                   (number->string count) (number->string ticks)))

(define (in-love work count argument)
  "Return the median time of a frame of WORK in love/, or #f if there is no LÖVE."
  (setenv "SDL_VIDEODRIVER" "offscreen")
  (time-printed-by "love" (dirname (%search-load-path "bench/love/main.lua")) work
                   (number->string count) argument))

(define (require-native system)
  (unless (eq? (system-tier system) 'native)
    (error (explain system))))

(define (allocated)
  (assq-ref (gc-stats) 'heap-total-allocated))

(define (megabytes-resident)
  (call-with-input-file "/proc/self/statm"
    (lambda (port) (read port) (/ (* (read port) 4096.0) 1024 1024))))

(define (beside name ours theirs divisor unit)
  "Return text that compares the time OURS with THEIRS, that of the baseline NAME."
  (if theirs
      (format #f " ~7,2f × ~a (~,2f ~a)" (/ ours theirs) name (/ theirs divisor) unit)
      (format #f "  (~a: not installed)" name)))

(define (heading text)
  (format #t "~%~a~%" text))

(define (row label template . arguments)
  (format #t "  ~34a~?~%" label template arguments)
  (force-output))
