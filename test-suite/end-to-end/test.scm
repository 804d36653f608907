;;; `reprise test'.

(use-modules (ice-9 match) (reprise) (srfi srfi-64) (support harness) (support process))

(test-begin "test")

(define (test . arguments)
  (match (apply run "reprise" "test" arguments)
    ((status output) (format #f "~a ~a" status output))))

(define game
  (write-file "counter/main.scm"
              '(define-module (counter main) #:use-module (reprise) #:export (tally step))
              '(define step 1)
              '(define-resource tally (count i32))
              '(define-system add ((t tally))
                 (when (key-down? 'a) (set! t.count (+ t.count step))))
              '(define-rule too-many (when (state ((t tally)) (> t.count 5))) (then #t))))

(test-match "with no tests, says where they go" "^1 there is nothing to test.*counter/tests"
  (test game))

(define (test-file name . forms)
  (apply write-file (string-append "counter/tests/" name)
         '(use-modules (counter main)) forms))

(define (clip name key ticks)
  (restart!)
  (start-recording!)
  (press-key! key)
  (step! ticks)
  (save-recording (stop-recording!) (in-scratch (string-append "counter/tests/" name))))

(test-file "1.scm" '(module-set! (resolve-module '(counter main)) 'step 2) '(press-key! 'a)
           '(step! 2) '(test-equal 4 (resource-ref tally 'count)))
(test-file "2.scm" '(test-begin "fresh")
           '(test-equal '(1 0) (list step (current-tick)))
           '(test-skip 1) '(test-assert #f) '(test-end) '(exit 0))
(load-game game)
(clip "few.recording" 'a 5)
(test-match "runs clips, and each file from a fresh start"
  "^0 ok .*few.recording\nok .*1.scm \\(1 passed\\)\nok .*2.scm \\(1 passed, 1 skipped\\)
3 passed, 1 skipped.\n$"
  (test (dirname game) "--no-frames"))

(clip "many.recording" 'a 9)
(write-file "counter/tests/damaged.recording" "reprise-recording 1" "nonsense")
(test-file "3.scm" '(test-equal "sums" 5 (+ 2 2)) '(test-assert "raises" (car 1))
           '(vector-ref #() 0))
(test-file "4.scm")
(test-file "5.scm" '(test-assert #t) '(primitive-_exit 0))
(define report (test game "--no-frames"))
(for-each (match-lambda ((name pattern) (test-match name pattern report)))
          '(("a failure gives status 1, and a count"
             "^1 .*\n4 passed, 7 failed, 1 skipped.\n$")
            ("a rule that fires" "FAIL [^\n]*many.recording\n +tick 6: too-many: t.count 6")
            ("a damaged clip"
             "FAIL [^\n]*damaged.recording\n[^\n]*cannot read the recording")
            ("a wrong value" "line 2: sums\n +expected 5\n +but got  4\n")
            ("an error in a test" "line 3: raises\n +raised [^\n]*Wrong type")
            ("an error outside any" "3.scm:4: [^\n]*range")
            ("a file with no tests" "FAIL [^\n]*4.scm[^\n]*\n +it has no tests")
            ("a file that ends its process" "5.scm[^\n]*\n +its process ended")))

(test-match "a test fails if it raises what it did not ask for"
  "^1 FAIL [^\n]*\\(2 passed, 5 failed, 1 skipped\\)
[^\n]*wants #f\n +raised [^\n]*no-such.*wants no number\n.*wants another key\n.*misspelt\n.*\
has 7 tests, and not the 9"
  (test game
        (write-file "raising.scm"
                    '(test-begin "raising" 9)
                    '(test-equal "wants #f" #f (no-such-procedure))
                    '(test-eqv "wants no number" #f (car 1))
                    '(test-error "wants another key" 'reprise-error (car 1))
                    '(test-error "misspelt" #t (stp! -1))
                    '(test-error "wants that key" 'reprise-error (step! -1))
                    '(test-expect-fail 1)
                    '(test-equal "is known to fail" #f (car 1))
                    '(test-skip 1)
                    '(test-assert #f)
                    '(test-end))))

(define (test-each game . files)
  (apply test game (map (match-lambda ((name . forms) (apply write-file name forms))) files)))

(test-group "`exit'"
  (define report
    (test-each game
               '("early.scm" (test-assert #t) (exit 0) (test-assert #f))
               '("inner.scm" (test-assert #t) (begin (exit 0) (test-assert #f)))
               '("system.scm" (define-system leave () (exit)) (test-assert #t) (step!))
               '("asked.scm" (test-error #t (exit 0)))
               '("bad.scm" (test-assert #t) (exit 3))
               '("usual.scm" (test-begin "a") (test-assert #t)
                 (let ((failed (test-runner-fail-count (test-runner-current))))
                   (test-end)
                   (exit (zero? failed)))
                 ";; The end.")))
  (for-each (match-lambda ((name pattern) (test-match name pattern report)))
            '(("fails a file that it cuts short" "early.scm:2: [^\n]*\\(exit 0\\)")
              ("or its last form" "inner.scm:2: [^\n]*\\(exit 0\\)")
              ("also from a system" "system.scm:1: system `leave': [^\n]*\\(exit\\)")
              ("is not any error" "FAIL [^\n]*asked.scm")
              ("fails with a bad status" "bad.scm:2: [^\n]*\\(exit 3\\)")
              ("may be the last thing that a file does" "ok [^\n]*usual.scm"))))

(test-group "`exit' in a recording"
  (define (quitting tick status)
    (test (write-file "quitter.scm" '(use-modules (reprise) (counter main))
                      `(define-system leave () (when (= (current-tick) ,tick) (exit ,status))))
          (in-scratch "counter/tests/few.recording") "--no-frames"))
  (test-match "fails with a bad status" "^1 .*tick 5: .*`leave': .*\\(exit 1\\)"
    (quitting 5 1))
  (test-match "or before the last tick" "^1 .*tick 4: .*\\(exit 0\\)" (quitting 4 0))
  (test-match "and passes in that" "^0 ok" (quitting 5 0)))

(test-group "a broken test"
  (define report
    (test-each game
               '("loop.scm" (time-limit 0.02) (test-equal 1 (let loop () (loop))))
               '("wanted.scm" (time-limit 0.02) (test-error #t (let loop () (loop))))
               '("steps.scm" (time-limit 0.01)
                 (parameterize ((time-limit 120)) (while #t (step!))))
               '("busy.scm" (define-system slow () (usleep 1000)) (time-limit 0.01)
                 (parameterize ((time-limit 120)) (while #t (step!))))
               '("long.scm" (define-system slow () (usleep 100000)) (time-limit 0.05)
                 (parameterize ((time-limit 4)) (step! 25))
                 (time-limit 120) (test-assert #t))
               '("runner.scm" (test-assert #t)
                 (test-with-runner (test-runner-null) (test-assert "bad" #f)))
               '("silent.scm" (define runner (test-runner-null))
                 (test-runner-on-test-end! runner noop)
                 (test-with-runner runner (test-assert #t) (test-assert #f)))
               '("swapped.scm" (test-assert (= 1 2) "is one") (test-equal 'symbol 1 2))))
  (for-each (match-lambda ((name pattern) (test-match name pattern report)))
            '(("is stopped in an endless loop" "loop.scm:2: stopped after")
              ("which is no error to ask for" "wanted.scm:2: stopped after")
              ("and around `step!'" "steps.scm:2: [^\n]*stopped after")
              ("which does not blame the tick" "busy.scm:[0-9]+: stopped after")
              ("but not in a long run of ticks" "ok [^\n]*long.scm")
              ("fails under its own runner"
               "FAIL [^\n]*runner.scm[^\n]*\n +a test failed under the file's own")
              ("whatever that reports" "FAIL [^\n]*silent.scm[^\n]*\n +a test failed")
              ("fails with its name last" "swapped.scm \\(0 passed, 2 failed\\)
[^\n]*\n +its name must come first\n +line 2: symbol\n"))))

(test-match "one of the engine's own fails if it raises" "^not ok - harness: wants #f\n"
  (cadr (run "reprise" "script"
             (write-file "harness.scm"
                         '(use-modules (srfi srfi-64) (support harness))
                         '(test-begin "harness")
                         '(test-equal "wants #f" #f (car 1))))))

(test-match "the platformer passes its own" "^0 (ok [^\n]*\n){4,}[0-9]+ passed.\n$"
  (test (in-source "games/platformer")))

(test-end)
