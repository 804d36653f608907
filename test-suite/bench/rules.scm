;;; What the platformer's rules cost, over the recording of a whole game.

(use-modules (reprise) (reprise internal replay player) (reprise internal replay session)
             (support timing))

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
