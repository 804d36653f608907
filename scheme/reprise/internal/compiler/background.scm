;;; The threads that compile while the game runs, one job at a time each.  One is for code
;;; that is still bytecode, and the other for making native code better.

(define-module (reprise internal compiler background)
  #:use-module (ice-9 q)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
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

(define (await ready)
  "Wait until the thunk READY, called with the mutex held, returns true."
  (with-mutex mutex
    (let again ()
      (or (ready)
          (begin (wait-condition-variable changed mutex) (again))))))

(define (change-and-signal! change)
  (with-mutex mutex
    (change)
    (broadcast-condition-variable changed)))

(define most-seconds 20)
(define niceness 10)

(define (make-worker)
  "Return a promise of the queue of a new thread."
  (define queue (make-q))
  (define (work)
    ;; In Linux, this is of one thread and of the processes that it starts.
    (false-if-exception (setpriority PRIO_PROCESS 0 niceness))
    (while #t
      (let* ((job (await (lambda () (and (not (q-empty? queue)) (deq! queue)))))
             (result (call-limited most-seconds (job-thunk job) fault-message)))
        (change-and-signal! (lambda () (set-job-result! job result))))))
  (delay (begin (start-thread work) queue)))

(define urgent (make-worker))
(define leisurely (make-worker))

(define* (start-job thunk #:key (urgent? #t))
  "Queue THUNK, and return a job.  Its result will be what THUNK returns, which must not be
#f; or if THUNK raises an error, the message as a string."
  (let ((job (make-job thunk #f)))
    (call-catching (lambda ()
                     (let ((queue (force (if urgent? urgent leisurely))))
                       (change-and-signal! (lambda () (enq! queue job)))))
                   (lambda (fault) (set-job-result! job (fault-message fault))))
    job))

(define (wait-for-job job)
  (call-untimed (lambda () (await (lambda () (job-result job))))))
