;;; Whom the REPL admits, and how many.

(use-modules (ice-9 rdelim) (ice-9 regex) (reprise internal repl peers) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support process))

(test-begin "clients")

(define path (in-scratch "game.sock"))
(define source
  (write-file "game.scm" '(define-module (game) #:use-module (reprise))
              '(define intruded? #f)))

(test-begin "the owner of a connection")
(define listener (socket AF_INET SOCK_STREAM 0))
(bind listener AF_INET INADDR_LOOPBACK 0)
(listen listener 1)

(define (owners client family address)
  "Return the user at the far end of a connection from CLIENT, before and after it closes."
  (connect client family address (sockaddr:port (getsockname listener)))
  (let* ((connection (car (accept listener)))
         (open (peer-user connection)))
    (close-port client)
    (list open (peer-user connection))))

(test-equal "is known while it is open" (list (geteuid) #f)
  (owners (socket AF_INET SOCK_STREAM 0) AF_INET INADDR_LOOPBACK))
(unless (file-exists? "/proc/net/if_inet6")
  (test-skip 1))
(test-equal "also from an IPv6 socket" (list (geteuid) #f)
  (owners (socket AF_INET6 SOCK_STREAM 0) AF_INET6 (inet-pton AF_INET6 "::ffff:127.0.0.1")))
(test-end)

(define game (start-game source "--headless" "--socket" path "--listen=0"))
(define port (match:substring (await-output game "127.0.0.1 RET ([0-9]+)") 1))
(define own (connect-to (string->number port)))

(define (as-nobody . command)
  (apply run "setpriv" "--reuid=65534" "--regid=65534" "--clear-groups" command))

(define (as-another-user afterwards)
  (cadr (as-nobody "bash" "-c"
                   (string-append "exec 3<>/dev/tcp/127.0.0.1/$0; "
                                  "echo '(set! intruded? #t)' >&3; " afterwards)
                   port)))

;; Only root can be somebody else.
(test-group-if (zero? (car (as-nobody "true"))) "another user"
  (test-match "is turned away" "^This REPL .*only for the user who started it"
    (as-another-user "head -n 1 <&3"))
  (kill (process-id game) SIGSTOP)
  (as-another-user "exit")
  (kill (process-id game) SIGCONT)
  (close-port (connect-to (string->number port))) ;which is accepted after that one
  (test-equal "and runs nothing, even by hanging up at once" #f (value-of own 'intruded?)))

(define (crowd count)
  "Connect COUNT clients, and return a pair of each and the first line that it is sent."
  (map-in-order (lambda (_)
                  (let ((client (socket AF_UNIX SOCK_STREAM 0)))
                    (connect client AF_UNIX path)
                    (cons client (read-line client))))
                (iota count)))

(define (admitted? client)
  (string-prefix? "Reprise " (cdr client)))

(define (disperse! clients)
  (for-each (compose close-port car) clients)
  (eventually "room" (lambda () (admitted? (first (crowd 1))))))

(let ((clients (crowd 70)))
  (test-equal "64 are served at a time" 64 (+ 1 (count admitted? clients)))
  (test-match "the rest are told so" "at most 64 clients" (cdr (last clients)))
  (test-assert "and may come once others have left" (disperse! clients)))
(stop game)

(test-begin "with few descriptors")
(define game
  (start "prlimit" "--nofile=101" "reprise" "run" source "--headless" "--socket" path))
(await-output game "scheme@")
(define own (connect-to path))
(let ((clients (crowd 40)))
  (test-match "clients are told that there are none" "too many files are open"
    (cdr (last clients)))
  (test-equal "while the game can still open its own" 20
    (value-of own '(let ((ports (map open-input-file (make-list 20 "/dev/null"))))
                     (for-each close-port ports)
                     (length ports))))
  (disperse! clients))

(ask own '(define hoard
            (let more ((ports '()))
              (let ((port (false-if-exception (open-input-file "/dev/null"))))
                (if port (more (cons port ports)) ports)))))
(test-match "a game that has taken them all turns clients away" "too many files are open"
  (cdr (first (crowd 1))))
(test-equal "and lives" (- SIGTERM) (car (stop game)))
(test-end)

(test-end)
