;;; Rules on another thread of the game's own process.

(define-module (reprise internal monitor thread)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor judge)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor reach)
  #:use-module (srfi srfi-1)
  #:export (open-thread))

(define (open-thread)
  "Return a place for rules, which is a new thread."
  (define rules (portable-rules "it stays in the tick"))
  ;; The mutex is held only to add to these, or to take from them.
  (define mutex (make-mutex))
  (define posted (make-condition-variable))
  (define jobs (make-q))                ;each is (REPORT . RULES), or #f for the end
  (define waiting 0)
  (define news '())                     ;the latest first; a failure is (RULE . FAULT)
  (define (post! job)
    (with-mutex mutex
      (if (= waiting most-waiting-reports)
          (begin (deq! jobs) (count! 'overflowed))
          (set! waiting (+ waiting 1)))
      (enq! jobs job)
      (signal-condition-variable posted)))
  (define (take-job)
    (with-mutex mutex
      (while (zero? waiting)
        (wait-condition-variable posted mutex))
      (set! waiting (- waiting 1))
      (deq! jobs)))
  (define (tell! items)
    (with-mutex mutex
      (set! news (append-reverse items news))))
  (define (work hearing)
    (match (take-job)
      (#f (close-hearing! hearing))
      ((report . names)
       (let ((epoch (report-epoch report))
             (violations (judge! hearing report (const names)
                                 (lambda (rule fault) (tell! (list (cons rule fault)))))))
         (tell! (append (map (lambda (violation) (make-finding epoch violation)) violations)
                        (violations->orders violations epoch)))
         (count! 'ticks)
         (work hearing)))))
  (define (receive!)
    (receive (failures others)
        (partition pair? (reverse (with-mutex mutex
                                    (let ((all news)) (set! news '()) all))))
      (for-each (match-lambda
                  ((rule . fault)
                   (warn-user "~a; it goes back into the tick" (fault-message fault))
                   (set-aside! rule)))
                failures)
      others))
  (let ((thread (call-with-new-thread
                 (lambda () (call-with-annex (lambda () (work (new-hearing))))))))
    (make-outside rules
                  (lambda (report) (post! (cons report (rules))))
                  receive!
                  (lambda ()
                    (with-mutex mutex
                      (set! jobs (make-q))
                      (set! waiting 0))
                    (post! #f)
                    (join-thread thread)))))
