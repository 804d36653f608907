;;; Drawing a frame: each view's systems, and over them the selected entity's paths, the
;;; tools and any error banner.

(define-module (reprise internal draw picture)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug on-screen)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw audit)
  #:use-module (reprise internal draw banner)
  #:use-module (reprise internal draw framing)
  #:use-module (reprise internal draw interpolation)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw targets)
  #:use-module (reprise internal draw tool-overlay)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick hot-reload)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (draw-picture!
            draw-over-views!
            draw-sets!
            draw-pinned-paths
            main-viewport
            frame-presenter
            draw-frame!
            save-screenshot))

(define (main-viewport)
  "Return a list of the area and the camera that this frame first drew through, or #f."
  (renderer-viewport renderer))

(define (draw-dots path radius color)
  (for-each (match-lambda ((x y) (draw-circle x y (+ radius 1) #x101020))) path)
  (for-each (match-lambda ((x y) (draw-circle x y radius color))) path))

(define (draw-pinned-paths)
  (draw-dots (pinned-points) 1 #xd8c0ff))

(define (draw-entity-paths)
  "Draw where the traced entity has been, where it is predicted to go, and what is pinned."
  (match (append (take-shown-paths!) (or (main-viewport) (list (whole-area) #f)))
    ((and (() () . _) (? (lambda (_) (null? (pinned-points))))) #t)
    ((past path area camera)
     (%with-view area
                 (lambda ()
                   (with-camera camera
                     (draw-lines past #x101020 #:width 3)
                     (draw-lines past #x40d8ff #:width 1.5)
                     (draw-dots path 2 #xff40c0)
                     (draw-pinned-paths)))))))

(define (draw-compared-paths)
  "Draw where entities will go, in blue, and where they would under what is staged."
  (match (cons ((variable-ref compared-paths)) (or (main-viewport) (list (whole-area) #f)))
    ((() . _) #t)
    ((paths area camera)
     (%with-view area
                 (lambda ()
                   (with-camera camera
                     (for-each (lambda (both)
                                 (for-each (lambda (path color)
                                             (draw-lines path #x101020 #:width 3)
                                             (draw-lines path color #:width 1.5))
                                           both '(#x6f9bff #xffa53d)))
                               paths)))))))

(define (call-in-shown-world draw)
  "Call DRAW in the world as it is shown now, or in the half-made one of a held tick."
  (match ((variable-ref held-world))
    (#f (call-interpolated (lambda () (call-auditing draw))))
    (world (call-on-copy world (lambda () (with-phase 'draw (draw)))))))

(define (attempt definition on-fault thunk)
  (call-unless-failed (renderer-failed renderer) definition on-fault thunk))

(define topmost '())                    ;names of systems

(define (draw-over-views! name)
  "Have the drawing system NAME run last, in the game's pixels, and in no view."
  (set! topmost (lset-adjoin eq? topmost name)))

(define* (draw-systems systems on-fault #:optional (always '()) topmost?)
  (call-untimed
   (lambda ()
     (for-each (lambda (system)
                 (when (and (eq? topmost? (->bool (memq (definition-name system) topmost)))
                            (drawn? system always))
                   (attempt system on-fault (lambda () (run-system! system)))))
               systems))))

(define (draw-sets! sets always on-fault)
  "Run the drawing systems of SETS, a list of names.  Those also in ALWAYS need not be on."
  (wipe-canvases!)
  (draw-systems (filter (lambda (system) (memq (member-set (definition-value system)) sets))
                        (game-systems))
                on-fault always))

(define-derived (all-views)
  (definitions 'view))

(define (draw-picture! on-fault)
  "Draw all that the player sees."
  (define (draw-view view)
    (attempt view on-fault
             (lambda ()
               (call-in-view view
                             (lambda () (draw-systems (view-systems view) on-fault))))))
  (define (draw-without-views)
    (define camera #f)
    (attempt 'camera on-fault (lambda () (set! camera (shaken-camera #f))))
    (if camera
        (with-camera camera (draw-systems (game-systems) on-fault))
        (draw-systems (game-systems) on-fault)))
  (set-renderer-viewport! renderer #f)
  (wipe-canvases!)
  (call-in-shown-world (lambda ()
                         (match (all-views)
                           (() (draw-without-views))
                           (views (for-each draw-view views)))
                         (unless (null? topmost)
                           (draw-systems (game-systems) on-fault '() #t))))
  (draw-compared-paths)
  (draw-entity-paths)
  (draw-tools-over-game! (main-viewport) on-fault)
  (draw-any-banner))

;; #f, or a procedure of ON-FAULT that draws and shows the frame instead, as the workbench
;; does.
(define frame-presenter (make-parameter #f))

(define (draw-frame! on-fault)
  "Draw and show a frame, and return the number of draw calls that it took.  Call
ON-FAULT on the fault of any system or view that fails."
  (unless (current-fault)
    (hash-clear! (renderer-failed renderer)))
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
             (hash-clear! (renderer-failed renderer))
             (parameterize ((wanted-lag 0))
               (draw-frame! raise-fault))
             (save-frame file))))
