;;; Recordings of format 4, and a level with children, open in every later release.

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

;; This one starts in tick 5.  Its rules then have events, waiting matches and conditions.
(load-game (sample "rules.scm"))
(replay! (load-recording (sample "rules.recording")))
(step! 20)
(test-equal "what its rules remembered, and the hash of each tick"
  '(((warm 1) (hovering 8) (landed 9) (high 9) (volley 10) (hovering-by-the-clock 11)
     (hot 13) (unnoticed 14) (warm 15))
    #f)
  (list (map (lambda (fired) (list (violation-rule fired) (violation-tick fired)))
             (violations))
        (replay-divergence)))

(test-end)
