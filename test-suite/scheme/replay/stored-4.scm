;;; A recording of format 4, and a level with children, open in every later release.

(use-modules (reprise) (reprise profile) (reprise space) (srfi srfi-64) (support harness))

(test-begin "stored, format 4")

(define (sample name) (in-source (string-append "test-suite/stored/4/" name)))
(define (state)
  (list (length (entities position)) (field-ref (named 'flag) position 'xy)))

(load-game (sample "game.scm"))
(test-equal "a level" '(5 2.0-10.0i) (state))

;; It starts in tick 3, in slow motion and with scripts waiting.  Edits then spawn a tank
;; with a spare wheel, start a tween of it, and move a turret.
(replay! (load-recording (sample "play.recording")))
(step! 12)
(test-equal "a recording" '((11 10.0-7.0i) ((1 "a" forced) horn) 8 #f)
  (list (state) (resource-ref (module-ref (current-module) 'diary) 'entries) (game-time)
        (replay-divergence)))

(test-end)
