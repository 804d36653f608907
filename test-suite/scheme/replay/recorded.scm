;;; `recorded' and the clocks give the same in a replay, and in a tick that is run again.

(use-modules (ice-9 copy-tree)
             (ice-9 exceptions) (ice-9 match) (ice-9 threads) (reprise)
             (reprise internal replay recording) (reprise profile) (scheme time)
             (srfi srfi-1) ((srfi srfi-19) #:prefix srfi:) (srfi srfi-64) (support harness))

(test-begin "recorded")

;; What is outside the world: an environment variable, which counts its own reads.
(define (reads) (string->number (getenv "READS")))
(define (read-outside!)
  (setenv "READS" (number->string (+ (reads) 1)))
  (reads))

(define-resource seen (all value '()))
(define (all-seen) (copy-tree (reverse (resource-ref seen 'all))))
(define (see! value) (resource-set! seen 'all (cons value (resource-ref seen 'all))))

(define reader (const #f))
(define follower (const #f))
(define-system look () (see! (reader)))
(define-system follow () (follower))

(define* (start! read #:optional (follow (const #f)))
  (set! reader read)
  (set! follower follow)
  (setenv "READS" "0")
  (restart!))

(define (record ticks)
  "Return a recording of TICKS that has been through a file."
  (start-recording!)
  (step! ticks)
  (save-recording (stop-recording!) (in-scratch "played.recording"))
  (load-recording (in-scratch "played.recording")))

(define (play-out!)
  (while (eq? (recorder-state) 'replaying)
    (step!)))

(define* (test-replays name recording #:optional (expected (all-seen)))
  "Test that play has seen what is EXPECTED, and that RECORDING does too, with no reads."
  (define (state) (list (all-seen) (world-hash) (reads)))
  (let ((played (state)))
    (test-equal name (list expected played #f)
      (begin (replay! recording)
             (play-out!)
             (list (car played) (state) (replay-divergence))))))

(define (counted) (recorded (read-outside!)))

(start! (lambda () (list (counted) (counted))))
(define counting (record 3))
(test-replays "a replay does not evaluate it" counting '((1 2) (3 4) (5 6)))

(test-equal "nor after seeking back" '(((1 2) (3 4) (5 6)) 6)
  (begin (replay! counting) (step! 2) (seek! 1) (play-out!) (list (all-seen) (reads))))

(set! reader (lambda () (list (counted) (counted) (counted))))
(test-equal "changed code that asks for more reads the rest" '((1 2 7))
  (begin (replay! counting) (warnings-of (step!)) (all-seen)))

(start! counted)
(test-equal "live play reads afresh after a rewind" '(1 3)
  (begin (step! 2) (rewind! 1) (step!) (all-seen)))

(test-equal "between ticks it is evaluated" '(4 5) (list (counted) (counted)))

(start! (lambda () (call-with-fork (lambda () (counted)))))
(test-replays "on a fork in a tick" (record 2) '(1 2))

(start! (lambda () (recorded (list (counted) (counted)))) (lambda () (see! (counted))))
(test-replays "inside itself" (record 1) '((1 2) 3))

(start! (lambda ()
          (let ((value (recorded (list (read-outside!)))))
            (set-car! value (* 10 (car value)))
            value)))
(test-replays "a value that the game changes" (record 2) '((10) (20)))

(test-group "a tick that is run again"
  (start! counted)
  (test-replays "by check-determinism" (parameterize ((check-determinism #t)) (record 2))
                '(1 2))

  (start! counted (lambda () (when (even? (counted)) (error "even")) (see! 'odd)))
  (warnings-of
   (test-replays "in release mode, where what was read made a system fail"
                 (parameterize ((release-mode #t)) (record 2))
                 '(1 3)))

  (start! counted (lambda () (when (getenv "BROKEN") (error "broken"))))
  (setenv "BROKEN" "yes")
  (start-recording!)
  (error-of (step!))
  (error-of (step!))
  (unsetenv "BROKEN")
  (step! 2)
  (test-replays "after it has failed" (stop-recording!) '(1 2))

  (start! counted (lambda () (error "broken")))
  (error-of (step!)))
(set! follower (const #f))
(test-equal "but not after a fix" '(2) (begin (step!) (all-seen)))

(test-group "an error in it"
  (for-each (match-lambda
              ((name raise! expected)
               (start! (lambda ()
                         (guard (error ((symbol? error) error)
                                       (else (exception-kind error)))
                           (recorded (begin (read-outside!) (raise!))))))
               (test-replays name (record 1) (list expected))))
            `(("with a key" ,(lambda () (open-input-file (in-scratch "none"))) system-error)
              ("of a datum" ,(lambda () (raise-exception 'oops)) oops)
              ("of a record" ,(lambda () (raise-exception (make-error))) reprise-error)))
  (start! (lambda () (recorded (if (= (read-outside!) 1) (error "not yet") 'ready))))
  (test-match "has its place" "recorded.scm:[0-9]+: system `look': not yet"
    (error-of (step!)))
  (test-equal "is not kept by a tick that fails" '(ready) (begin (step!) (all-seen))))

(define-event ping)
(define-repair note-down (value) (see! value))
(define-set overlay #:draw? #t)

(test-group "mistakes"
  (for-each (match-lambda
              ((name pattern read)
               (start! read)
               (test-refused name (string-append "recorded.scm:[0-9]+: .*" pattern)
                 (step!))))
            `(("a value that is not plain" "`recorded' keeps only plain data.*procedure car"
               ,(lambda () (recorded (list car))))
              ("changing the world" "`recorded' cannot change the world"
               ,(lambda () (recorded (spawn!))))
              ("asking for a repair" "`recorded' cannot change the world"
               ,(lambda () (recorded (repair! note-down 1))))
              ("switching a drawing set" "`recorded' cannot change the world"
               ,(lambda () (recorded (disable! 'overlay))))
              ("restarting" "`restart!' cannot be done"
               ,(lambda () (recorded (restart!))))))
  (start! (lambda () (do ((i 0 (+ i 1))) ((= i 3) i) (recorded (make-string 6000000 #\x)))))
  (test-refused "too much in one tick" "system `look' has more than 16 MB from `recorded'"
    (step!)))

(define-rule echo (when (p ping))
  (then (repair! note-down (list (counted) (random 1000000)))))
(start! (lambda ()
          (emit! (ping))
          (list (recorded (random 1000000)) (look-back 1 (lambda () (random 1000000))))))
(test-replays "in a rule, whose random numbers are not taken by what a replay skips"
              (record 3))
(undefine! 'echo)

(test-group "clocks"
  (define (call-later thunk)
    "Call THUNK in another second, and another time zone."
    (let ((then (current-time)))
      (while (= then (current-time))
        (usleep 10000)))
    (setenv "TZ" "XYZ-5")
    (tzset)
    (thunk))
  (define (nanoseconds type)
    (srfi:time-nanosecond (srfi:current-time type)))
  (define clocks
    (list current-time gettimeofday get-internal-real-time get-internal-run-time times
          current-second current-jiffy srfi:current-julian-day
          (lambda () (map nanoseconds (list srfi:time-utc srfi:time-tai srfi:time-process)))
          (lambda () (srfi:date->string (srfi:current-date) "~4"))
          (lambda () (mktime (gmtime 0)))))
  (start! (lambda () (map (lambda (clock) (clock)) clocks)))
  (let ((recording (record 2)))
    (test-approximate "tell the time" (current-time) (caar (all-seen)) 1000)
    (call-later (lambda () (test-replays "replay" recording))))

  (define (answers-in recording)
    (count (match-lambda (('answer . _) #t) (_ #f))
           (vector->list (recording-items recording))))
  (start! (lambda () (apply + (list-tabulate 10000 (lambda (_) (current-jiffy))))))
  (test-equal "are one item however often they are polled" 1 (answers-in (record 1)))
  (start! (lambda () (or (forked?) (call-with-fork (lambda () (step! 2) #t)))))
  (test-equal "are not recorded as the engine reads them" 0 (answers-in (record 1)))
  (start! (lambda () (pair? (join-thread (begin-thread (gettimeofday))))))
  (test-equal "or as another thread does" 0 (answers-in (record 1))))

(start! (const #f))
(define-component stamp (at f64) (odd? bool))
(define (jiffy) (get-internal-real-time))
(define-system mark ((s stamp))
  (set! s.odd? (not s.odd?))
  (when s.odd?
    (set! s.at (+ s.at (random 1.0) (jiffy) (recorded (read-outside!))))))

(spawn-many! 10 stamp)
(spawn-many! 10 (stamp #:odd? #t))
(let ((recording (with-tier 'native (record 3))))
  (test-equal "a kernel reads once for each row" '(native 30)
    (list (system-tier 'mark) (reads)))
  (for-each (lambda (tier)
              (with-tier tier (test-replays (format #f "in the tier ~a" tier) recording)))
            tiers))

(test-end)
