;;; The command line.  Each command is a module of (reprise internal commands), with a `main'
;;; that takes its arguments.

(define-module (reprise internal command)
  #:use-module (ice-9 match)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal config)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal folders)
  #:use-module (reprise internal game)
  #:autoload (reprise internal pack player) (start-pack)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal rules log)
  #:export (main))

(define commands
  '(("new" . "make a small game, to start from")
    ("run" . "open a game, with a REPL")
    ("script" . "evaluate a file, with no window and no REPL")
    ("test" . "replay a game's clips, and run its tests")
    ("explore" . "play a game unattended, and save a clip of each failure")
    ("monitor" . "run rules for games in other processes")
    ("pack" . "make a game into a folder and an archive, for its players")))

(define (show-help)
  (display "Usage: reprise COMMAND [ARGUMENT]...\n\n")
  (for-each (match-lambda
              ((name . help) (simple-format #t "  ~a ~a~%" (string-pad-right name 10) help)))
            `(,@commands ("--help" . "show this") ("--version" . "show the version")))
  (display "\n`reprise COMMAND --help' tells of one command.\n"))

(define (main-of command)
  (module-ref (resolve-interface `(reprise internal commands ,(string->symbol command)))
              'main))

(define (dispatch arguments)
  (match arguments
    ((? (const pack-folder) (file . arguments)) (start-pack file arguments))
    (((or "--help" "-h") . _) (show-help))
    (("--version" . _) (simple-format #t "reprise ~a~%" reprise-version))
    ((command . arguments)
     (unless (assoc command commands)
       (usage-error "there is no command `~a'" command))
     ((main-of command) arguments))
    (() (usage-error "expected a command"))))

(define (main command-line)
  (for-each (lambda (port) (set-port-encoding! port "UTF-8"))
            (list (current-output-port) (current-error-port)))
  (call-catching (lambda ()
                   (dynamic-wind (const #t)
                                 (lambda () (dispatch (cdr command-line)))
                                 (lambda () (close-log!) (keep-unsaved-edits!))))
                 (lambda (fault)
                   (when (fault-quit? fault)
                     (raise-fault fault))
                   (force-output)
                   (display (fault-report fault) (current-error-port))
                   (exit 1))))
