;;; The main loop, and one frame of it, step by step.

(define-module (reprise internal game frame)
  #:use-module (reprise internal audio output)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:autoload (reprise internal debug stop-text) (stop->text)
  #:autoload (reprise internal debug stops) (stop-at-error!)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal draw interpolation)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal game pacing)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal tracking pruning)
  #:export (handle-fault!
            run-in-real-time
            run-ticks))

(define (handle-fault! fault)
  "Show FAULT and, unless the game is released, pause for it.  Let a call to `exit' go on."
  (when (fault-quit? fault)
    (raise-fault fault))
  (cond ((release-mode) (show-fault-once fault "play goes on"))
        (else (tell-user (fault->string fault))
              (unless (current-fault)
                (halt! fault)))))

(define (handle-failed-tick! fault)
  (handle-fault! fault)
  (when (and (eq? fault (current-fault)) (not (fault-runaway? fault)))
    (call-catching (lambda ()
                     (and=> (stop-at-error!)
                            (lambda (stop) (tell-user (stop->text stop 5)))))
                   (lambda (other)
                     (warn-user "its frames cannot be shown: ~a" (fault-message other))))))

(define (try-tick!)
  (profiled 'ticks (call-catching step! handle-failed-tick!)))

(define (draw!)
  (profiled 'drawing (draw-frame! handle-fault!)))

;;; The steps.  Each takes a frame of pacing.scm, and whether there is a window.

(define (poll-input! frame window?)
  (when window?
    (take-player-input!)))

(define (emit-if-late! frame window?)
  (let ((gap (frame-gap frame)))
    (when (and gap (not (paused?)) (<= (game-speed) 1)
               (> gap (max (* 3 (tick-length)) 3/60)))
      (emit-engine-event! 'late-frame #:seconds gap))))

(define (run-due-ticks! frame window?)
  (let ((deadline (+ (frame-start frame) (* (most-ticks-a-frame) (tick-length)))))
    (do ((left (frame-ticks frame) (- left 1)))
        ((or (= left 0) (paused?) (> (now) deadline)))
      (resync-input-after-jump!)
      (when window?
        (remember-world!))
      (try-tick!)))
  (when (paused?)
    (forget-worlds!)))

(define (hear-rules-while-paused! frame window?)
  (when (paused?)
    (take-late-violations!)))

(define (update-sound! frame window?)
  (when window?
    (profiled 'sound (update-audio!))))

(define (draw-if-ready! frame window?)
  "Draw nothing if the display cannot take a picture, as while the window is covered."
  (when (and window? (%window-ready?))
    (frame-drawn! frame)
    (parameterize ((wanted-lag (frame-lag frame)))
      (draw!))))

(define (end-frame! frame window?)
  ;; To the profiler, ticks that a slow display has skipped are part of the next frame.
  (unless (< 0 (time-since-drawn frame) 1/4)
    (end-profiled-frame!))
  (prune-if-due!)
  (force-output (current-output-port)))

(define (collect-garbage! frame window?)
  "A collection stops every thread, and now is when there is the most time to spare."
  (%collect-early!))

(define (refresh-seconds)
  "Return the time from one refresh of the display to the next.  One that does not say, or
is so slow that its frames would be late, is taken for 60 Hz."
  (let ((rate (%refresh-rate)))
    (/ 1.0 (if (< rate 48) 60 rate))))

(define (current-pace window?)
  (make-pace (tick-length) (game-speed) (most-ticks-a-frame)
             (and window? (refresh-seconds))))

(define display-poll-seconds 0.0005)

(define (serve-until-next! frame window?)
  (let* ((pace (current-pace window?))
         (latest (latest-start frame pace)))
    (serve-mailbox! (earliest-start frame pace))
    (while (and window? (not (%window-ready?)) (<= (frame-start frame) (now) latest))
      (serve-mailbox! (min latest (+ (now) display-poll-seconds))))))

(define frame-steps
  (list poll-input!
        emit-if-late!
        run-due-ticks!
        hear-rules-while-paused!        ;those on a thread or in a monitor
        update-sound!
        draw-if-ready!
        end-frame!
        collect-garbage!
        serve-until-next!))             ;REPL clients, and reloads of saved files

(define (run-in-real-time window?)
  "Run the game until something calls `exit'."
  (when window?
    (resync-input-after-replays!)
    (open-audio!))
  (parameterize ((prune-in-background? #t))
    (let loop ((frame (first-frame (now))))
      (for-each (lambda (step) (step frame window?)) frame-steps)
      (loop (next-frame frame (current-pace window?) (now) (paused?))))))

(define (run-ticks count window?)
  "Run COUNT ticks as fast as possible, or until one fails."
  (let loop ((left count) (next-draw 0))
    (when (and (> left 0) (not (current-fault)))
      (parameterize ((breakpoints-enabled? #f))
        (try-tick!))
      (if (< (now) next-draw)
          (loop (- left 1) next-draw)
          (begin
            (when window?
              (take-player-input!)
              (draw!))
            (end-profiled-frame!)
            (serve-mailbox! 0)
            (loop (- left 1) (+ (now) 0.1)))))))
