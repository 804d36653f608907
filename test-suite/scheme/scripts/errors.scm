;;; Mistakes in scripts.

(use-modules (reprise) (reprise internal base faults) (reprise internal base watchdog)
             (reprise scripts) (srfi srfi-64) (support harness) (support scripts))

;; The tests define these as they go.
(define outer #f)
(define spin #f)

(define-component spot (x f64))
(define-event bell)
(define-event hit who)

(define (loading . lines)
  (error-of (load-source (apply write-file "tale.scm" lines))))

(test-begin "errors")

(test-begin "at the definition")
(for-each (lambda (wait)
            (test-match (string-append wait " in a system")
              "tale.scm:2: .*only a script can wait"
              (loading "(define-system stray ()" (string-append "  " wait ")"))))
          '("(wait 1)" "(wait-until #t)" "(wait-for (b bell))" "(race 1 2)"
            "(tween! 1 (spot #:x 1) 5)"))
(for-each (lambda (around)
            (test-match around "tale.scm:3: .*cannot go on from `wait' here"
              (loading "(define-script bad ()" around "(wait 1))))")))
          '("(map (lambda (n)" "(sort '(1 2) (lambda (a b)"
            "(dynamic-wind noop noop (lambda ()"
            "(list (lambda ()" "(outside-world (begin" "(false-if-exception (begin"))
(test-match "a script that is called there" "tale.scm:2: .*cannot go on from `later' here"
  (loading "(define-script early ()" "  (map (lambda (n) (later)) '(1)))"
           "(define-script later () (wait 1))"))
(test-match "a field that is not there" "tale.scm:3: .*`spot' has no field `z'"
  (loading "(define-script lost (e)" "  (wait 1)" "  (with-entity e ((s spot)) s.z))"))
(for-each (lambda (around advice)
            (test-match (string-append "the advice for " around) advice
              (loading "(define-script bad ()" around "(wait 1))))")))
          '("(dynamic-wind noop noop (lambda ()" "(false-if-exception (begin"
            "(parameterize ((time-limit 1)) (begin" "(for-each-event (b bell) (begin"
            "(map (lambda (n)")
          '("inside `dynamic-wind'.*clean up after the `race'" "where errors are caught"
            "inside `parameterize'" "inside `for-each-event'; use `wait-for'"
            "wait in a loop"))
(for-each (lambda (slip)
            (test-match slip "tale.scm:2: .*drop the `lambda'"
              (loading "(define-script slip ()" slip ")")))
          '("(start-script! (lambda () (wait 2)))" "(wait-until (lambda () #f))"
            "(race (wait 1) (lambda () 1))" "(together (lambda* () 1))"
            "(wait-for (b bell (lambda (b) #f)))"))
(for-each (lambda (slip)
            (test-match slip "tale.scm:2: `nap' is not called here; write \\(nap\\)"
              (loading "(define-script nap () (wait 1))" slip)))
          '("(define (go) (start-script! nap))" "(define-script slip () nap (wait 1))"
            "(define (go) (start-script! (begin (wait 1) (when #t nap))))"))
(test-match "an event's field, outside `define-script'"
  "tale.scm:3: `hit' has no field `whom'"
  (loading "(define (go)" "  (start-script! (wait-for (h hit" "    (eqv? h.whom 3)))))"))
(test-match "that of an event which is defined later" "tale.scm:1: `gong' has no field `z'"
  (loading "(define (go) (start-script! (wait-for (g gong) g.z)))" "(define-event gong x)"))
(test-refused "an unknown option" "the options are #:owner #:real-time"
  (evaluate (start-script! (wait 1) #:own 1)))
(test-end)

(test-begin "in a turn")
(loading "(define divisor 0)"
         "(define-script inner (n)" "  (wait 1)" "  (note! (/ n divisor)))"
         "(define-script middle ()" "  (race (wait 9) (inner 6)))"
         "(define-script outer ()" "  (middle))")
(restart!)
(start-script! (outer))
(step!)
(test-refused "the tick fails, with the line and the callers"
  "tale.scm:4: script `inner', called by script `middle' at tale.scm:6, called by script \
`outer' at tale.scm:8: .*division"
  (step!))
(test-equal "it goes on once that is mended" '((2 3))
  (begin (evaluate (set! divisor 2)) (step!) (notes)))
(define-script fine () (wait 1))
(define-script afterwards () (fine) (car '()))
(test-match "a callee that has returned is not blamed"
  ": script `afterwards', called by a script"
  (error-of (notes-of 2 (begin (afterwards) #t))))
(test-match "a bad time" "`wait' takes a number of ticks, from 0 up, not soon"
  (error-of (notes-of 1 (wait 'soon))))
(test-match "a local that cannot be saved" "errors.scm:[0-9]+: .*but `port' holds #<"
  (error-of (notes-of 1 (let ((port (current-output-port))) (wait 1)))))
(define (plain) (fine))
(test-match "a plain procedure in between" "`fine' has to wait, but no script has called it"
  (error-of (notes-of 1 (plain))))
(test-match "a loop that never waits" "script `spin'.*stopped"
  (begin (evaluate (define-script spin () (let loop () (wait 0) (loop))))
         (parameterize ((time-limit 0.2)) (error-of (notes-of 1 (spin))))))
(restart!)
(test-refused "the wrong arguments, at the REPL" "Wrong number of arguments to .*fine"
  (start-script! (fine 1)))
(test-refused "a level cannot hold one" "a level cannot hold a script"
  (persisting (start-script! (fine))))
(test-end)

(test-begin "lines")
(define (failing . lines)
  "Return the message and the backtrace of the script `tale', which has LINES from line 2."
  (load-source (apply write-file "tale.scm" "(define-script tale (e)"
                      (append lines '(")"))))
  (restart!)
  (evaluate (start-script! (tale (spawn! spot))))
  (call-catching (lambda () (step! 3) "") fault->string))
(define (idle) #f)
(for-each (lambda (line) (test-match line "^[^ ]*tale.scm:3: " (failing "(wait 1)" line)))
          '("(random 'x)" "(wait 'soon)" "(fine 1)" "(race (wait 5) (spawn! 'nothing))"
            "(when (and e (alive? e)) (field-ref e spot (identity 'z)))"
            "(for-each (lambda (n) (wait 1) (seconds n)) '(x))"
            "(with-entity e ((s spot)) (wait 1) (despawn! 'x))"))
(test-match "in a loop, with only the user's names and the lines that have been reached"
  "^[^ ]*tale.scm:4: [^\n]*no ease[^\n]*\nIn [^\n]*\n  4:2  tale\n  2:0  tale\n(In .*)?$"
  (failing "(while #t" "  (random 1)" "  (tween! e (spot #:x 1) 5 #:ease 'ease-in)"
           "  (wait 1))" "(note! 'never)"))
(define-script faulty () (wait 1) (car '()))
(test-match "a caller is named once, at its branch"
  "`faulty', called by script `tale' at tale.scm:3(, called by a script[^,]*)?: "
  (failing "(race (wait 9)" "      (faulty))" "#t"))
(for-each (lambda (line)
            (test-match line "^[^ ]*tale.scm:3: .*`(fine|idle)' is not called here"
              (failing "(wait 1)" line)))
          '("(race fine (wait 5))" "(together (wait 5) idle)" "(wait-until idle)"
            "(start-script! idle)"))
(test-match "the field of an event in a variable, before one comes"
  "tale.scm:3: .*`hit' has no field `whom'"
  (failing "(let ((type (identity hit)))" "  (wait-for (h type) h.whom))"))
(test-end)

(test-begin "in a released game")
(test-equal "the script that fails is stopped, and the others go on" '(((3 others)) ())
  (parameterize ((release-mode #t))
    (warnings-of (notes-of 4 (begin (wait 1) (note! 'undone) (car '()))
                           (begin (wait 2) (note! 'others))))
    (list (notes) (entities running-script))))
(test-end)

(test-end)
