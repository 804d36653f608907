;;; Drawing a frame: each view's systems, and over them the future, tools and any error.

(define-module (reprise internal draw picture)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw audit)
  #:use-module (reprise internal draw pens)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw text)
  #:use-module (reprise internal draw tool-overlay)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick hot-reload)
  #:use-module (srfi srfi-1)
  #:export (draw-picture!
            draw-sets!
            main-sight
            frame-presenter
            draw-frame!
            save-screenshot))

;;; The banner.

(define longest-message 500)

(define (without-folder message)
  (match (string-match "^/[^:]*/" message)
    (#f message)
    (folder (match:suffix folder))))

(define (draw-banner fault advice)
  (let* ((width (third (whole-area)))
         (size (max 10 (min 24 (quotient width 44))))
         (style (list #:size size #:width (- width (* 2 size))))
         (height-of (lambda (text)
                      (receive (_ height) (apply text-size text style) height)))
         (message (without-folder (fault-message fault)))
         (message (string-take message (min (string-length message) longest-message)))
         (below (+ (* 1.5 size) (height-of message)))
         (height (round (+ below (height-of advice) size))))
    (draw-rectangle 0 0 width height #x2a0e14 #:alpha 0.94)
    (draw-rectangle 0 height width 2 #xff5566)
    (apply draw-text message size size #xffffff style)
    (apply draw-text advice size below #xff9aa4 style)))

(define (draw-any-banner)
  (cond ((current-fault)
         => (lambda (fault)
              (draw-banner fault "Paused. Evaluate a fix, and play goes on.")))
        ((reload-fault)
         => (lambda (fault)
              (draw-banner fault "Not loaded. The game runs on as it was.")))))

;;; The future.

;; The area and the first camera of this frame.  Later ones are likely to be for a map.
(define first-sight #f)
(define (main-sight) first-sight)

(add-hook! camera-hook
           (lambda (camera)
             (unless first-sight
               (set! first-sight (list (or (current-area) (whole-area)) camera)))))

(define (draw-future)
  (define (draw-dots path radius color)
    (for-each (match-lambda ((x y) (draw-circle x y radius color))) path))
  (match (append (take-shown-paths!) (or first-sight (list (whole-area) #f)))
    ((() () . _) #t)
    ((past path area camera)
     (%with-view area
                 (lambda ()
                   (with-camera camera
                     (draw-lines past #x101020 #:width 3)
                     (draw-lines past #x40d8ff #:width 1.5)
                     (draw-dots path 3 #x101020)
                     (draw-dots path 2 #xff40c0)))))))

;;; The frame.

;; Systems and views that have failed since the game last ran.  The rest go on drawing.
(define failed '())

(define (attempt definition on-fault thunk)
  (unless (memq definition failed)
    (call-limited (time-limit) thunk
                  (lambda (fault)
                    (set! failed (cons definition failed))
                    (on-fault fault)))))

(define (draw-systems systems on-fault)
  (call-untimed
   (lambda ()
     (for-each (lambda (system)
                 (when (active? system)
                   (attempt system on-fault (lambda () (run-system! system)))))
               systems))))

(define (draw-sets! sets on-fault)
  "Run the drawing systems of SETS, a list of names."
  (draw-systems (filter (lambda (system) (memq (member-set (definition-value system)) sets))
                        (game-systems))
                on-fault))

(define (draw-picture! on-fault)
  "Draw all that the player sees."
  (define (draw-view view)
    (attempt view on-fault
             (lambda ()
               (call-in-view view
                             (lambda () (draw-systems (view-systems view) on-fault))))))
  (set! first-sight #f)
  (call-auditing (lambda ()
                   (match (definitions 'view)
                     (() (draw-systems (game-systems) on-fault))
                     (views (for-each draw-view views)))))
  (draw-future)
  (draw-tools-over-game! first-sight on-fault)
  (draw-any-banner))

;; #f, or a procedure to be called in place of showing the game's picture alone.
(define frame-presenter (make-parameter #f))

(define (draw-frame! on-fault)
  "Draw and show a frame, and return the number of draw calls that it took.  Call
ON-FAULT on the fault of any system or view that fails."
  (unless (current-fault)
    (set! failed '()))
  (let ((calls (if (frame-presenter)
                   ((frame-presenter) on-fault)
                   (show-frame! (lambda () (draw-picture! on-fault))
                                #:fine? (or (current-fault) (reload-fault))))))
    (make-frame-edits! on-fault)
    calls))

(define (save-screenshot file)
  "Draw a frame, and write it to the PNG FILE.  A tick does so once it has ended."
  (unless (string? file)
    (fail "expected the name of a file, but got ~s" file))
  (effect! (lambda ()
             (ensure-window!)
             (set! failed '())
             (draw-frame! raise-fault)
             (save-frame file))))
