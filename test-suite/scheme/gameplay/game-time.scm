;;; The time scale: the clock, `dt', real-time sets, and the events of a freeze.

(use-modules (reprise) (reprise internal base primitives)
             (reprise internal gameplay events) (reprise internal load loader)
             (reprise monitor) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "game time")

(define (run-at! . steps)
  "Take STEPS, which are scales and numbers of ticks in turn."
  (unless (null? steps)
    (set-time-scale! (first steps))
    (step! (second steps))
    (apply run-at! (cddr steps))))

(define (clock) (list (current-tick) (game-time) (time-scale)))

(test-begin "the clock")
(test-equal "it keeps up with the ticks at first" '(3 3 1) (begin (step! 3) (clock)))
(test-equal "it is the sum of the scales" '(12 10.5 2)
  (begin (run-at! 0.5 3 0 3 2.0 3) (clock)))
(test-equal "it does not drift" '(3000 300 0.1)
  (begin (restart!) (run-at! 0.1 3000) (clock)))
(test-equal "the scale is as it was given" '(3 1 1/3)
  (begin (restart!) (run-at! 1/3 3) (clock)))
(test-equal "a rewind takes it back" '(1 0.5 0.5)
  (begin (restart!) (run-at! 0.5 2 3 2) (seek! 1) (clock)))
(test-equal "a fork has its own" (list 1 0.5 0.5 (/ 0.5 60))
  (begin (call-with-fork (lambda () (run-at! 4 2))) (append (clock) (list dt))))
(test-equal "a restart puts it back" '(0 0 1) (begin (restart!) (clock)))
(test-equal "setting it is undone" 2
  (begin (set-time-scale! 2) (set-time-scale! 3) (undo!) (time-scale)))
(test-equal "the hash has the time and the scale to come" 4
  (length (delete-duplicates
           (map (lambda (steps) (restart!) (apply run-at! steps) (world-hash))
                '((1 2) (1 2 2 0) (2 1 1 1) (3 1 1 1))))))
(test-equal "a scale that no tick had leaves no trace"
  (begin (restart!) (step! 2) (world-hash))
  (begin (restart!) (run-at! 2 0 1 2) (world-hash)))
(for-each (lambda (scale)
            (test-refused (simple-format #f "~s is refused" scale) "from 0 to 1000"
              (set-time-scale! scale)))
          '(-1 +nan.0 +inf.0 slow 1+i))
(test-equal "a tick's age is known through any changes of scale" '(7 6 5 4.5 4 4 4 2 0)
  (begin (restart!) (run-at! 1 2 0.5 2 0 2 2 2)
         (map (lambda (tick) (%elapsed tick #f)) (iota 9))))
(test-equal "its history is bounded, and what is older stays old" '(#t #t)
  (begin (do ((round 0 (+ round 1))) ((= round 300)) (run-at! 1000 1 0 1))
         (list (< (length (%agenda-items %clock-history)) 140) (>= (%elapsed 6 #f) 3e5))))
(test-refused "it does not persist" "a level has no time scale"
  (persisting (set-time-scale! 2)))
(test-end)

(test-begin "dt")
(define-set menu #:real-time? #t)
(define-component timer (played f64) (real f64) (drawn f64))
(define (elapsed) dt)
(define-system play ((t timer)) (set! t.played (+ t.played (* 60 (elapsed)))))
(define-system wait ((t timer)) #:set menu (set! t.real (+ t.real (* 60 dt))))
(define (times)
  (map (lambda (field) (field-ref (car (entities timer)) timer field)) '(played real)))

(for-each (lambda (tier)
            (test-equal (simple-format #f "it follows the scale in ~a code" tier)
              (list 9.0 8.0 (if (eq? tier 'native) tier 'bytecode))
              (with-tier tier
                (restart!)
                (spawn! timer)
                (run-at! 1 2 0.5 2 0 2 3 2)
                (append (times) (list (system-tier 'play))))))
          tiers)

(define-system slow () (when (key-pressed? 's) (set-time-scale! 0.25)))
(test-equal "a system's change is for the next tick" '((1.0 1.0) (1.25 2.0))
  (begin (restart!) (spawn! timer) (press-key! 's) (step!)
         (let ((before (times))) (step!) (list before (times)))))

(define-system choke () (when (key-pressed? 'c) (error "no")))
(test-equal "a failed tick leaves it" (/ 0.25 60)
  (begin (set-time-scale! 2) (press-key! 'c) (error-of (step!)) dt))
(undefine! 'choke)

(define-resource seen (ahead f64))
(define-system look ((s seen)) #:set menu
  (unless (forked?)
    (set! s.ahead (call-with-fork (lambda () (step!) (first (times)))))))
(test-equal "a real-time system's fork has game time" 1.0
  (begin (restart!) (spawn! timer) (run-at! 0.5 1) (resource-ref seen 'ahead)))
(undefine! 'look)

(test-equal "a file that is loaded in a freeze has the whole of it" (/ 1.0 60)
  (begin (run-at! 0 1)
         (load-file (write-file "step.scm" '(define step dt)) (current-module))
         (module-ref (current-module) 'step)))

(define-publication pace ((t timer)) #:every 2 (played t.played))
(define-rule paced (when (p pace)) (then))
(test-equal "a publication goes by game time" '(4 8 9)
  (begin (restart!) (spawn! timer) (run-at! 0.5 8 3 1) (map violation-tick (violations))))

(define-system begin-level () #:set start (spawn! timer))
(test-equal "the start set runs at 0" '(0.0 1.0) (begin (restart!) (run-at! 0 1) (times)))
(test-end)

(test-begin "events")
(start-afresh!)
(define-set menu #:real-time? #t)
(define-event hit)
(define-resource heard (slow value '()) (real value '()))
(define-system beat () #:set menu (emit! (hit)))
(define-system listen ((r heard))
  (for-each-event (h hit) (set! r.slow (cons (event-end h) r.slow))))
(define-system overhear ((r heard)) #:set menu
  (for-each-event (h hit) (set! r.real (cons (event-end h) r.real))))
(define (heard-by field) (reverse (resource-ref heard field)))

(test-equal "a frozen system sees none" '((1) (1 2 3 4))
  (begin (restart!) (run-at! 1 2 0 3) (map heard-by '(slow real))))
(start-recording!)
(test-equal "and then each, once and in order" (make-list 2 (iota 10 1))
  (begin (run-at! 0.5 1 0 2 1 3) (map heard-by '(slow real))))
(test-equal "a recording that starts in a freeze has them" (list (iota 10 1) (world-hash))
  (begin (save-recording (stop-recording!) (in-scratch "frozen.recording"))
         (replay! (load-recording (in-scratch "frozen.recording")))
         (step! 6)
         (list (heard-by 'slow) (world-hash))))
(test-equal "one that is switched off meanwhile keeps them" '(1 2 3 4 5 7)
  (begin (restart!) (run-at! 1 2 0 3) (disable! listen) (run-at! 1 2)
         (enable! listen) (step!) (heard-by 'slow)))
(test-equal "they stay in their level" '(5 6 7)
  (begin (restart!) (run-at! 1 2 0 3)
         (load-level! (write-file "next.level" '(reprise-level 1)))
         (run-at! 0 2 1 1)
         (cdr (heard-by 'slow))))

(define-system listen ((r heard))
  (set! r.slow (cons (past-event-names) (map event-end (past-events hit)))))
(test-equal "scripts are shown the same" '((hit) 2 3 4)
  (begin (restart!) (run-at! 1 2 0 2 1 1) (resource-ref heard 'slow)))
(test-end)

(test-end)
