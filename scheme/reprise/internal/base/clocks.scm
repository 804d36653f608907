;;; The clocks that the engine reads for itself.  These are Guile's own procedures, whose
;;; readings no recording keeps; timeline/recorded.scm replaces them for all other code.

(define-module (reprise internal base clocks)
  #:replace (gettimeofday
             get-internal-real-time
             get-internal-run-time))

(define gettimeofday (@ (guile) gettimeofday))
(define get-internal-real-time (@ (guile) get-internal-real-time))
(define get-internal-run-time (@ (guile) get-internal-run-time))
