;;; Workers: processes that load a game and play it.  Nothing that the game does there can
;;; end the command, or get into its output.  They talk to the command in plain data, a line
;;; at a time, and end when it does.

(define-module (reprise internal base workers)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base processes)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:export (start-worker
            tell-worker!
            hear-worker
            ready-workers
            dismiss-worker!
            serve-as-worker
            tell-command!
            take-messages!))

(define (send port message)
  (write message port)
  (newline port)
  (force-output port))

(define (receive port)
  (match (read-line port 'split)
    ((line . #\newline) (call-with-input-string line read))
    (_ #f)))

;;; The command's side.

(define-record-type <worker>
  (make-worker process from to)
  worker?
  (process worker-process)
  (from worker-from)
  (to worker-to))

(define (start-worker command job)
  "Start `reprise COMMAND --worker', and give it JOB."
  (match-let* (((input . to) (pipe))
               ((from . output) (pipe))
               (process (start-process (list (readlink "/proc/self/exe") command "--worker")
                                       #:input input #:output output #:foreground? #t))
               (worker (make-worker process from to)))
    (for-each close-port (list input output))
    (for-each (lambda (port) (set-port-encoding! port "UTF-8")) (list from to))
    (setvbuf from 'block)
    (tell-worker! worker job)
    worker))

(define (tell-worker! worker message)
  ;; If it has ended, `hear-worker' will say so.
  (catch 'system-error (lambda () (send (worker-to worker) message)) (const #f)))

(define seconds-to-end 2)

(define (dismiss-worker! worker)
  "End WORKER, if it has not ended, and return words for how it did."
  (false-if-exception (close-port (worker-to worker)))
  (close-port (worker-from worker))
  (describe-ending (finish-process! (worker-process worker) seconds-to-end)))

(define (hear-worker worker)
  "Return the next message from WORKER, or #f if it has ended."
  (receive (worker-from worker)))

(define (ready-workers workers seconds)
  "Return those of WORKERS that can be heard, after waiting at most SECONDS for one."
  (match (select (map worker-from workers) '() '() seconds)
    ((ports _ _) (filter (lambda (worker) (memq (worker-from worker) ports)) workers))))

;;; The worker's side.

;; The worker's port to the command.
(define command-port (make-parameter #f))

(define (tell-command! message)
  (catch 'system-error (lambda () (send (command-port) message))
    (lambda _ (primitive-_exit 0))))

(define mutex (make-mutex))
(define inbox (make-q))

(define (take-messages!)
  "Return the messages that have come from the command, and forget them."
  (with-mutex mutex
    (map-in-order (lambda (_) (deq! inbox)) (iota (q-length inbox)))))

(define (listen-to-command port)
  (match (receive port)
    (#f (primitive-_exit 0))
    (message (with-mutex mutex (enq! inbox message))
             (listen-to-command port))))

(define (take-over! descriptor mode)
  "Return a port for what DESCRIPTOR has, and give that nothing in its place."
  (let ((port (fdopen (dup descriptor) mode)))
    (fcntl port F_SETFD FD_CLOEXEC)
    (set-port-encoding! port "UTF-8")
    (dup2 (open-fdes "/dev/null" O_RDWR) descriptor)
    port))

(define (give-up-stuck)
  (warn-user "the game is past its `time-limit', in C code that cannot be stopped")
  (primitive-_exit 1))

(define (serve-as-worker work)
  "Apply WORK to the command's job, and end.  If it raises, send (broken TEXT)."
  (let ((port (take-over! 0 "r")))
    (command-port (take-over! 1 "w"))
    (sigaction SIGINT SIG_IGN)          ;the command decides what that means
    (add-hook! stuck-hook give-up-stuck)
    (match (receive port)
      (#f #f)
      (job (start-thread (lambda () (listen-to-command port)))
           (call-catching (lambda () (apply work job))
                          (lambda (fault)
                            (tell-command!
                             (list 'broken (if (fault-quit? fault)
                                               "the game called `exit' as it was loaded\n"
                                               (fault->string fault))))))))
    ;; A tidy exit would write recovery files beside the game's levels.
    (primitive-_exit 0)))
