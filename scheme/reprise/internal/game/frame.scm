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
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal systems profiler)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal tracking pruning)
  #:use-module (srfi srfi-9)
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

;;; Pacing.

(define-record-type <frame>
  (make-frame window? start gap ticks next)
  frame?
  (window? frame-window?)
  (start frame-start)                   ;a time, in seconds
  (gap frame-gap)                       ;since the last began, or #f if time was stopped
  (ticks frame-ticks)                   ;that are due; a fraction is left for the next
  (next frame-next))                    ;the time at which the next is due

(define (plan-frame window? due last-start part-tick)
  "Return the frame that starts now, and was DUE at that time."
  (let* ((start (now))
         (owed (max 1 (+ 1 (inexact->exact (floor (/ (- start due) (tick-length)))))))
         (most (most-ticks-a-frame)))
    (make-frame window? start (and last-start (- start last-start))
                (+ part-tick (* (min owed most) (game-speed)))
                (if (and (<= owed most) (< due (+ start (tick-length))))
                    (+ due (* owed (tick-length)))
                    (+ start (tick-length))))))

;;; The steps.

(define (poll-input! frame)
  (when (frame-window? frame)
    (take-player-input!)))

(define (emit-if-late! frame)
  (let ((gap (frame-gap frame)))
    (when (and gap (not (paused?)) (<= (game-speed) 1)
               (> gap (max (* 3 (tick-length)) 3/60)))
      (emit-engine-event! 'late-frame #:seconds gap))))

(define (run-due-ticks! frame)
  (let ((deadline (+ (frame-start frame) (* (most-ticks-a-frame) (tick-length)))))
    (do ((left (floor (frame-ticks frame)) (- left 1)))
        ((or (= left 0) (paused?) (> (now) deadline)))
      (resync-input-after-jump!)
      (try-tick!))))

(define (hear-rules-while-paused! frame)
  (when (paused?)
    (take-late-violations!)))

(define (update-sound! frame)
  (when (frame-window? frame)
    (profiled 'sound (update-audio!))))

(define display-poll-seconds 0.001)

(define (draw-when-ready! frame)
  "Draw as soon as the display can take a picture, and serve the REPL until then.  Draw
nothing if the next frame is due first, as it is while the window is covered."
  (cond ((not (frame-window? frame)) #t)
        ((%window-ready?) (draw!))
        ((< (now) (frame-next frame))
         (serve-mailbox! (min (frame-next frame) (+ (now) display-poll-seconds)))
         (draw-when-ready! frame))))

(define (end-frame! frame)
  (end-profiled-frame!)
  (prune-if-due!)
  (force-output (current-output-port)))

(define (serve-until-next! frame)
  (serve-mailbox! (frame-next frame)))

(define frame-steps
  (list poll-input!
        emit-if-late!
        run-due-ticks!
        hear-rules-while-paused!        ;those on a thread or in a monitor
        update-sound!
        draw-when-ready!
        end-frame!
        serve-until-next!))             ;REPL clients, and reloads of saved files

(define (run-in-real-time window?)
  "Run the game until something calls `exit'."
  (when window?
    (resync-input-after-replays!)
    (open-audio!))
  (let loop ((frame (plan-frame window? (now) #f 0)))
    (for-each (lambda (step) (step frame)) frame-steps)
    (loop (plan-frame window? (frame-next frame) (and (not (paused?)) (frame-start frame))
                      (- (frame-ticks frame) (floor (frame-ticks frame)))))))

(define (run-ticks count window?)
  "Run COUNT ticks as fast as possible, or until one fails."
  (let loop ((left count) (next-frame 0))
    (when (and (> left 0) (not (current-fault)))
      (parameterize ((breakpoints-enabled? #f))
        (try-tick!))
      (if (< (now) next-frame)
          (loop (- left 1) next-frame)
          (begin
            (when window?
              (take-player-input!)
              (draw!))
            (end-profiled-frame!)
            (serve-mailbox! 0)
            (loop (- left 1) (+ (now) 0.1)))))))
