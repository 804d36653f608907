;;; A thread's stack survives another thread's collections, however those fall.

(use-modules (ice-9 threads) (reprise internal base threads) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(test-begin "threads")

(define (descend depth)
  (if (zero? depth) 0 (+ 1 (descend (- depth 1)))))

(define done? #f)
(define collector (start-thread (lambda () (while (not done?) (gc) (usleep 50)))))

(test-equal "recursion on new threads" (make-list 100 8000)
  (list-tabulate 100 (lambda (_) (join-thread (start-thread (lambda () (descend 8000)))))))

(set! done? #t)
(join-thread collector)

(test-end)
