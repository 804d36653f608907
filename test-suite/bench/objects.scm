;;; What it costs for Scheme's objects to be part of the world.

(use-modules (reprise) (srfi srfi-1) (srfi srfi-9)
             (support timing) (system base compile))

(time-limit 600)
(define action (const #t))
(define-system act () (action))

;;; Writes, beside the same code as Guile compiles it at the same level.

(define writes 1000000)

(define (loop-of setup write)
  `(let ((it ,setup))
     (lambda () (do ((i 0 (+ i 1))) ((= i ,writes)) ,write))))

(define counter 0)
(define plain-module (make-fresh-user-module))
(define-record-type <cell> (cell value) cell? (value value set-value!))
(for-each (lambda (form) (compile form #:env plain-module))
          '((use-modules (srfi srfi-9))
            (define-record-type <cell> (cell value) cell? (value value set-value!))
            (define counter 0)))

(define (tracked form)
  (let ((file (in-vicinity (getenv "REPRISE_SCRATCH") "writes.scm")))
    (call-with-output-file file (lambda (port) (write `(define made ,form) port)))
    ((@ (reprise internal load loader) load-file) file (current-module))
    (module-ref (current-module) 'made)))

(heading "A write in a tick, after a place's first")
(for-each (lambda (name setup write)
            (let* ((form (loop-of setup write))
                   (plain (compile form #:env plain-module #:optimization-level 1)))
              (set! action (tracked form))
              (call-with-values (lambda () (apply values (medians 5 1 step! plain)))
                (lambda (ours theirs)
                  (row name "~7,1f ns~a" (/ ours writes)
                       (beside "plain" ours theirs writes "ns"))))))
          '("variable" "captured variable" "pair" "vector" "record" "hash table")
          '(0 0 (cons 0 0) (make-vector 1024 0) (cell 0) (make-hash-table))
          '((set! counter i) (set! it i) (set-car! it i) (vector-set! it (logand i 1023) i)
            (set-value! it i) (hashq-set! it (logand i 255) i)))

;;; History.

(define cells #f)
(define (change-some! count)
  (do ((i 0 (+ i 1))) ((= i count))
    (set-value! (vector-ref cells (random (vector-length cells))) i)))

(define-system make-cells () #:set start
  (set! cells (list->vector (list-tabulate counter cell))))

(heading "Half an hour of changing 1,000 records and replacing 100, a tick")
(eval '(define counter 10000) (current-module))
(set! action (lambda ()
               (change-some! 1000)
               (do ((i 0 (+ i 1))) ((= i 100))
                 (vector-set! cells (random 10000) (cell (make-list 8 i))))))
(restart!)
(gc)
(let ((start (megabytes-resident)))
  (for-each (lambda (minutes)
              (let ((times (list-tabulate 18000 (lambda (_) (nanoseconds step!)))))
                (row (simple-format #f "after ~a minutes" minutes)
                     "~4d MB more, of a budget of ~a; ticks ~,2f ms, the longest ~,1f ms"
                     (inexact->exact (round (- (megabytes-resident) start)))
                     (timeline-budget)
                     (/ (median times) 1e6) (/ (reduce max 0 times) 1e6))))
            (iota 6 5 5)))

(define (at-rest size)
  (set! action (lambda () (change-some! 100)))
  (eval `(define counter ,size) (current-module))
  (restart!)
  (step! 600)
  (call-with-values
      (lambda ()
        (apply values (medians 5 100 step! snapshot (lambda () (call-with-fork step!))
                               (lambda () (step!) (rewind! 1)))))
    (lambda (tick copy fork rewind)
      (row (simple-format #f "~a" size)
           "tick ~5,1f µs, snapshot ~4,1f µs, forked tick ~5,1f µs, and rewound ~5,1f µs"
           (/ tick 1e3) (/ copy 1e3) (/ fork 1e3) (/ rewind 1e3)))))

(heading "Changing 100 records a tick, among")
(for-each at-rest '(10000 1000000))
