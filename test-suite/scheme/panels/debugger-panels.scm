;;; The Debugger, Events and Staging panels, and the Time panel's ranges, worked off screen.

(use-modules (reprise) (reprise internal debug stops) (reprise internal debug breakpoints)
             (reprise internal replay session) (reprise ui) (srfi srfi-1) (srfi srfi-64)
             (support commands) (support harness) (support workbench))

(test-begin "debugger-panels")

(load-game (write-file "bugged.scm"
                       "(define-module (bugged) #:use-module (reprise) \
#:use-module (reprise draw))"
                       "(define-component dot (n i32) (bag value (list 'torch 'rope)))"
                       "(define-event ping n)"
                       "(define gain 1)"
                       "(define drawn #f)"
                       "(define-system begin-dots () #:set start (spawn! dot))"
                       "(define-system grow ((d dot))"
                       "  (set! d.n (+ d.n gain))"
                       "  (when (= d.n 7) (emit! (ping #:n d.n))))"
                       "(define-system show ((d dot)) #:set draw (set! drawn d.n))"))
(define game (resolve-module '(bugged)))
(define (repl . lines) (apply type-at-repl game lines))
(define (shows? . names) (frames!) (every shown? names))
(define (shows-part? part)
  (frames!)
  (any (lambda (name) (and (string? name) (string-contains name part) name)) (widgets)))
(open-bench!)
(step! 40)

(test-group "Debugger"
  (open-panel! 'debugger)
  (frames!)
  (click! "Hold the next tick")
  (test-assert "holds a tick" (shows? "system `grow', bugged.scm:8" "d.n" "d.bag"))
  (click! "Over")
  (test-assert "steps" (shows-part? "▸(when (= d.n 7)"))
  (test-equal "and the half-made world is drawn" '(41 40)
    (list (module-ref game 'drawn) (current-tick)))
  (click! 'expression)
  (type! "(* 1000 d.n)")
  (key! "Return")
  (test-assert "evaluates in the frame" (shows? "41000"))
  (click! (shows-part? "(set! d.n"))
  (test-equal "a click on a line sets a breakpoint" 1 (length (line-breakpoints)))
  (repl ",unbreak")
  (click! "Go on")
  (step!)
  (test-assert "and the tick goes on" (shows? "Hold the next tick"))
  (click! 'when)
  (type! "(= 12 (field-ref (car (entities dot)) dot 'n))")
  (key! "Return")
  (test-equal "goes to the first tick in which something holds" 12 (current-tick)))

(test-group "Events"
  (open-panel! 'events)
  (frames!)
  (click! "ping #:n 7")
  (test-equal "an event leads to its line" '(7 #t)
    (list (stop-tick (current-stop)) (->bool (shows-part? "bugged.scm:9.")))))

(test-group "Staging"
  (repl ",stage (define gain 2)")
  (open-panel! 'staging)
  (test-assert "shows what would differ" (shows? 'gain "The two part in tick 7."))
  (click! "Commit")
  (test-equal "and commits it" 2 (module-ref game 'gain))
  (click! "Earlier versions ▾")
  (click! 'gain)
  (click! "Bring back")
  (test-equal "or brings a version back" 1 (module-ref game 'gain)))

(test-end)
