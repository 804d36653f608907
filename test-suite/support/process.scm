;;; Running the reprise command and other programs, and talking to a REPL.
;;; Nothing here measures time: waiting has a limit only so that a failure ends.

(define-module (support process)
  #:use-module (ice-9 match)
  #:use-module (ice-9 popen)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 regex)
  #:use-module (ice-9 textual-ports)
  #:use-module (srfi srfi-9)
  #:use-module (support harness)
  #:export (start
            process-id
            process-input
            process-output
            finish
            ended?
            run
            eventually
            await-output
            start-display
            xdotool
            point-at!
            start-game
            stop
            connect-to
            read-reply
            ask
            value-of))

(define-record-type <process>
  (make-process id input log)
  process?
  (id process-id)
  (input process-input)
  (log process-log))

;; Guile reaps the process of a pipe that has been collected.
(define pipes '())

(define (start . command)
  "Start COMMAND, with a pipe for its input and a file for all of its output."
  (let* ((log (write-file (format #f "process-~a.log" (length pipes))))
         (input (apply open-pipe* OPEN_WRITE
                       "sh" "-c" "exec \"$@\" >>\"$0\" 2>&1" log command))
         (id (hashq-ref port/pid-table input)))
    (set! pipes (cons input pipes))
    (make-process id input log)))

(define (process-output process)
  (read-file (process-log process)))

(define (eventually what ready)
  "Return the first true value of the thunk READY."
  (let loop ((tries 6000))
    (or (ready)
        (if (= tries 0)
            (error "gave up waiting for" what)
            (begin (usleep 20000) (loop (- tries 1)))))))

(define (finish process)
  "Wait for PROCESS to end, and return a list of its status and its output.  The status
of one that a signal ended is that signal, negated."
  (let ((status (eventually "a process to end"
                            (lambda ()
                              (match (waitpid (process-id process) WNOHANG)
                                ((0 . _) #f)
                                ((_ . status) status))))))
    (list (or (status:exit-val status) (- (status:term-sig status)))
          (process-output process))))

(define (ended? id)
  "Return true if the process ID, which need not be our child, has no program any more."
  (not (file-exists? (format #f "/proc/~a/exe" id))))

(define (run . command)
  (let ((process (apply start command)))
    (close-port (process-input process))
    (finish process)))

(define (await-output process pattern)
  (eventually pattern (lambda () (string-match pattern (process-output process)))))

(define* (start-display #:optional (size "1400x800"))
  "Start an X server, on which later processes open their windows."
  (let ((server (start "Xvfb" "-displayfd" "1" "-nolisten" "tcp" "-noreset"
                       "-screen" "0" (string-append size "x24"))))
    (setenv "DISPLAY"
            (string-append ":"
                           (match:substring (await-output server "(^|\n)([0-9]+)\n") 2)))
    (setenv "SDL_VIDEODRIVER" "x11")
    server))

(define (xdotool . arguments)
  (apply run "xdotool" arguments))

(define* (point-at! box #:optional (across 1/2))
  "Move the mouse ACROSS a BOX of the game's window, which is (X Y WIDTH HEIGHT)."
  (match box
    ((x y width height)
     (apply xdotool "search" "--class" "reprise" "mousemove" "--window" "%1"
            (map (compose number->string inexact->exact round)
                 (list (+ x (* across width)) (+ y (/ height 2))))))))

(define (start-game . arguments)
  "Start `reprise run' with ARGUMENTS, and return once its REPL is ready."
  (let ((game (apply start "reprise" "run" arguments)))
    (await-output game "scheme@")
    game))

(define* (stop process #:optional (signal SIGTERM))
  (kill (process-id process) signal)
  (finish process))

(define (read-reply client)
  "Return what CLIENT is sent up to the next prompt or the end."
  (let loop ((pieces '()))
    (match (read-delimited ">" client 'concat)
      ((? eof-object?) (string-concatenate-reverse pieces))
      (piece (match (string-match "scheme@\\([^)]*\\)>$" piece)
               (#f (loop (cons piece pieces)))
               (prompt (read-char client)
                       (string-concatenate-reverse pieces (match:prefix prompt))))))))

(define (connect-to address)
  "Return a port to the REPL at ADDRESS, a path or a TCP port, past its greeting."
  (let ((client (socket (if (string? address) AF_UNIX AF_INET) SOCK_STREAM 0)))
    (if (string? address)
        (connect client AF_UNIX address)
        (connect client AF_INET INADDR_LOOPBACK address))
    (setvbuf client 'block)
    (set-port-encoding! client "UTF-8")
    (read-reply client)
    client))

(define (ask client request)
  "Send REQUEST, a string or a form, and return the reply."
  (put-string client (if (string? request) request (object->string request)))
  (newline client)
  (force-output client)
  (read-reply client))

(define (value-of client form)
  (let ((reply (ask client form)))
    (match (string-match "^\\$[0-9]+ = " reply)
      (#f (error "no value in the reply" form reply))
      (head (call-with-input-string (match:suffix head) read)))))
