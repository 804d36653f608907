;;; Shutting down, whether by `exit', a signal, a crash or a hang.  In every case the user's
;;; work is saved first, once.
;;;
;;; A supervisor thread waits for signals and crashes.  It asks the game's thread to leave
;;; what it is doing; if that cannot, another thread takes over the world and saves instead.
;;; A command that a signal has stopped ends by that signal, so that a shell or `make' can
;;; tell.

(define-module (reprise internal commands shutdown)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:export (call-with-shutdown
            call-until-exit
            quit!
            end-by-signal!
            wait-when-stuck!))

(define game-thread (current-thread))

;; All threads share this.
(define-record-type <shutdown>
  (make-shutdown signals saver)
  shutdown?
  ;; A thunk that ends the process, or #f if it is to exit as the command says.
  (terminator shutdown-terminator set-shutdown-terminator!)
  (crash shutdown-crash set-shutdown-crash!) ;a phrase for a crash or a hang, or #f
  (signals shutdown-signals set-shutdown-signals!) ;how many have come
  (leaving? shutdown-leaving? set-shutdown-leaving!) ;has the game's thread heard `quit!'?
  (stuck? shutdown-stuck? set-shutdown-stuck!) ;is it in C code that cannot be stopped?
  (patient? shutdown-patient? set-shutdown-patient!) ;see `wait-when-stuck!'
  (saver shutdown-saver))               ;an atomic box of the thread that saves, or of #f

(define shutdown (make-shutdown 0 (make-atomic-box #f)))

(define (end-by-signal! signal)
  "Have the process end by SIGNAL, once the command has tidied up."
  (set-shutdown-terminator! shutdown (lambda () (%die! signal))))

(define (end-with-status! status)
  (set-shutdown-terminator! shutdown (lambda () (primitive-_exit status))))

(define (terminate!)
  ((shutdown-terminator shutdown)))

(define (end!)
  (false-if-exception (flush-all-ports))
  (terminate!))

;;; On the game's thread.

(define %exit (make-fluid #f))          ;the tag of the innermost `call-until-exit'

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
                       (set-shutdown-leaving! shutdown #t)
                       (and=> (fluid-ref %exit) abort-to-prompt))
                     game-thread))

;;; Saving.

(define (saving?)
  (atomic-box-ref (shutdown-saver shutdown)))

(define (first-to-save?)
  (not (atomic-box-compare-and-swap! (shutdown-saver shutdown) #f (current-thread))))

(define (wait-for-ever)
  (while #t (sleep 1)))

;;; On the supervisor's thread.

(define seconds-to-answer 2)
(define seconds-to-save 10)

(define (wait-until ready seconds)
  "Return the first true value of the thunk READY, or #f after SECONDS."
  (let loop ((waits (* seconds 500)))
    (or (ready) (and (> waits 0) (begin (usleep 2000) (loop (- waits 1)))))))

(define (read-crash! port)
  "Read the notice of a crash from PORT, and return true if it was in the game's thread."
  (match (array->list (get-bytevector-n port 3))
    ((signal status own)
     (cond ((= signal 0) (end-with-status! status))
           (else (end-by-signal! signal)
                 (set-shutdown-crash! shutdown
                                      (simple-format #f "has crashed, with signal ~a"
                                                     signal))))
     (= own 1))))

(define (supervise crashes game-thread-id save!)
  "Wait for a signal, a hang or a notice on the port CRASHES, and see that SAVE! is called.
The first signal asks the game's thread to leave, and a second does not wait for it."
  (define (answered?)
    (or (shutdown-leaving? shutdown) (saving?) (begin (%preempt! game-thread-id) #f)))
  (define (ask-to-leave!)
    (quit!)
    (wait-until answered? seconds-to-answer))
  (define (take-over!)
    (when (first-to-save?)
      (start-thread (lambda ()
                      (%take-over! (own-world))
                      (save! (shutdown-crash shutdown))
                      (end!))
                    #:spare-descriptors 2))
    (wait-until (const #f) seconds-to-save)
    (terminate!))
  (define (give-up!)
    (unless (shutdown-crash shutdown)
      (set-shutdown-crash! shutdown "is in C code that cannot be stopped"))
    (take-over!))
  (define (insist!)
    (if (wait-until saving? 1) (take-over!) (give-up!)))
  (let wait ((handled 0))
    (cond ((char-ready? crashes)
           (cond ((read-crash! crashes) (take-over!))
                 (else (ask-to-leave!) (insist!))))
          ((shutdown-stuck? shutdown) (end-with-status! 1) (give-up!))
          ((= (shutdown-signals shutdown) handled)
           (select (list crashes) '() '() 0.5)
           (wait handled))
          ((> handled 0) (insist!))
          ((ask-to-leave!) (wait 1))
          (else (give-up!)))))

(define (wait-when-stuck!)
  "From now on, leave it to the user to end a game that cannot be stopped."
  (set-shutdown-patient! shutdown #t))

(define (call-with-shutdown thunk save!)
  "Call THUNK and then SAVE!, and return the arguments for `exit'; or end the process, if a
signal has come.  SAVE! is given #f or a phrase for a crash or a hang, may be called on
another thread, and returns false if it fails."
  (define (ignored? signal)             ;as by `nohup', or a shell
    (eqv? (car (sigaction signal)) SIG_IGN))
  (define (note-signal! signal)
    (when (= (shutdown-signals shutdown) 0)
      (end-by-signal! signal))
    (set-shutdown-signals! shutdown (+ (shutdown-signals shutdown) 1)))
  (match-let* (((crashes . notices) (pipe))
               (id (begin (%watch-crashes! (port->fdes notices)) (%protect-stack!)))
               (supervisor (start-thread (lambda () (supervise crashes id save!)))))
    (for-each (lambda (port) (fcntl port F_SETFD FD_CLOEXEC)) (list crashes notices))
    (for-each (lambda (signal) (sigaction signal note-signal! 0 supervisor))
              (cons SIGTERM
                    (filter (negate ignored?)
                            (list SIGINT SIGHUP SIGQUIT SIGUSR1 SIGUSR2))))
    (add-hook! stuck-hook
               (lambda ()
                 (if (shutdown-patient? shutdown)
                     (warn-user "the game is in C code that cannot be stopped; wait for \
it, or type C-c to save your work and end")
                     (system-async-mark (lambda () (set-shutdown-stuck! shutdown #t))
                                        supervisor))))
    (let ((status (or (call-until-exit thunk) '())))
      (unless (first-to-save?)
        (wait-for-ever))
      (let ((saved? (save! (shutdown-crash shutdown))))
        (%watch-crashes! -1)
        (when (shutdown-terminator shutdown)
          (end!))
        (if saved? status '(1))))))
