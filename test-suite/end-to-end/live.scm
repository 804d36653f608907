;;; A running game whose files are saved, and tuning a level against a recorded jump.

(use-modules (ice-9 regex) (ice-9 string-fun) (srfi srfi-64) (support harness)
             (support pictures) (support process))

(test-begin "live")

(define folder (in-scratch "games/platformer"))
(run "cp" "-r" "--no-preserve=mode" (in-source "games") (dirname folder))
(define level "levels/meadow.scm")
(define (in-game name) (in-vicinity folder name))
(define path (in-scratch "game.sock"))
(define game #f)
(define client #f)
(define (play! . options)
  (set! game (apply start-game folder "--headless" "--socket" path options))
  (set! client (connect-to path))
  (ask client '(time-limit 120))
  (ask client '(define (knight-field component field)
                 (field-ref (named 'hero) component field))))
(define (soon form) (eventually form (lambda () (value-of client form))))

(define* (edit! name old new #:key (by 'renaming))
  (let ((text (string-replace-substring (read-file (in-game name)) old new)))
    (if (eq? by 'renaming)
        (rename-file (write-file "draft" (string-trim-right text)) (in-game name))
        (write-file (in-vicinity "games/platformer" name) (string-trim-right text)))))

(test-begin "tuning a jump")
(play!)
(define (landing)
  "Play the loop through once, and return where the hero came down."
  (value-of client '(begin (while (> (current-tick) 11) (step!))
                           (let loop ((flying? #f))
                             (step!)
                             (cond ((not (knight-field body 'ground)) (loop #t))
                                   (flying? (list (knight-field position 'x)
                                                  (knight-field position 'y)))
                                   (else (loop #f)))))))
(for-each (lambda (request) (ask client request))
          '(",pause" ",restart" (switch-mode! 'playing) ",step 10" ",record"
            (press-key! 'right) (press-key! 'space) ",step 90"))
(test-match "record a jump" "recording of 90 ticks" (ask client ",record"))
(test-match "loop it" "replaying" (ask client ",replay loop"))
(ask client ",pause")
(define first-landing (landing))
(test-equal "it lands in the same place each time" first-landing (landing))
(ask client '(define jump-speed 260.0))
(define second-landing (landing))
(test-assert "a weaker jump lands sooner"
  (< (car second-landing) (- (car first-landing) 10)))
(ask client `(persisting (attach! (named 'ferry-1) (velocity #:x 0)
                                  (position #:x ,(- (round (car second-landing)) 30)
                                            #:y 208))))
(test-equal "a platform moved there catches the next loop" 208.0 (cadr (landing)))
(define before (read-file (in-game level)))
(ask client '(save-level!))
(test-equal "saving changes its line alone"
  (string-replace-substring before "#:x 944 #:y 208) (velocity #:x 40"
                            (format #f "#:x ~a #:y 208) (velocity #:x 0"
                                    (inexact->exact (- (round (car second-landing)) 30))))
  (read-file (in-game level)))
(test-assert "with nothing to recover" (not (string-contains (cadr (stop game)) "unsaved")))
(play! "--screenshot" (in-scratch "future.png"))
(test-equal "and a new process finds it there" (- (round (car second-landing)) 30)
  (value-of client '(field-ref (named 'ferry-1) position 'x)))
(test-end)

(test-begin "commands")
(ask client ",pause")
(test-equal ",restart ,step and ,rewind"
  '("Tick 0, paused.\n" "Tick 70, paused.\n" "Tick 10, paused.\n")
  (map-in-order (lambda (command) (ask client command)) '(",restart" ",step 70" ",rewind")))
(ask client '(system-tier fall))
(test-match ",systems" "steer .*\nfall +playing +native.*show-level +draw"
  (ask client ",systems"))
(test-match ",query"
  "^hero\n.*  \\(position #:x 72.0 #:y 224.0 #:z 0.0\\)\n.*\n1 entity\n$"
  (ask client ",query hero (not solid)"))
(test-equal ",query of a resource" "resource\n  (score #:coins 0 #:lives 3)\n"
  (ask client ",query score"))
(test-end)

(test-begin "saving")
(ask client '(persisting (field-set! (named 'gold-1) position 'x 200)))
(edit! "main.scm" "gravity 1000.0" "gravity 1400.0")
(test-assert "by renaming" (soon '(= gravity 1400.0)))
(edit! "world.scm" "(standing 10 20)" "(standing 20 20)" #:by 'writing)
(test-assert "in place, in another module" (soon '(= (knight-field hitbox 'width) 20)))
(edit! level "gold-2 gold (position #:x 264" "gold-2 gold (position #:x 300")
(test-assert "the level" (soon '(= (field-ref (named 'gold-2) position 'x) 300)))

(edit! "main.scm" "gravity 1400.0" "gravity 1300.0) (define-system oops ((p position)) p.w")
(await-output game "main.scm:[0-9]+: system `oops': `position' has no field `w'")
(test-equal "a broken file leaves the last good code running" '(1400.0 11)
  (begin (ask client ",step") (value-of client '(list gravity (current-tick)))))
(edit! "world.scm" "(standing 20 20)" "(standing 22 20)")
(test-assert "it does not hold up other files" (soon '(= (knight-field hitbox 'width) 22)))
(edit! "main.scm" "p.w" "p.x")
(test-assert "and is tried again" (soon '(= gravity 1300.0)))

(edit! level "(entity hero" "(entity new gold shiny)\n(entity hero")
(await-output game "meadow.scm:11: there is no template or component named `shiny'")
(edit! "main.scm" "(define gravity" "(define-component shiny)\n(define gravity")
(test-assert "a level that waits for a definition gets it" (soon '(and (named 'new) #t)))

(edit! "view.scm" "(define ink" "(define-component shiny)\n(define ink")
(await-output game "defined in both")
(edit! "main.scm" "(define-component shiny)" "(define moved? #t)")
(test-assert "a definition can move to another file, with its data"
  (soon '(and (defined? 'moved?) (has? (named 'new) (@@ (games platformer view) shiny)))))

(ask client '(auto-restart #t))
(edit! "main.scm" "gravity 1300.0" "gravity 1000.0")
(test-equal "auto-restart; unsaved edits have outlasted all of that" 200.0
  (and (soon '(= (current-tick) 0))
       (value-of client '(field-ref (named 'gold-1) position 'x))))
(ask client '(auto-restart #f))
(test-end)

(for-each (lambda (request) (ask client request))
          '((switch-mode! 'playing) ",step 2" (press-key! 'space) ",step 2"
            (show-future! (named 'hero) position)
            (define gravity 750.0)))
(define top
  (value-of client '(apply min (map cadr (future-path (named 'hero) position 90)))))
(define output (cadr (stop game)))
(test-equal "the overlay shows the future under the latest code" #xff40c0
  ((read-picture (in-scratch "future.png")) 72 (inexact->exact (round top))))
(test-match "quitting puts unsaved edits in a file, and says so"
  "gold-1 gold \\(position #:x 200"
  (read-file
   (match:substring (string-match "unsaved edits; they are in ([^\n]*)" output) 1)))

(test-begin "flags")
(define tracer
  (write-file "tracer.scm"
              '(use-modules (reprise))
              '(define-component c (x f64))
              '(define-system s ((p c)) (set! p.x (+ p.x (random 1.0))))
              '(define-system tell () (when (= (current-tick) 30) (display (world-hash))))))
(define (trace . options) (apply run "reprise" "run" tracer "--ticks" "30" options))
(define recorded
  (trace "--headless" "--record" (in-scratch "r")
         "--level" (write-file "one.scm" '(reprise-level 1) '(entity a c))))
(test-assert "--level" (not (equal? recorded (trace "--headless"))))
(test-equal "--record and --replay" recorded
  (trace "--headless" "--replay" (in-scratch "r")))
(test-match "--check-determinism" "system `count'.*resource: tally.n is 1, then 2"
  (cadr (run "reprise" "run" "--headless" "--ticks" "5" "--check-determinism"
             (write-file "drift.scm" '(use-modules (reprise)) '(define n 0)
                         '(define-resource tally (n i32))
                         '(define-system count ((t tally))
                            (outside-world (set! n (+ n 1)))
                            (set! t.n n))))))
(test-end)

(test-begin "another game")
(define (write-game name version)
  (write-file (format #f "~a.scm" name) '(use-modules (reprise))
              `(define ,name ,version)))
(set! game (start-game (write-game 'former 1) "--headless" "--socket" path))
(set! client (connect-to path))
(ask client `(load-game ,(write-game 'latter 1)))
(write-game 'former 2)
(write-game 'latter 2)
(test-equal "the files of the game that it replaced are no longer loaded when saved" 1
  (and (soon '(= latter 2)) (value-of client 'former)))
(stop game)
(test-end)

(test-end)
