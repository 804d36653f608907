;;; Starting a Mosquitto broker for a monitor that was given none.  It listens only on the
;;; loopback address.

(define-module (reprise internal monitor private-broker)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base processes)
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

(define (configuration port)
  (simple-format #f "\
listener ~a 127.0.0.1
allow_anonymous true
set_tcp_nodelay true
max_packet_size 1048576
max_queued_messages 32768
log_type error
" port))

(define (write-configuration port)
  "Return a new file that configures a broker on PORT.  Mosquitto refuses a pipe."
  (explaining "write the broker's configuration"
              (lambda ()
                (call-with-port (mkstemp (in-vicinity (or (getenv "TMPDIR") "/tmp")
                                                      "reprise-broker-XXXXXX"))
                  (lambda (file)
                    (display (configuration port) file)
                    (port-filename file))))))

(define (listening? port)
  (call-with-port (socket AF_INET SOCK_STREAM 0)
    (lambda (probe)
      (false-if-exception (connect probe AF_INET INADDR_LOOPBACK port)))))

(define seconds-to-start 10)
(define megabytes-allowed 1024)

(define (await-broker broker port)
  (match (poll-until (lambda () (or (process-status broker) (listening? port)))
                     seconds-to-start)
    (#t #t)
    (#f (fail "`mosquitto' has not started on port ~a within ~a s" port seconds-to-start))
    (status (fail "`mosquitto' ~a as it started on port ~a"
                  (describe-ending status) port))))

(define (call-with-private-broker port proceed)
  "Call PROCEED on the port of a new broker, which is PORT unless that is 0."
  (let* ((program (or (find-program "mosquitto" '("/usr/sbin"))
                      (fail "there is no `mosquitto' to start; install it, or name a \
broker with --broker")))
         (port (free-port port))
         (file (write-configuration port))
         (broker (start-process (list program "-c" file) #:megabytes megabytes-allowed)))
    (unwind-protect (begin (unwind-protect (await-broker broker port)
                             (delete-file file))
                           (proceed port))
      (finish-process! broker 0))))
