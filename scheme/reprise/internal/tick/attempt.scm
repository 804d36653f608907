;;; Running the steps of a tick whole or not at all: under the watchdog, and in a replay
;;; under the recorded settings.  With `check-determinism' they run twice.  In a released
;;; game they run again without whatever failed.

(define-module (reprise internal tick attempt)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick state)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline diff)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (check-determinism
            attempt-tick!))

(define-setting check-determinism #f ->bool)

(define (run-twice! run!)
  "Call RUN! on a fork and then on the world, and raise an error where the two differ.  It
takes a procedure to call after each stage."
  (define first-run '())
  (define (stage-now) (cons (world-hash) (snapshot)))
  (define (compare activity)
    (match first-run
      (((hash . then) . rest)
       (set! first-run rest)
       (unless (= hash (world-hash))
         (with-activity activity
           (fail "tick ~a came out differently when it was run twice: ~a; read what \
is outside the world with `recorded'"
                 (%world-tick #f)
                 (car (append (diff-worlds then (snapshot)) '("the hash differs"))))))
       (release-snapshot! then))))
  (call-on-copy #f (lambda ()
                     (run! (lambda (_) (set! first-run (cons (stage-now) first-run))))))
  (set! first-run (reverse first-run))
  (run! compare))

(define (in-order failures)
  "Return FAILURES, of which the latest is first, as a replay will have them too."
  (if (null? failures)
      '()
      (call-with-values
          (lambda () (partition (compose fault-runaway? cdr) (reverse failures)))
        append)))

(define (run-from! before run-steps!)
  "Call RUN-STEPS! on a new tick, in a world like BEFORE, and return that tick."
  (define replayed? (and (current-replay) (replaying?)))
  (define recorded (and replayed? (note 'settings)))
  (define (as-recorded setting) (if recorded (setting-ref setting recorded) (setting)))
  (define released? (or (release-mode) (and recorded (as-recorded release-mode))))
  (define twice? (and (check-determinism) (not (forked?))))
  (define known-runaways (if (%ledger-empty? %answers) '() (recorded-runaways)))
  (define reads (begin-reads! before))
  (let attempt ((failures known-runaways))
    (define stopped
      (if (eq? failures known-runaways) '() (runaways->answers failures)))
    (define (run! after-stage)
      (let ((tick (make-tick before replayed? (in-order failures) after-stage)))
        (define (collect) (collect-answers reads (lambda () (run-steps! tick))))
        (set-tick-answers! tick (append stopped (call-in-tick tick collect)))
        tick))
    (define (run-checked!)
      (if twice? (run-twice! run!) (run! #f)))
    (define (run-as-recorded!)
      (if recorded (call-with-settings recorded run-checked! effect!) (run-checked!)))
    (define (run-holding-effects!)
      (match (call-holding-effects run-as-recorded!)
        ((tick . effects) (set-tick-effects! tick effects) tick)))
    (define (try-again fault)
      (match (and released? (culprit-to-skip fault))
        ((or #f (? (lambda (culprit) (assv culprit failures)))) (raise-fault fault))
        (culprit (let ((spoiled (%copy-world before)))
                   (%swap-world! spoiled)
                   (%release-world! spoiled))
                 (attempt (acons culprit fault failures)))))
    (call-limited (if recorded (max (time-limit) (as-recorded time-limit)) (time-limit))
                  run-holding-effects! try-again)))

(define (attempt-tick! run-steps!)
  "Call RUN-STEPS! on a new tick, and return that.  However it fails to reach its end, the
world is as it was."
  (let ((before (%copy-world #f))
        (system-math? (%use-system-math! (note 'system-math?) #t))
        (tick #f))
    (call-keeping-world before
                        (lambda () (set! tick (run-from! before run-steps!)))
                        (lambda ()
                          (%use-system-math! system-math? #f)
                          (unless tick
                            (%swap-world! before)
                            (%release-world! before))))
    tick))
