;;; One tick: its stages, undoing one that fails, and checking that it repeats.

(define-module (reprise internal tick tick)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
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
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal rules repair-queue)
  #:use-module (reprise internal rules stage)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline diff)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world kept-events)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (tick!
            changed-settings
            ask-for-level!
            ask-for-jump!
            check-determinism))

;; What the running tick has asked to happen when it ends.
(define-record-type <wishes>
  (make-wishes level jump answers)
  wishes?
  (level wished-level set-wished-level!) ;a file
  (jump wished-jump set-wished-jump!)   ;a thunk
  (answers wished-answers set-wished-answers!)) ;for the journal

(define %wishes (make-fluid #f))

(define (ask-for-level! file) (set-wished-level! (fluid-ref %wishes) file))
(define (ask-for-jump! thunk) (set-wished-jump! (fluid-ref %wishes) thunk))

(define rules-activity (make-activity "the rules" #f))
(define repairs-activity (make-activity "the repairs" #f))

(define (in-order failures)
  "Return FAILURES, of which the latest is first, as a replay will have them too."
  (call-with-values (lambda () (partition (compose fault-runaway? cdr) (reverse failures)))
    append))

(define (advance! before failures after-stage)
  "Run a tick from a world like BEFORE, without the FAILURES, an alist from definitions to
faults, and return its wishes.  Call AFTER-STAGE on the activity of each system, of the
rules and of the repairs, when that has run."
  (define wishes (make-wishes #f #f '()))
  (define (run! system)
    (unless (assq system failures)
      (run-system! system)
      (after-stage (definition-activity system))))
  (define (update!)
    (define names '())
    (define (take-turn! system)
      (set! names (cons (definition-name system) names))
      (call-with-kept-events (definition-name system) (lambda () (run! system))))
    (for-each-active-system take-turn! 'update)
    (note-systems-run! names))
  (define (run-stages!)
    (%advance!)
    (take-input!)
    (for-each (match-lambda ((definition . fault) (skip-failed! definition fault)))
              (in-order failures))
    (let ((first? (first-tick?)))
      (when first?
        (for-each-active-system run! 'start))
      (update!)
      (send-outside-report!)
      (run-rules! first?))
    (after-stage rules-activity)
    (profiled 'repairs (note-repairs-made! (run-repairs! tick!)))
    (after-stage repairs-activity)
    (and=> (wished-level wishes) (lambda (file) (enter-level! file entries-as-played))))
  (with-fluids ((%wishes wishes))
    (with-phase 'tick
      (set-wished-answers! wishes (collect-answers before run-stages!))))
  wishes)

(define-setting check-determinism #f ->bool)

(define (advance-twice! before failures)
  "Run a tick on a fork and then in earnest, and raise an error where they part."
  (define rehearsal '())
  (define (stage-now) (cons (%world-hash #f) (snapshot)))
  (define (compare activity)
    (match rehearsal
      (((hash . then) . rest)
       (set! rehearsal rest)
       (unless (= hash (%world-hash #f))
         (with-activity activity
           (fail "tick ~a came out differently when it was run twice: ~a; keep what \
changes in a component or a resource, not in a variable"
                 (%world-tick #f)
                 (car (append (diff-worlds then (snapshot)) '("the hash differs"))))))
       (release-snapshot! then))))
  (call-on-copy #f (lambda ()
                     (advance! before failures
                               (lambda (_) (set! rehearsal (cons (stage-now) rehearsal))))))
  (set! rehearsal (reverse rehearsal))
  (advance! before failures compare))

;;; Settings.

(define (changed-settings)
  "Return the operations that bring the world's notes up to date with the settings."
  (define (change name value)
    (if (equal? value (note name)) '() `((note ,name ,value))))
  (append (change 'settings (acons 'tick-rate (settings-tick-rate (current-settings))
                                   (setting-values)))
          (change 'drawing (drawing-switches))))

(define (advance-from! before)
  "Run a tick from a world like BEFORE, and return a pair of its wishes and its effects.
In a released game, try again without what fails."
  (define recorded (and (replaying?) (note 'settings)))
  (define (as-recorded setting) (if recorded (setting-ref setting recorded) (setting)))
  (define released? (or (release-mode) (as-recorded release-mode)))
  (define twice? (and (check-determinism) (not (forked?))))
  (define known-runaways (recorded-runaways))
  (let attempt ((failures known-runaways))
    (define (advance-once!)
      (if twice? (advance-twice! before failures) (advance! before failures identity)))
    (define (advance-and-tell!)
      (let ((wishes (if recorded
                        (call-with-settings recorded advance-once! effect!)
                        (advance-once!))))
        (unless (eq? failures known-runaways)
          (set-wished-answers! wishes (append (runaways->answers failures)
                                              (wished-answers wishes))))
        wishes))
    (define (try-again fault)
      (match (and released? (culprit fault))
        ((or #f (? (lambda (definition) (assq definition failures)))) (raise-fault fault))
        (definition
          (let ((spoiled (%copy-world before)))
            (%swap-world! spoiled)
            (%release-world! spoiled))
          (attempt (acons definition fault failures)))))
    (call-limited (max (time-limit) (as-recorded time-limit))
                  (lambda () (call-holding-effects advance-and-tell!))
                  try-again)))

(define (tick!)
  "Run one tick.  However it fails to reach its end, the world is as it was."
  (before-tick!)
  (unless (or (forked?) (replaying?))
    (for-each submit! (changed-settings)))
  (take-outside-results!)
  (let ((before (%copy-world #f))
        (outcome #f))
    (unwind-protect (set! outcome
                          (call-keeping-world before (lambda () (advance-from! before))))
      (unless outcome
        (%swap-world! before)
        (%release-world! before)))
    (match outcome
      ((wishes . effects)
       ;; A guard around the caller must not stop the books half kept.
       (call-with-blocked-asyncs
        (lambda ()
          (pass-tick! before)
          (after-tick! (wished-jump wishes) (wished-answers wishes))))
       (unless (null? effects)
         (call-limited (time-limit)
                       (lambda () (for-each (lambda (effect) (effect)) effects))
                       raise-fault))))))
