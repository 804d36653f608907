(use-modules (reprise) (reprise internal base primitives) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(test-begin "timeline")

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define runs 0)
(define-system count-runs () (outside-world (set! runs (+ runs 1))))
(define-system move ((p position) (v velocity))
  (set! v.x (+ v.x 0.01))
  (set! v.y (+ v.y 0.02))
  (set! p.x (+ p.x v.x))
  (set! p.y (+ p.y v.y)))

(define e (spawn! position velocity))
(define hashes
  (list->vector (map-in-order (lambda (_) (let ((hash (world-hash))) (step!) hash))
                              (iota 21))))
(define (at? tick) (= (world-hash) (vector-ref hashes tick)))
(define latest (world-hash))

(test-assert "seeking goes both ways, and runs no code"
  (and (every (lambda (tick) (and (= (seek! tick) tick) (at? tick))) '(5 0 20 7))
       (= runs 21)))
(test-equal "it stops at the ends" (list 0 21 latest)
  (let* ((first (rewind! 1000)) (last (seek! 1000))) (list first last (world-hash))))
(test-equal "a step in the past drops the future" '(11 11)
  (begin (seek! 10) (step!) (list (current-tick) (seek! 20))))
(test-equal "so does an edit, which then is part of that tick" '(5 6 99.0)
  (begin (seek! 5)
         (field-set! e position 'x 99)
         (let ((end (seek! 20)))
           (step!)
           (list end (current-tick) (begin (rewind! 1) (field-ref e position 'x))))))

(step! 10)
(define saved (snapshot))
(step! 10)
(test-equal "restoring keeps the past that led to the snapshot" '(15 #t)
  (begin (restore! saved) (let ((end (seek! 100))) (seek! 3) (list end (at? 3)))))
(test-equal "and no other" 15
  (begin (restart!) (step! 20) (restore! saved) (seek! 3)))

(test-equal "a fork's changes and ticks leave no trace" '((20 #f) #t 15)
  (let* ((before (world-hash))
         (inside (call-with-fork (lambda () (step! 5) (despawn! e) (pause!)
                                   (list (current-tick) (alive? e))))))
    (list inside (and (= before (world-hash)) (not (paused?))) (seek! 100))))
(test-refused "nor does its error" "oops"
  (call-with-fork (lambda () (step!) (error "oops"))))
(test-refused "it cannot define" "on a fork"
  (call-with-fork (lambda () (evaluate (define-component other)))))

(define-system look-ahead ((p position))
  (set! p.y 1.0)
  (unless (forked?)
    (set! p.y (+ p.y (call-with-fork (lambda ()
                                       (field-set! p position 'y 5) (step!) 1.0))))))
(test-equal "a system can fork in the middle of its loop" '(2.0 2.0)
  (map (lambda (tier) (with-tier tier (step!) (field-ref e position 'y)))
       tiers))
(define-system look-ahead () (call-with-fork step!))
(test-refused "one that does so on the fork too is stopped" "ask `forked\\?' first" (step!))
(undefine! 'look-ahead)

(test-begin "memory")
(define (megabytes) (/ (%store-bytes) 1024 1024))
(define (kept? tick) (= (seek! tick) tick))
(restart!)
(spawn-many! 1000 position velocity)
(system-tier move)
(step! 12000)
(test-assert "1,000 moving entities keep every tick of the last minute"
  (every kept? (iota 3601 8400)))
(test-assert "and older ones more thinly, back to the first"
  (and (kept? 0) (not (every kept? (iota 100 1000))) (< (abs (- (seek! 1000) 1000)) 30)))
(test-assert "within 256 MB" (<= 200 (megabytes) 257))

(restart!)
(spawn-many! 100 position velocity)
(parameterize ((timeline-budget 5))
  (step! 5000))
(test-assert "the budget can be changed" (and (< (megabytes) 6) (kept? 4900)))

(restart!)
(spawn-many! 100000 position)
(define-system rest ((p position)) (set! p.x (max p.x 0.0)))
(system-tier rest)
(step! 1000)
(test-assert "resting entities cost next to nothing"
  (and (every kept? (iota 1000)) (< (megabytes) 10)))

(restart!)
(spawn-many! 100000 position velocity)
(step! 100)
(test-equal "a very large world keeps every nth tick" '(0 16 32 48 64 80 96 100)
  (delete-duplicates (map seek! (iota 101))))
(test-end)

(test-end)
