;;; Ten minutes of each game, headless: its winning game over and over, with rules and
;;; history.

(use-modules (ice-9 format) (reprise) (reprise internal debug tiers) (srfi srfi-1)
             (support harness) (support timing))

(define ticks (* 10 60 60))

(define (measure game)
  (define folder (in-source (string-append "games/" game)))
  (define (half) (list-tabulate (/ ticks 2) (lambda (_) (nanoseconds step!))))
  (load-game folder)
  (compile-all!)
  (replay! (load-recording (in-vicinity folder "win.recording")) #:loop? #t)
  (let* ((early (half))
         (memory (megabytes-resident))
         (times (append early (half)))
         (mean (/ (fold + 0 times) ticks)))
    (row game "~5,0f µs ~5,0f x ~6,2f ms ~6,2f ms ~4,0f, ~,0f MB" (/ mean 1e3)
         (/ 1e9 60 mean)
         (/ (percentile 99.9 times) 1e6) (/ (percentile 100 times) 1e6)
         memory (megabytes-resident))))

(heading "Ten minutes of ticks; a quarter of a frame is 4.17 ms")
(row "" "~8@a ~7@a ~9@a ~9@a  ~a" "mean" "speed" "99.9%" "worst" "memory at 5, 10")
(for-each measure '("platformer" "tower-defense" "island"))
