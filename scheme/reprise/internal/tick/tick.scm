;;; A tick, step by step.

(define-module (reprise internal tick tick)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay game-time)
  #:use-module (reprise internal gameplay modes)
  #:use-module (reprise internal gameplay rigs)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input player-settings)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules repair-queue)
  #:use-module (reprise internal rules stage)
  #:autoload (reprise internal scripts stage) (run-new-scripts! run-scripts!)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal systems schedule)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick attempt)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal tick state)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world offsets)
  #:export (tick!
            changed-settings))

(define-syntax define-sequence
  (syntax-rules ()
    "Define a procedure that calls each STEP in turn."
    ((_ (name . arguments) step ...) (define (name . arguments) (step . arguments) ...))))

(define (tick!)
  "Run one tick.  However it fails to reach its end, the world is as it was."
  (steps-before)
  (let ((tick (call-unless-held attempt-tick! run-within!)))
    ;; A watchdog around the caller must not stop these half way.
    (call-with-blocked-asyncs (lambda () (steps-after tick)))
    (run-effects! tick)))

(define (run-within! tick)
  (with-fluids ((%real-time #f))
    (steps-within tick)))

;;; Before: what has come from outside goes into the world, through the journal.

(define (live?)
  (not (or (forked?) (and (current-replay) (replaying?)))))

(define (changed-settings)
  "Return the operations that bring the world's notes up to date with the settings."
  (define (change name value)
    (if (equal? value (note name)) '() `((note ,name ,value))))
  (append (change 'settings (acons 'tick-rate (game-tick-rate (current-options))
                                   (setting-values)))
          (change 'drawing (drawing-switches))
          (change 'system-math? (not %portable-math?))
          (changed-player-settings)))

(define settings-ledgers (list %notes %input-settings))

;; What the settings and the world's copies were when they last agreed.
(define agreed (make-vector 5 #f))

(define (submit-settings!)
  (let ((settings (setting-values)))
    (unless (and (eqv? (vector-ref agreed 0) (%ledgers-stamp settings-ledgers))
                 (eqv? (vector-ref agreed 1) (edition))
                 (eq? (vector-ref agreed 2) (drawing-switches))
                 (eq? (vector-ref agreed 3) (own-settings))
                 (equal? (vector-ref agreed 4) settings))
      (for-each submit! (changed-settings))
      (set! agreed (vector (%ledgers-stamp settings-ledgers) (edition) (drawing-switches)
                           (own-settings) settings)))))

(define (submit-input-and-settings!)
  (when (and (live?) (not (input-taken?)))
    (submit-queued!)
    (submit-settings!)))

(define (stop-following-if-taken-over!)
  (unless (or (forked?) (input-taken?))
    (yield-to-player!)))

(define-sequence (steps-before)
  seal-edits!                           ;of Scheme's objects
  stop-following-if-taken-over!
  feed-replay!
  submit-input-and-settings!
  take-outside-results!)                ;of rules on a thread or in a monitor

;;; Within: all of these happen, or none.  A step that runs the user's code ends by calling
;;; `end-stage', where `check-determinism' compares its two runs.

(define (end-stage tick activity)
  (let ((after-stage (tick-after-stage tick)))
    (when after-stage
      (after-stage activity))))

(define (count-tick! tick)
  (call-changing-clock advance-clock!)
  (set-tick-first! tick (first-tick?)))

(define (read-input! tick)
  (take-input!))

(define (skip-failures! tick)
  (unless (null? (tick-failures tick))
    (for-each (match-lambda ((culprit . fault) (skip-failed! culprit fault)))
              (tick-failures tick))))

(define (run-unless-failed! system tick)
  (unless (assq system (tick-failures tick))
    (run-system! system)
    (end-stage tick (definition-activity system))))

(define (run-start-systems! tick)
  (when (tick-first? tick)
    (for-each-active-system (lambda (system) (run-unless-failed! system tick)) 'start)))

(define (failure-test tick)
  (lambda (definition) (assq definition (tick-failures tick))))

(define (enter-mode-if-none! tick)
  (enter-first-mode! (failure-test tick)))

(define (run-update-systems! tick)
  (run-schedule! (lambda (system) (run-unless-failed! system tick))
                 (and (null? (tick-failures tick)) (not (tick-after-stage tick))
                      (not (profiling?)))))

(define scripts-activity (make-activity "the scripts" #f))

(define-syntax-rule (with-scripts tick body)
  (unless (%agenda-empty? %scripts)
    (profiled 'scripts body)
    (end-stage tick scripts-activity)))

(define (give-scripts-turns! tick)
  (with-scripts tick (run-scripts! (tick-failures tick))))

(define (give-new-scripts-turns! tick)
  (with-scripts tick (run-new-scripts! (tick-failures tick))))

(define (follow-parents! tick)
  (place-children!))

(define rules-activity (make-activity "the rules" #f))

(define (match-rules! tick)
  (send-outside-report!)
  (run-rules! (tick-first? tick) (tick-before tick))
  (end-stage tick rules-activity))

(define repairs-activity (make-activity "the repairs" #f))

(define (make-repairs! tick)
  (when (any-requests?)
    (profiled 'repairs
      (let ((made (run-repairs! tick!)))
        (unless (null? made)
          (note-repairs-made! made (tick-before tick))
          (place-children!))))
    (end-stage tick repairs-activity)))

(define (move-cameras! tick)
  (when (move-rigs! call-skippably)
    (end-stage tick rigs-activity)))

(define (change-level! tick)
  (when (tick-level tick)
    (enter-level! (tick-level tick) entries-as-played)))

(define (change-mode! tick)
  (when (change-modes! (tick-level tick) (failure-test tick))
    (place-children!)))

(define-sequence (steps-within tick)
  count-tick!
  read-input!
  skip-failures!                        ;in a released game
  run-start-systems!
  enter-mode-if-none!
  run-update-systems!
  give-scripts-turns!
  follow-parents!
  match-rules!
  make-repairs!
  give-new-scripts-turns!               ;that repairs have started
  move-cameras!                         ;after all that may move their targets
  change-level!
  change-mode!)

;;; After: the tick has succeeded.

(define (keep-on-timeline! tick)
  (pass-tick! (tick-before tick)))

(define (check-against-recording! tick)
  (when (tick-replayed? tick)
    (pass-recorded-tick!)))

(define (record-tick! tick)
  (journal-tick! (tick-answers tick)))

(define (check-against-timeline! tick)
  (check-retraced-tick!))

(define (look-at-end! tick)
  (for-each (lambda (look) (look)) (tick-last-looks tick)))

(define (jump-if-asked! tick)
  (when (tick-jump tick)
    ((tick-jump tick))))

(define (end-replay-if-over! tick)
  (when (tick-replayed? tick)
    (finish-replay!)))

(define-sequence (steps-after tick)
  keep-on-timeline!
  check-against-recording!
  record-tick!
  check-against-timeline!               ;if it is being followed
  look-at-end!                          ;for `save-world!'
  jump-if-asked!                        ;by `restart!' or `restore!'
  end-replay-if-over!)

(define (run-effects! tick)
  "Do what TICK has asked for outside the world: sounds, saves and persisted edits."
  (unless (null? (tick-effects tick))
    (call-limited (time-limit)
                  (lambda () (for-each (lambda (effect) (effect)) (tick-effects tick)))
                  raise-fault)))
