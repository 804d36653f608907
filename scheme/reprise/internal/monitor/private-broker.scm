;;; The broker that a monitor starts for itself, on the loopback address.

(define-module (reprise internal monitor private-broker)
  #:use-module (ice-9 popen)
  #:use-module (reprise internal errors)
  #:export (call-with-private-broker))

(define (free-port port)
  "Return PORT if nothing listens there; or if it is 0, some port where nothing does."
  (let ((probe (socket AF_INET SOCK_STREAM 0)))
    (setsockopt probe SOL_SOCKET SO_REUSEADDR 1)
    (unwind-protect
        (catch 'system-error
          (lambda ()
            (bind probe AF_INET INADDR_LOOPBACK port)
            (sockaddr:port (getsockname probe)))
          (lambda error
            (fail "cannot start a broker on port ~a: ~a; choose another with --port, or \
join the one there with --broker 127.0.0.1:~a"
                  port (strerror (system-error-errno error)) port)))
      (close-port probe))))

;; The shell's input is a pipe from this process, so it ends however this process does.
(define keeper "\
trap 'kill $! 2>/dev/null; wait' EXIT
trap exit HUP INT TERM
\"$0\" -c /dev/fd/3 3<<END &
listener $1 127.0.0.1
allow_anonymous true
set_tcp_nodelay true
max_packet_size 1048576
max_queued_messages 32768
log_type error
END
read -r _")

(define (await-broker port)
  (let loop ((tries 1000))
    (unless (call-with-port (socket AF_INET SOCK_STREAM 0)
              (lambda (probe)
                (false-if-exception (connect probe AF_INET INADDR_LOOPBACK port))))
      (when (zero? tries)
        (fail "`mosquitto' has not started on port ~a" port))
      (usleep 10000)
      (loop (- tries 1)))))

(define (call-with-private-broker port proceed)
  "Call PROCEED on the port of a new broker, which is PORT unless that is 0."
  (let* ((program (or (search-path (append (parse-path (getenv "PATH")) '("/usr/sbin"))
                                   "mosquitto")
                      (fail "there is no `mosquitto' to start; install it, or name a \
broker with --broker")))
         (port (free-port port))
         (pipe (open-pipe* OPEN_WRITE "sh" "-c" keeper program (number->string port))))
    (fcntl pipe F_SETFD FD_CLOEXEC)
    (unwind-protect (begin (await-broker port) (proceed port))
      (close-pipe pipe))))
