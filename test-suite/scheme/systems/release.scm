;;; Errors in a released game.

(use-modules (reprise) (reprise reports) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support pictures) (support process))

(test-begin "release")

(define-resource tally (before i32) (half i32) (after i32) (noticed value '()))
(define (counts) (map (lambda (field) (resource-ref tally field)) '(before half after)))
(define-system first ((t tally)) (set! t.before (+ t.before 1)))
(define-system flaky ((t tally))
  (set! t.half (+ t.half 1))
  (when (even? (current-tick)) (error "out of" 'luck)))
(define-system last ((t tally)) (set! t.after (+ t.after 1)))
(define-repair notice (what)
  (resource-set! tally 'noticed (cons what (resource-ref tally 'noticed))))
(define-rule sick (when (f system-failed))
  (then (repair! notice (list (current-tick) f.system f.message))))

(release-mode #t)
(define said (warnings-of (step! 5)))
(test-equal "a failing system is skipped for that tick, with all that it did" '(5 3 5)
  (counts))
(test-equal "and rules hear of it in that tick"
  '((4 flaky "out of luck") (2 flaky "out of luck"))
  (resource-ref tally 'noticed))
(test-match "it is reported once"
  "^reprise: [^\n]*release.scm:13: system `flaky': out of luck; it is skipped[^\n]*\n$"
  said)
(undefine! 'flaky)

(define-event ping)
(define-system pinger () (emit! (ping)))
(define-repair spoil () (resource-set! tally 'half 99) (car '()))
(define-rule careless (when (p ping)) (then (repair! notice 'early) (vector-ref #() 0)))
(define-rule trusting (when (p ping)) (then (repair! spoil) (repair! notice 'fine)))
(restart!)
(set! said (warnings-of (step! 2)))
(test-equal "a failing rule and a failing repair are undone, and the rest goes on"
  '((2 0 2) (fine fine))
  (list (counts) (resource-ref tally 'noticed)))
(test-equal "both are set aside" '(#f #f #t) (map enabled? (list careless spoil trusting)))
(test-match "and reported"
  "rule `careless'[^\n]*set aside\n[^\n]*repair `spoil'[^\n]*set aside\n$" said)
(for-each undefine! '(careless trusting))

(define-rule early #:priority 1 (when (p ping)) (then))
(define-rule late (when (p ping)) (then (car '())))
(restart!)
(start-recording!)
(warnings-of (step! 2))
(test-equal "a tick that is run again has its violations once" '(1 2)
  (map violation-tick (violations-in (stop-recording!))))
(for-each undefine! '(early late sick))

(define-repair set-half (n) (resource-set! tally 'half n))
(define-system fragile ((t tally)) (when (= t.half 1) (error "not that")))
(define-system doomed () (error "always"))
(restart!)
(try-repairs! #:ticks 3 (set-half 1) (set-half 2))
(warnings-of (step!))
(test-equal "a trial counts the failures that its repair brings" 2
  (resource-ref tally 'half))
(for-each undefine! '(fragile doomed))

(define-system opener ((t tally)) #:set start (set! t.half 7) (error "no start"))
(define-repair dubious () #:valid? (car '()) (resource-set! tally 'half 8))
(restart!)
(repair! dubious)
(warnings-of (step! 2))
(test-equal "play outlives a start system and a #:valid? that fail" '((2 0 2) #f)
  (list (counts) (enabled? dubious)))
(undefine! 'opener)

(define-system spinner () (let loop () (loop)))
(restart!)
(warnings-of (parameterize ((time-limit 2)) (step! 3)))
(test-equal "a runaway is switched off" '(#f (3 0 3)) (list (enabled? spinner) (counts)))

(release-mode #f)
(define-system spinner () (error "now it counts"))
(restart!)
(test-refused "in development it is an error" "now it counts" (step!))

(test-equal "--release plays on, through drawing errors too" '(0 2 #t)
  (let ((result (run "reprise" "run" "--release" "--ticks" "20" "--screenshot"
                     (in-scratch "s.png")
                     (write-file "game.scm" '(use-modules (reprise))
                                 '(define-system bad () (error "tick"))
                                 '(define-system ugly () #:set draw (error "draw"))
                                 '(define-system good ()
                                    (when (= (current-tick) 20) (display "end")))))))
    (list (car result)
          (count (lambda (line) (string-contains line "game.scm"))
                 (string-split (cadr result) #\newline))
          (->bool (string-contains (cadr result) "end")))))

(test-end)
