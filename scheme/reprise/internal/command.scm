;;; The command line.

(define-module (reprise internal command)
  #:use-module (ice-9 match)
  #:use-module (reprise internal config)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal game)
  #:use-module (reprise internal guard)
  #:autoload (reprise internal play) (play)
  #:use-module (reprise internal rules log)
  #:autoload (reprise internal script) (run-script)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-37)
  #:export (main))

(define usage "\
Usage: reprise run GAME [OPTION]...
       reprise script FILE [ARGUMENT]...

`run' opens GAME, with a REPL.  GAME is a file, a folder with a main.scm, or the
name of a module, such as '(games platformer main)'.

  --socket PATH          put the REPL's socket at PATH
  --listen[=PORT]        also serve the REPL on this machine's PORT (37146)
  --workbench            open the panels around the game, as F1 does
  --headless             open no window
  --ticks N              run N ticks as fast as possible, then exit
  --screenshot FILE.png  save the last frame on exit
  --level FILE           start in this level
  --record FILE          record from the start, and save on exit
  --replay FILE          replay a recording
  --auto-restart         go back to the replay point after each change of code
  --check-determinism    run each tick twice, and stop where they differ
  --violations FILE      log the rules' violations to FILE, as JSON Lines
  --release              play on after an error, as a released game does

`script' evaluates FILE form by form, with no window and no REPL.

  --help                 show this
  --version              show the version
")

(define (usage-error template . arguments)
  (apply warn-user template arguments)
  (display "Try `reprise --help'.\n" (current-error-port))
  (exit 2))

(define (show-usage . _)
  (display usage)
  (exit 0))

(define (whole-number name text most)
  (let ((number (string->number text)))
    (if (and (exact-integer? number) (<= 0 number most))
        number
        (usage-error "--~a takes a whole number~a, not `~a'" name
                     (if (finite? most) (simple-format #f " up to ~a" most) "") text))))

(define (run-option name argument convert)
  "Return the option NAME of `play', whose ARGUMENT is `required', `optional' or #f."
  (option (list name) (eq? argument 'required) (eq? argument 'optional)
          (lambda (option name text games options)
            (values games
                    (cons* (symbol->keyword (string->symbol name)) (convert text)
                           options)))))

(define run-options
  (list (run-option "socket" 'required identity)
        (run-option "listen" 'optional
                    (lambda (text) (whole-number "listen" (or text "37146") 65535)))
        (run-option "workbench" #f (const #t))
        (run-option "headless" #f (const #t))
        (run-option "ticks" 'required (lambda (text) (whole-number "ticks" text +inf.0)))
        (run-option "screenshot" 'required identity)
        (run-option "level" 'required identity)
        (run-option "record" 'required identity)
        (run-option "replay" 'required identity)
        (run-option "auto-restart" #f (const #t))
        (run-option "check-determinism" #f (const #t))
        (run-option "violations" 'required identity)
        (run-option "release" #f (const #t))
        (option '("help" #\h) #f #f show-usage)))

(define (join-values arguments)
  "Return ARGUMENTS with `--name value' as `--name=value', as SRFI 37 wants it."
  (define (takes-value? argument)
    (any (lambda (option)
           (and (option-required-arg? option)
                (equal? argument (string-append "--" (car (option-names option))))))
         run-options))
  (match arguments
    (() '())
    (((? takes-value? name)) (usage-error "~a needs a value" name))
    (((? takes-value? name) value . rest)
     (cons (string-append name "=" value) (join-values rest)))
    ((argument . rest) (cons argument (join-values rest)))))

(define (run arguments)
  (call-with-values
      (lambda ()
        (args-fold (join-values arguments) run-options
                   (lambda (option name . _)
                     (usage-error "there is no option ~a~a" (if (char? name) "-" "--") name))
                   (lambda (game games options) (values (cons game games) options))
                   '() '()))
    (lambda (games options)
      (match games
        ((game) (apply exit (apply play game options)))
        (_ (usage-error "`run' takes one game"))))))

(define (dispatch arguments)
  (match arguments
    ((or ((or "--help" "-h")) ("script" (or "--help" "-h"))) (show-usage))
    (("--version") (simple-format #t "reprise ~a~%" reprise-version))
    (("run" . arguments) (run arguments))
    (("script" file . arguments) (run-script file arguments))
    (("script") (usage-error "`script' takes a file"))
    ((command . _) (usage-error "there is no command `~a'" command))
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
