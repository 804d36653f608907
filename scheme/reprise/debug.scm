;;; Asking the past: when something first held, and who last changed it.

(define-module (reprise debug)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug past)
  #:use-module ((reprise internal definitions registry) #:select (call-with-batch))
  #:use-module (reprise internal tick controls)
  #:re-export (find-tick
               last-change
               change-tick
               change-by
               change-file
               change-line
               change-old
               change-new)
  #:export (call-with-transaction))

(define (call-with-transaction thunk)
  "Call THUNK, whose definitions go live together, between two ticks; or if it raises an
error, not at all.  Return its values."
  (apply values
         (call-on-game-thread
          (lambda ()
            (check-between-ticks "`call-with-transaction'")
            (let ((results (call-with-batch '() (lambda () (call-with-values thunk list)))))
              (code-changed!)
              results)))))
