;;; The REPL's commands that control and inspect the game, such as ,pause and ,why.  A new
;;; one is a row of `comma-commands', at the end.  The commands for modules and files are in
;;; session.scm.

(define-module (reprise internal repl controls)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal debug clips)
  #:use-module (reprise internal debug explanations)
  #:use-module (reprise internal debug inspect)
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal debug why-not)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:autoload (reprise internal learn timeline) (learn-from-timeline!)
  #:use-module (reprise internal repl commands)
  #:use-module (reprise internal repl debugger-commands)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal repl past-commands)
  #:use-module (reprise internal repl staging-commands)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (comma-commands))

(define (time-command procedure)
  "Make a command of PROCEDURE, which takes the list of arguments and returns a list of
values.  The command calls it on the game's thread, and then prints the tick."
  (lambda (module arguments)
    (call-on-game-thread
     (lambda ()
       (let ((results (procedure arguments)))
         (print-tick)
         results)))))

(define (without-arguments thunk)
  (time-command (match-lambda
                  (() (thunk) '())
                  (_ (fail "this command takes no arguments")))))

(define (with-tick-count procedure default)
  (time-command (match-lambda
                  ((and arguments (or () (_)))
                   (pause!)
                   (procedure (if (null? arguments) (default) (car arguments)))
                   '())
                  (_ (fail "this command takes one number of ticks")))))

(define (go-back! count)
  (check-ticks count)
  (scrub! (- (current-tick) count)))

(define record
  (match-lambda
    (() (if (recording?)
            (list (stop-recording!))
            (begin (start-recording!) '())))
    (_ (fail "this command takes no arguments"))))

(define (latest-recording)
  (cond ((recording?) (stop-recording!))
        ((last-recording))
        (else (fail "nothing has been recorded; use ,record"))))

(define replay
  (match-lambda
    ((and arguments (or () ('loop)))
     (replay! (latest-recording) #:loop? (pair? arguments))
     (resume!)
     '())
    (_ (fail "this command takes only the word `loop'"))))

(define (query-entities module terms)
  (evaluate (datum->syntax
             #f
             `(let ((%found '()))
                ((@ (reprise) for-each-entity) ((entity %entity) ,@terms)
                 (set! %found (cons %entity %found)))
                ((@ (reprise internal debug inspect) print-entities) (reverse %found))))
            module))

(define (query module terms)
  (call-with-values (lambda () (partition (lambda (term) (lookup term 'resource)) terms))
    (lambda (resources others)
      (call-on-game-thread (lambda () (for-each print-resource resources)))
      (when (or (null? resources) (pair? others))
        (query-entities module others))
      (when (null? terms)
        (call-on-game-thread print-variables))
      '())))

(define (save-clip which file)
  (when (and (eqv? which 1) (null? (known-violations)))
    (fail "no rule has been violated, so there is no clip to save; to keep any stretch of \
play, use ,record before and after it, and give what that returns to `save-recording'"))
  (save-recording (violation-clip (find-violation which)) file))

(define (learn module arguments)
  (match arguments
    (((? string? file))
     (call-on-game-thread
      (lambda ()
        (for-each (lambda (text) (simple-format #t "~a~%" text))
                  (learn-from-timeline! file module))))
     '())
    (_ (fail "expected ,learn \"FILE\""))))

(define rule-commands
  (list (game-command 'violations ",violations" "List the latest violations."
                      (match-lambda (() (print-latest-violations)) (_ #f)))
        (game-command 'why ",why [RULE|N]"
                      "Explain a violation: the last, a rule's, or the Nth."
                      (match-lambda
                        (() (print-why (find-violation 1)))
                        ((which) (print-why (find-violation which)))
                        (_ #f)))
        (game-command 'why-not ",why-not RULE" "Say how near a rule came to firing."
                      (match-lambda ((rule) (print-why-not rule)) (_ #f)))
        (game-command 'clip ",clip \"FILE\" [RULE|N]" "Save a recording of a violation."
                      (match-lambda
                        ((file) (save-clip 1 file))
                        ((file which) (save-clip which file))
                        (_ #f)))
        (game-command 'would ",would RULE [\"FILE\"]"
                      "List where a rule would fire in a recording."
                      (match-lambda
                        ((rule) (print-violations (violations-in (latest-recording) rule)))
                        ((rule file)
                         (print-violations (violations-in (load-recording file) rule)))
                        (_ #f)))))

;; Each has a name, its usage, a summary, and a procedure of the session's module
;; and the data on the rest of the line.
(define comma-commands
  `((pause ",pause" "Stop time." ,(without-arguments pause!))
    (resume ",resume" "Let time go on." ,(without-arguments go-on!))
    (step ",step [N]" "Pause, and run one tick or N."
          ,(with-tick-count step-on! (const 1)))
    (rewind ",rewind [N]" "Pause, and go back a second or N ticks."
            ,(with-tick-count go-back! (lambda () (seconds 1))))
    (restart ",restart" "Return to the initial state." ,(without-arguments restart!))
    (record ",record" "Start recording, or stop." ,(time-command record))
    (replay ",replay [loop]" "Play the last recording, once or in a loop."
            ,(time-command replay))
    (systems ",systems" "List the systems, in running order."
             ,(lambda _ (call-on-game-thread print-systems) '()))
    (scripts ",scripts [NAME]" "List the scripts, with where they wait and their locals."
             ,(on-game-thread ",scripts [NAME]"
                              (match-lambda
                                (() (print-scripts) #t)
                                (((? symbol? name)) (print-scripts name) #t)
                                (_ #f))))
    (query ",query [TERM ...]"
           "Print the entities that match; with no TERM, variables too." ,query)
    ,@past-commands
    ,@debugger-commands
    ,@staging-commands
    ,@rule-commands
    (learn ",learn \"FILE\"" "Write rules that have held all along the timeline." ,learn)))
