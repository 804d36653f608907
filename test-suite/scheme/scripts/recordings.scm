;;; Waiting scripts in recordings, which other processes replay.

(use-modules (ice-9 match) (reprise) (reprise scripts) (srfi srfi-64) (support harness)
             (support process))

(define (write-game . ending)
  (write-file "game/main.scm"
              '(define-module (crypt) #:use-module (reprise) #:use-module (reprise scripts)
                 #:use-module (ice-9 match) #:use-module (srfi srfi-9))
              '(define-record-type <wand> (wand use) wand? (use wand-use))
              '(define-component spot (x f64))
              '(define-event struck who)
              '(define story '())
              '(define (tell! what) (set! story (cons what story)))
              `(define-script haunt (boss)
                 (let* ((rage 0) (tool (wand (lambda () (set! rage (+ rage 1))))))
                   (match (together (wait-for (s struck (eqv? s.who boss)))
                                    (tween! boss (spot #:x 20) 10))
                     ((event _)
                      (wait 5)
                      ((wand-use tool))
                      (tell! (list rage (eqv? boss (event-ref event 'who))))
                      ,@ending))))
              '(define-system begin-level () #:set start
                 (let ((boss (spawn! spot)))
                   (start-script! (haunt boss) #:owner boss)
                   (start-script! (begin (wait 2) (emit! (struck #:who boss))))))))

(define clip (in-scratch "clip.recording"))

(define (replayed)
  "Return what another process prints once it has replayed the clip."
  (match (run "reprise" "script"
              (write-file "replay.scm"
                          '(use-modules (reprise))
                          `(define game (load-game ,(in-scratch "game/main.scm")))
                          `(replay! (load-recording ,clip))
                          '(step! 20)
                          '(write (list (module-ref game 'story) (world-hash)))))
    ((_ output) output)))

(define game (load-game (write-game)))

(define (record! ticks-before . forms)
  "Record 20 ticks, and return what `replayed' should."
  (restart!)
  (step! ticks-before)
  (start-recording!)
  (for-each (lambda (form) (eval form game)) forms)
  (step! 20)
  (save-recording (stop-recording!) clip)
  (object->string (list (module-ref game 'story) (world-hash))))

(test-begin "scripts in recordings")

(for-each (lambda (tick)
            (let ((expected (record! tick)))
              (test-equal (format #f "a clip from tick ~a" tick) expected (replayed))))
          '(0 1 6 12))
(test-equal "in which the script came to its end" '((1 #t)) (module-ref game 'story))

(let ((expected (record! 1
                         '(define other (spawn! spot))
                         '(start-script! (tween! other (spot #:x (* 2 3)) (seconds 1))))))
  (test-equal "with a call that was started at the REPL" expected (replayed)))

(let ((expected (record! 6 '(restart-script! 'haunt))))
  (test-equal "with a restart" (list expected '())
    (list (replayed) (module-ref game 'story))))

(test-match "other code of the REPL's is missed by name"
  "a script that calls `wait', `tell!': warning: its code is gone at tick 2.*typed at the \
REPL.*`define-script'"
  (begin (record! 1 '(start-script! (begin (wait 1) (tell! 'typed))))
         (replayed)))

(test-match "under edited code" "\\(\\(1 \\(1 #t\\)\\) [0-9]+\\)"
  (begin (record! 12)
         (write-game '(wait 1) '(tell! rage))
         (replayed)))

(test-end)
