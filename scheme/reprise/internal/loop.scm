;;; The main loop: input, ticks at a fixed rate, sound, a frame, and the REPL's jobs.

(define-module (reprise internal loop)
  #:use-module (reprise internal devices)
  #:use-module (reprise internal draw frame)
  #:use-module (reprise internal events)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal mailbox)
  #:use-module (reprise internal meter)
  #:use-module (reprise internal release)
  #:use-module (reprise internal settings)
  #:use-module (reprise internal speakers)
  #:use-module (reprise internal time)
  #:export (report-fault!
            run-in-real-time
            run-ticks))

(define (report-fault! fault)
  "Show FAULT and, unless the game is released, pause for it.  Let a call to `exit' go on."
  (when (fault-quit? fault)
    (raise-fault fault))
  (cond ((release-mode) (report-once fault "play goes on"))
        (else (display (fault-report fault) (current-error-port))
              (force-output (current-error-port))
              (unless (current-fault)
                (halt! fault)))))

(define (try-tick!)
  (metered 'ticks (call-catching step! report-fault!)))

(define (draw!)
  (metered 'drawing (draw-frame! report-fault!)))

;; A game that is further behind than this slows down instead of catching up.  At another
;; `game-speed' these are lengths of time, in each of which more or fewer ticks run.
(define most-ticks-a-frame 8)

;; A frame that comes this many ticks after the last is reported.
(define late 3)

(define (run-in-real-time window?)
  "Run the game until something calls `exit'."
  (when window?
    (take-over-from-replays!)
    (use-speakers!))
  (let frame ((due (now)) (last-start #f) (part-tick 0))
    (when window?
      (take-player-input!))
    (let* ((start (now))
           (owed (max 1 (+ 1 (inexact->exact (floor (/ (- start due) dt))))))
           (next (if (and (<= owed most-ticks-a-frame) (< due (+ start dt)))
                     (+ due (* owed dt))
                     (+ start dt)))
           (ticks (+ part-tick (* (min owed most-ticks-a-frame) (game-speed)))))
      (when (and last-start (not (paused?)) (<= (game-speed) 1)
                 (> (- start last-start) (* late dt)))
        (report! 'late-frame #:seconds (- start last-start)))
      (do ((left (floor ticks) (- left 1)))
          ((or (= left 0) (paused?) (> (- (now) start) (* most-ticks-a-frame dt))))
        (follow-fingers-after-jump!)
        (try-tick!))
      (when window?
        (metered 'sound (update-speakers!))
        (draw!))
      (end-metered-frame!)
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
            (end-metered-frame!)
            (serve-mailbox! 0)
            (loop (- left 1) (+ (now) 0.1)))))))
