;;; The tick, and the controls of time.

(define-module (reprise internal time)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal input)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal repairs)
  #:use-module (reprise internal rules)
  #:use-module (reprise internal settings)
  #:use-module (reprise internal snapshots)
  #:use-module (reprise internal systems)
  #:export (current-tick
            world-hash
            step!
            restart!
            restore!
            pause!
            resume!
            paused?
            current-fault
            halt!
            clear-fault!))

(define (current-tick)
  "Return the number of the tick that is running, or that ran last."
  (%world-tick #f))

(define (world-hash)
  "Return an integer that is the same for equal worlds, in any process."
  (%world-hash #f))

;;; The tick.

(define (advance!)
  (with-phase 'tick
    (%advance!)
    (take-input!)
    (let ((first? (= (current-tick) 1)))
      (when first?
        (for-each run-system! (systems-of-stage 'start)))
      (for-each run-system! (systems-of-stage 'update))
      (run-rules! first?))
    (run-repairs!)))

;; A jump in time that the running tick has asked for: a thunk, or #f.
(define jump #f)

(define (tick!)
  "Run one tick.  However it fails to reach its end, the world is as it was."
  (let ((before (%copy-world #f))
        (complete? #f))
    (set! jump #f)
    (dynamic-wind
      (const #t)
      (lambda ()
        (call-guarded (time-limit) advance! raise-fault)
        (set! complete? #t))
      (lambda ()
        (unless complete?
          (%swap-world! before))
        (%release-world! before)))
    (when jump
      (jump))))

(define* (step! #:optional (count 1))
  "Run COUNT ticks now.  One that fails is undone, and its error raised."
  (unless (and (exact-integer? count) (>= count 0))
    (fail "expected a number of ticks, but got ~s" count))
  (check-between-ticks "`step!'")
  ;; The first tick is on the caller's clock, so that a loop around `step!' is
  ;; still stopped.
  (when (> count 0)
    (tick!))
  (when (> count 1)
    (call-unhurried (lambda ()
                      (do ((done 1 (+ done 1))) ((= done count))
                        (tick!))))))

;;; Jumps.

(define (jump! what thunk)
  "Call THUNK now, or from a system or a repair when the tick has ended."
  (cond ((eq? (current-phase) 'tick) (set! jump thunk))
        (else (check-between-ticks what)
              (thunk)))
  *unspecified*)

(define (restart!)
  "Return to the initial state, at tick 0."
  (jump! "`restart!'"
         (lambda () (enter-world! (%new-world (settings-seed (current-settings)))))))

(define (restore! snapshot)
  "Make the world what it was when SNAPSHOT was taken."
  (snapshot-world snapshot)
  (jump! "`restore!'"
         (lambda () (enter-world! (%copy-world (snapshot-world snapshot))))))

;;; Whether a running game ticks by itself.

(define paused-by-user? #f)
(define fault #f)

(define (pause!)
  "Stop time, until `resume!'.  The game is still drawn, and `step!' still works."
  (set! paused-by-user? #t))

(define (resume!)
  "Let time go on, also after an error."
  (set! paused-by-user? #f)
  (clear-fault!))

(define (paused?)
  "Return true if time is stopped, by `pause!' or by an error."
  (or paused-by-user? (and fault #t)))

(define (current-fault)
  fault)

(define (halt! cause)
  "Stop time for the fault CAUSE, until the user has had a go at it."
  (set! fault cause))

(define (clear-fault!)
  (set! fault #f))
