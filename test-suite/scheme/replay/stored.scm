;;; What users have stored opens, whole, in every later release.  There is a folder of
;;; samples for each version of the formats.

(use-modules (reprise) (reprise internal game progress) (reprise profile) (srfi srfi-64)
             (support harness))

(test-begin "stored")

;;; Format 1.

(define (sample name) (in-source (string-append "test-suite/stored/1/" name)))
(define game (load-game (sample "game.scm")))
(define-syntax-rule (in-game form) (eval 'form game))

(define (hero)
  (in-game (with-entity (named 'hero) ((p position) (b badge) spinning)
             (list p.x p.y b.rank b.lit? (eqv? b.friend (named 'statue)) b.kind b.notes))))
(define (hero-at x) `(,x 0.5 1 #t #t brave ("é" #\a 1/3 #(1.5 #:k))))
(define (others)
  (in-game (list (has? (named 'statue) spinning) (field-ref (named 'floor) ground 'tiles)
                 (resource-ref score 'points))))

(test-equal "a level" (list (hero-at 32.0) '(#f ((0 5 1 1 _ 2)) 5))
  (list (hero) (others)))

;; It starts in tick 10 with a key held, a repair held back, and a jump from tick 5 in mind.
(replay! (load-recording (sample "play.recording")))
(test-equal "a recording's world" (list 10 (hero-at 42.0) '(#f ((0 5 1 1 _ 2)) 5))
  (list (current-tick) (hero) (others)))
(step! 15)
(test-equal "its input and edits" '(44.0 3 9 #f)
  (in-game (list (field-ref (named 'hero) position 'x) (length (entities badge))
                 (field-ref (named 'statue) badge 'rank) (has? (named 'statue) position))))
(test-equal "what its rules remembered"
  '((first-step 1) (far 14) (hovering 17) (landed 21) (eager 22))
  (map (lambda (violation) (list (violation-rule violation) (violation-tick violation)))
       (violations)))
(test-equal "the repairs that it had yet to make" 106
  (in-game (resource-ref score 'points)))

(setenv "XDG_DATA_HOME" (in-scratch "data"))
(keep-progress-of! "stored")
(in-game (save-progress! 'best score))  ;which makes the folder
(copy-file (sample "best.scm") (in-scratch "data/reprise/progress/stored/best.scm"))
(load-progress! 'best)
(test-equal "a player's progress" '(900 ("onward" 2))
  (in-game (list (resource-ref score 'points) (resource-ref score 'motto))))

;;; Recordings of format 2.  This one is of a released game with another seed.  It starts
;;; with a set switched off, and has a wall that was never saved, a restart and an error.

(load-game (in-source "test-suite/stored/2/game.scm"))
(define (state)
  (in-game (list (current-tick) (length (entities))
                 (map (lambda (field) (resource-ref tally field)) '(roll read seen)))))

(replay! (load-recording (in-source "test-suite/stored/2/play.recording")))
(step!)
(test-equal "the events that a system had kept" '(5 1 (461 3 (#f 240 #f))) (state))
(test-equal "its seed, edits and settings, and the hash of each tick"
  '((3 2 (63 2 (#t 9 #t))) #f)
  (begin (warnings-of (step! 6)) (list (state) (replay-divergence))))

;;; Recordings of format 3, and levels and progress of format 2, which hold objects.

(load-game (in-source "test-suite/stored/3/game.scm"))
(define (loot items)
  (eval `(let ((items ,items))
           (list (eq? (car items) sword) ((item-use (cadr items)))
                 (hash-ref (caddr items) "gold")))
        game))

(test-equal "a level with objects" '(#t healed 3) (loot '(carried)))
(copy-file (in-source "test-suite/stored/3/best.scm")
           (in-scratch "data/reprise/progress/stored/best.scm"))
(load-progress! 'best)
(test-equal "progress with objects" '(#t healed 3) (loot '(resource-ref best 'items)))

(replay! (load-recording (in-source "test-suite/stored/3/play.recording")))
(step! 3)
(test-equal "variables, a closure, an edit of a table, and their hashes"
  '((6 4 #t) (#t healed 4) #f)
  (list (in-game (list turns (hashq-ref uses wand) (eq? wand (car (carried)))))
        (loot '(cdr (carried)))
        (replay-divergence)))

(test-end)
