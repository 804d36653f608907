;;; `reprise run': a game, its window and its REPLs, from start to exit.

(define-module (reprise internal commands run)
  #:use-module (ice-9 match)
  #:use-module (reprise internal audio output)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands saving)
  #:use-module (reprise internal commands shutdown)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal game frame)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal game progress)
  #:use-module (reprise internal game settings-file)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal repl server)
  #:use-module (reprise internal repl session)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick attempt)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick hot-reload)
  #:autoload (reprise monitor) (place-rules!)
  #:autoload (reprise ui) (open-workbench! close-workbench! workbench-open?)
  #:export (repl-options
            broker-options
            play
            main))

(define usage "\
Usage: reprise run GAME [OPTION]...
Open GAME, with a REPL.  GAME is a file, a folder with a main.scm, the name of a
module, such as '(my-game main)', or that of an example, such as platformer.
")

(define repl-options
  (list (value-option "socket" "PATH" "put the REPL's socket at PATH")
        (value-option "listen" "PORT" "also serve the REPL on this machine's PORT (37146)"
                      #:convert (whole-number 0 65535) #:default "37146")))

(define broker-options
  (list (value-option "broker" "ADDRESS" "use the broker at [mqtts://][USER@]HOST[:PORT]")
        (value-option "password-file" "FILE" "give the broker the password in FILE")
        (value-option "ca-file" "FILE" "trust the broker by the certificates in FILE")))

(define (place name text)
  (if (member text '("tick" "thread" "monitor"))
      (string->symbol text)
      (usage-error "--~a takes tick, thread or monitor, not `~a'" name text)))

(define game-options
  (list (flag "workbench" "open the panels around the game, as F1 does")
        (flag "headless" "open no window")
        (value-option "ticks" "N" "run N ticks as fast as possible, then exit"
                      #:convert (whole-number))
        (value-option "screenshot" "FILE" "save the last frame on exit, as a PNG")
        (value-option "level" "FILE" "start in this level")
        (value-option "record" "FILE" "record from the start, and save on exit")
        (value-option "replay" "FILE" "replay a recording")
        (flag "auto-restart" "go back to the replay point after each change of code")
        (flag "check-determinism" "run each tick twice, and stop where they differ")
        (value-option "violations" "FILE"
                      "log the rules' violations to FILE, as JSON Lines")
        (flag "release" "play on after an error, as a released game does")
        (value-option "rules" "PLACE" "run the rules in the tick, a thread, or a monitor"
                      #:convert place)))

(define options (append repl-options game-options broker-options))

(define (load-or-await-fix file start!)
  "Load the game in FILE, call START!, and return the game's module.  If it is broken,
wait in the module that it would have had, and start once it is fixed."
  (define cause #f)
  (define (start-if-fixed)
    (call-catching (lambda ()
                     (cond ((and (null? (definitions 'system))
                                 (not (member file (loaded-files))))
                            (halt! cause))
                           (else (restart!)
                                 (start!)
                                 (remove-hook! code-hook start-if-fixed))))
                   handle-fault!))
  (match (call-catching (lambda () (load-game file)) identity)
    ((? fault? fault)
     (handle-fault! fault)
     (set! cause fault)
     (add-hook! code-hook start-if-fixed)
     (let ((module (resolve-module (or (file-module-name file) '(guile-user)) #f)))
       (beautify-user-module! module)
       (module-use! module (resolve-interface '(reprise)))
       module))
    (module (start!) module)))

(define (toggle-workbench name value)
  "Take F1 from the player's input, unless the game is released."
  (cond ((or (not (eq? name 'f1)) (release-mode)) #t)
        (else (when value
                (call-catching (if (workbench-open?) close-workbench! open-workbench!)
                               handle-fault!))
              #f)))

(define (run-live server module window?)
  (when server
    (display (server-directions server))
    (force-output)
    (start-watching!)
    (wait-when-stuck!)
    (start-terminal-session! module quit!))
  (run-in-real-time window?))

(define* (play game #:key socket listen headless ticks screenshot level record replay
               (restart? #f #:auto-restart) (twice? #f #:check-determinism)
               release violations workbench broker password-file ca-file
               (rules (if broker 'monitor 'tick)))
  "Run GAME with the options of `reprise run', and return the arguments for `exit'.  A
packed game has no REPL, and does not watch its files."
  (define file (find-game game))
  (define window? (or (not headless) screenshot))
  (define (here-or-in-game name)
    (let ((beside (in-vicinity (dirname file) name)))
      (if (and (not (file-exists? (file-of-level name)))
               (file-exists? (file-of-level beside)))
          beside
          name)))
  (define-values (level-file record-file screenshot-file)
    (apply values (map (lambda (file) (and=> file absolute-name))
                       (list (and=> level here-or-in-game) record screenshot))))
  (define server (and (not pack-folder) (open-server (game-name file) socket listen)))
  (define (start!)
    (and=> level-file restart!)
    (when replay
      (let ((file (here-or-in-game replay)))
        (replay! (load-recording file))
        (when (equal? (absolute-name file) record-file)
          (warn-user "--record will replace ~a; a copy is in ~a"
                     file (copy-aside! file "replaced")))))
    (when record
      (start-recording!))
    (auto-restart restart?)
    (release-mode release)
    (check-determinism twice?))
  (define (finish!)
    (when (or screenshot (and ticks window?))
      (draw-frame! handle-fault!))
    (and=> screenshot-file save-frame)
    (keep-workbench-edits!)
    (when (frame-presenter)
      (close-workbench!)))
  (dynamic-wind
    (const #t)
    (lambda ()
      (and=> record-file record-to!)
      (and=> screenshot-file check-picture-file)
      (violation-log (or violations #t))
      (unless (and (eq? rules 'tick) (not (or broker password-file ca-file)))
        (place-rules! rules #:name (game-name file) #:broker broker
                      #:password-file password-file #:ca-file ca-file))
      (keep-progress-of! file)
      (let ((module (if server
                        (load-or-await-fix file start!)
                        (begin (load-game file) (start!)))))
        (load-player-settings!)
        (when (and window? (not (open-window! headless)) (not headless))
          (warn-user "there is no display, so the game runs off screen"))
        (add-input-filter! toggle-workbench)
        (when workbench
          (call-catching open-workbench! handle-fault!))
        (let ((status (call-until-exit
                       (lambda ()
                         (when server
                           (start-server! server module))
                         (if ticks
                             (run-ticks ticks (not headless))
                             (run-live server module (not headless)))))))
          (finish!)
          (or status (list (not (current-fault)))))))
    (lambda ()
      (%close-window)
      (close-audio!)
      (set-rule-host! #f)
      (and=> (dropped->string) (lambda (text) (warn-user "messages dropped: ~a" text)))
      (and=> server close-server))))

(define (main arguments)
  (match (parse-arguments arguments usage options)
    (((game) . keywords) (apply exit (apply play game keywords)))
    (_ (usage-error "`run' takes one game"))))
