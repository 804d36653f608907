;;; Showing the progress of a long command: on a terminal in one line that keeps changing,
;;; and in a log in a line now and then.

(define-module (reprise internal explore progress)
  #:use-module (ice-9 format)
  #:use-module (reprise internal base clocks)
  #:export (elapsed
            announce
            show-progress
            clear-progress!))

(define (elapsed)
  "Return the seconds since the command began."
  (/ (get-internal-real-time) 1.0 internal-time-units-per-second))

(define (terminal?)
  (isatty? (current-output-port)))

(define (clear-progress!)
  (when (terminal?)
    (display "\r\x1b[K")
    (force-output)))

(define (announce template . arguments)
  "Print a line that the progress line does not overwrite."
  (clear-progress!)
  (apply format #t template arguments)
  (newline)
  (force-output))

;; When this process last showed its progress.
(define shown 0)

(define (show-progress template . arguments)
  (when (>= (- (elapsed) shown) (if (terminal?) 0.2 10))
    (set! shown (elapsed))
    (clear-progress!)
    (format #t "~4d s  ~?~:[~%~;~]" (inexact->exact (floor shown)) template arguments
            (terminal?))
    (force-output)))
