;;; The timeline as a recording: following what was played, branches, and ranges.

(use-modules (reprise) (reprise debug) (reprise internal replay session)
             (reprise internal timeline items) (reprise profile) (srfi srfi-1)
             (srfi srfi-64)
             (support commands) (support harness))

(test-begin "following")

(define-resource tally (jumps i32) (noise value))
(define gain 1)
(define-system count-jumps ((t tally))
  (when (key-pressed? 'space)
    (set! t.jumps (+ t.jumps gain))
    (set! t.noise (get-internal-real-time))))

(define module (current-module))
(define (repl . lines) (apply type-at-repl module lines))
(define (jumps) (resource-ref tally 'jumps))
(define (end) (call-with-values timeline-extent (lambda (first last) last)))
(define (play!)
  "Jump in the ticks 11 and 21, with an edit between, and return the hash at tick 30."
  (restart!)
  (for-each (lambda (round)
              (step! 10)
              (when (= round 1)
                (resource-set! tally 'jumps 100))
              (when (< round 2)
                (press-key! 'space)
                (release-key! 'space)))
            (iota 3))
  (world-hash))

(define played (play!))
(test-equal "a step from the past keeps the future"
            '("Tick 6, paused, following play to 30." 30)
  (begin (repl ",seek 5") (let ((answer (repl ",step"))) (list answer (end)))))
(test-equal "and has the input, the edits and the clock that it had" played
  (begin (repl ",step 24") (world-hash)))
(test-equal "then play goes on" '("Tick 32, paused." "No branch has been left.")
  (let ((answer (repl ",step 2"))) (list answer (repl ",branch"))))
(test-equal "`step!' alone drops the future" '(0 15)
  (begin (play!) (seek! 5) (step! 10) (list (jumps) (end))))

(test-group "taking over"
  (let ((played (play!)))
    (repl ",seek 5" ",step 2")
    (press-key! 'left)
    (test-equal "a key does" '("Tick 15, paused." 0 15 "1. ticks 7 to 30")
      (let ((answer (repl ",step 8"))) (list answer (jumps) (end) (repl ",branch"))))
    (let ((other (world-hash)))
      (test-equal "the branch that was left can be returned to" played
        (begin (repl ",branch 1") (world-hash)))
      (test-equal "with its ticks" '(12 1) (let ((tick (seek! 12))) (list tick (jumps))))
      (test-equal "and its input" played (begin (repl ",seek 2" ",step 28") (world-hash)))
      (test-equal "and so can the other" other (begin (repl ",branch 1") (world-hash)))))
  (play!)
  (test-equal "an edit does" '(7 25)
    (begin (repl ",seek 5" ",step" "(resource-set! tally 'jumps 7)" ",step 19")
           (list (jumps) (end)))))

(test-group "under new code"
  (let ((played (play!)))
    (test-equal "the same input is followed, and the future stays until a tick differs"
                '(5 "1. ticks 11 to 30")
      (begin (repl ",seek 5" "(define gain 5)" ",step 10")
             (list (jumps) (car (string-split (repl ",branch") #\newline)))))
    (test-equal "to its end" 105 (begin (repl ",step 15") (jumps)))
    (repl "(define gain 1)")))

(test-group "ranges"
  (let ((played (play!)))
    (test-equal "any can be saved, and replays" played
      (let ((file (in-scratch "range.recording")))
        (repl (format #f ",keep ~s 8 30" file))
        (call-with-fork (lambda () (replay! (load-recording file)) (step! 22)
                                (world-hash)))))
    (repl "(define-rule many (when (state ((t tally)) (> t.jumps 50))) (then #t))")
    (test-equal "a new rule can be tried on one"
                '("0 violations." "1 violation.\ntick 21: many")
      (list (repl ",try many 0 20") (string-take (repl ",try many") 26)))
    (undefine! 'many)
    (test-equal "or it can be looped" '(11 1)
      (begin (repl ",loop 8 12") (step! 7) (list (current-tick) (jumps))))
    (test-match "which leaves the rest as a branch" "^1. ticks 8 to 30" (repl ",branch"))
    (test-match "one must be on the timeline"
        "expected a tick of the timeline, from 0 to 11"
                (repl ",loop 5 99"))))

(test-equal "a snapshot brings back the play that led to it" #t
  (let* ((played (play!))
         (then (snapshot)))
    (seek! 3)
    (step! 4)
    (restore! then)
    (let ((recording (timeline-recording)))
      (= played (call-with-fork (lambda () (replay! recording) (step! 30) (world-hash)))))))

(test-group "a history of items"
  (define random-state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))
  (define (roll n) (random n random-state))
  (define (expected entries from to)
    (append-map (lambda (tick)
                  (append (if (> tick from)
                              (map cdr (filter (lambda (entry) (= (car entry) tick))
                                               (reverse entries)))
                              '())
                          (if (< tick to) '(tick) '())))
                (iota (+ (- to from) 1) from)))
  (test-assert "agrees with a list, through additions and cuts"
    (let loop ((left 3000) (history no-history) (entries '()) (now 0))
      (cond ((= left 0) #t)
            ((= (roll 400) 0)
             (let ((tick (roll (+ now 1))))
               (loop (- left 1) (history-until history tick)
                     (remove (lambda (entry) (> (car entry) tick)) entries) tick)))
            ((= (roll 60) 0)
             (let* ((to (roll (+ now 1))) (from (roll (+ to 1))))
               (and (equal? (history-items history from to) (expected entries from to))
                    (loop (- left 1) history entries now))))
            (else (let ((now (+ now (roll 2))) (item (list 'input left #t)))
                    (loop (- left 1) (history-add history (* 2 now) item 1000000)
                          (acons now item entries) now))))))
  (test-equal "loses its oldest when it is too large, and says so" '(#t #f 2)
    (let ((history (fold (lambda (tick history)
                           (history-add history (* 2 tick) (list 'input 'mouse tick) 20000))
                         no-history (iota 5000))))
      (list (<= (history-bytes history) 20000) (history-items history 0 4999)
            (length (history-items history 4900 4901))))))

(test-end)
