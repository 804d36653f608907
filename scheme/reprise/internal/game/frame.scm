;;; The main loop: input, ticks at a fixed rate, sound, a frame, and the REPL's jobs.

(define-module (reprise internal game frame)
  #:use-module (reprise internal audio output)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick controls)
  #:export (report-fault!
            run-in-real-time
            run-ticks))

(define (report-fault! fault)
  "Show FAULT and, unless the game is released, pause for it.  Let a call to `exit' go on."
  (when (fault-quit? fault)
    (raise-fault fault))
  (cond ((release-mode) (report-once fault "play goes on"))
        (else (tell-user (fault-report fault))
              (unless (current-fault)
                (halt! fault)))))

(define (try-tick!)
  (profiled 'ticks (call-catching step! report-fault!)))

(define (draw!)
  (profiled 'drawing (draw-frame! report-fault!)))

(define display-poll-seconds 0.001)

(define (draw-when-ready! deadline)
  "Draw a frame as soon as the display can take one, and serve the mailbox until then.
Draw none if the time DEADLINE comes first, as it does while the window is covered."
  (cond ((%window-ready?) (draw!))
        ((< (now) deadline)
         (serve-mailbox! (min deadline (+ (now) display-poll-seconds)))
         (draw-when-ready! deadline))))

(define (late-seconds)
  "Return how long after the last frame the next may come without being reported."
  (max (* 3 dt) 3/60))

(define (run-in-real-time window?)
  "Run the game until something calls `exit'."
  (when window?
    (resync-input-after-replays!)
    (open-audio!))
  (let frame ((due (now)) (last-start #f) (part-tick 0))
    (when window?
      (take-player-input!))
    (let* ((start (now))
           (owed (max 1 (+ 1 (inexact->exact (floor (/ (- start due) dt))))))
           (most (most-ticks-a-frame))
           (next (if (and (<= owed most) (< due (+ start dt)))
                     (+ due (* owed dt))
                     (+ start dt)))
           (ticks (+ part-tick (* (min owed most) (game-speed)))))
      (when (and last-start (not (paused?)) (<= (game-speed) 1)
                 (> (- start last-start) (late-seconds)))
        (report! 'late-frame #:seconds (- start last-start)))
      (do ((left (floor ticks) (- left 1)))
          ((or (= left 0) (paused?) (> (- (now) start) (* most dt))))
        (resync-input-after-jump!)
        (try-tick!))
      (when (paused?)
        (take-findings!))
      (when window?
        (profiled 'sound (update-audio!))
        (draw-when-ready! next))
      (end-profiled-frame!)
      (force-output (current-output-port))
      (serve-mailbox! next)
      (frame next (and (not (paused?)) start) (- ticks (floor ticks))))))

(define (run-ticks count window?)
  "Run COUNT ticks as fast as possible, or until one fails."
  (let loop ((left count) (next-frame 0))
    (when (and (> left 0) (not (current-fault)))
      (try-tick!)
      (if (< (now) next-frame)
          (loop (- left 1) next-frame)
          (begin
            (when window?
              (take-player-input!)
              (draw!))
            (end-profiled-frame!)
            (serve-mailbox! 0)
            (loop (- left 1) (+ (now) 0.1)))))))
