;;; Rules outside the tick: keeping in step with them, brokers on the loopback address,
;;; monitors, and games that are only their messages.

(define-module (support outside)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise monitor)
  #:use-module (rnrs bytevectors)
  #:use-module (support harness)
  #:use-module (support process)
  #:export (counted
            step-and-wait!
            unused-port
            start-broker
            start-monitor
            open-client
            send-report!
            send-text!
            next-text))

(define (counted name)
  (assq-ref (message-counts) name))

(define (step-and-wait! ticks)
  "Run TICKS, and after each wait until the rules' thread, which was idle, has heard it."
  (do ((left ticks (- left 1))) ((= left 0))
    (let ((before (counted 'ticks)))
      (step!)
      (let spin ((tries 200))
        (cond ((> (counted 'ticks) before) #t)
              ((> tries 0) (usleep 100) (spin (- tries 1)))
              (else (eventually "the rules" (lambda () (> (counted 'ticks) before)))))))))

(define (unused-port)
  (call-with-port (socket AF_INET SOCK_STREAM 0)
    (lambda (probe)
      (bind probe AF_INET INADDR_LOOPBACK 0)
      (sockaddr:port (getsockname probe)))))

(define (start-broker port . settings)
  "Start a broker on PORT that ends with this process, and return once it listens."
  (setenv "PATH" (string-append (getenv "PATH") ":/usr/sbin"))
  (let ((broker (start "setpriv" "--pdeathsig" "KILL" "mosquitto" "-c"
                       (apply write-file "broker.conf"
                              (string-append "user " (passwd:name (getpwuid (getuid))))
                              (simple-format #f "listener ~a 127.0.0.1" port)
                              "set_tcp_nodelay true"
                              settings))))
    (await-output broker "running")
    broker))

(define (start-monitor . arguments)
  "Start `reprise monitor' with ARGUMENTS, and return once it is watching."
  (let ((monitor (apply start "setpriv" "--pdeathsig" "KILL"
                        "reprise" "monitor" arguments)))
    (await-output monitor "watching")
    monitor))

(define (open-client port game)
  "Return a link to the broker at PORT that gets the repairs for GAME, which may be +."
  (let ((link (%open-link "127.0.0.1" port #f #f #f #f
                          (string-append "reprise/repairs/" game)
                          (string-append "reprise/reports/" (if (equal? game "+") "-" game))
                          4096 4096)))
    (match (%link-receive link 120000)
      (('connected . _) link))))

(define (send-text! link topic text)
  (%link-send! link topic (if (string? text) (string->utf8 text) text) #f))

(define* (send-report! link game tick events #:optional (sequence tick))
  "Report that GAME has had EVENTS, which are JSON, in TICK."
  (send-text! link (string-append "reprise/reports/" game)
              (string-append "{\"version\":1,\"epoch\":1,\"sequence\":"
                             (number->string sequence) ",\"tick\":" (number->string tick)
                             ",\"events\":[" (string-join events ",") "]}")))

(define* (next-text link #:optional (milliseconds 120000))
  "Return a pair of the game and the text of the next repair that comes to LINK, or #f."
  (match (%link-receive link milliseconds)
    (('passing topic bytes) (cons (basename topic) (utf8->string bytes)))
    (#f #f)))
