;;; How a command ends.  However it does, the user's work is saved first, once.
;;;
;;; A thread waits for signals and crashes.  It asks the game's thread to leave what it is
;;; doing, and if that cannot, takes the world from it and saves in its place.  A command
;;; that a signal has stopped ends by that signal, so that a shell or `make' can tell.

(define-module (reprise internal commands shutdown)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:export (call-with-endings
            call-until-exit
            quit!
            end-by-signal!
            wait-when-stuck!))

(define game-thread (current-thread))

;; A thunk that ends the process, if it is not to end as the command says.
(define ending #f)

;; A phrase for a crash or a hang, if there has been one.
(define trouble #f)

(define (end-by-signal! signal)
  "Have the process end by SIGNAL, once the command has tidied up."
  (set! ending (lambda () (%die! signal))))

(define (end!)
  (false-if-exception (flush-all-ports))
  (ending))

;;; On the game's thread.

(define %exit (make-fluid #f))          ;the tag of the innermost `call-until-exit'
(define leaving? #f)

(define (call-until-exit thunk)
  "Call THUNK, and return the arguments that it gives to `exit', or #f if it returns.  A
signal to stop ends it too, whatever handlers the user's code has."
  (define tag (make-prompt-tag))
  (call-with-prompt tag
    (lambda ()
      (with-fluids ((%exit tag))
        (catch 'quit (lambda () (thunk) #f) (lambda (_ . status) status))))
    (const '(0))))

(define (quit!)
  "From any thread, have `call-until-exit' return success."
  (system-async-mark (lambda ()
                       (set! leaving? #t)
                       (and=> (fluid-ref %exit) abort-to-prompt))
                     game-thread))

;;; Saving.

(define saver (make-atomic-box #f))     ;the thread that has begun to

(define (first-to-save?)
  (not (atomic-box-compare-and-swap! saver #f (current-thread))))

(define (wait-for-ever)
  (while #t (sleep 1)))

;;; On the thread that waits.

(define seconds-to-answer 2)
(define seconds-to-save 10)

(define signals 0)                      ;that have come
(define stuck? #f)

(define (wait-until ready seconds)
  "Return the first true value of the thunk READY, or #f after SECONDS."
  (let loop ((waits (* seconds 500)))
    (or (ready) (and (> waits 0) (begin (usleep 2000) (loop (- waits 1)))))))

(define (end-with-status! status)
  (set! ending (lambda () (primitive-_exit status))))

(define (hear-crash! port)
  "Take in the report on PORT, and return true if it is from the game's thread."
  (match (array->list (get-bytevector-n port 3))
    ((signal status own)
     (cond ((= signal 0) (end-with-status! status))
           (else (end-by-signal! signal)
                 (set! trouble (simple-format #f "has crashed, with signal ~a" signal))))
     (= own 1))))

(define (oversee crashes game-thread-id save!)
  (define (answered?)
    (or leaving? (atomic-box-ref saver) (begin (%preempt! game-thread-id) #f)))
  (define (ask-to-leave!)
    (quit!)
    (wait-until answered? seconds-to-answer))
  (define (take-over!)
    (when (first-to-save?)
      (start-thread (lambda ()
                      (%take-over! (own-world))
                      (save! trouble)
                      (end!))
                    #:spare-descriptors 2))
    (wait-until (const #f) seconds-to-save)
    (ending))
  (define (give-up!)
    (set! trouble (or trouble "is in C code that cannot be stopped"))
    (take-over!))
  (define (insist!)
    (if (wait-until (lambda () (atomic-box-ref saver)) 1) (take-over!) (give-up!)))
  (let wait ((heard 0))
    (cond ((char-ready? crashes)
           (cond ((hear-crash! crashes) (take-over!))
                 (else (ask-to-leave!) (insist!))))
          (stuck? (end-with-status! 1) (give-up!))
          ((= signals heard) (select (list crashes) '() '() 0.5) (wait heard))
          ((> heard 0) (insist!))
          ((ask-to-leave!) (wait 1))
          (else (give-up!)))))

(define patient? #f)

(define (wait-when-stuck!)
  "From now on, leave it to the user to end a game that cannot be stopped."
  (set! patient? #t))

(define (call-with-endings thunk save!)
  "Call THUNK and then SAVE!, and return the arguments for `exit'; or end the process, if a
signal has come.  SAVE! is given #f or a phrase for a crash or a hang, may be called on
another thread, and returns false if it fails."
  (define (ignored? signal)             ;as by `nohup', or a shell
    (eqv? (car (sigaction signal)) SIG_IGN))
  (define (note-signal! signal)
    (when (= signals 0)
      (end-by-signal! signal))
    (set! signals (+ signals 1)))
  (match-let* (((crashes . reports) (pipe))
               (id (begin (%report-crashes! (port->fdes reports)) (%guard-stack!)))
               (overseer (start-thread (lambda () (oversee crashes id save!)))))
    (for-each (lambda (port) (fcntl port F_SETFD FD_CLOEXEC)) (list crashes reports))
    (for-each (lambda (signal) (sigaction signal note-signal! 0 overseer))
              (cons SIGTERM
                    (filter (negate ignored?) (list SIGINT SIGHUP SIGQUIT SIGUSR1 SIGUSR2))))
    (add-hook! stuck-hook
               (lambda ()
                 (if patient?
                     (warn-user "the game is in C code that cannot be stopped; wait for \
it, or type C-c to save your work and end")
                     (system-async-mark (lambda () (set! stuck? #t)) overseer))))
    (let ((status (or (call-until-exit thunk) '())))
      (unless (first-to-save?)
        (wait-for-ever))
      (let ((saved? (save! trouble)))
        (%report-crashes! -1)
        (when ending
          (end!))
        (if saved? status '(1))))))
