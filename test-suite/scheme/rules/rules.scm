(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "rules")

(define-event jump who height #:longest 3)
(define-resource log (entries value '()))
(define (log! entry)
  (resource-set! log 'entries
                 (append (resource-ref log 'entries) (list (list (current-tick) entry)))))
(define (log-after ticks . heights)
  (restart!)
  (for-each (lambda (height) (emit! (jump #:height height))) heights)
  (step! ticks)
  (resource-ref log 'entries))

(define-system watch () (for-each-event (j jump) (log! (list j.who j.height))))
(test-equal
  "an event from outside belongs to the next tick; systems see it in the one after"
  '((2 (#f 5)) (2 (#f 6))) (log-after 3 5 6))
(undefine! 'watch)

(define-repair note (what) (log! what))
(define-rule high #:category too-high
  (when (j jump (number? j.height) (> j.height 5)) (test (< j.height 100)))
  (then (repair! note j.height)))
(test-equal "a rule fires for each event that passes, and is repaired in that tick"
  '((1 6) (1 9) (1 9)) (log-after 2 5 6 'x 9 9 200))
(test-equal "each firing is a violation" (make-list 3 '(high 1 too-high))
  (map (lambda (v) (list (violation-rule v) (violation-tick v) (violation-category v)))
       (violations)))
(test-equal "violations belong to their timeline" '() (begin (restart!) (violations)))

(define-rule urgent #:priority 1 (when (j jump)) (then (repair! note 'urgent)))
(test-equal "higher priority goes first" '((1 urgent) (1 6)) (log-after 1 6))
(test-equal "a rule can be switched off" '(high)
  (begin (restart!) (disable! urgent) (emit! (jump #:height 6)) (step!)
         (map violation-rule (violations))))
(undefine! 'urgent)

(define-repair note (what) #:valid? (even? what) #:ready? (> (current-tick) 2) (log! what))
(test-equal "repairs wait until ready, merge while waiting, and are dropped when invalid"
  '((3 6) (3 8)) (log-after 5 6 7 6 8))
(test-equal "waiting repairs are part of a snapshot" '((3 6))
  (let ((waiting (begin (log-after 1 6) (snapshot))))
    (restart!)
    (restore! waiting)
    (step! 3)
    (resource-ref log 'entries)))

(define-repair note (what) (log! what) (emit! (jump #:height (- what 1))))
(test-equal "a repair's events belong to the next tick" '((1 7) (2 6)) (log-after 4 7))

(restart!)
(emit! (jump #:height 6))
(define-rule high (when (j jump)) (then (log! 'direct)))
(test-refused "a rule cannot change the world" "rule `high': a rule cannot change the world"
  (step!))
(define-rule high (when (j jump)) (then (repair! ntoe 1)))
(test-refused "an unknown repair" "no repair named `ntoe'; the nearest is `note'" (step!))
(define-rule high (when (j jump)) (then (repair! note)))
(test-refused "a repair's arguments are counted" "takes the arguments \\(what\\)" (step!))
(define (warnings-on form)
  (call-with-output-string
    (lambda (port)
      (parameterize ((current-warning-port port)) (eval form (current-module))))))
(test-match "a misspelt repair is found before its rule fires"
  "rule `high': warning: there is no repair named `ntoe' yet; the nearest is `note'"
  (warnings-on '(define-rule high (when (j jump)) (then (repair! ntoe 1)))))
(test-match "and so is an offer with too many arguments" "\\(what\\), but is given 2"
  (warnings-on '(define-rule high (when (j jump)) (then (try-repairs! (note 1 2))))))
(test-equal "a request that fits has no warning" ""
  (warnings-on '(define-rule high (when (j jump)) (then (repair! note 1)))))
(test-refused "a field that the event lacks" "rule `high': `jump' has no field `speed'"
  (evaluate (define-rule high (when (j jump (> j.speed 1))) (then))))
(test-refused "two events with no limit on their distance" "keep each `jump' for ever"
  (evaluate (define-rule high (when (j jump) (k jump)) (then))))
(define-rule high (when (j jump)) (then (note 1)))
(test-refused "a repair is no procedure" "ask for it with `repair!'" (step!))
(for-each
 (lambda (row)
   (test-refused (object->string (first row)) (second row)
     (eval (first row) (current-module))))
 '(((define-rule r (when (j jump) (> j.height 1)) (then)) "a guard goes inside one")
   ((define-rule r (when (j jump) (k jump) (after k j 0 9)) (then)) "a guard goes inside")
   ((define-rule r (when (j jump) (> (abs j.height) 1)) (then)) "a guard goes inside one")
   ((define-rule r (when (n (count (j jump #:within 3)))) (then)) "option goes after")
   ((define-rule r (when (n (sum (j jump) #:within 3))) (then)) "an expression before")
   ((define-rule r (when (not (state (log)))) (then)) "an event under `not'")
   ((define-rule r (when (j jump)) #:priority 1 (then)) "options go before")
   ((define-rule r (when (not (k jump (after k j 0 3))) (j jump)) (then)) "an earlier")
   ((define-system s (l log) l.lines) "`l.lines' needs a term")
   ((define-event e #:longest 3 who) "before any option")
   ((define-template) "expected \\(define-template name")
   ((define-repair (mend who) #t) "expected \\(define-repair name")
   ((define-repair mend ((who entity)) #t) "expected \\(define-repair name")
   ((define-repair mend (who who) #t) "given twice")
   ((repair!) "expected \\(repair! name")
   ((for-each-event ((j jump)) #t) "expected \\(for-each-event \\(variable event")
   ((for-each-entity log #t) "expected \\(for-each-entity")
   ((with-entity ((l log)) #t) "expected \\(with-entity entity")))
(define-rule high (when (jump jump) (next jump (after next jump 0 1))) (then))
(test-equal "a variable may have the name of its event" '(high high)
  (begin (log-after 1 1 2) (map violation-rule (violations))))
(define-rule high
  (when (j jump) (k jump (after k j 0 9) (if #t (follows k j) #f)))
  (then))
(test-equal "a relation may be under `if'" '(high)
  (begin (log-after 1 1 2) (map violation-rule (violations))))
(test-refused "too long an event" "from 0 to 3 ticks" (emit! (jump) #:duration 4))
(test-refused "an event of something that cannot be saved" "`who' of `jump' takes only"
  (emit! (jump #:who (current-output-port))))

(test-begin "a bouncing ball")
(start-afresh!)
(define bounce (load-game (in-source "test-suite/support/bounce.scm")))
(define (speed)
  (let ((velocity (module-ref bounce 'velocity)))
    (field-ref (car (entities velocity)) velocity 'y)))
;; Falling from 40, the ball passes 360 when n(n + 1)/8 > 320: in tick 51.
(step! 51)
(test-equal "the bounce is too fast, and is slowed in the same tick" '(-800.0 (51))
  (list (speed) (map violation-tick (violations))))
(test-end)

(test-end)
