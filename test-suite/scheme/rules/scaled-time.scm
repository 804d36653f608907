;;; Rules in slow motion and over a freeze, and what they say for themselves.
;;; rules-agree.scm has the matcher's corners.

(use-modules (reprise) (reprise internal debug why-not) (reprise monitor) (reprise profile)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support outside))

(test-begin "scaled time")

(define-event ping)
(define-event pong)
(define-set menu #:real-time? #t)
(define-rule unanswered (when (p ping) (not (q pong (after q p 1 5)))) (then))
(define-rule impatient #:set menu (when (p ping) (not (q pong (after q p 1 5)))) (then))

(define* (play! steps #:optional (step! step!))
  "Restart, and take STEPS: each an event, a number of ticks, or a list of a scale."
  (restart!)
  (for-each (lambda (step)
              (cond ((number? step) (step! step))
                    ((pair? step) (set-time-scale! (car step)))
                    (else (emit! step))))
            steps)
  (map (lambda (v) (list (violation-rule v) (violation-tick v))) (violations)))

(define (why-not rule)
  (with-output-to-string (lambda () (print-why-not rule))))

(test-equal "a deadline waits for game time" '((impatient 6) (unanswered 51))
  (play! `((0.1) ,ping 60)))
(test-equal "also one from before time was first scaled" '((impatient 6) (unanswered 106))
  (play! `(,ping 2 (0) 100 (1) 10)))
(test-equal "which a frozen tick can still meet" '()
  (play! `(,ping 1 (0) ,pong 3 (1) 10)))
(test-equal "a tick that passes it is too late" '((unanswered 3) (impatient 8))
  (play! `((3) ,ping 2 ,pong ,ping 1 (0) 5)))
(test-equal "the deadlines are in each rule's time" '((5.5) (6))
  (begin (play! `((0.5) ,ping 2)) (map waiting-matches '(unanswered impatient))))
(test-match "and are explained so" "until game time 5.5\n.*until tick 6\n"
  (string-append (why-not 'unanswered) (why-not 'impatient)))
(test-equal "a rule forgets when its time changes" '(() (5.5))
  (begin (evaluate (define-set menu)) (map waiting-matches '(impatient unanswered))))
(undefine! 'impatient)

(define-rule quick (when (p ping) (q pong (after q p 1 2))) (then))
(test-match "a gap is in game time" "the gap was 3 ticks of game time, and may be at most 2"
  (begin (play! `((0.25) ,ping 10 ,pong 1)) (why-not 'quick)))

(define-rule idle #:for 3 #:every 2 (when (test #t)) (then))
(test-equal "a condition lasts in game time" '((idle 17) (idle 21))
  (play! '((0.5) 2 (0) 10 (0.5) 10)))
(test-match "and says when it will fire" "since tick 1, and will fire at game time 3.5 if"
  (begin (play! '((0.5) 2 (0) 10)) (why-not 'idle)))
(undefine! 'idle)

(test-begin "on a thread")
(define-rule brief (when (p ping (< dt 0.01) (> (game-time) 3))) (then))
(define-rule hasty #:real-time? #t (when (a ping) (b ping (after b a 1 3))) (then))
(define steps
  (let ((state (seed->random-state 3))
        (choices (vector ping ping pong 1 2 3 7 '(0) '(0.1) '(1/3) '(1) '(2))))
    `(,ping 2 ,@(list-tabulate 400 (lambda (_) (vector-ref choices (random 12 state)))))))
(define in-tick (play! steps))
(test-assert "every rule fires"
  (lset= eq? '(unanswered quick brief hasty) (map car in-tick)))
(place-rules! 'thread)
(test-equal "and in the same ticks there" (list in-tick '(thread thread))
  (let* ((ticks (apply + (filter number? steps)))
         (fired (play! (append steps '(1)) step-and-wait!)))
    (list (filter (lambda (firing) (<= (second firing) ticks)) fired)
          (map rule-place '(brief hasty)))))
(place-rules! 'tick)
(test-end)

(test-end)
