;;; What the platformer's rules cost, over the recording of a whole game; and a rule about
;;; a crowd.

(use-modules (reprise) (reprise internal replay player) (reprise internal replay session)
             (reprise rules) (support harness) (support timing))

(define folder (in-vicinity (getenv "REPRISE_SOURCE") "games/platformer"))
(load-game folder)
(define recording (load-recording (in-vicinity folder "win.recording")))

(define (tick-time switch!)
  "Return the mean microseconds of a tick of the recording, after SWITCH! on the rules.
That is processor time, so it counts the collector's threads, and not other programs."
  (replay! recording)
  (switch! 'rules)
  (let ((tick (current-tick))
        (time (get-internal-run-time)))
    (while (replaying?) (step!))
    (/ (* 1e6 (- (get-internal-run-time) time))
       internal-time-units-per-second (- (current-tick) tick))))

(tick-time enable!)                     ;while systems are compiled

(define rounds
  (map-in-order (lambda (_) (map-in-order tick-time (list enable! disable!))) (iota 5)))
(define cost (median (map (lambda (round) (apply - round)) rounds)))

(heading "A tick of the platformer's winning game")
(row "with its rules" "~8,1f µs" (median (map car rounds)))
(row "without" "~8,1f µs" (median (map cadr rounds)))
(row "the rules" "~8,1f µs, ~,2f% of a 60 Hz frame" cost (/ (* 100 cost) (/ 1e6 60)))

(start-afresh!)
(define-component spot (x f64) (y f64))
(define-event stray who)
(spawn-many! 2500 (spot #:x 5 #:y 5))
(define-bounds-rule inside () spot #:x '(0 640) #:y '(0 360))
(define-system tell ((s spot))
  (unless (and (<= 0 s.x 640) (<= 0 s.y 360))
    (emit! (stray #:who s))))
(for-each require-native '(inside tell))

(define (only on off)
  (lambda ()
    (enable! on)
    (disable! off)
    (car (medians 1 200 step!))))

(heading "A tick that tests the bounds of 2,500 entities")
(apply (lambda (rule system)
         (row "by a stock rule" "~8,1f µs~a" (/ rule 1e3)
              (beside "a system" rule system 1e3 "µs")))
       (take-turns 5 (only inside tell) (only tell inside)))
