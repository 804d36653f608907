;;; The REPL's sockets.  A REPL is a shell, so it is for this user alone.  Nobody else may
;;; reach the Unix socket.  The TCP one, which must be asked for, is on the loopback
;;; address, and turns other users away.

(define-module (reprise internal repl server)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal repl peers)
  #:use-module (reprise internal repl session)
  #:export (open-server
            server-directions
            start-server!
            close-server))

(define-record-type <server>
  (make-server path local tcp mutex clients)
  server?
  (path server-path)
  (local server-local)                  ;the Unix socket
  (tcp server-tcp)                      ;or #f
  (mutex server-mutex)                  ;for the clients
  (clients server-clients set-server-clients!))

(define (new-socket family)
  (socket family (logior SOCK_STREAM SOCK_CLOEXEC) 0))

;;; Opening.

(define (private-folder)
  (let ((folder (match (getenv "XDG_RUNTIME_DIR")
                  ((or #f "") (simple-format #f "/tmp/reprise-~a" (getuid)))
                  (runtime (in-vicinity runtime "reprise")))))
    (false-if-exception (mkdir folder #o700))
    (let ((status (explaining (string-append "make the folder " folder)
                              (lambda () (lstat folder)))))
      (unless (and (eq? (stat:type status) 'directory)
                   (= (stat:uid status) (getuid))
                   (zero? (logand (stat:perms status) #o077)))
        (fail "~a is not a folder that is yours alone; remove it, or use --socket"
              folder)))
    folder))

(define (answering? path)
  (let* ((probe (new-socket AF_UNIX))
         (answered? (false-if-exception (connect probe AF_UNIX path))))
    (close-port probe)
    answered?))

(define (default-path name)
  "Return a path for the game NAME at which no other game is answering."
  (let ((stem (in-vicinity (private-folder)
                           (string-take name (min 16 (string-length name))))))
    (let loop ((path (string-append stem ".sock")) (number 2))
      (if (answering? path)
          (loop (simple-format #f "~a-~a.sock" stem number) (+ number 1))
          path))))

(define longest-path 107)

(define (listen-at-path path)
  (when (> (string-utf8-length path) longest-path)
    (fail "the socket's path ~a is longer than the ~a bytes that the system allows"
          path longest-path))
  (match (and=> (false-if-exception (lstat path)) stat:type)
    (#f #t)
    ('socket (when (answering? path)
               (fail "another program is serving the socket ~a" path)))
    (_ (fail "~a exists and is not a socket" path)))
  (explaining (string-append "make the socket " path)
              (lambda ()
                (let ((listener (new-socket AF_UNIX)))
                  (when (file-exists? path) ;left by a game that was killed
                    (delete-file path))
                  (bind listener AF_UNIX path)
                  (chmod path #o600)    ;nobody can connect before `listen'
                  (listen listener 16)
                  listener))))

(define (listen-at-port port)
  (explaining (simple-format #f "listen on port ~a" port)
              (lambda ()
                (let ((listener (new-socket AF_INET)))
                  (setsockopt listener SOL_SOCKET SO_REUSEADDR 1)
                  (bind listener AF_INET INADDR_LOOPBACK port)
                  (listen listener 16)
                  listener))))

(define (open-server name path port)
  "Return a server for the game NAME at PATH, or at a path of its own if that is #f,
and also at the TCP PORT unless that is #f.  Clients wait until it is started."
  (define tcp (and port (listen-at-port port)))
  (define (server-at path)
    (make-server path (listen-at-path path) tcp (make-mutex) '()))
  (cond ((not path)
         ;; Games that start together take turns, or they would choose the same path.
         (call-with-folder-lock (private-folder)
                                (lambda () (server-at (default-path name)))))
        ((absolute-file-name? path) (server-at path))
        (else (server-at (in-vicinity (getcwd) path)))))

(define (close-server server)
  (false-if-exception (delete-file (server-path server))))

(define (server-directions server)
  (string-append
   (simple-format #f "Connect from Emacs: M-x geiser-connect-local RET guile RET ~a~%"
                  (server-path server))
   (match (server-tcp server)
     (#f "")
     (tcp (simple-format #f "                or: M-x geiser-connect RET guile RET \
127.0.0.1 RET ~a~%" (sockaddr:port (getsockname tcp)))))))

;;; Serving.

;; Any web page can make a browser send a request to a loopback port, with text
;; of the page's choosing.  Each starts with a method and a path, or with the
;; control characters of TLS.
(define web-request (make-regexp "^[-!#$%&'*+.^_`|~[:alnum:]]+ [^ ]+ HTTP/[0-9]"))
(define longest-first-line (* 4 1024 1024))

(define (from-the-web? port)
  "Wait for the first line of PORT, without taking it, and say if it is a browser's."
  (let loop ((letters '()) (length 0))
    (let ((letter (read-char port)))
      (cond ((or (eof-object? letter) (eqv? letter #\newline))
             (let ((line (reverse-list->string letters)))
               (when (char? letter)
                 (unread-char letter port))
               (unread-string line port)
               (regexp-exec web-request line)))
            ((or (> length longest-first-line)
                 (and (char<? letter #\space) (not (char-whitespace? letter))))
             #t)
            (else (loop (cons letter letters) (+ length 1)))))))

(define (tcp? socket)
  (= (sockaddr:fam (getsockname socket)) AF_INET))

(define (serve client module)
  (setvbuf client 'block)
  (let ((output (dup->outport client)))
    (fcntl output F_SETFD FD_CLOEXEC)
    (setvbuf output 'block)
    (unwind-protect
        (run-repl client output module
                  #:admit? (lambda () (not (and (tcp? client) (from-the-web? client)))))
      (false-if-exception (close-port output)))))

(define most-clients 64)
(define descriptors-for-the-game 32)    ;which no client may take

(define (add-client! server client)
  (with-mutex (server-mutex server)
    (when (>= (length (server-clients server)) most-clients)
      (fail "it serves at most ~a clients at a time" most-clients))
    (set-server-clients! server (cons client (server-clients server)))))

(define (close-client! server client)
  (with-mutex (server-mutex server)
    (set-server-clients! server (delq client (server-clients server))))
  (false-if-exception (close-port client)))

(define (admit! server client module)
  "Serve CLIENT on a thread of its own, or raise an error that says why not."
  (when (and (tcp? client) (not (eqv? (peer-user client) (geteuid))))
    (fail "it is only for the user who started it"))
  (add-client! server client)
  (start-thread (lambda ()
                  (unwind-protect (serve client module) (close-client! server client)))
                #:spare-descriptors descriptors-for-the-game))

(define (refuse! server client reason)
  (false-if-exception
   (display (string-append "This REPL cannot take you: " reason ".\n") client))
  (close-client! server client))

(define (accept-clients server listener module)
  (start-thread
   (lambda ()
     (while #t
       (match (false-if-exception (accept listener SOCK_CLOEXEC))
         (#f (sleep 1))                 ;out of descriptors, until some are closed
         ((client . _)
          (catch 'reprise-error
            (lambda () (admit! server client module))
            (lambda (_ reason) (refuse! server client reason)))))))))

(define (start-server! server module)
  "Serve a REPL that starts in MODULE to each client of SERVER."
  (accept-clients server (server-local server) module)
  (when (server-tcp server)
    (accept-clients server (server-tcp server) module)))
