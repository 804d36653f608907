;;; The REPL of a running game, over its sockets and its terminal.

(use-modules (ice-9 regex) (ice-9 textual-ports) (srfi srfi-64) (support harness)
             (support process))

(test-begin "repl")

(define path (in-scratch "game.sock"))
(define source
  (write-file "game.scm"
              '(define-module (game) #:use-module (reprise))
              '(define-resource counter (n i32))
              '(define stride 1)
              '(define-system count ((c counter)) (set! c.n stride))
              '(define (inner x) (+ 1 (car x)))
              '(define (outer x) (+ 1 (inner x)))))

(stop (start-game source "--headless" "--socket" path) SIGKILL)
(test-assert "a killed game leaves its socket" (file-exists? path))
(define game (start-game source "--headless" "--socket" path "--listen=0"))
(define port
  (string->number (match:substring (await-output game "127.0.0.1 RET ([0-9]+)") 1)))
(define client (connect-to path))
(define other (connect-to port))

(define (ticking?)
  (let ((start (value-of other '(current-tick))))
    (eventually "ticks" (lambda () (> (value-of other '(current-tick)) (+ start 5))))))

(test-assert "which does not block the next, and it says how to connect"
  (string-contains (process-output game)
                   (string-append "geiser-connect-local RET guile RET " path)))
(test-match "a socket in use is not taken over" "another program is serving"
  (cadr (run "reprise" "run" source "--headless" "--socket" path)))

(test-equal "values are numbered, and can be used again"
  '("$1 = 3\n" "$2 = 6\n$3 = \"é\"\n")
  (let ((first (ask client '(+ 1 2)))) (list first (ask other "(values (* 2 $1) \"é\")"))))
(test-equal "output comes to the client that asked" "hello\n"
  (ask client '(display "hello")))
(test-equal ",m and ,use" '("(game)\n" "" "" 2 "(guile-user)\n" "")
  (map-in-order (lambda (request)
                  (if (string? request) (ask client request) (value-of client request)))
                '(",m" ",m (guile-user)" ",use (srfi srfi-1)" (second '(1 2)) ",m"
                  ",m game")))
(test-match ",describe of a macro gives its entry in the manual"
  "^`define-system' is a macro, at .*systems.scm:[0-9]+.\n -- Syntax: define-system name"
  (ask client ",describe define-system"))
(test-match "of a procedure, its place and its parameters"
  "^`inner' is a procedure of \\(game\\), at .*game.scm:5.\n\\(inner x\\)\n$"
  (ask client ",describe inner"))
(test-match "of a resource, its fields and its writers" "\\(n i32 0\\).*written by count"
  (ask client ",describe counter"))
(test-match "of a variable, its value" "Its value is 1" (ask client ",describe stride"))
(test-match "of what is not imported" "not imported here.\n -- Procedure: move-bodies!"
  (ask client ",describe move-bodies!"))
(test-match "of a typo" "nothing here is named `strid'.*stride"
  (ask client ",describe strid"))
(test-equal ",expand takes a form of several lines" "(if (not stride) (inner 1))\n"
  (ask client ",expand (unless stride\n (inner 1))"))
(test-equal "and defines nothing" '(#f #f)
  (begin (ask client ",expand (define-syntax-rule (fresh) 1)")
         (ask client ",expand (define-system other () 1)")
         (value-of client '(map defined? '(fresh other)))))
(test-match "its errors have places" "<repl>:[0-9]+.*let" (ask client ",expand (let 1)"))
(test-match "it needs a form" "expected ,expand FORM" (ask client ",expand"))
(test-match "an unknown command" "no command ,nope" (ask client ",nope 1"))
(test-match "an unknown module" "no module \\(no such\\)" (ask client ",use (no such)"))

;; None of these modules is loaded yet, and each defines things, which takes the world.
(test-equal "`@' loads its module on the game's thread" '(snap #f)
  (value-of client '(list 'snap ((@ (reprise tools) snap-step)))))
(test-match "and so does `@@'" "^\\$[0-9]+ = .*hitbox"
  (ask client '(@@ (reprise physics) hitbox)))
(ask client '(define-syntax-rule (from module name) (@ module name)))
(test-match "and one that a macro makes" "^\\$[0-9]+ = .*tiled"
  (ask client '(from (reprise tiled) tiled)))
(write-file "purse.scm" '(define-module (purse) #:use-module (reprise))
            '(define-resource purse (coins i32 3)))
(write-file "pocket.scm" '(define-module (pocket) #:use-module (reprise))
            '(define-resource pocket (coins i32 4)))
(test-equal "and one of the user's own module" 3
  (value-of client '(resource-ref (@@ (purse) purse) 'coins)))
(ask client (format #f ",load ~s"
                    (write-file "spender.scm" '(define (pocket-of) (@@ (pocket) pocket)))))
(test-equal "and one in a file" 4 (value-of client '(resource-ref (pocket-of) 'coins)))

(test-match "a backtrace has files and lines"
  "game.scm:5: .*\nIn /.*game.scm:\n  5:.*inner\n  6:.*outer"
  (ask client '(outer 1)))
(test-match ",bt shows it again" "5:.*inner" (ask client ",bt"))
(test-match "a form that cannot be read" "<repl>:.*unexpected" (ask client ")"))
(test-assert "the game goes on after errors" (ticking?))

(ask client '(define stride 7))
(test-assert "a definition changes the running game"
  (eventually "7" (lambda () (= 7 (value-of other '(resource-ref counter 'n))))))

(ask client '(define-system count ((c counter)) (set! c.n strdie)))
(test-assert "a typo pauses the game, and is shown"
  (and (await-output game "<repl>:[0-9]+: system `count': Unbound variable: strdie")
       (value-of client '(paused?))))
(ask client '(define-system count ((c counter)) (set! c.n stride)))
(test-assert "its fix resumes play" (ticking?))

(ask client '(pause!))
(ask client '(define stride 8))
(test-equal "a pause that was asked for outlasts definitions, and can be stepped" '(#t 3)
  (let ((start (value-of client '(current-tick))))
    (ask client '(step! 3))
    (list (value-of client '(paused?)) (- (value-of client '(current-tick)) start))))

(ask client '(time-limit 0.5))
(test-match "an endless loop is stopped" "<repl>:[0-9]+: stopped after running"
  (ask client '(let loop () (spawn!) (loop))))
(test-equal "and what it did is undone" '() (value-of client '(entities)))
(test-match "so is one around step!" "stopped after running"
  (ask client '(while #t (step! 100))))
(ask client '(time-limit 120))
(test-match "and endless recursion" "recursing too deeply"
  (ask client '(let f () (+ 1 (f)))))
(put-string client "(step! 100000000000)\n")
(force-output client)
(test-equal "another client can call off a long step" ""
  (begin (ticking?) (ask other '(pause!)) (read-reply client)))
(test-match "a value that is too deep is not printed" "too deep"
  (ask client '(let nest ((n 100000) (x 0)) (if (= n 0) x (nest (- n 1) (list x))))))
(ask client '(define k (call/cc identity)))
(test-match "a continuation cannot go back into an old form" "continuation"
  (ask client '(k 1)))
(ask client '(resume!))

(put-string client "(define (half-typed")
(force-output client)
(test-assert "a half-typed form holds up nobody else" (ticking?))
(test-equal "and can be finished" "" (ask client ") 1)"))

(define deaf (connect-to path))
(do ((i 0 (+ i 1))) ((= i 50))
  (write '(make-string 100000 #\x) deaf))
(force-output deaf)
(test-assert "nor does a client that stops reading" (ticking?))
(close-port deaf)
(test-assert "or that hangs up" (ticking?))

(do ((i 1 (+ i 1))) ((> i 5000))
  (ask client (if (zero? (modulo i 10))
                  `(define-system count ((c counter)) (set! c.n ,i))
                  `(define (,(string->symbol (format #f "helper-~a" (modulo i 100))))
                     '(,i)))))
(test-equal "the game outlives 5,000 definitions" '(#t 5000 (4999))
  (let ((ticking? (ticking?)))
    (list ticking? (value-of client '(resource-ref counter 'n))
          (value-of client '(helper-99)))))

(for-each (lambda (method)
            (let ((browser (connect-to port)))
              (test-equal (string-append "an HTTP " method " is dropped unread") '("" 8)
                (list (catch 'system-error
                        (lambda ()
                          (ask browser
                               (string-append method " /(set!%20stride) HTTP/1.1\r\n\r\n"
                                              "(set! stride 0)")))
                        (const ""))
                      (value-of client 'stride)))))
          '("POST" "PATCH" "M-SEARCH"))

(test-equal ",q leaves the game running" '("" #t) (list (ask client ",q") (ticking?)))

(put-string (process-input game) "(* 6 7)\n")
(force-output (process-input game))
(test-assert "the terminal has a REPL" (await-output game "\\$[0-9]+ = 42"))
(put-string (process-input game) ",q\n")
(force-output (process-input game))
(test-equal "and quitting that ends the game tidily" '(0 #f)
  (let ((status (car (finish game)))) (list status (file-exists? path))))

(test-begin "by default")
(setenv "XDG_RUNTIME_DIR" (mkdtemp "/tmp/reprise-test-XXXXXX"))
(define broken
  (write-file "broken.scm" '(define-module (broken) #:use-module (reprise)) "(oops"))
(define games (map-in-order (lambda (_) (start-game broken "--headless")) '(1 2)))
(define paths
  (map (lambda (game) (match:substring (await-output game "RET (/[^\n]*)") 1)) games))
(test-equal "each game has a socket in a private folder"
  '(("broken.sock" "broken-2.sock") #o700)
  (list (map basename paths) (stat:perms (stat (dirname (car paths))))))
(define mender (connect-to (car paths)))
(write-file "broken.scm" '(define-module (broken) #:use-module (reprise))
            '(define-system begin-play () #:set start (display "started") (newline)))
(ask mender (format #f ",load ~s" broken))
(test-assert "a game that is broken at first starts when it is mended"
  (await-output (car games) "started"))
(for-each stop games)
(rmdir (dirname (car paths)))
(rmdir (getenv "XDG_RUNTIME_DIR"))
(test-end)

(test-end)
