;;; The events that systems keep while they are switched off.

(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "pausing")

(define-set play)
(define-event hit number)
(define-event pause)
(define-component ear (heard value '()))
(define-component drum (number i32))

(define-system menu () (for-each-event (p pause) (disable! play)))
(define-system listen ((e ear)) #:set play
  (for-each-event (h hit) (set! e.heard (cons (list h.number (event-end h)) e.heard))))
(define-system beat ((d drum)) #:set play
  (set! d.number (+ d.number 1))
  (emit! (hit #:number d.number)))

(define (begin!)
  (restart!)
  (spawn! ear)
  (spawn! drum)
  (step! 2))

(define (heard) (reverse (field-ref (car (entities ear)) ear 'heard)))

(define (go-on!)
  (enable! play)
  (step! 2)
  (heard))

(define (pause-for! ticks)
  (disable! play)
  (step! ticks))

(define each-once '((1 1) (2 2) (3 6)))

(for-each (lambda (tier)
            (test-equal (simple-format #f "a set reads each event once, in ~a code" tier)
              each-once
              (with-tier tier (begin!) (pause-for! 3) (go-on!))))
          tiers)

(test-equal "a system with a switch of its own reads those of its last tick and the latest"
  '((1 1) (2 2) (5 5) (6 6))
  (begin (begin!) (disable! listen) (step! 3) (enable! listen) (step! 2) (heard)))
(test-equal "a set that is switched off in a tick" '((1 1) (2 2) (3 3) (4 7))
  (begin (begin!) (emit! (pause)) (step! 4) (go-on!)))
(test-equal "off and on between two ticks repeats nothing" '((1 1) (2 2) (3 3))
  (begin (begin!) (pause-for! 0) (go-on!)))
(test-equal "on and off between two ticks loses nothing" each-once
  (begin (begin!) (pause-for! 1) (enable! play) (pause-for! 2) (go-on!)))
(test-equal "every other tick" '((1 1) (2 2) (3 4) (4 6))
  (begin (begin!)
         (do ((left 3 (- left 1))) ((= left 0))
           (pause-for! 1)
           (enable! play)
           (step!))
         (heard)))

(test-begin "time travel")
(begin!)
(pause-for! 3)
(test-equal "a fork reads them" each-once (call-with-fork go-on!))
(start-recording!)
(test-equal "and leaves them to the game" each-once (go-on!))
(define hash (world-hash))
(save-recording (stop-recording!) (in-scratch "paused.recording"))
(test-equal "a rewind brings them back" each-once (begin (seek! 4) (step!) (go-on!)))
(replay! (load-recording (in-scratch "paused.recording")))
(step! 2)
(test-equal "a recording that starts in a pause has them" (list each-once hash)
  (list (heard) (world-hash)))
(begin!)
(start-recording!)
(pause-for! 3)
(enable! play)
(save-recording (stop-recording!) (in-scratch "pausing.recording"))
(replay! (load-recording (in-scratch "pausing.recording")))
(step! 5)
(test-equal "as has one that starts just before" each-once (heard))
(test-end)

(define spied '())
(define-system spy () #:set play
  (call-with-fork (lambda () (for-each-event (h hit) (set! spied (cons h.number spied))))))
(begin!)
(pause-for! 3)
(set! spied '())
(enable! play)
(step!)
(test-equal "a fork that a system makes has only the last tick's" '() spied)
(undefine! 'spy)

(test-equal "they stay in their level" '((1 6))
  (begin (begin!)
         (pause-for! 1)
         (load-level! (write-file "next.level" '(reprise-level 1)))
         (spawn! ear)
         (spawn! drum)
         (step! 2)
         (go-on!)))

(begin!)
(disable! play)
(define late '())
(define-system newcomer () #:set play
  (for-each-event (h hit) (set! late (cons h.number late))))
(step! 3)
(go-on!)
(test-equal "a system that has never run keeps none" '(3) late)

(define-system choke () #:set play
  (for-each-event (h hit) (when (= h.number 2) (error "no"))))
(test-equal "nor does one that fails on them in a released game" '(#t 1)
  (parameterize ((release-mode #t) (current-error-port (%make-void-port "w")))
    (restart!)
    (spawn! drum)
    (step! 2)
    (pause-for! 1)
    (enable! play)
    (evaluate (use-modules (reprise reports))
              (define-rule failure (when (f system-failed)) (then)))
    (step! 3)
    (list (enabled? 'choke) (length (violations)))))

(test-end)
