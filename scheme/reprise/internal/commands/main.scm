;;; The entry point of the `reprise' program.  Each command is a row of `commands', and a
;;; module of this folder with a `main' that takes its arguments.

(define-module (reprise internal commands main)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base config)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands shutdown)
  #:autoload (reprise internal commands player) (start-pack)
  #:use-module (reprise internal commands saving)
  #:use-module (reprise internal tick holding)
  #:export (main))

(define commands
  '(("new" . "make a small game, to start from")
    ("run" . "open a game, with a REPL")
    ("script" . "evaluate a file, with no window and no REPL")
    ("test" . "replay a game's clips, and run its tests")
    ("explore" . "play a game unattended, and save a clip of each failure")
    ("learn" . "write rules that held in recordings of good play")
    ("monitor" . "run rules for games in other processes")
    ("pack" . "make a game into a folder and an archive, for its players")))

(define (show-help)
  (display "Usage: reprise COMMAND [ARGUMENT]...\n\n")
  (for-each (match-lambda
              ((name . help)
               (simple-format #t "  ~a ~a~%" (string-pad-right name 10) help)))
            `(,@commands ("--help" . "show this") ("--version" . "show the version")))
  (display "\n`reprise COMMAND --help' tells of one command.\n"))

(define (main-of command)
  (let ((name `(reprise internal commands ,(string->symbol command))))
    ;; Loading leaves little garbage: see engine/guile/extension.c.
    (dynamic-wind gc-disable
                  (lambda () (module-ref (resolve-interface name) 'main))
                  gc-enable)))

(define (dispatch arguments)
  (match arguments
    ((? (const pack-folder) (file . arguments)) (start-pack file arguments))
    (((or "--help" "-h") . _) (show-help))
    (("--version" . _) (simple-format #t "reprise ~a~%" reprise-version))
    ((command . arguments)
     (unless (assoc command commands)
       (usage-error "there is no command `~a'" command))
     (parameterize ((program-name (string-append "reprise " command))
                    (breakpoints-enabled? (->bool (member command '("run" "script")))))
       ((main-of command) arguments)))
    (() (usage-error "expected a command"))))

(define (run-command arguments)
  (call-catching (lambda ()
                   (dispatch arguments)
                   (explaining "write the output" force-output))
                 (lambda (fault)
                   (when (fault-quit? fault)
                     (raise-fault fault))
                   (false-if-exception (force-output))
                   (tell-user (fault->string fault))
                   (exit 1))))

(define (warn-of-crash crash)
  "Stand in for `save-work!' in a worker process, which has no work of the user's to save."
  (when crash
    (warn-user "the game ~a" crash))
  #t)

(define (main command-line)
  (define arguments (cdr command-line))
  (for-each (lambda (port) (set-port-encoding! port "UTF-8"))
            (list (current-output-port) (current-error-port)))
  (let ((status (call-with-shutdown (lambda () (run-command arguments))
                                    (match arguments
                                      ((_ "--worker") warn-of-crash)
                                      (_ save-work!)))))
    (%stop-preparing-window!)
    (apply exit status)))
