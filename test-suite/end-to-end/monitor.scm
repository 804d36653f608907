;;; `reprise monitor', with real brokers on the loopback address.

(use-modules (ice-9 match) (ice-9 regex) (reprise) (reprise internal base primitives)
             (reprise monitor) (rnrs bytevectors) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support outside) (support process))

(test-begin "monitor")

(define* (write-rules #:optional (limit 800))
  (write-file "rules.scm"
    '(define-module (rules) #:use-module (reprise))
    '(define-resource tally (mended value '()))
    '(define-event bounce who speed)
    '(define-event jump who)
    '(define-event landing who)
    '(define-repair slow-down (who)
       (resource-set! tally 'mended (cons who (resource-ref tally 'mended))))
    `(define-rule too-bouncy (when (b bounce (> b.speed ,limit)))
       (then (repair! slow-down b.who)))
    '(define-rule hovering
       (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 10))))
       (then (repair! slow-down (list 'hovering j.who))))
    '(define-rule nosy (when (j jump) (test (resource-ref tally 'mended))) (then))))

(define rules (write-rules))
(define (event name who . more)
  (format #f "{\"name\":\"~a\",\"fields\":{\"who\":~a~a}}"
          name who (string-concatenate more)))
(define* (bouncing who #:optional (speed 900))
  (event "bounce" who (format #f ",\"speed\":~a" speed)))
(define (argument repair)
  (match:substring (string-match "\"arguments\":\\[(.*)\\]" (cdr repair)) 1))
(define (address port) (format #f "127.0.0.1:~a" port))
(define (listening? port)
  (call-with-port (socket AF_INET SOCK_STREAM 0)
    (lambda (probe) (false-if-exception (connect probe AF_INET INADDR_LOOPBACK port)))))

(test-begin "with its own broker")
(define socket-path (in-scratch "monitor.sock"))
(define monitor (start-monitor rules "--port" "0" "--socket" socket-path))
(define port
  (string->number (match:substring (await-output monitor "--broker 127.0.0.1:([0-9]+)") 1)))
(test-match "a rule that needs the world is refused"
  "rules.scm:9: rule `nosy': it reads the world, through `resource-ref'; it does not run"
  (process-output monitor))

(test-match "a game in plain C is repaired"
  "^ball 7 is slowed down for tick 51\nball 7 is slowed down for tick [0-9]+\n$"
  (match (run "cc" "-o" (in-scratch "plain") (in-source "test-suite/support/plain-game.c")
              "-lmosquitto")
    ((0 _) (cadr (run (in-scratch "plain") (number->string port))))))
(test-assert "and forgotten when it ends"
  (await-output monitor "plain-[0-9]+ has gone, after too-bouncy [0-9]"))

(define bounce-file (in-source "test-suite/support/bounce.scm"))
(define game (start-game bounce-file "--headless" "--broker" (address port)))
(test-assert "`reprise run' is watched, and the summary is by rule and game"
  (await-output monitor
                "\n  too-bouncy [0-9]+: bounce-[0-9a-z]+ [0-9]+\n +last in bounce-"))
(test-assert "its own tick has left the rule out"
  (not (string-contains (cadr (stop game)) "too-bouncy")))
(await-output monitor "bounce-[0-9a-z]+ has gone")

(define client (open-client port "+"))
(send-report! client "a" 1 (list (event "jump" 1)))
(send-report! client "b" 1 (list (event "jump" 1)))
(send-report! client "b" 2 (list (event "landing" 1)))
(send-report! client "b" 100 '() 3)
(send-report! client "a" 20 '() 2)
(test-equal "each game has its own memory and clock"
  '("a" . "{\"version\":1,\"epoch\":1,\"tick\":11,\"index\":0,\"rule\":\"hovering\",\
\"repair\":\"slow-down\",\"arguments\":[[{\"symbol\":\"hovering\"},1]]}")
  (next-text client))

(for-each (lambda (text) (send-text! client "reprise/reports/c" text))
          (list "(exit)" "{\"version\":2}" (make-string 70000 #\space)))
(send-text! client "reprise/reports/slow"
            "{\"version\":1,\"epoch\":1,\"sequence\":1,\"tick\":1,\"rate\":30}")
(send-report! client "c" 1 (list (event "sneeze" 1) (bouncing 1)))
(send-report! client "c" 1 (list (bouncing 2)))
(send-report! client "d" 1 (list (bouncing 3 "\"fast\"")))
(send-report! client "c" 2 (list (bouncing "\"(exit)\"")))
(test-equal "bad messages do not stop it, or one game's the others" '("1" "\"(exit)\"")
  (map-in-order (lambda (_) (argument (next-text client))) '(1 2)))
(test-assert "and are counted"
  (await-output monitor
                "1 malformed, 1 oversized, 1 repeated, 2 unknown, 1 unwelcome, 1 failed"))

(define repl (connect-to socket-path))
(test-match ",why has its violations" "hovering fired in tick 11 of a.*j.who 1"
  (ask repl ",why hovering"))
(test-match "and ,why-not their count" "hovering has fired 1 time in this monitor"
  (ask repl ",why-not hovering"))
(test-match "a rule is redefined as Geiser does it" "\\(result \"[^\"]*\"\\)"
  (ask repl ",geiser-eval (rules) (define-rule too-bouncy (when (b bounce (> b.speed 10))) \
(then (repair! slow-down 'gently))) ()"))
(send-report! client "c" 3 (list (bouncing 1 11)))
(test-equal "and takes effect" "{\"symbol\":\"gently\"}" (argument (next-text client)))
(test-match "one that cannot run there says so as it is defined"
  "rule `prying': it reads the world.*it does not run here"
  (ask repl "(define-rule prying (when (state (tally))) (then))"))
(write-rules 5)
(test-equal "as does saving the file" "4"
  (let ((tick 3))
    (eventually "the reload"
                (lambda ()
                  (set! tick (+ tick 1))
                  (send-report! client "c" tick (list (bouncing 4 6)))
                  (and=> (next-text client 20) argument)))))
(test-match "a second cannot have its port"
  "cannot start a broker on port.*join the one there"
  (cadr (run "reprise" "monitor" rules "--port" (number->string port))))
(%close-link! client)
(stop monitor SIGKILL)
(test-assert "the broker ends, even if the monitor is killed"
  (eventually "the broker to end" (lambda () (not (listening? port)))))
(write-rules)
(test-end)

(test-begin "several on one broker")
(define port (unused-port))
(define broker (start-broker port "allow_anonymous true"))
(define first-monitor (start-monitor rules "--broker" (address port)))
(define client (open-client port "+"))
(define games (map (lambda (number) (format #f "game~a" number)) (iota 40)))
(define tick 0)
(define (repaired-once?)
  "Have each game offend, twice over, and return true if it gets one repair each time."
  (every (lambda (_)
           (set! tick (+ tick 1))
           (for-each (lambda (game) (send-report! client game tick (list (bouncing tick))))
                     games)
           (lset= equal? (map (lambda (game) (cons game (number->string tick))) games)
                  (map (lambda (_) (let ((repair (next-text client)))
                                     (cons (car repair) (argument repair))))
                       games)))
         '(1 2)))
(define (games-in monitor words)
  (map (lambda (found) (match:substring found 1))
       (list-matches (string-append "(game[0-9]+) " words) (process-output monitor))))
(test-assert "one has all the games" (repaired-once?))
(define second-monitor (start-monitor rules "--broker" (address port)))
(test-assert "with two, each game still has one" (repaired-once?))
(define moved (games-in second-monitor "has come"))
(test-assert "the second has taken some from the first"
  (and (< 0 (length moved) 40)
       (lset= equal? moved (games-in first-monitor "has gone to another"))))
(stop first-monitor SIGKILL)
(await-output second-monitor "one of 1 ")
(test-assert "and takes the rest when that dies" (repaired-once?))
(%close-link! client)
(test-end)

(test-begin "outages")
(define log (open-output-string))
(define module (load-game rules))
(define-values (tally bounce jump landing)
  (apply values
         (map (lambda (name) (module-ref module name)) '(tally bounce jump landing))))
(define (mended) (reverse (resource-ref tally 'mended)))
(define (play! ticks)
  (parameterize ((current-error-port log)) (step! ticks)))
(define (play-until what done?)
  (eventually what (lambda () (play! 1) (done?))))
(define (connections) (length (list-matches "connected to" (get-output-string log))))
(define (offend! who)
  (emit! (bounce #:who who #:speed 900.0))
  (play-until "a repair" (lambda () (member who (mended)))))
(place-rules! 'monitor #:broker (address port))
(start-recording!)
(offend! 'symbol)
(emit! (jump #:who 1))
(offend! "text")
(play-until "an absence" (lambda () (member '(hovering 1) (mended))))

(emit! (jump #:who 2))
(play! 1)
(stop broker SIGKILL)
(await-output second-monitor "no connection")
(emit! (landing #:who 2))
(play! 2000)
(test-assert "with no broker the game plays on, and keeps 600 ticks"
  (<= 1390 (counted 'overflowed) 1400))
(define broker (start-broker port "allow_anonymous true"))
(await-output second-monitor "no connection.*watching")
(play-until "the connection" (lambda () (= (connections) 2)))
(offend! 'after-the-broker)
(test-equal "a monitor ends tidily" (- SIGTERM) (car (stop second-monitor)))
(emit! (jump #:who 3))
(play! 3)
(define third-monitor (start-monitor rules "--broker" (address port)))
(emit! (landing #:who 3))
(play! 20)
(offend! 'after-the-monitor)
(test-equal "each repair is made once, and no gap is taken for an absence"
  '(symbol "text" (hovering 1) after-the-broker after-the-monitor) (mended))

(define recording (stop-recording!))
(define end (list (current-tick) (world-hash)))
(place-rules! 'tick)
(for-each stop (list third-monitor broker))
(replay! recording)
(step! (car end))
(test-equal "a replay with no monitor is exact" end (list (current-tick) (world-hash)))
(test-end)

(test-begin "a game and its own monitor")
(define port (unused-port))
(define broker (start-broker port "allow_anonymous true"))
(define (heard pattern)
  (play-until pattern (lambda () (string-match pattern (get-output-string log)))))
(set! log (open-output-string))
(place-rules! 'monitor #:name "routed" #:broker (address port))
(test-assert "a game with no monitor says so" (heard "no monitor on the channel `reprise'"))
(define pair (list-tabulate 2 (lambda (_) (start-monitor rules "--broker" (address port)))))
(define spy
  (%open-link "127.0.0.1" port #f #f #f #f "reprise/reports/#" "reprise/spy" 4096 4096))
(%link-receive spy 120000)
(define (next-topic)
  (play-until "a report"
              (lambda () (match (%link-receive spy 20) ((_ topic _) topic) (_ #f)))))
(test-match "its reports go to one monitor" "^reprise/reports/routed-[^/]+/monitor-[^/]+$"
  (eventually "a route" (lambda () (let ((topic (next-topic)))
                                     (and (string-contains topic "/monitor-") topic)))))
(%close-link! spy)
(offend! 'directly)
(define (has-game? monitor)
  (string-match "routed-[^ ]+ has come[^\n]*\n$"
                (string-concatenate
                 (map match:substring (list-matches "routed-[^ ]+ has [^\n]*\n"
                                                    (process-output monitor))))))
(define own (play-until "one monitor" (lambda () (match (filter has-game? pair)
                                                   ((own) own)
                                                   (_ #f)))))
(stop own SIGKILL)
(define other (car (delq own pair)))
(play-until "the other monitor" (lambda () (has-game? other)))
(offend! 'elsewhere)
(test-equal "and to another when that dies" '(directly elsewhere) (take-right (mended) 2))

(define client (open-client port "+"))
(define report (read-file (in-source "test-suite/stored/1/report.json")))
(send-text! client "reprise/reports/stranger/monitor-absent" report)
(send-text! client "reprise/reports/old" report)
(test-equal "a monitor gets no reports for others, but does those for all" "old"
  (car (next-text client)))
(%close-link! client)

(define game (start-game bounce-file "--headless" "--broker" (address port)
                         "--socket" (in-scratch "game.sock")))
(await-output other "bounce-[^ ]+ has come")
(define game-repl (connect-to (in-scratch "game.sock")))
(ask game-repl ",pause")
(test-match "a rule that only the game has says that it runs nowhere, as it is defined"
  "rule `novel': it runs nowhere: the game leaves it to the monitor"
  (ask game-repl "(define-rule novel (when (b bounce)) (then))"))
(place-rules! 'tick)
(for-each stop (list game other broker))
(test-end)

(test-begin "silence")
(define port (unused-port))
(define broker (start-broker port "allow_anonymous true"))
(define hasty
  (start "setpriv" "--pdeathsig" "KILL" "reprise" "monitor" "--broker" (address port)
         (write-file "hasty.scm"
                     '((@ (reprise internal monitor service) seconds-a-round) 1/100))))
(test-assert "a monitor with no rules says so" (await-output hasty "no rule can run here"))
(await-output hasty "one of 1 ")
(define client (open-client port "+"))
(%link-send! client "reprise/monitors/ghost" (string->utf8 "{\"version\":1}") #t)
(test-assert "a monitor that greets no more is struck off"
  (await-output hasty "one of 2 .*one of 1 "))
(define mutes 0)
(test-assert "a game that is joined late has had a gap, and one that is silent is forgotten"
  (eventually "a game to be forgotten"
              (lambda ()
                (set! mutes (+ mutes 1))
                (send-report! client (format #f "mute~a" mutes) 5 '())
                (string-match "[1-9] gaps.*has fallen silent" (process-output hasty)))))
(%close-link! client)
(place-rules! 'monitor #:broker (address port))
(for-each (lambda (who) (emit! (jump #:who who))) (iota 2000))
(play! 1)
(test-match "a tick with too many events for a report is told of"
  "the 2000 events of tick [0-9]+ are too large"
  (get-output-string log))
(place-rules! 'tick)
(for-each stop (list hasty broker))
(test-end)

(test-begin "TLS and passwords")
(define (make-certificate name)
  (let ((certificate (in-scratch (string-append name ".crt"))))
    (run "openssl" "req" "-x509" "-newkey" "ec" "-pkeyopt" "ec_paramgen_curve:prime256v1"
         "-nodes" "-subj" (string-append "/CN=" name)
         "-addext" "subjectAltName=IP:127.0.0.1"
         "-keyout" (in-scratch (string-append name ".key")) "-out" certificate)
    certificate))
(define certificate (make-certificate "broker"))
(define users (write-file "users" "tester:open sesame"))
(run "mosquitto_passwd" "-U" users)
(define password (write-file "password" "open sesame\r"))
(define port (unused-port))
(define broker
  (start-broker port (string-append "certfile " certificate)
                (string-append "keyfile " (in-scratch "broker.key"))
                (string-append "password_file " users)))
(define secure (string-append "mqtts://tester@" (address port) "/nightly"))
(define monitor
  (start-monitor rules "--broker" secure
                 "--ca-file" certificate "--password-file" password))
(restart!)
(place-rules! 'monitor #:broker secure #:ca-file certificate #:password-file password)
(offend! 'secret)
(test-equal "a repair comes through" '(secret) (mended))

(define (complaint . options)
  (set! log (open-output-string))
  (apply place-rules! 'monitor #:broker secure options)
  (play-until "news" (lambda () (string-contains (get-output-string log) "connect")))
  (get-output-string log))
(test-match "a wrong password is refused" "no connection.*not authorised"
  (complaint #:ca-file certificate #:password-file (write-file "wrong" "open barley")))
(test-match "and so is a broker that is not trusted" "no connection.*TLS"
  (complaint #:ca-file (make-certificate "other") #:password-file password))
(test-match "by the system either" "no connection.*TLS"
  (complaint #:password-file password))
(place-rules! 'tick)
(for-each stop (list monitor broker))

(for-each (match-lambda
            ((pattern . options)
             (test-match pattern pattern (error-of (apply place-rules! 'monitor options)))))
          `(("in a file, with --password-file" #:broker "mqtt://me:secret@127.0.0.1")
            ("the address of a broker is" #:broker "http://127.0.0.1")
            ("the address of a broker is" #:broker "127.0.0.1:99999")
            ("a password needs a user" #:broker ,(address port) #:password-file ,password)
            ("certificates are for TLS" #:broker ,(address port) #:ca-file ,certificate)
            ("cannot read" #:broker ,secure #:password-file ,(in-scratch "none"))))
(test-end)

(test-begin "Scheme's own data")
(define port (unused-port))
(define broker (start-broker port "allow_anonymous true"))
(define data-file
  (write-file "data/main.scm"
    '(define-module (data) #:use-module (reprise))
    '(define-event gift what)
    '(define gifts '())
    '(define-repair thank (words) (set! gifts (cons words gifts)))
    '(define-rule first-gift (when (g gift) (test (null? gifts)))
       (then (repair! thank 'first)))
    '(define-rule any-gift (when (g gift)) (then (repair! thank 'any)))
    '(define-rule what-gift (when (g gift)) (then (repair! thank (list g.what))))))
(define data (load-game data-file))
(define data-monitor (start-monitor data-file "--broker" (address port)))
(define (give! what thanks)
  "Give WHAT, and return the latest THANKS once there are so many more."
  (let ((before (length (module-ref data 'gifts))))
    (emit! ((module-ref data 'gift) #:what what))
    (play-until "thanks"
                (lambda () (>= (length (module-ref data 'gifts)) (+ before thanks))))
    (reverse (drop-right (module-ref data 'gifts) before))))
(place-rules! 'monitor #:broker (address port))
(test-equal "plain data goes there and back" '(first any ((1 #(2))))
  (give! (list 1 (vector 2)) 3))
(test-equal "a rule whose variable has become the world's runs only in the game" '(any (2))
  (give! 2 2))
(test-equal "a procedure is missing, for the rule that reads it" '(any)
  (give! (list car) 1))
(test-assert "which is told so"
  (await-output data-monitor "rule `what-gift': [^\n]*car[^\n]* is not plain data"))
(place-rules! 'tick)
(for-each stop (list data-monitor broker))
(test-end)

(test-end)
