;;; The Time panel: the controls of time, the recorder, and a scrubber over the timeline.

(define-module (reprise internal panels time)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal base watchdog)
  #:use-module ((reprise internal debug explanations) #:select (violation-lines))
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels scrubber)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise profile)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (reprise watches)
  #:use-module (srfi srfi-1))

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
           (if (paused?) (go-on!) (pause!)))
  (control (button "Back") "Seek one tick back" (scrub! (- (current-tick) 1)))
  (control (button "Step") "Run one tick" (step-on!))
  (control (button "Restart") "Go to the initial state" (restart!))
  (and=> (choice (string-append (number->string (game-speed)) "×")
                 (lambda () (map car speeds)))
         (lambda (speed) (game-speed (assoc-ref speeds speed)))))

(define (show-recorder loop?)
  "Show the recorder's controls, and return whether replays are to loop."
  (define state (recorder-state))
  (define recording? (eq? state 'recording))
  (define replaying? (and (memq state '(replaying looping)) (not (following-until))))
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

;;; Ranges, branches and watches.

(define (save-range range)
  (let ((file (apply simple-format #f "~a/ticks-~a-to-~a.recording" (getcwd) range)))
    (save-recording (apply timeline-recording range) file)
    (string-append "Saved " file)))

(define (show-range scrubber tell!)
  "Show what can be done with the range of SCRUBBER.  TELL! takes the lines that come of
it."
  (and=> (marked-range scrubber)
         (lambda (range)
           (label (apply simple-format #f "~a-~a:" range) #:color dim)
           (same-line)
           (control (button "Loop them") "Play them again and again, under today's code"
                    (apply loop-range! range))
           (control (button "Save") "As a recording, in the working folder"
                    (tell! (list (save-range range))))
           (control (button "Try rules") "Run today's rules over them"
                    (tell! (violation-lines
                            (call-untimed
                             (lambda ()
                               (violations-in (apply timeline-recording range)))))))
           (control (button "×") "Unmark them" (clear-range! scrubber)))))

(define (choose-among text items describe)
  "Return the one of ITEMS that has been chosen, or #f.  Show nothing if there are none."
  (define (options)
    (map (lambda (item number)
           (cons (simple-format #f "~a. ~a" number (describe item)) item))
         items (iota (length items) 1)))
  (and (pair? items)
       (let ((chosen (choice text (lambda () (map car (options))))))
         (same-line)
         (and chosen (assoc-ref (options) chosen)))))

(define (show-branches)
  (and=> (choose-among "Branches" (left-branches)
                       (lambda (branch)
                         (simple-format #f "ticks ~a to ~a" (branch-parting branch)
                                        (branch-end branch))))
         return-to-branch!))

(define (watch-title watch)
  (simple-format #f "~a: ~a" (watch-definition watch) (watch-expression watch)))

(define (show-plot-choice title)
  "Return the title of the watch to plot, which has been TITLE; or #f."
  (match (choose-among "Plot" (if (null? (watches)) '() (cons 'none (watches)))
                       (match-lambda ('none "nothing") (watch (watch-title watch))))
    (#f title)
    ('none #f)
    (watch (watch-title watch))))

(define-panel time ((loop? #f) (past? #t) (future? #f) (scrubber (make-scrubber))
                    (plotted #f) (outcome '()))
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
  (receive (_ last) (timeline-extent)
    (label (string-append "  tick " (number->string (current-tick))
                          " of " (number->string last))
           #:color dim)
    (and=> (replay-divergence)
           (lambda (tick)
             (same-line)
             (label (string-append "differs from " (number->string tick)) #:color #xffd24d)
             (tooltip "The first tick of this replay that is not as it was recorded"))))
  (let ((before outcome))
    (show-branches)
    (set! plotted (show-plot-choice plotted))
    (show-range scrubber (lambda (lines) (set! outcome lines)))
    (when (or (marked-range scrubber) (pair? (left-branches)) (pair? (watches)))
      (label ""))                       ;which ends that row
    (with-popup ('outcome (and (pair? outcome) (not (eq? outcome before))))
      (for-each label outcome)))
  (show-scrubber scrubber
                 (find (lambda (watch) (equal? (watch-title watch) plotted))
                       (if plotted (watches) '())))
  (when (or past? future?)
    (trace-entity! (selected-entity) (if past? 120 0) (if future? 90 0))))
