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
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules repair-queue)
  #:use-module (reprise internal rules stage)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick attempt)
  #:use-module (reprise internal tick state)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world kept-events)
  #:use-module (reprise internal world object-edits)
  #:export (tick!
            changed-settings))

(define (tick!)
  "Run one tick.  However it fails to reach its end, the world is as it was."
  (for-each (lambda (step) (step)) steps-before)
  (let ((tick (attempt-tick! (lambda (tick) (run-each steps-within tick)))))
    ;; A watchdog around the caller must not stop these half way.
    (call-with-blocked-asyncs (lambda () (run-each steps-after tick)))
    (run-effects! tick)))

(define (run-each steps tick)
  (for-each (lambda (step) (step tick)) steps))

;;; Before: what has come from outside goes into the world, through the journal.

(define (live?)
  (not (or (forked?) (replaying?))))

(define (submit-input!)
  (when (live?)
    (submit-queued!)))

(define (changed-settings)
  "Return the operations that bring the world's notes up to date with the settings."
  (define (change name value)
    (if (equal? value (note name)) '() `((note ,name ,value))))
  (append (change 'settings (acons 'tick-rate (game-tick-rate (current-options))
                                   (setting-values)))
          (change 'drawing (drawing-switches))))

(define (submit-settings!)
  (when (live?)
    (for-each submit! (changed-settings))))

(define steps-before
  (list seal-edits!                     ;of Scheme's objects
        feed-replay!
        submit-input!
        submit-settings!
        take-outside-results!))         ;of rules on a thread or in a monitor

;;; Within: all of these happen, or none.  A step that runs the user's code ends by calling
;;; `tick-after-stage', where `check-determinism' compares its two runs.

(define (count-tick! tick)
  (%advance!)
  (set-tick-first! tick (first-tick?)))

(define (read-input! tick)
  (take-input!))

(define (skip-failures! tick)
  (for-each (match-lambda ((definition . fault) (skip-failed! definition fault)))
            (tick-failures tick)))

(define (run-unless-failed! system tick)
  (unless (assq system (tick-failures tick))
    (run-system! system)
    ((tick-after-stage tick) (definition-activity system))))

(define (run-start-systems! tick)
  (when (tick-first? tick)
    (for-each-active-system (lambda (system) (run-unless-failed! system tick)) 'start)))

(define (run-update-systems! tick)
  (define names '())
  (define (take-turn! system)
    (set! names (cons (definition-name system) names))
    (call-with-kept-events (definition-name system)
                           (lambda () (run-unless-failed! system tick))))
  (for-each-active-system take-turn! 'update)
  (note-systems-run! names))

(define rules-activity (make-activity "the rules" #f))

(define (match-rules! tick)
  (send-outside-report!)
  (run-rules! (tick-first? tick))
  ((tick-after-stage tick) rules-activity))

(define repairs-activity (make-activity "the repairs" #f))

(define (make-repairs! tick)
  (profiled 'repairs (note-repairs-made! (run-repairs! tick!)))
  ((tick-after-stage tick) repairs-activity))

(define (change-level! tick)
  (and=> (tick-level tick) (lambda (file) (enter-level! file entries-as-played))))

(define steps-within
  (list count-tick!
        read-input!
        skip-failures!                  ;in a released game
        run-start-systems!
        run-update-systems!
        match-rules!
        make-repairs!
        change-level!))

;;; After: the tick has succeeded.

(define (keep-on-timeline! tick)
  (pass-tick! (tick-before tick)))

(define (check-against-recording! tick)
  (when (tick-replayed? tick)
    (pass-recorded-tick!)))

(define (record-tick! tick)
  (journal-tick! (tick-answers tick)))

(define (jump-if-asked! tick)
  (and=> (tick-jump tick) (lambda (jump!) (jump!))))

(define (end-replay-if-over! tick)
  (when (tick-replayed? tick)
    (finish-replay!)))

(define steps-after
  (list keep-on-timeline!
        check-against-recording!
        record-tick!
        jump-if-asked!                  ;by `restart!' or `restore!'
        end-replay-if-over!))

(define (run-effects! tick)
  "Do what TICK has asked for outside the world: sounds, saves and persisted edits."
  (unless (null? (tick-effects tick))
    (call-limited (time-limit)
                  (lambda () (for-each (lambda (effect) (effect)) (tick-effects tick)))
                  raise-fault)))
