;;; A recording replays as it was played, whatever is different outside the world; and where
;;; it cannot, the user is told of the first tick that differs.

(use-modules (ice-9 match) (reprise) (reprise draw) (reprise profile) (reprise tools)
             (reprise ui) (srfi srfi-1) (srfi srfi-64) (support harness) (support process))

(test-begin "replays")

(define (record thunk)
  "Return a recording of THUNK that has been through a file, and the hash at its end."
  (start-recording!)
  (thunk)
  (save-recording (stop-recording!) (in-scratch "played.recording"))
  (cons (load-recording (in-scratch "played.recording")) (world-hash)))

(define (play-out! recording)
  (replay! recording)
  (while (eq? (recorder-state) 'replaying)
    (step!)))

(define (outcome played)
  "Replay PLAYED, and return whether it ends as it did, and all that the user is told."
  (let ((told (warnings-of (play-out! (car played)))))
    (list (= (world-hash) (cdr played)) told)))

(define-syntax-rule (test-same name played)
  (test-equal name '(#t "") (outcome played)))

(define-resource seen (all value '()))
(define (see! value) (resource-set! seen 'all (cons value (resource-ref seen 'all))))

(define reader (const #f))
(define-system look () (see! (reader)))

(test-group "a tick that reads"
  (for-each (match-lambda
              ((name parameter value)
               (set! reader parameter)
               (restart!)
               (let ((played (record (lambda ()
                                       (step! 2)
                                       (parameterize ((parameter value)) (step! 2))
                                       (step!)))))
                 (test-same (format #f "~a, which was changed" name) played)
                 (test-equal (format #f "~a, which is changed now, and stays so" name)
                   (list '(#t "") value)
                   (parameterize ((parameter value)) (list (outcome played) (parameter)))))))
            `((time-limit ,time-limit 77) (game-speed ,game-speed 1/2)
              (auto-restart ,auto-restart #t) (check-determinism ,check-determinism #t)
              (persist-mode ,persist-mode #t) (release-mode ,release-mode #t)
              (timeline-budget ,timeline-budget 10) (trial-budget ,trial-budget 5)
              (violation-log ,violation-log #t) (selected-entity ,selected-entity 3)
              (snap-step ,snap-step 8) (tile-brush ,tile-brush (4 flip-x))))

  (for-each (match-lambda
              ((name read on! off!)
               (set! reader read)
               (restart!)
               (test-same name
                          (record (lambda () (step!) (on!) (step! 2) (off!) (step!))))))
            `(("paused?" ,paused? ,pause! ,resume!)
              ("full-screen?" ,full-screen?
               ,(lambda () (set-full-screen! #t)) ,(lambda () (set-full-screen! #f)))
              ("workbench-open?" ,workbench-open? ,open-workbench! ,close-workbench!)
              ("recorder-state" ,recorder-state ,noop ,noop)
              ("timeline-marks" ,(lambda () (timeline-marks 'definition))
               ,(lambda () ((@ (reprise internal tick controls) code-changed!))) ,noop))))

(set! reader (lambda () (when (= (current-tick) 2) (game-speed 4)) (game-speed)))
(restart!)
(define sped-up (record (lambda () (step! 4))))
(game-speed 1)
(test-equal "a setting that a tick changes is changed by its replay" '((#t "") 4)
  (list (outcome sped-up) (game-speed)))
(game-speed 1)

(test-group "the switch of a drawing set"
  (evaluate (define-set map-screen #:draw? #t #:enabled? #f))
  (set! reader (lambda ()
                 (when (= (current-tick) 3) (enable! 'map-screen))
                 (enabled? 'map-screen)))
  (restart!)
  (let ((played (record (lambda () (step! 4) (disable! 'map-screen) (step!)))))
    (test-equal "is seen by ticks" '(#f #t #t #f #f) (resource-ref seen 'all))
    (enable! 'map-screen)
    (test-same "is replayed" played)
    (test-equal "on a fork too" (cdr played)
      (call-with-fork (lambda () (play-out! (car played)) (world-hash)))))
  (disable! 'map-screen)
  (restart!)
  (test-equal "is no false alarm for check-determinism" "no error"
    (parameterize ((check-determinism #t)) (error-of (step! 4))))
  (disable! 'map-screen)
  (set! reader (lambda () (enable! 'map-screen) (error "spoiled")))
  (test-equal "is not changed by a tick that fails" #f
    (begin (error-of (step!)) (enabled? 'map-screen))))

(test-group "each restart's seed"
  (set! reader (lambda () (when (= (current-tick) 3) (restart!)) (random 1000000)))
  (evaluate (define-game #:seed 1))
  (let ((from-outside (record (lambda () (restart!) (step! 2))))
        (from-a-tick (record (lambda () (step! 3)))))
    (evaluate (define-game #:seed 2))
    (test-same "from outside" from-outside)
    (test-same "from a tick" from-a-tick)))

(test-group "a released game"
  (set! reader (lambda () (when (= (current-tick) 2) (error "oops")) 'fine))
  (restart!)
  (let ((played (parameterize ((release-mode #t))
                  (record (lambda () (warnings-of (step! 3)))))))
    (test-same "plays on after its errors in a replay" played)
    (test-match "but they fail `reprise test'" "^1 FAIL.*tick 2: .*oops"
      (match (run "reprise" "test" "--no-frames"
                  (write-file "broken.scm" '(use-modules (reprise))
                              '(define-system look ()
                                 (when (= (current-tick) 2) (error "oops"))))
                  (in-scratch "played.recording"))
        ((status output) (format #f "~a ~a" status output)))))
  (set! reader (lambda () (when (= (current-tick) 2) (while #t #t)) 'fine))
  (restart!)
  (let ((played (parameterize ((release-mode #t) (time-limit 0.5))
                  (record (lambda () (warnings-of (step! 3)))))))
    (set! reader (const 'fine))
    (test-same "goes without what the clock stopped then" played)))

(test-group "a slow tick"
  (set! reader (const 'done))
  (restart!)
  (let ((played (record step!)))
    (set! reader (lambda () (usleep 400000) 'done))
    (parameterize ((time-limit 0.05))
      (test-same "has the time that it had then" played))))

(test-group "the first tick that differs"
  (set! reader (const 1))
  (restart!)
  (let ((played (record (lambda () (step! 9)))))
    (set! reader (lambda () (if (< (current-tick) 6) 1 2)))
    (test-equal "is told, once"
      '(#f "reprise: the replay differs from what was recorded, first in tick 6\n")
      (outcome played))
    (test-equal "and can be asked for, from that tick on" '(6 #f)
      (list (replay-divergence) (begin (seek! 5) (replay-divergence))))
    (test-equal "a loop does not tell again" '(#f "") (outcome played))
    (set! reader (lambda () (if (= dt (/ 1.0 60)) 1 2)))
    (evaluate (define-game #:tick-rate 30))
    (test-match "another tick rate is named" "in tick 1; the tick rate was 60, and is 30"
      (cadr (outcome played)))))

(test-group "persisted edits"
  (define game
    (write-file "walls.scm"
                '(use-modules (reprise))
                '(define-game #:level "yard.scm")
                '(define-component wall (age i32) (next entity))
                '(define-system age ((w wall)) (set! w.age (+ w.age 1)))
                '(define-system build ()
                   (when (key-pressed? 'b) (persisting (spawn! wall)))
                   (when (key-pressed? 'r) (restart!))
                   (when (key-pressed? 'l) (load-level! "yard.scm")))))
  (define (write-yard! age)
    (write-file "yard.scm" '(reprise-level 1) '(entity a wall) '(entity b wall)
                `(entity c (wall #:age ,age))))
  (define (tap! key) (press-key! key) (step!) (release-key! key) (step!))
  (define (wall) (module-ref (resolve-module '(guile-user)) 'wall))
  (define (elsewhere)
    (run "reprise" "script"
         (write-file "elsewhere.scm" `(load-game ,game)
                     `(replay! (load-recording ,(in-scratch "played.recording")))
                     '(while ((@ (reprise profile) recorder-state)) (step!))
                     '(display (world-hash)))))
  (start-afresh!)
  (write-yard! 0)
  (load-game game)
  (persisting (spawn! (wall)))
  (let* ((played (record (lambda ()
                           (tap! 'r) (tap! 'b) (tap! 'l)
                           (persisting (despawn! (named 'a)))
                           (tap! 'r) (undo!) (step!) (tap! 'b) (restart!) (step!)
                           (persisting (field-set! (named 'b) (wall) 'next (named 'a)))
                           (step!))))
         (same (list 0 (number->string (cdr played)))))
    (test-same "happen at their ticks, through restarts" played)
    (test-equal "also where the level does not have them" same (elsewhere))
    (save-level!)
    (test-equal "and where it has all of them" same (elsewhere))
    (persisting (field-set! (named 'c) (wall) 'age 100))
    (test-equal "a later one reaches the replay" 102
      (begin (outcome played) (field-ref (named 'c) (wall) 'age)))
    (save-level!))
  (restart!)
  (let ((played (record (lambda ()
                          (step! 2)
                          (write-yard! 50)
                          (save-level!)   ;which takes in the file first
                          (step! 2)))))
    (test-same "a change of the level's file happens at its tick too" played)))

(test-end)
