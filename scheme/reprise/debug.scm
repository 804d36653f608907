;;; Debugging: asking the past, holding a tick, and changing several definitions at once.

(define-module (reprise debug)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug past)
  #:use-module ((reprise internal debug staging) #:prefix staging:)
  #:use-module ((reprise internal debug stop-text) #:select ()) ;which tells of a held tick
  #:use-module (reprise internal tick holding)
  #:re-export (breakpoint
               timeline-recording
               find-tick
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
  (apply values (call-on-game-thread
                 (lambda ()
                   (call-with-values (lambda () (staging:call-with-transaction thunk))
                     list)))))
