;;; Ending on a signal: first tidily, and then by that same signal, so that a shell or
;;; `make' sees that the command was interrupted.

(define-module (reprise internal commands endings)
  #:export (call-until-exit
            quit!
            end-by-signal!
            deliver-ending-signal))

(define ending-signal #f)
(define quitting? #f)

(define (end-by-signal! signal)
  "Have the process end by SIGNAL, once the command has tidied up."
  (set! ending-signal signal))

(define (deliver-ending-signal)
  (when ending-signal
    (false-if-exception (flush-all-ports))
    (sigaction ending-signal SIG_DFL)
    (kill (getpid) ending-signal)))

(define (quit!)
  "From any thread, have `call-until-exit' return success."
  (set! quitting? #t)
  (kill (getpid) SIGTERM))

(define (ignored? signal)
  (eqv? (car (sigaction signal)) SIG_IGN))

(define (call-until-exit thunk)
  "Call THUNK, and return the arguments that it gives to `exit', or #f if it returns.  A
signal to stop ends it too, whatever handlers the user's code has; but not one that `nohup'
or a shell has set aside."
  (define tag (make-prompt-tag))
  (define signals (cons SIGTERM (filter (negate ignored?) (list SIGINT SIGHUP))))
  (define (stop signal)
    (unless quitting?
      (end-by-signal! signal))
    (abort-to-prompt tag))
  (define (handle-with! handler)
    (for-each (lambda (signal) (sigaction signal handler)) signals))
  (call-with-prompt tag
    (lambda ()
      (dynamic-wind
        (lambda () (handle-with! stop))
        (lambda () (catch 'quit (lambda () (thunk) #f) (lambda (_ . status) status)))
        (lambda () (handle-with! SIG_DFL))))
    (const '(0))))
