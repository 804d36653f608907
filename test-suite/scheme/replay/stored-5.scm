;;; A recording of format 5 opens in every later release.

(use-modules (reprise) (reprise profile) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "stored, format 5")

(define (sample name) (in-source (string-append "test-suite/stored/5/" name)))

;; It starts in tick 5, with one of two orders consumed, and five repairs into a loop.
(load-game (sample "game.scm"))
(replay! (load-recording (sample "play.recording")))
(warnings-of (step! 20))
(test-equal "the events that a rule had consumed" '((3 1) (7 2))
  (filter-map (lambda (violation)
                (and=> (assq-ref (violation-bindings violation) 'o.number)
                       (lambda (number) (list (violation-tick violation) number))))
              (violations)))
(test-equal "the repairs that had led up to a loop" '(9)
  (map violation-tick (filter violation-cut-off? (violations))))
(test-equal "the hash of each tick" #f (replay-divergence))

(test-end)
