;;; Staging: holding definitions back, to see what the game would do under them before they
;;; all go live together.  They are tried in a transaction that is then rolled back.

(define-module (reprise internal debug staging)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal debug futures)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load versions)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal world object-edits)
  #:use-module (srfi srfi-1)
  #:export (call-with-transaction
            staged-names
            stage!
            compare-staged!
            commit-staged!
            drop-staged!
            bring-back!))

(define (call-with-transaction thunk)
  (check-between-ticks "`call-with-transaction'")
  (let ((results (call-with-batch '() (lambda () (call-with-values thunk list)))))
    (seal-edits!)
    (code-changed!)
    (apply values results)))

;; Each is (NAME SYNTAX MODULE), in the order in which they are to be evaluated.
(define staged '())

(define (staged-names)
  (map first staged))

(define* (evaluate! entry #:key trial?)
  (match entry
    ((_ syntax module)
     (let ((unit (compile-forms (list syntax) module #:import import-module
                                #:undoable? trial?)))
       (when trial?
         (on-rollback (unit-restorer unit)))
       (run-unit unit)))))

(define (call-under entries thunk)
  "Return the value of THUNK under the definitions of ENTRIES, which are then taken back."
  (let/ec return
    (call-with-batch '()
                     (lambda ()
                       (call-with-batch '()
                                        (lambda ()
                                          (for-each (lambda (entry)
                                                      (evaluate! entry #:trial? #t))
                                                    entries)))
                       (return (parameterize ((highest-tier 'bytecode)) (thunk)))))))

(define (compare! entries ticks)
  (check-not-forked "staging")
  (seal-edits!)
  (show-comparison! (compare-futures ticks (lambda (thunk) (call-under entries thunk)))))

(define* (compare-staged! #:optional (ticks (default-ticks)))
  "Return the comparison of the next TICKS under the staged definitions and under the
present ones, and draw it over the game."
  (check-ticks ticks)
  (when (null? staged)
    (fail "nothing is staged"))
  (compare! staged ticks))

(define (stage! syntax module)
  "Add the definition SYNTAX, for MODULE, in the place of any of its name.  Return as
`compare-staged!' does.  One that cannot be evaluated is refused."
  (let* ((name (or (defined-name syntax)
                   (fail "only a definition can be staged, not ~s"
                         (abridge (syntax->datum syntax)))))
         (entry (list name syntax module))
         (entries (if (assq name staged)
                      (map (lambda (old) (if (eq? (first old) name) entry old)) staged)
                      (append staged (list entry))))
         (comparison (compare! entries (default-ticks))))
    (set! staged entries)
    comparison))

(define* (drop-staged! #:optional name)
  (when (and name (not (assq name staged)))
    (fail "`~a' is not staged" name))
  (set! staged (if name (alist-delete name staged) '()))
  (show-comparison! #f))

(define (commit-staged!)
  (when (null? staged)
    (fail "nothing is staged"))
  (call-with-transaction (lambda () (for-each evaluate! staged)))
  (drop-staged!))

(define (bring-back! version)
  "Evaluate the form of VERSION again."
  (call-with-transaction
   (lambda () (evaluate! (list #f (version-syntax version) (version-module version))))))
