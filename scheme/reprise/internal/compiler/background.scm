;;; The thread that compiles systems, one at a time, while the game runs.

(define-module (reprise internal compiler background)
  #:use-module (ice-9 q)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:use-module (srfi srfi-9)
  #:export (start-job
            job-result
            wait-for-job))

(define-record-type <job>
  (make-job thunk result)
  job?
  (thunk job-thunk)
  (result job-result set-job-result!))  ;#f until it is done

(define mutex (make-mutex))
(define changed (make-condition-variable))
(define queue (make-q))

(define (await ready)
  (with-mutex mutex
    (let again ()
      (or (ready)
          (begin (wait-condition-variable changed mutex) (again))))))

(define (announce! change)
  (with-mutex mutex
    (change)
    (broadcast-condition-variable changed)))

(define seconds-allowed 20)

(define worker
  (delay (start-thread
          (lambda ()
            (while #t
              (let* ((job (await (lambda () (and (not (q-empty? queue)) (deq! queue)))))
                     (result (call-limited seconds-allowed (job-thunk job) fault-message)))
                (announce! (lambda () (set-job-result! job result)))))))))

(define (start-job thunk)
  "Return a job whose result will be the true value of THUNK, or if that raises, a
string that says what."
  (let ((job (make-job thunk #f)))
    (call-catching (lambda ()
                     (force worker)
                     (announce! (lambda () (enq! queue job))))
                   (lambda (fault) (set-job-result! job (fault-message fault))))
    job))

(define (wait-for-job job)
  (call-untimed (lambda () (await (lambda () (job-result job))))))
