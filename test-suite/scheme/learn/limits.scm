;;; Round limits, and their margins.

(use-modules (reprise internal learn evidence) (reprise internal learn invariants)
             (reprise internal learn limits) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "limits")

(test-equal "the roundest number has the fewest digits" '(400 150 -50 1/2 7 0 3)
  (list (roundest 371.2 468 0) (roundest 132 158 0) (roundest -61 -42 1)
        (roundest 0.41 0.6 0)
        (roundest 6.1 6.4 1) (roundest -3.5 8 0) (roundest 3 3 1)))

(test-equal "what the folds agree on gets a small margin" 400
  (upper-limit '(340 340 340 200 120) 340 1))
(test-equal "and if that is zero, none" 0 (upper-limit '(0 0 0 -5) 100 1))
(test-assert "the more they differ, the larger it is"
  (< (upper-limit '(100 97 96 95 94 93 92) 100 1)
     (upper-limit '(100 95 90 85 80 75 70) 100 1)))
(test-equal "a few that differ give no limit" #f (upper-limit '(100 80 60 50) 100 1))
(test-equal "nor do those that one of them is far beyond" #f
  (upper-limit '(300 100 100 100 100 100 100) 300 1))
(test-equal "nor does an infinity" #f (upper-limit '(+inf.0 1 1 1) 1 1))

(test-equal "a time that is most of the play has no limit" '(#f 18000)
  (map (lambda (age)
         (let ((evidence (new-evidence)))
           (add-tick! evidence age)
           (time-limit-of evidence (make-list 3 (make-spread 1 10000 1 10000 9)))))
       '(10800 36000)))

(define state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))

(define (false-alarms draw)
  "Return how many of 300 limits, each from a dozen folds, as much play again goes past."
  (define (play)
    (sort (list-tabulate 12 (lambda (_) (apply max (list-tabulate 20 (lambda (_) (draw))))))
          >))
  (count (lambda (_)
           (let* ((extremes (play))
                  (limit (upper-limit extremes (first extremes) 0)))
             (and limit (> (first (play)) limit))))
         (iota 300)))

(test-equal "under 2% are broken by chance, whatever the distribution" '(#t #t #t)
  (map (lambda (draw) (< (false-alarms draw) 6))
       (list (lambda () (random 100.0 state))
             (lambda () (* 100 (abs (random:normal state))))
             (lambda () (* 100 (random:exp state))))))

(test-end)
