;;; Drawing a frame: the drawing systems, and over them any error.

(define-module (reprise internal frame)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal core)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal futures)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal settings)
  #:use-module (reprise internal systems)
  #:use-module (reprise internal time)
  #:use-module (reprise internal watcher)
  #:use-module (srfi srfi-1)
  #:export (open-window!
            draw-frame!))

(define (window-spec)
  (let ((settings (current-settings)))
    (cons (settings-title settings) (settings-size settings))))

(define (open-window! off-screen?)
  "Open the window, and return true if it is on a screen."
  (apply %open-window (append (window-spec) (list off-screen?))))

(define (wrap text columns)
  "Return TEXT as lines of at most COLUMNS, broken at spaces where it can be."
  (append-map (lambda (line)
                (let loop ((line line))
                  (if (<= (string-length line) columns)
                      (list line)
                      (let ((end (or (string-rindex line #\space 1 (+ columns 1)) columns)))
                        (cons (string-take line end)
                              (loop (string-trim (string-drop line end))))))))
              (string-split text #\newline)))

(define (without-folder message)
  (match (string-match "^/[^:]*/" message)
    (#f message)
    (folder (match:suffix folder))))

(define (draw-banner fault advice width)
  (define size (max 10 (min 24 (quotient width 48))))
  (define margin size)
  (match (%text-cell size)
    ((letter . line)
     (let* ((columns (max 8 (quotient (- width (* 2 margin)) letter)))
            (message (without-folder (fault-message fault)))
            (lines (wrap (string-take message (min (string-length message) (* 8 columns)))
                         columns))
            (advice (wrap advice columns))
            (below (+ margin (* line (length lines)) (quotient line 2)))
            (height (+ below (* line (length advice)) margin)))
       (%look-at 0 0)
       (%draw-box 0 0 width height #x2a0e14 0.94)
       (%draw-box 0 height width 2 #xff5566 1)
       (%draw-text (string-join lines "\n") margin margin size #xffffff 1)
       (%draw-text (string-join advice "\n") margin below size #xff9aa4 1)))))

(define (show-fault fault advice)
  ;; With no font there is no banner, but the terminal has the message.
  (call-catching (lambda () (draw-banner fault advice (cadr (window-spec)))) (const #f)))

;; Systems that have failed since the game last ran.  The rest go on drawing.
(define failed '())

(define (draw-system system on-fault)
  (unless (memq system failed)
    (call-guarded (time-limit)
                  (lambda () (with-phase 'draw (run-system! system)))
                  (lambda (fault)
                    (set! failed (cons system failed))
                    (on-fault fault)))))

(define (draw-frame! on-fault)
  "Draw and show a frame, and return the number of draw calls that it took.  Call
ON-FAULT on the fault of any system that fails."
  (unless (current-fault)
    (set! failed '()))
  (apply %begin-frame (window-spec))
  (for-each (lambda (system) (draw-system system on-fault)) (systems-of-stage 'draw))
  (draw-future!)
  (cond ((current-fault)
         => (lambda (fault) (show-fault fault "Paused. Evaluate a fix, and play goes on.")))
        ((current-complaint)
         => (lambda (fault) (show-fault fault "Not loaded. The game runs on as it was."))))
  (%end-frame))
