;;; The controls of time: stepping, restarting, seeking, forking and pausing.

(define-module (reprise internal tick controls)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal tick state)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline marks)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world operations)
  #:export (check-ticks
            in-tick?
            step!
            restart!
            load-level!
            restore!
            seek!
            rewind!
            call-with-fork
            pause!
            dismiss-fault!
            resume!
            paused?
            current-fault
            halt!
            game-speed
            most-ticks-a-frame
            auto-restart
            code-changed!))

;; Whether a running game ticks by itself.
(define-record-type <clock>
  (make-clock paused? pauses fault)
  clock?
  (paused? clock-paused? set-clock-paused!) ;by the user
  (pauses clock-pauses set-clock-pauses!) ;how many times that has been asked for
  (fault clock-fault set-clock-fault!)) ;that has stopped it, or #f

(define clock (make-clock #f 0 #f))

(define (check-ticks count)
  (unless (and (exact-integer? count) (>= count 0))
    (fail "expected a number of ticks, but got ~s" count)))

(define (in-seconds seconds)
  (+ (get-internal-real-time) (* seconds internal-time-units-per-second)))

(define (run-until count deadline)
  "Run COUNT ticks, or as many as it takes to pass DEADLINE.  Return how many are left."
  (cond ((= count 0) 0)
        (else (tick!)
              (if (< (get-internal-real-time) deadline)
                  (run-until (- count 1) deadline)
                  (- count 1)))))

(define (called-off?)
  (let ((before (clock-pauses clock)))
    (unless (forked?)
      (serve-mailbox! 0))
    (> (clock-pauses clock) before)))

(define* (step! #:optional (count 1))
  "Run COUNT ticks now.  One that fails is undone, and its error raised."
  (check-ticks count)
  (check-between-ticks "`step!'")
  (call-holding (lambda () (run-ticks! count)))
  *unspecified*)

(define (run-ticks! count)
  ;; The first moments are on the caller's clock, so that a loop around `step!' is
  ;; still stopped.  After them, other clients get a turn, and may call it off.
  (let ((left (run-until count (if (under-play?) +inf.0 (in-seconds (/ (time-limit) 8))))))
    (unless (= left 0)
      (call-untimed
       (lambda ()
         (let loop ((left left))
           (unless (or (= left 0) (called-off?))
             (loop (run-until left (in-seconds 0.05))))))))))

;;; Jumps.  One that a tick asks for is made when the tick has ended.  It is part
;;; of play, so a recording goes on through it and a replay makes it again.

(define (in-tick? what)
  (or (eq? (current-phase) 'tick)
      (begin (check-between-ticks what) #f)))

(define* (restart! #:optional level)
  "Return to the initial state, at tick 0.  With the file LEVEL, start there from now on."
  (let ((later? (in-tick? "`restart!'"))
        (choice (if level (choose-start (find-level-file level)) (note 'start)))
        (seed (observing seed (starting-seed))))
    (cond (later? (let ((in-replay? (replaying?)))
                    (ask-for-jump! (lambda () (start-over! choice seed in-replay?)))))
          (else (start-over! choice seed #f)
                (journal! (list 'restart choice seed))))
    *unspecified*))

(define (load-level! file)
  "At the end of this tick, replace the entities with those of the level in FILE."
  (let* ((later? (in-tick? "`load-level!'"))
         (file (read-level! (find-level-file file))))
    (cond (later? (ask-for-level! file))
          (else (enter-level! file entries-as-played)
                (journal! (list 'load-level file))))
    *unspecified*))

(define (restore! snapshot)
  "Make the world what it was when SNAPSHOT was taken."
  (snapshot-world snapshot)
  (if (in-tick? "`restore!'")
      (ask-for-jump! (lambda ()
                       (enter-snapshot! snapshot (acons 'rewound? #f (current-cursors)))))
      (enter-snapshot! snapshot `((start . ,(note 'start)) (rewound? . #t) ,@no-cursors)))
  *unspecified*)

(define (seek! tick)
  "Move along the timeline to the tick kept that is nearest to TICK, and return that."
  (unless (exact-integer? tick)
    (fail "expected the number of a tick, but got ~s" tick))
  (check-between-ticks "`seek!'")
  (enter-tick! tick)
  (current-tick))

(define (rewind! count)
  "Seek COUNT ticks back."
  (check-ticks count)
  (seek! (- (current-tick) count)))

(add-hook! violation-hook
           (lambda (violation)
             (when (= (violation-tick violation) (current-tick)) ;unless that tick jumped
               (add-mark! 'violation (current-tick)))))

(define (call-with-fork thunk)
  "Call THUNK on a copy of the world that is then thrown away, and return its values."
  (seal-edits!)
  (let* ((in-play? (memq (current-phase) '(tick rule)))
         (input (if (or in-play? (forked?) (replaying?))
                    '()
                    (append (changed-settings) (waiting-input)))))
    (call-keeping-results (lambda (thunk) (call-on-copy #f thunk))
                          (lambda ()
                            ;; Play could not see the input to come when it was recorded.
                            (when in-play?
                              (set-note! 'replay #f))
                            (for-each perform! input)
                            (thunk)))))

;;; Pausing.

(define (pause!)
  "Stop time, until `resume!'.  The game is still drawn, and `step!' still works."
  (unless (forked?)
    (set-clock-pauses! clock (+ (clock-pauses clock) 1))
    (set-clock-paused! clock #t)))

(define (dismiss-fault!)
  "Turn a stop at an error into a pause, as for a look at what led to it."
  (when (clock-fault clock)
    (set-clock-fault! clock #f)
    (pause!)))

(define (resume!)
  "Let time go on, also after an error."
  (unless (forked?)
    (set-clock-paused! clock #f)
    (set-clock-fault! clock #f)))

(define (paused?)
  "Return true if time is stopped, by `pause!' or by an error."
  (observing paused? (or (clock-paused? clock) (->bool (clock-fault clock)))))

(define (current-fault)
  (clock-fault clock))

(define (halt! cause)
  "Stop time for the fault CAUSE, until the user has tried a fix."
  (set-clock-fault! clock cause))

(define-setting game-speed 1
  (lambda (speed)
    (unless (and (real? speed) (<= 1/8 speed 8))
      (fail "the speed is a number from 1/8 to 8, not ~s" speed))
    speed))

(define (most-ticks-a-frame)
  "Return how many ticks a frame may run at normal speed.  A game that is further behind
slows down instead of catching up."
  (max 8 (seconds 8/60)))

(define-setting auto-restart #f ->bool)

(define (code-changed!)
  (set-clock-fault! clock #f)           ;this may be the fix
  (add-mark! 'definition (current-tick))
  (run-hook code-hook)
  (when (and (auto-restart) (not (recording?)))
    (if (last-recording) (replay-again!) (restart!))))
