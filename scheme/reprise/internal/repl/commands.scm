;;; What the comma commands share.  A command is a procedure of a module and of the data on
;;; the rest of its line, which returns a list of values.

(define-module (reprise internal repl commands)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug stop-text)
  #:use-module (reprise internal debug stops)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:export (print-tick
            print-lines
            numbered
            item-of
            on-game-thread
            game-command
            value-of
            entity-of))

(define (print-tick)
  (simple-format #t "Tick ~a~a~a~a~a.~%" (current-tick)
                 (if (paused?) ", paused" "")
                 (if (recording?) ", recording" "")
                 (cond ((following-until)
                        => (lambda (tick) (simple-format #f ", following play to ~a" tick)))
                       ((replaying?) ", replaying")
                       (else ""))
                 (match (replay-divergence)
                   (#f "")
                   (tick (simple-format #f ", unlike the recording since tick ~a" tick)))))

(define (print-lines lines)
  (for-each (lambda (line) (simple-format #t "~a~%" line)) lines))

(define (numbered lines)
  (map (lambda (number line) (simple-format #f "~a. ~a" number line))
       (iota (length lines) 1) lines))

(define (item-of items number what)
  "Return the one of ITEMS that `numbered' gives NUMBER.  WHAT names an item in the error."
  (unless (<= 1 number (length items))
    (fail "there is no ~a numbered ~a" what number))
  (list-ref items (- number 1)))

(define (on-game-thread usage procedure)
  "Make a command of PROCEDURE, which takes the list of arguments and returns #f unless they
fit USAGE."
  (lambda (module arguments)
    (call-on-game-thread (lambda () (or (procedure arguments) (fail "expected ~a" usage))))
    '()))

(define (game-command name usage summary procedure)
  "Return a row for a table of commands.  PROCEDURE is as for `on-game-thread'."
  (list name usage summary (on-game-thread usage procedure)))

(define (value-of form module)
  (match (evaluate (datum->syntax #f form) module) ((_ value . _) value)))

(define (entity-of form module)
  "Return the entity that FORM stands for: the end of its label, a component that only it
has, or an expression, which has the variables of any held frame."
  (match (or (and (symbol? form) (labelled (symbol->string form)))
             (match (current-stop)
               (#f (value-of form module))
               (stop (call-with-stop-values stop form module (lambda (value . _) value)))))
    ((? exact-integer? entity) entity)
    ((? component? component)
     (match (entities component)
       ((only) only)
       (all (fail "~a entities have `~a'; say which you mean" (length all) form))))
    (other (fail "expected an entity or its name, but got ~s" other))))
