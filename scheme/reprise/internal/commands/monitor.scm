;;; `reprise monitor': rules for games in other processes, with a REPL.

(define-module (reprise internal commands monitor)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands shutdown)
  #:use-module ((reprise internal commands run) #:hide (main))
  #:use-module (reprise internal game game)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor private-broker)
  #:use-module (reprise internal monitor service)
  #:use-module (reprise internal repl server)
  #:use-module (reprise internal tick hot-reload)
  #:export (main))

(define usage "\
Usage: reprise monitor RULES [OPTION]...
Run the rules in RULES, which is named as a game is, for games that are started with
--rules monitor.  Unless a broker is named, start one for this machine alone.
")

(define options
  `(,@repl-options
    ,(value-option "port" "PORT" "start the broker on PORT (37147), or with 0 on any"
                   #:convert (whole-number 0 65535))
    ,@broker-options))

(define* (monitor rules #:key socket listen port broker password-file ca-file)
  "Run RULES with the options of `reprise monitor', and return the arguments for `exit'."
  (define (broker-at address)
    (find-broker address #:password-file password-file #:ca-file ca-file))
  (define named (broker-at broker))
  (define module (load-game rules))
  (define server (open-server "monitor" socket listen))
  (define (take-definitions ended?)
    (start-server! server module)
    (start-watching!)
    (wait-when-stuck!)
    (while (not (ended?))
      (serve-mailbox! (+ (now) 0.1))
      (force-output)))
  (define (serve broker)
    (display (server-directions server))
    (force-output)
    (or (call-until-exit (lambda () (call-with-service broker take-definitions)))
        '(1)))
  (define (serve-privately port)
    (let ((address (simple-format #f "127.0.0.1:~a" port)))
      (simple-format #t "Connect a game: reprise run GAME --broker ~a~%" address)
      (serve (broker-at address))))
  (dynamic-wind
    (const #t)
    (lambda ()
      (if broker
          (serve named)
          (call-with-private-broker (or port private-port) serve-privately)))
    (lambda () (close-server server))))

(define (main arguments)
  (match (parse-arguments arguments usage options)
    (((rules) . keywords)
     (when (and (memq #:port keywords) (memq #:broker keywords))
       (usage-error "--port is for a broker of the monitor's own; give it or --broker"))
     (apply exit (apply monitor rules keywords)))
    (_ (usage-error "`monitor' takes one file of rules"))))
