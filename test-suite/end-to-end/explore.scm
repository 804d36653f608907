;;; `reprise explore', on small games with a bug each.  Budgets are in ticks, so each run is
;;; the same.

(use-modules (ice-9 ftw) (ice-9 match) (reprise) (reprise internal explore detours)
             (reprise internal explore moves) (reprise internal replay recording)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support process))

(test-begin "explore")

(define (game name . forms)
  (apply write-file (string-append name "/main.scm")
         '(use-modules (reprise) (reprise draw) (reprise input))
         forms))

(define (out-of file) (in-vicinity (dirname file) "out"))

(define (explore file . options)
  "Return the status and the output of exploring the game in FILE."
  (match (apply run "reprise" "explore" file "--seed" "1" "--jobs" "1" "--out" (out-of file)
                options)
    ((status output) (format #f "~a ~a" status output))))

(define (clips file)
  (map (lambda (name) (in-vicinity (out-of file) name))
       (scandir (out-of file) (lambda (name) (string-suffix? ".recording" name)))))

(define (items clip)
  (vector->list (recording-items (load-recording clip))))

(define (inputs clip)
  (filter-map (match-lambda (('input name value) (list name value)) (_ #f))
              (items clip)))

(define (status . arguments) (first (apply run "reprise" arguments)))

(test-begin "a title, a key at one end and a door at the other")
(define (corridor gold)
  (game "corridor"
        '(define-component position (x f64) (y f64))
        '(define-component hero (key? bool) (gold i32) (clock i32) (noise f64))
        '(define-action walk #:negative (left) #:positive (right))
        '(define-set playing #:enabled? #f)
        '(define-system begin-game () #:set start (spawn! hero position))
        '(define-system title () (when (key-pressed? 'return) (enable! playing)))
        '(define-system quit () (display "noise") (when (key-pressed? 'q) (exit 7)))
        `(define-system play ((h hero) (p position)) #:set playing
           (set! h.clock (+ h.clock 1))
           (set! h.noise (random 1e6))
           (set! p.x (max -400 (min 400 (+ p.x (* 2 (action-value walk))))))
           (when (= p.x -400) (set! h.key? #t))
           (when (and h.key? (= p.x 400)) (set! h.gold ,gold)))
        '(define-repair pay-up (who) (field-set! who hero 'gold 0))
        '(define-rule in-debt (when (state ((h hero)) (< h.gold 0)))
           (then (repair! pay-up h)))))
(define broken (corridor -1))
(define report (explore broken "--ticks" "200000" "--first" "--no-frames"))
(test-match "is found, past a clock, noise and a key that quits"
  "^1 .*in-debt.*The game read q, return, walk\\..*1 failure in" report)
(test-assert "and what the game prints is not shown"
  (not (string-contains report "noise\n")))
(match (clips broken)
  ((ending whole)
   (test-match "its clip is named for the rule" "/in-debt-[0-9a-f]{6}\\.recording$" whole)
   (test-assert "and takes little more than the 601 ticks that it must"
     (<= 601 (count (lambda (item) (eq? item 'tick)) (items whole)) 660))
   (test-equal "both fail as tests" '(1 1)
     (map (lambda (clip) (status "test" broken clip "--no-frames")) (list whole ending)))
   (test-equal "the whole one passes once the game is mended" 0
     (status "test" (corridor 1) whole "--no-frames"))))
(test-match "in which there is nothing to find" "^0 .*No failures in"
  (explore broken "--ticks" "3000" "--no-frames"))
(test-assert "there is a map" (file-exists? (in-vicinity (out-of broken) "map.png")))
(test-end)

(test-begin "a maze")
(define maze
  (game "maze"
        '(define-component position (x f64) (y f64))
        '(define-system begin-game () #:set start (spawn! position))
        '(define (wall? x y)
           (or (> (abs y) 40) (< x -40)
               (and (< 40 x 50) (< y 30)) (and (< 90 x 100) (> y -30))))
        '(define-system walk ((p position))
           (let ((x (+ p.x (if (key-down? 'right) 2.0 0.0) (if (key-down? 'left) -2.0 0.0)))
                 (y (+ p.y (if (key-down? 'down) 2.0 0.0) (if (key-down? 'up) -2.0 0.0))))
             (unless (wall? x p.y) (set! p.x x))
             (unless (wall? p.x y) (set! p.y y))
             (when (and (< p.x -100) (key-down? 'z)) (set! p.x 0.0))))
        '(system-tier walk)             ;which waits for any kernel
        '(define-rule out (when (state ((p position)) (> p.x 120))) (then))))
(test-match "only what play comes to is read, in any tier" "read down, left, right, up\\."
  (explore maze "--ticks" "20000" "--first" "--no-frames"))
(test-end)

(test-begin "detours")
(define position (module-ref (load-game maze) 'position))
(define (going ticks key) (make-move ticks `((,key . #t))))
(define way
  (list (going 20 'down) (going 40 'right) (going 40 'up) (going 30 'right)))
(define (locate)
  (with-entity (car (entities position)) ((p position)) (list #f p.x p.y)))
(step!)
(test-equal "are cut where the player comes back to a place" way
  (cut-detours '(rule "out" "out" "")
               (append (list (going 9 'left) (going 7 'up) (going 9 'right) (going 7 'down))
                       (take way 2)
                       (list (going 5 'up) (going 5 'down))
                       (drop way 2))
               locate 4 (const #f)))
(test-end)

(test-begin "every kind of input, and of failure")
(define inputs-game
  (game "inputs"
        '(use-modules (ice-9 receive))
        '(time-limit 0.5)
        '(define-game #:unexplored '(cheat))
        '(define-component position (x f64) (y f64))
        '(define-resource screen (broken? bool))
        '(define-set extra #:enabled? #f)
        '(define-system lay-out () #:set start
           (start-text-input!)
           (spawn! (position #:x 500 #:y 300)))
        '(define-system click ((p position))
           (receive (x y) (mouse-position)
             (when (and (key-pressed? 'mouse-left) (< -1 (- x p.x) 6) (< -1 (- y p.y) 6))
               (error "clicked"))))
        '(define-system tilt () (when (< (axis-value 'pad-right-y) -0.9) (error "tilted")))
        '(define-system turn ()
           (receive (x y) (mouse-wheel) (when (< y 0) (error "turned"))))
        '(define-system type () (when (> (string-length (typed-text)) 9) (error "typed")))
        '(define-system spin () (when (button-pressed? 'pad-y 2) (let loop () (loop))))
        '(define-system cheat () (when (key-pressed? 'c) (error "cheated")))
        '(define-system shunned () (when (key-pressed? 'x) (error "shunned")))
        '(define-system smash ((s screen)) #:set extra
           (when (key-pressed? 's) (set! s.broken? #t)))
        '(define-system show ((s screen)) #:set draw (when s.broken? (error "drawn")))))
(define-resource screen (broken? bool))   ;which its clips have
(define (names)
  (map (lambda (clip) (string-drop-right (basename clip ".recording") 7))
       (clips inputs-game)))
(explore inputs-game "--ticks" "6000" "--avoid" "x,pad-y" "--enable" "extra")
(test-equal "each is found once, but for what is out of bounds"
  (map (lambda (name) (string-append "error-in-system-" name))
       '("click" "show" "tilt" "turn" "type"))
  (names))
(test-equal "and shrunk to the input that matters" '(((s #t)) ((wheel (0 -1))))
  (map (lambda (index) (inputs (list-ref (clips inputs-game) index))) '(1 3)))
(test-match "a clip carries its switches" "drawing tick 1: .*main.scm:[0-9]+: system `show'"
  (second (run "reprise" "test" inputs-game (second (clips inputs-game)))))
(test-match "a runaway is one too"
  "^1 .*runaway-in-system-spin-[0-9a-f]+.recording \\(1 tick\\)"
  (explore inputs-game "--first" "--no-frames" "--disable" "click,tilt,turn,type,shunned"))
(test-end)

(test-begin "the game's files")
(define level (write-file "builder/level.scm" '(reprise-level 1)))
(define builder
  (game "builder"
        '(define-game #:level "level.scm")
        '(define-component block)
        '(define-system build ()
           (when (key-pressed? 'b) (persisting (spawn! block)))
           (when (key-pressed? 's) (save-level!)))))
(test-match "are left alone"
  "^0 .*read b, s.*\\(. .. level.scm main.scm out\\) \\(reprise-level 1\\)\n$"
  (let ((report (explore builder "--ticks" "2000" "--no-frames")))
    (format #f "~a ~a ~a" report (scandir (dirname builder)) (read-file level))))
(test-end)

(test-begin "things that go wrong")
(test-match "a failure that depends on what is outside the world has no clip"
    "^1 .*did not come again"
  (explore (game "drift" '(define ticks 0)
                 '(define-system count ()
                    (outside-world (set! ticks (+ ticks 1)))
                    (when (= ticks 500) (error "once"))))
           "--ticks" "2000" "--no-frames"))
(test-match "a game that does not load" "^1 .*main.scm:2: .*oops"
  (explore (game "bad" '(error "oops"))))
(test-match "a misspelt name" "^1 .*the nearest is `build'"
  (explore builder "--disable" "biuld"))
(test-match "a job that dies" "^1 .*A job ended with status 3"
  (explore (game "dying" '(define-system die () (primitive-_exit 3))) "--no-frames"))

;; The watchdog runs this hook once code has ignored it for ten seconds.
(test-match "or that is stuck" "^1 .*cannot be stopped.*A job ended with status 1"
  (explore (game "stuck" '(run-hook (@ (reprise internal base watchdog) stuck-hook)))))

(define (start-search name)
  "Start two jobs, and return the command's process and the ids of theirs."
  (let* ((ids (write-file (string-append name "/ids")))
         (file (game name `(call-with-port (open-file ,ids "a")
                             (lambda (port) (format port "~a " (getpid))))))
         (process (start "reprise" "explore" file "--jobs" "2" "--seconds" "600"
                         "--no-frames" "--out" (out-of file))))
    (cons process (eventually "both jobs"
                              (lambda ()
                                (match (string-tokenize (read-file ids))
                                  ((and both (_ _)) both)
                                  (_ #f)))))))
(test-match "an interrupt ends the search tidily" "^\\(-2 .*The map is .*No failures"
  (object->string (stop (first (start-search "interrupted")) SIGINT) display))
(match (start-search "killed")
  ((process . ids)
   (stop process SIGKILL)
   (test-assert "jobs end with the command"
     (eventually "them to" (lambda () (every ended? ids))))))
(test-end)

(test-begin "the platformer")
(test-match "has a fault that only drawing shows"
  "^1 .*coin-misdrawn-[0-9a-f]+.recording \\(12. ticks\\)"
  (match (run "reprise" "explore" (in-source "games/platformer") "--seed" "1" "--jobs" "1"
              "--ticks" "20000" "--first" "--enable" "garbled-coins"
              "--out" (in-scratch "platformer"))
    ((status output) (format #f "~a ~a" status output))))
(test-end)

(test-end)
