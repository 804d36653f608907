;;; The Time panel: the controls of time, the recorder, and a scrubber over the timeline.

(define-module (reprise internal panels time)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise profile)
  #:use-module (reprise tools)
  #:use-module (reprise ui))

;;; The controls.

(define (toggle! parameter)
  (parameter (not (parameter))))

(define speeds
  '(("1/8×" . 1/8) ("1/4×" . 1/4) ("1/2×" . 1/2) ("1×" . 1)
    ("2×" . 2) ("4×" . 4) ("8×" . 8)))

(define-syntax-rule (control widget hint action ...)
  (let ((clicked? widget))
    (tooltip hint)
    (same-line)
    (when clicked? action ...)))

(define (show-transport)
  (control (button (if (paused?) "Play" "Pause") #:selected? (paused?)) "Stop or start time"
           (if (paused?) (resume!) (pause!)))
  (control (button "Back") "Seek one tick back" (pause!) (rewind! 1))
  (control (button "Step") "Run one tick" (pause!) (step!))
  (control (button "Restart") "Go to the initial state" (restart!))
  (and=> (choice (string-append (number->string (game-speed)) "×")
                 (lambda () (map car speeds)))
         (lambda (speed) (game-speed (assoc-ref speeds speed)))))

(define (show-recorder loop?)
  "Show the recorder's controls, and return whether replays are to loop."
  (define state (recorder-state))
  (define recording? (eq? state 'recording))
  (define replaying? (->bool (memq state '(replaying looping))))
  (define (replay loop?)
    (and=> (if recording? (stop-recording!) (last-recording))
           (lambda (recording) (replay! recording #:loop? loop?) (resume!))))
  (let ((loop? (if replaying? (eq? state 'looping) loop?)))
    (control (button (if recording? "Stop" "Record") #:selected? recording?)
             "Record input and edits"
             (if recording? (stop-recording!) (start-recording!)))
    (control (button "Replay" #:selected? replaying?)
             "Play the last recording under today's code"
             (replay loop?))
    (cond ((checkbox "Loop" loop?) (when replaying? (replay (not loop?))) (not loop?))
          (else loop?))))

;;; The scrubber.

(define mark-colors '((violation . #xff5566) (definition . #xffd24d) (edit . #x5ce08a)))
(define legend "Violations are red, definitions yellow, edits green.")
(define margin 4)

(define (draw-scrubber first last width height)
  (define scale (/ (- width margin margin) (max 1.0 (- last first))))
  (define (x-of tick) (+ margin (* scale (- tick first))))
  (define lane (/ (- height 2.0) (length mark-colors)))
  (draw-rectangle 0 0 width height #x15141f)
  (draw-rectangle margin 0 (* scale (- (current-tick) first)) height #x353357)
  (for-each (match-lambda*
              (((kind . color) index)
               (let ((y (+ 1 (* index lane))))
                 (for-each (lambda (tick) (draw-rectangle (- (x-of tick) 1) y 2 lane color))
                           (timeline-marks kind)))))
            mark-colors (iota (length mark-colors)))
  (draw-rectangle (- (x-of (current-tick)) 1) 0 2 height #xffffff))

(define (show-scrubber first last)
  "Show the timeline from the tick FIRST to LAST, and return the tick that the mouse is
holding, or #f."
  (receive (width room-below) (room)
    (let ((height (max 12 (min 30 room-below))))
      (with-surface ('scrubber width height)
        (draw-scrubber first last width height))
      (match (widget-pointer)
        (#f #f)
        ((x . _)
         (let* ((part (max 0 (min 1 (/ (- x margin) (max 1 (- width margin margin))))))
                (tick (+ first (inexact->exact (round (* part (- last first)))))))
           (tooltip (simple-format #f "Tick ~a.  ~a" tick legend))
           (and (widget-active?) tick)))))))

(define-panel time ((loop? #f) (past? #t) (future? #f) (held #f))
  (show-transport)
  (same-line)
  (set! loop? (show-recorder loop?))
  (control (checkbox "Persist" (persist-mode)) "Edits go to the level too; Alt inverts this"
           (toggle! persist-mode))
  (control (checkbox "Auto-restart" (auto-restart))
           "Restart, or replay, after each definition"
           (toggle! auto-restart))
  (control (checkbox "Past" past?) "Draw where the selected entity has been"
           (set! past? (not past?)))
  (control (checkbox "Future" future?) "Run ahead, and draw where it is going"
           (set! future? (not future?)))
  (receive (first last) (timeline-extent)
    (label (string-append "  tick " (number->string (current-tick))
                          " of " (number->string last))
           #:color dim)
    (and=> (replay-divergence)
           (lambda (tick)
             (same-line)
             (label (string-append "differs from " (number->string tick)) #:color #xffd24d)
             (tooltip "The first tick of this replay that is not as it was recorded")))
    (let ((tick (show-scrubber first last)))
      (when (and tick (not (eqv? tick held)))
        (pause!)
        (seek! tick))
      (set! held tick)))
  (when (or past? future?)
    (trace-entity! (selected-entity) (if past? 120 0) (if future? 90 0))))
