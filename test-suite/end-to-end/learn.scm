;;; `reprise learn' and ,learn, on a small game whose faults and numbers can be set from
;;; outside.

(use-modules (ice-9 format) (ice-9 match) (ice-9 regex) (ice-9 string-fun) (reprise)
             (srfi srfi-1)
             (srfi srfi-64) (support harness) (support learning) (support process))

(test-begin "learn")

(write-file "mill/parts.scm"
            '(define-module (parts) #:use-module (reprise) #:export (sack frozen grind!))
            '(define-component sack (weight i32) (height f64) (state symbol 'full))
            '(define-component frozen (left i32 40))
            '(define-component wheel (turn i32) (made i32) (stamp i32))
            '(define-event lifted who)
            '(define-event emptied who)
            '(define (grind!) (spawn! wheel))
            '(define-system turn-wheel ((w wheel))
               (set! w.turn (modulo (+ w.turn 1) 20))
               (when (zero? w.turn)
                 (set! w.made (+ w.made 1))
                 (set! w.stamp (current-tick))
                 (emit! (lifted #:who (spawn! (sack #:weight (+ 10 (random 3))))))))
            '(define-set jam #:enabled? #f)
            '(define-set damp #:enabled? #f)
            '(define-system soak ((s sack)) #:set damp (set! s.weight (+ s.weight 1)))
            '(define-resource pace (speed f64 2))
            '(define-system hoist ((s sack) (p pace) (not frozen))
               (set! s.height (+ s.height p.speed))
               (set! s.state (if (> s.height 50) 'high 'full))
               (when (and (>= s.height 100) (not (enabled? jam)))
                 (emit! (emptied #:who s))
                 (despawn! s))))

(define game
  (write-file "mill/main.scm"
              '(use-modules (parts) (reprise))
              '(define-resource till (coins i32))
              '(define-event paid from to kind)
              '(define-system open-mill () #:set start (grind!))
              '(define-system pay ((t till))
                 (display "noise")
                 (when (zero? (random 40))
                   (emit! (paid #:from t.coins #:to (+ t.coins 5) #:kind 'cash))
                   (set! t.coins (+ t.coins 5))))))

(define module (load-game game))
(define pace (@@ (parts) pace))

(define* (recorded name ticks #:optional (prepare! (const #t)))
  (restart!)
  (reseed! (string-length name))
  (prepare!)
  (start-recording!)
  (with-output-to-string (lambda () (step! ticks)))
  (save-recording (stop-recording!) (in-scratch name))
  (in-scratch name))

(define good (recorded "good" 3600))
(define other (recorded "another" 3600))
(define faster (recorded "fast" 600 (lambda () (resource-set! pace 'speed 5))))

(define out (in-scratch "mill/learnt.scm"))
(define (learnt . arguments)
  (match (apply learn game arguments)
    ((status output) (format #f "~a ~a" status output))))

(define (rule name)
  "Return the form in the file that defines NAME, less its docstring."
  (call-with-input-file out
    (lambda (port)
      (let loop ()
        (match (read port)
          ((? eof-object?) #f)
          ((and form (_ (? (lambda (its) (eq? its name))) . _)) (remove string? form))
          (_ (loop)))))))

(define (edit! . changes)
  (write-file "mill/learnt.scm"
              (let loop ((text (read-file out)) (changes changes))
                (match changes
                  (() (string-trim-right text))
                  ((pattern new . rest)
                   (loop (regexp-substitute #f (string-match pattern text) 'pre new 'post)
                         rest))))))

(define (fired file . fault)
  (let ((rules '()))
    (with-output-to-string (lambda () (set! rules (apply rules-fired file fault))))
    rules))

(test-begin "from a recording")
(test-match "it says what it wrote, and not what the game prints"
  "^0 [^\n]*learnt.scm has [0-9]+ new rules, from 60 seconds of play.\nThat is \
little[^\n]*\n$"
  (learnt (list good) out))
(test-equal "a range, as a stock rule with round limits"
  '(define-bounds-rule sack-out-of-range () sack #:weight '(10 12) #:height '(0 120)
     #:repair #f)
  (rule 'sack-out-of-range))
(test-match "with the evidence"
  "\"In 60 seconds of play, sack.weight was 10 to 12 and sack.height was 2 to 98.\""
  (read-file out))
(test-equal "the change in a tick"
  '(define-step-rule sack-height-leaps () sack #:height '(0 3) #:repair #f)
  (rule 'sack-height-leaps))
(test-equal "an event that follows another"
  '(define-completion-rule lifted-without-emptied () lifted.who emptied.who (seconds 1)
     #:repair #f)
  (rule 'lifted-without-emptied))
(test-equal "the difference of two fields"
  '(define-change-rule paid-by-wrong-amount paid.from paid.to '(5 5))
  (rule 'paid-by-wrong-amount))
(test-assert "a rate" (rule 'lifted-too-often))
(test-assert "a field's symbols" (rule 'wrong-sack-state))
(test-equal "no range for a score or a time, which only grow" '(#f #f)
  (map (lambda (pattern) (string-match pattern (read-file out)))
       '("till.coins was" "wheel.(made|stamp) was")))
(test-equal "nor a rule that chance would explain" #f
  (string-match "paid-(twice|without|overdue)|without-paid" (read-file out)))
(load-rules! out module)
(test-equal "the rules load, and hold in that play and in other" '(() ())
  (map fired (list good other)))
(test-assert "and not where the game is broken" (pair? (fired other 'jam)))
(test-end)

(test-begin "learning again")
(define first-text (read-file out))
(learnt (list good) out)
(test-equal "from the same play changes nothing" first-text (read-file out))
(edit! "sack-height-leaps" "too-fast"
       "#:height '\\(0 3\\)\n  #:repair #f"
       "; Mine.\n  #:priority 3 #:height '(-1 3) #:repair #f"
       "\\(define-change-rule[^\"]*\"[^\"]*\"\\)" "(define helper 'mine)")
(test-match "from faster play says what it has widened" "Widened:(\n  [a-z-]+)*\n  too-fast"
  (learnt (list faster) out))
(test-equal "a rule keeps its new name and options, and the limit that its user has set"
  '(define-step-rule too-fast () sack #:priority 3 #:height '(-1 6) #:repair #f)
  (rule 'too-fast))
(test-match "and its comment, and its docstring has the new evidence"
  "In 70 seconds of play, sack.height changed by 0 to 5 in a tick.\"\n  ; Mine."
  (read-file out))
(test-equal "one that was deleted stays so, and other code stays"
            '(#f (define helper 'mine))
            (begin (learnt (list good faster other) out)
                   (map rule '(paid-by-wrong-amount helper))))
(load-rules! out module)
(test-equal "the wider rules hold in all the play" '(() ()) (map fired (list good faster)))
(edit! "'\\(-1 6\\)" "'(-1 7)")
(test-match "a limit that its user has set is never widened"
  "Left as you edited them[^\n]*\n  too-fast"
  (learnt (list (recorded "fastest" 600 (lambda () (resource-set! pace 'speed 9)))) out))
(test-equal "but is as it was" ''(-1 7) (cadr (memq #:height (rule 'too-fast))))
(test-match "a rule that play refutes is removed"
    "Removed[^\n]*(\n  [a-z-]+)*\n  lifted-without-e"
  (learnt (list (recorded "jammed" 900 (lambda () (enable! 'jam)))) out))
(test-equal "from the file" #f (rule 'lifted-without-emptied))
(test-end)

(test-begin "a file as people save it")
(write-file "mill/learnt.scm"
            (string-append "\ufeff" (string-replace-substring (string-trim-right first-text)
                                                              "\n" "\r\n")
                           "\r\n(define last-of-all \"é\")\r"))
(learnt (list faster) out)
(test-equal "is widened, with its line ends and all else" '(#f #t #t)
  (map (lambda (pattern) (->bool (string-match pattern (read-file out))))
       '("[^\r]\n" "#:height '\\(0 6\\)" "last-of-all \"é\"")))
(test-end)

(test-begin "a file of format 1")
(write-file "mill/learnt.scm"
            (read-file (in-source "test-suite/stored/learnt-1/rules.scm")))
(learnt (list faster) out)
(test-equal "is widened" ''(0 6) (cadr (memq #:height (rule 'sack-height-leaps))))
(test-equal "and loses a rule that the play refutes, though it is written otherwise today"
  '(#t #f)
  (let ((before (->bool (rule 'sack-weight-changed))))
    (learnt (list (recorded "damp" 100 (lambda () (enable! 'damp)))) out)
    (list before (rule 'sack-weight-changed))))
(test-end)

(test-begin "a game that includes its rules")
(define (including parts)
  "Return a game whose parts are PARTS, and which includes the file `out'."
  (write-file "mill/parts.scm" parts)
  (write-file "mill/whole.scm" (read-file game) '(include "learnt.scm")))
(define parts (read-file (in-scratch "mill/parts.scm")))
(define (learnt-for game . recordings)
  (format #f "~{~a~^ ~}" (learn game recordings out)))
(delete-file out)
(test-match "need not have the file yet" "^0 [^\n]*has [0-9]+ new rules"
  (learnt-for (including parts) good))
(edit! "sack-height-leaps" "capped" "#:height '\\(0 3\\)\n  #:repair #f" "#:height '(0 3)")
(test-match "a renamed rule's repair hides nothing, and its firing is no sign of bad play"
  "^0 Widened:(\n  [a-z-]+)*\n  capped" (learnt-for (including parts) faster))
(define renamed (including (string-replace-substring parts "height" "altitude")))
(test-match "rules about a renamed field make way"
  "^0 Removed, since the game no longer[^\n]*\n  sack-out-of-range \\(sack.height\\)
Commented out[^\n]*\n  capped \\(sack.height\\)\nAdded:.*sack-altitude-leaps"
  (learnt-for renamed good))
(test-equal "and the game loads again" '(0 "")
  (run "reprise" "script" (write-file "load.scm" `(load-game ,renamed))))
(write-file "mill/learnt.scm" (read-file out) '(misspelt))
(test-match "any other error in the file is the user's to mend" "^1 .*misspelt"
  (learnt-for renamed faster))
(including parts)
(test-end)

(test-begin "the explorer")
(test-match "can play in the place of recordings" "^0 .* new rules, from 6[0-9.]* seconds"
  (learnt '() (in-scratch "explored.scm") "--explore" "1"))
(test-end)

(test-begin "bad input")
(define (refusal text . arguments)
  "Return what learning says of a file with TEXT, if it leaves that as it is."
  (let* ((file (write-file "bad.scm" text))
         (output (learnt (if (null? arguments) (list good) arguments) file)))
    (if (equal? (read-file file) (string-append text "\n")) output "it was changed")))
(test-match "a file that is not Scheme" "^1 .*bad.scm:1.*never closed"
  (refusal "(define (f"))
(test-match "a damaged note" "^1 .*bad.scm:2.*delete its line"
  (refusal "1\n;;= (rule a b)"))
(test-match "a later version" "^1 .*later version" (refusal ";;= (learnt 2)"))
(test-match "a recording that is none" "^1 .*main.scm" (refusal "1" game))
(test-match "no --out" "--out" (second (run "reprise" "learn" game good)))
(test-match "an error ends what is learnt of a recording"
  "^0 [^\n]*only up to an error:\n[^\n]*the till is broken.*from 10 ticks"
  (let ((broken (write-file "mill/broken.scm" (read-file game)
                            '(define-system jingle ()
                               (when (> (current-tick) 10) (error "the till is broken"))))))
    (format #f "~{~a~^ ~}" (learn broken (list good) (in-scratch "broken-rules.scm")))))
(test-end)

(test-begin ",learn")
(define running (start-game game "--headless" "--socket" (in-scratch "socket")))
(define repl (connect-to (in-scratch "socket")))
(ask repl ",pause")
(ask repl ",restart")
(ask repl ",step 1200")
(define from-repl (in-scratch "mill/from-repl.scm"))
(define hash (value-of repl '(world-hash)))
(test-match "learns from the timeline" "new rules, from 20 seconds of play"
  (ask repl (format #f ",learn ~s" from-repl)))
(test-equal "and leaves the world alone" hash (value-of repl '(world-hash)))
(ask repl (format #f ",load ~s" from-repl))
(ask repl ",step 300")
(test-equal "its rules hold as play goes on" '()
            (value-of repl '(map violation-rule (violations))))
(ask repl "(enable! 'jam)")
(ask repl ",step 100")
(test-assert "until a fault"
  (memq 'lifted-without-emptied (value-of repl '(map violation-rule (violations)))))
(ask repl "(define-rule mine (when (test (enabled? 'jam))) (then))")
(ask repl ",step 2")
(test-match "it tells of the user's own rules that have fired, and not of learnt ones"
  "may not be good play:\n    tick 1601: mine\n[A-Z]"
  (ask repl (format #f ",learn ~s" from-repl)))
(stop running)
(test-end)

(test-end)
