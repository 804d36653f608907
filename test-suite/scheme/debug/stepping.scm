;;; The debugger: failed ticks, breakpoints, and stepping either way.

(use-modules (reprise) (reprise debug) (reprise internal debug frames)
             (reprise internal debug stop-text) (reprise internal debug stops)
             (reprise internal base watchdog)
             (reprise internal base places) (reprise internal tick controls)
             (reprise internal input state) (reprise internal replay input-queue)
             (reprise inspect) (reprise profile) (srfi srfi-1) (srfi srfi-64)
             (support commands) (support harness))

(test-begin "stepping")

(load-game
 (write-file "held.scm"
             "(define-module (held) #:use-module (reprise) #:use-module (reprise scripts)"
             "  #:use-module (reprise debug) #:use-module (ice-9 match))"
             "(define-component ball (y f64) (n i32))"
             "(define-event bounce speed)"
             "(define (share total parts)"                                   ;5
             "  (let ((each (/ total parts)))"
             "    (+ each 0)))"
             "(define (scaler k) (lambda (x) (* x k)))"
             "(define twice (scaler 2))"
             "(define-system begin-game () #:set start"                      ;10
             "  (spawn! (ball #:n 90)) (spawn! (ball #:n 5)) (start-script! (blink 2)))"
             "(define-script blink (rate)"
             "  (let again ((times 0))"
             "    (wait rate)"
             "    (again (+ times 1))))"                                     ;15
             "(define-system fall ((b ball))"
             "  (let ((speed (* 2.0 b.n)))"
             "    (set! b.y (+ b.y (share speed b.n)))"
             "    (emit! (bounce #:speed speed))))"
             "(define-system age ((b ball))"                                 ;20
             "  (match (map twice (list b.n))"
             "    ((double) (set! b.n (- (/ double 2) 1)))))"
             "(define-system listen ()"
             "  (for-each-event (e bounce) (abs e.speed)))"))
(define game (resolve-module '(held)))
(define (repl . lines) (apply type-at-repl game lines))
(define ball (module-ref game 'ball))
(define (place-of stop)
  (let ((place (captured-place (stop-frame stop))))
    (list (stop-tick stop) (place-line place) (place-column place))))
(define (here) (place-of (current-stop)))
(define (after . lines) (apply repl lines) (here))
(define (begin! ticks) (repl ",unbreak") (restart!) (resume!) (step! ticks))

(for-each
 (lambda (tier)
   (test-group (symbol->string tier)
     (with-tier tier
       (begin! 5)
       (compile-systems!)
       (test-equal "a failed tick names its entity and tick, with frames, locals and fields"
         (string-join `(,(format #f "Tick 6 failed in system `fall', for ~a."
                                 (entity-label (second (entities ball))))
                        "held.scm:6: system `fall': In procedure divide: division by zero, \
or overflow"
                        "0: `share', at held.scm:6:14"
                        "    (let ((each (/ total parts)))"
                        "                ^"
                        "    total = 0.0"
                        "    parts = 0"
                        "1: system `fall', at held.scm:18:21"
                        "    (set! b.y (+ b.y (share speed b.n)))"
                        "                     ^"
                        "    b.y = 10.0"
                        "    b.n = 0"
                        "    speed = 0.0")
                      "\n")
         (begin (error-of (step!)) (repl ",debug")))
       (begin! 1)
       (repl "(define-system check ((b ball)) (when (= b.n 88) (breakpoint)))")
       (compile-systems!)
       (test-equal "`breakpoint' holds its tick, and pauses" '(1 #t 2 "88")
         (begin (warnings-of (step! 3))
                (list (current-tick) (paused?) (stop-tick (current-stop))
                      (repl ",in b.n"))))
       (test-equal "and that goes on from there" '(3 #f)
         (begin (step! 2) (list (current-tick) (current-stop))))
       (undefine! 'check))))
 tiers)

(test-group "at an error"
  (begin! 5)
  (test-match ",step shows where it fails" "Tick 6 failed.*parts = 0.*division by zero"
              (repl ",step"))
  (test-equal "a frame's variables and fields can be used" "(0.0 0)\n10.0"
    (string-append (repl ",in (list total parts)") "\n"
                   (begin (repl ",frame 1") (repl ",in (+ b.y speed)"))))
  (test-equal "in the half-made world, which is not the game's" '("(12.0 10.0)" (10.0 10.0))
    (let ((heights '(map (lambda (e) (field-ref e ball 'y)) (entities ball))))
      (list (repl (format #f ",in ~s" heights)) (eval heights game))))
  (test-equal "what is changed there is thrown away" "10.0"
    (begin (repl ",in (field-set! b ball 'y 99)") (repl ",in b.y")))
  (test-match "there is no stepping past it" "the tick fails here" (repl ",next"))
  (test-equal "but there is back" '(6 6 2) (after ",back" ",back"))
  (test-equal "going to the past takes the error's banner away, and leaves a pause" '(#f #t)
    (begin (call-catching step! (lambda (fault) (resume!) (halt! fault)))
           (repl ",seek 4")
           (let ((state (list (current-fault) (paused?))))
             (repl ",seek 5")
             state)))
  (test-equal "a fix lets the tick through" 6
    (begin (repl "(define (share total parts) 1)" ",step") (current-tick)))
  (repl ",revert share"))

(test-group "steps"
  (begin! 2)
  (test-equal "the next tick is held at its start" '(3 17 2) (after ",debug"))
  (test-equal "by expression, into a procedure"
              '((3 17 15) (3 18 4) (3 18 14) (3 18 21) (3 6 2))
    (map-in-order (lambda (_) (after ",next")) (iota 5)))
  (test-equal "out" '(3 19 4) (after ",next out"))
  (test-equal "back, over a call" '(3 18 21) (after ",back over"))
  (test-equal "by row" '((3 17 2) "3") (list (after ",next row") (repl ",in b.n")))
  (test-equal "by tick, for the same entity" '((4 17 2) "2" 3)
    (list (after ",next tick") (repl ",in b.n") (current-tick)))
  (test-equal "and back" '((3 17 2) "3") (list (after ",back tick") (repl ",in b.n")))
  (test-equal "by system" '(3 21 2) (after ",next system"))
  (test-match "into a closure that is given to `map', with what it has captured"
              "a lambda, at held.scm:8:31.*k = 2\n    x = 88"
              (begin (repl ",next") (repl ",next")))
  (test-equal "a macro's own variables are left out" '(b double)
    (begin (repl ",next out")
           (map local-name (captured-locals (stop-frame (current-stop))))))
  (test-equal "an event has its fields" "178.0"
    (begin (repl ",next system" ",next") (repl ",in e.speed")))
  (test-match "a script has its locals" "in script `blink'.*rate = 2\n    times = 0$"
              (begin (repl ",next system") (repl ",next")))
  (test-match "an unknown unit is refused" "a step is by expression, over"
    (repl ",next frog"))
  (test-assert "each step forward is undone by one back, across ticks"
    (begin (begin! 2)
           (repl ",debug")
           (let*
               ((forward (map-in-order (lambda (_) (let ((was (here))) (repl ",next") was))
                                       (iota 70)))
                (backward (map-in-order (lambda (_) (after ",back")) forward)))
             (and (> (first (last forward)) 3) (equal? forward (reverse backward))))))
  (test-equal "stepping changes no tick"
    (begin (begin! 5) (world-hash))
    (begin (begin! 2) (repl ",debug" ",next tick" ",next" ",back tick" ",step 3")
           (world-hash))))

(test-group "breakpoints on lines"
  (begin! 1)
  (test-match "one holds in a helper, if its condition is true"
              "Tick 4 is held at a breakpoint.*parts = 87"
              (repl ",break \"held.scm\" 6 #:if (= parts 87)" ",step 4"))
  (begin! 1)
  (test-equal "one for an entity holds once in each of its rows" '("4" "3" 2)
    (begin (repl ",break \"held.scm\" 18 #:for (cadr (entities ball))" ",step")
           (let* ((one (repl ",in b.n"))
                  (other (begin (repl ",step 2") (repl ",in b.n"))))
             (list one other (current-tick)))))
  (test-equal "input waits while a tick is held" '(#f #t)
    (begin (queue-input! 'space #t)
           (repl ",unbreak" ",step")
           (let ((then (eqv? (input-value 'space) #t)))
             (step!)
             (list then (eqv? (input-value 'space) #t)))))
  (begin! 1)
  (test-match "a condition that fails holds, and says why"
      "Its condition failed: .*nonsense"
              (repl ",break \"held.scm\" 18 #:if nonsense" ",step"))
  (test-equal "after an edit, the held tick is run again" "7"
    (begin (repl "(field-set! (car (entities ball)) ball 'n 7)") (repl ",in b.n")))
  (test-equal "a fork is not held" 3 (call-with-fork (lambda () (step! 2) (current-tick))))
  (test-equal "one on a definition's heading goes to its code" "1. held.scm:17"
    (begin (repl ",unbreak") (repl ",break \"held.scm\" 16")))
  (test-match "one that no tick could come to is refused" "no tick runs line 3"
              (repl ",break \"held.scm\" 3"))
  (test-match "a line with no code is refused" "no expression starts on line 99"
              (repl ",break \"held.scm\" 99"))
  (test-match "and so is a file that is not the game's" "the game has no file"
              (repl ",break \"other.scm\" 1")))

(test-group "what is read from outside"
  (begin! 1)
  (repl
   "(define-system check () (let ((now (get-internal-real-time))) (breakpoint) (abs now)))")
  (warnings-of (step!))
  (test-equal "is the same at each step" (repl ",in now")
              (begin (repl ",next") (repl ",in now")))
  (repl "(define-system check () (let ((ahead? (forked?))) (breakpoint) (not ahead?)))")
  (warnings-of (begin! 1))
  (test-equal "and a held tick is not on a fork" "#f" (repl ",in ahead?"))
  (undefine! 'check))

(test-group "an entity that has despawned itself"
  (begin! 1)
  (repl "(define-system leave ((b ball)) (despawn! b) (car b))")
  (test-match "still has its frames, and its error" "Tick 2 failed in system `leave'.*car"
              (repl ",step"))
  (test-match "and can be asked about by its variable" "^1. tick 1: spawned"
              (repl ",who b"))
  (undefine! 'leave))

(test-group ",inspect"
  (begin! 1)
  (repl "(define bag (list 'a (vector 1 twice)))")
  (test-equal "lists slots" "[0] a\n[1] #(1 #<procedure lambda>)" (repl ",inspect bag"))
  (test-equal "and steps inside, to what a closure has captured" "[0] k = 2"
    (repl ",inspect bag 1 1"))
  (test-match "a slot that is not there is refused" "has no slot 5" (repl ",inspect bag 5"))
  (test-equal "in a held tick, it has the frame's variables" "[0] 89"
    (begin (repl ",debug") (repl ",inspect (list b.n)"))))

(test-group "an endless loop"
  (begin! 1)
  (repl "(define-system spin () (let loop ((i 0)) (loop (+ i 1))))")
  (test-match "is held well into it" "failed in system `spin'.*i = [0-9]{4}"
              (parameterize ((time-limit 0.2)) (repl ",debug")))
  (undefine! 'spin))

(test-end)
