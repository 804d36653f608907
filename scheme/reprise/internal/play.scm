;;; `reprise run': a game, its window and its REPLs, from start to exit.

(define-module (reprise internal play)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal frame)
  #:use-module (reprise internal game)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal loader)
  #:use-module (reprise internal loop)
  #:use-module (reprise internal repl server)
  #:use-module (reprise internal repl session)
  #:use-module (reprise internal source)
  #:use-module (reprise internal time)
  #:export (play))

(define (load-or-await-fix file)
  "Load the game in FILE and return its module.  If it is broken, wait in the
module that it would have had: the game starts when the file does load."
  (define (start-when-loaded loaded)
    (when (equal? loaded file)
      (remove-hook! load-hook start-when-loaded)
      (restart!)))
  (call-catching
   (lambda () (load-game file))
   (lambda (fault)
     (report-fault! fault)
     (add-hook! load-hook start-when-loaded)
     (let ((module (resolve-module
                    (or (false-if-exception (declared-module (read-source-file file)))
                        '(guile-user))
                    #f)))
       (beautify-user-module! module)
       (module-use! module (resolve-interface '(reprise)))
       module))))

(define (call-until-exit thunk)
  "Call THUNK, and return the exit status that it asks for, or #f if it returns.  A
signal to stop ends it too, whatever handlers the user's code has."
  (let ((tag (make-prompt-tag))
        (signals (list SIGINT SIGTERM SIGHUP)))
    (call-with-prompt tag
      (lambda ()
        (dynamic-wind
          (lambda ()
            (for-each (lambda (signal)
                        (sigaction signal (lambda _ (abort-to-prompt tag (list 0)))))
                      signals))
          (lambda ()
            (catch 'quit (lambda () (thunk) #f) (lambda (_ . status) status)))
          (lambda ()
            (for-each (lambda (signal) (sigaction signal SIG_DFL)) signals))))
      (lambda (_ status) status))))

(define* (play game #:key socket listen headless ticks screenshot)
  "Run GAME with the options of `reprise run', and return the arguments for `exit'."
  (let* ((file (find-game game))
         (server (open-server (game-name file) socket listen))
         (window? (or (not headless) screenshot)))
    (dynamic-wind
      (const #t)
      (lambda ()
        (let ((module (load-or-await-fix file)))
          (when (and window? (not (open-window! headless)) (not headless))
            (warn-user "there is no display, so the game runs off screen"))
          (let ((status (call-until-exit
                         (lambda ()
                           (start-server! server module)
                           (if ticks
                               (run-ticks ticks (not headless))
                               (begin
                                 (display (server-directions server))
                                 (force-output)
                                 (start-terminal-session! module)
                                 (run-in-real-time (not headless))))))))
            (when (or screenshot (and ticks window?))
              (draw-frame! report-fault!))
            (when screenshot
              (%save-frame screenshot))
            (when window?
              (%close-window))
            (or status (list (not (current-fault)))))))
      (lambda () (close-server server)))))
