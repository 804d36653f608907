;;; The comma commands that ask about the past, and that work on stretches of the timeline.

(define-module (reprise internal repl past-commands)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug clips)
  #:use-module (reprise internal debug event-log)
  #:use-module (reprise internal debug explanations)
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug stop-text)
  #:use-module (reprise internal debug who)
  #:use-module (reprise internal repl commands)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (past-commands))

;; For each line of the last numbered list, a thunk that gives its change or #f.
(define listed '())

(define (print-list! lines changes)
  (set! listed changes)
  (print-lines (numbered lines)))

(define (print-changes! described)
  (match described
    (() (print-lines (list (unchanged-text))))
    (((changes . lines) ...) (print-list! lines (map const changes)))))

(define (who module arguments)
  (define (variable-of name)
    (let ((variable (and (not (%ledger-ref %names name)) (module-variable module name))))
      (and variable (variable-bound? variable) variable)))
  (call-on-game-thread
   (lambda ()
     (print-changes!
      (answer-who arguments (lambda (form) (entity-of form module)) variable-of))))
  '())

(define (changes-command module arguments)
  (match arguments
    ((expression)
     (let ((thunk (value-of `(lambda () ,expression) module)))
       (call-on-game-thread (lambda () (print-changes! (expression-changes thunk)))))
     '())
    (_ (fail "expected ,changes EXPRESSION"))))

(define (when-command module arguments)
  (match arguments
    ((expression)
     (let ((thunk (value-of `(lambda () ,expression) module)))
       (call-on-game-thread
        (lambda ()
          (match (first-tick-of thunk)
            (#f (display "It holds in no tick of the timeline.\n"))
            (tick (go-to-tick! tick) (print-tick))))))
     '())
    (_ (fail "expected ,when EXPRESSION"))))

(define most-events 20)

(define (word->string word)
  (if (symbol? word) (symbol->string word) (object->string word display)))

(define (events words)
  (define filter (string-join (map word->string words)))
  (match (latest-events filter most-events #:last (timeline-end))
    (() (display "There has been no such event on this timeline.\n"))
    (entries (print-list! (map (lambda (entry)
                                 (simple-format #f "tick ~a: ~a" (entry-tick entry)
                                                (entry-text entry)))
                               entries)
                          (map (lambda (entry) (lambda () (emitting-change entry)))
                               entries)))))

(define goto
  (match-lambda
    (((? exact-integer? number))
     (match (go-to-change! (or ((item-of listed number "change or event"))
                               (fail "that event came from outside the game's code")))
       (#f (print-tick))
       (stop (display (stop->text stop)))))
    (_ #f)))

(define (with-range procedure)
  "Make a procedure of a list of arguments, which may end in two ticks, of PROCEDURE.  That
takes the others, and a thunk for a recording of the range."
  (match-lambda
    ((others ... (? exact-integer? from) (? exact-integer? to))
     (procedure others (lambda () (timeline-recording from to))))
    (others (procedure others timeline-recording))))

(define (keep arguments recording)
  (match arguments
    (((? string? file))
     (save-recording (recording) file)
     (print-lines (list (string-append "Saved " (canonicalize-path file) "."))))
    (_ #f)))

(define (try arguments recording)
  (match arguments
    ((or () ((? symbol?)))
     (print-lines (violation-lines (apply violations-in (recording) arguments))))
    (_ #f)))

(define (loop from to)
  (let ((before (left-branches)))
    (loop-range! from to)
    (print-tick)
    (unless (eq? before (left-branches))
      (display "To end the loop, and have the rest of the timeline back: ,branch 1\n"))
    #t))

(define (branch->text branch)
  (simple-format #f "ticks ~a to ~a" (branch-parting branch) (branch-end branch)))

(define (branches)
  (print-lines (match (left-branches)
                 (() '("No branch has been left."))
                 (all (numbered (map branch->text all))))))

(define past-commands
  `(,(game-command 'seek ",seek TICK" "Pause, and go to TICK."
                   (match-lambda ((tick) (go-to-tick! tick) (print-tick)) (_ #f)))
    (who ",who [ENTITY] FIELD" "List the latest changes of a field, or of a variable." ,who)
    (changes ",changes EXPRESSION" "List the latest changes of its value." ,changes-command)
    (when ",when EXPRESSION" "Go to the first tick in which EXPRESSION holds."
          ,when-command)
    ,(game-command 'events ",events [WORD ...]"
                   "List the latest events that have the WORDs."
                   events)
    ,(game-command 'goto ",goto N" "Hold the tick at the Nth change or event just listed."
                   goto)
    ,(game-command 'loop ",loop FROM TO" "Play those ticks again and again."
                   (match-lambda ((from to) (loop from to)) (_ #f)))
    ,(game-command 'keep ",keep \"FILE\" [FROM TO]" "Save the timeline as a recording."
                   (with-range keep))
    ,(game-command 'try ",try [RULE] [FROM TO]" "Run the rules, or one, over the timeline."
                   (with-range try))
    ,(game-command 'branch ",branch [N]"
                   "List the branches that were left, or return to one."
                   (match-lambda
                     (() (branches))
                     (((? exact-integer? number))
                      (return-to-branch! (item-of (left-branches) number "branch"))
                      (print-tick))
                     (_ #f)))))
