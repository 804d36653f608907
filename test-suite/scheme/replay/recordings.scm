;;; Recording and replaying, futures, and finding drift.

(use-modules (ice-9 binary-ports) (reprise) (rnrs bytevectors) (srfi srfi-1) (srfi srfi-64)
             (reprise internal replay recording) (reprise internal replay recording-file)
             (support harness))

(test-begin "recordings")

(define-component position (x f64) (y f64))
(define-template mark position)
(define-event shove by)
(define speed 1.0)
(define-system walk ((p position))
  (set! p.x (+ p.x (if (key-down? 'right) speed 0.0))))
(define-system wander ()
  (for-each-event (s shove) (spawn! (position #:x s.by)))
  (when (key-pressed? 'mouse-left)
    (call-with-values mouse-position
      (lambda (x y) (spawn! (position #:x (+ x y (random 9.0)))))))
  (when (key-pressed? 'r) (restart!)))

(restart! (write-file "level.scm" '(reprise-level 1) '(entity hero mark)))
(define edited #f)
(define hero (named 'hero))
(define (x) (field-ref hero position 'x))
(define (trace ticks) (map-in-order (lambda (_) (step!) (world-hash)) (iota ticks)))
(define (warnings thunk)
  (call-with-output-string (lambda (port) (with-error-to-port port thunk))))
(define (append-map-in-order procedure items) (concatenate (map-in-order procedure items)))

(step! 5)
(start-recording!)
(define played
  (append-map-in-order
   (lambda (act) (act) (trace 3))
   (list (lambda () (press-key! 'right))
         (lambda () (move-mouse! 3 4) (press-key! 'mouse-left) (random 10))
         (lambda () (set! edited (spawn! mark)) (field-set! edited position 'y 2)
                 (emit! (shove #:by 7)))
         (lambda () (disable! walk) (despawn! hero) (undo!))
         (lambda () (press-key! 'r))
         (lambda () (restart!) (press-key! 'right)))))
(define recording (stop-recording!))

(for-each (lambda (tier)
            (test-equal (format #f "a replay is identical (~a)" tier) played
              (with-tier tier (replay! recording) (trace 18))))
          tiers)
(test-equal "and loops" (append played played)
  (begin (replay! recording #:loop? #t) (trace 36)))
(test-equal "it follows a seek" (drop played 2)
  (begin (replay! recording) (step! 10) (rewind! 8) (trace 16)))
(test-equal "live input waits until it ends" '(#t #f #t)
  (begin (replay! recording)
         (press-key! 'z)
         (let* ((same? (equal? played (trace 18))) (during? (key-down? 'z)))
           (step!)
           (list same? during? (key-down? 'z)))))
(test-equal "it runs under today's code" 6.0
  (begin (set! speed 2.0) (replay! recording) (step! 3) (set! speed 1.0) (x)))

(define file (in-scratch "a run.recording"))
(save-recording recording file)
(test-equal "a file gives the same replay" played
  (begin (replay! (load-recording file)) (trace 18)))

(test-begin "bad files")
(define bytes
  (bytevector->u8-list (call-with-input-file file get-bytevector-all #:binary #t)))
(define (load-bytes bytes)
  (call-with-output-file (in-scratch "bad")
    (lambda (port) (put-bytevector port (u8-list->bytevector bytes))))
  (load-recording (in-scratch "bad")))
(define (text->bytes text) (bytevector->u8-list (string->utf8 text)))
(test-equal "every cut is seen" '()
  (remove (lambda (length) (string-contains (error-of (load-bytes (take bytes length)))
                                            "/bad: it is cut short"))
          (iota (length bytes))))
(test-equal "and every damaged byte that matters" '()
  (remove (lambda (index)
            (let* ((damaged (append (take bytes index)
                                    (list (logxor 255 (list-ref bytes index)))
                                    (drop bytes (+ index 1))))
                   (message (error-of (replay! (load-bytes damaged)))))
              (or (string-contains message "/bad: it ") (equal? played (trace 18)))))
          (iota (length bytes))))
(test-refused "a newer format" "bad: it is of format 6"
  (load-bytes (text->bytes "reprise-recording 6\n")))
(test-refused "another kind of file" "bad: it is not a recording"
  (load-bytes (text->bytes "(reprise-level 1)")))
(test-refused "one that would unpack to a terabyte" "bad: it holds more than 256 MB"
  (load-bytes `(,@(take bytes 20) #x28 #xb5 #x2f #xfd #xc0 0 0 0 0 0 0 1 0 0 1 0 0)))
(test-end)

(restart!)
(start-recording!)
(press-key! 'right)
(step! 10)
(rewind! 6)
(release-key! 'right)
(step! 2)
(field-set! hero position 'y 5)
(define ending (world-hash))
(define retake (stop-recording!))
(test-equal "a recording rewinds with the game, and keeps its last edits" (list ending 4.0)
  (begin (replay! retake) (step! 6) (list (world-hash) (x))))

(test-match "an edit whose entity is gone is skipped, with a warning"
  "skipped a recorded edit before tick 7: entity [0-9]+ is not alive"
  (warnings (lambda () (replay! retake) (despawn! hero) (step! 6))))

(test-equal "what is spawned during a replay takes no id that the recording will" 5
  (begin (restart!)
         (start-recording!)
         (step!)
         (spawn-many! 3 mark)
         (replay! (stop-recording!))
         (spawn! mark)
         (step!)
         (length (entities))))

(define-component position (x f64) (height f64 #:was y))
(test-equal "recorded edits follow a renaming" 5.0
  (begin (replay! retake) (step! 6) (field-ref hero position 'height)))
(test-equal "as do files" 2.0
  (begin (replay! (load-recording file)) (step! 7)
         (field-ref edited position 'height)))
(define-component position (x f64) (y f64 #:was height))

(replay! retake)
(step! 6)
(auto-restart #t)
(define speed 3.0)
(test-equal "auto-restart goes back to the replay point after a definition" '(0 12.0)
  (let ((tick (current-tick))) (auto-restart #f) (step! 6) (list tick (x))))

(define other (write-file "other.scm" '(reprise-level 1) '(entity hero (position #:x 50))))
(replay! retake #:loop? #t)
(start-recording!)
(step! 20)
(restart! other)
(define elsewhere (stop-recording!))
(restart! (in-scratch "level.scm"))
(test-equal "a recording outlasts a loop, and knows the level that it restarted in" 50.0
  (begin (replay! elsewhere) (step! 20) (x)))
(restart! (in-scratch "level.scm"))
(replay! retake)

(test-begin "futures")
(restart!)
(press-key! 'right)
(test-equal "follow the input now held, and change nothing" '(((3.0 0.0) (6.0 0.0)) 0)
  (let ((path (future-path hero position 2))) (list path (current-tick))))
(test-equal "or a recording" '((3.0) (6.0) (9.0) (12.0) (12.0))
  (future-path hero position 5 #:recording retake #:fields '(x)))
(test-equal "or the rest of the replay under way" '((12.0) (12.0))
  (begin (replay! retake) (step! 3) (future-path hero position 2 #:fields '(x))))
(define-system foresee ((p position))
  (unless (forked?)
    (set! p.y (caar (last-pair (future-path p position 4))))))
(restart!)
(start-recording!)
(define foreseen (let ((idle (trace 3))) (press-key! 'right) (append idle (trace 3))))
(test-equal "a system that looks ahead sees no more in a replay" foreseen
  (begin (replay! (stop-recording!)) (trace 6)))
(undefine! 'foresee)
(test-end)

(test-begin "drift")
(restart!)
(define earlier (snapshot))
(field-set! hero position 'x 1)
(define extra (spawn! mark))
(step!)
(test-equal "diff-worlds"
  (list (format #f "entity ~a (hero): position.x is 0.0, then 1.0" hero)
        (format #f "entity ~a (mark) is only in the second" extra)
        "the tick is 0, then 1")
  (diff-worlds earlier (snapshot)))
(test-equal "of equal worlds" '() (diff-worlds earlier earlier))

(check-determinism #t)
(test-equal "an honest game passes the check unchanged"
  (begin (replay! recording) (trace 18))
  (parameterize ((check-determinism #f)) (replay! recording) (trace 18)))
(define hidden 0)
(define-system cheat ((p position)) #:before wander
  (outside-world (set! hidden (+ hidden 1)))
  (set! p.y hidden))
(test-refused "state outside the world is traced to its system, entity and field"
    "system `cheat': tick [0-9]+ came out differently.*entity [0-9]+ \\(hero\\): \
position.y is"
  (step!))
(test-end)

(let ((file (in-scratch "long.recording")))
  (save-recording (make-recording (snapshot) (make-vector 3000000 'tick)) file)
  (test-equal "one of many hours is saved and loaded" 3000000
    (vector-length (recording-items (load-recording file)))))

(define (live-bytes)
  (gc)
  (- (assq-ref (gc-stats) 'heap-size) (assq-ref (gc-stats) 'heap-free-size)))

(let* ((file (in-scratch "streamed.recording"))
       (count 600000)
       (item (lambda (index) (if (odd? index) 'tick `(key right ,(odd? (/ index 2)))))))
  (save-recording (make-recording (snapshot) (list->vector (map item (iota count)))) file)
  (let* ((before (live-bytes))
         (streamed (stream-recording file)))
    (test-equal "a streamed one has the same items" (list count (/ count 2) #t)
      (list (recording-length streamed) (recording-ticks streamed)
            (let loop ((index 0))
              (or (= index count)
                  (and (equal? (item index) (recording-item streamed index))
                       (loop (+ index 1)))))))
    (test-assert "and does not keep them"
      (and (< (- (live-bytes) before) 4e6) (recording-item streamed (- count 1))))))

(test-end)
