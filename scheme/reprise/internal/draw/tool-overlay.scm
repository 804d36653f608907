;;; Drawing tools over a picture of the world, and selecting with the pointer.

(define-module (reprise internal draw tool-overlay)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw picking)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick controls)
  #:use-module (srfi srfi-1)
  #:export (draw-tools!
            draw-tools-over-game!))

(define most-marked 300)

(define (mark entity)
  (and=> (outline-of entity)
         (lambda (corners)
           (draw-polygon corners #x101020 #:outline (* 3 (pixel-size)) #:alpha 0.6)
           (draw-polygon corners #xffd84a #:outline (pixel-size)))))

(define (mark-selection)
  (for-each (lambda (entity _) (call-at-depth (depth-of entity) (lambda () (mark entity))))
            (selected-entities) (iota most-marked)))

(define* (draw-tools! area camera pointer on-fault #:key picking? (always '()))
  "In a frame, mark the selection, and run the tools that are on or in ALWAYS, in AREA and
through CAMERA, which may be #f.  POINTER is as (reprise internal draw pointer) has it.  A
click that no tool takes selects, if PICKING? or a tool has asked about the buttons; and the
result is true in those cases.  Call ON-FAULT on the fault of whatever fails."
  (define (attempt key thunk)
    (call-unless-failed (renderer-failed-tools renderer) key on-fault thunk))
  (define systems (filter (lambda (system) (drawn? system always)) (tool-systems)))
  (define wanted? #f)
  (define (draw)
    (when (selected-entity)
      (attempt 'mark mark-selection))
    (for-each (lambda (system) (attempt system (lambda () (run-system! system)))) systems)
    (set! wanted? (or picking? (buttons-wanted?)))
    (when (and wanted? (unclaimed-click?))
      (attempt 'pick
               (lambda () (select-by-click! (entity-under-pointer) (extending-click?))))))
  (unless (current-fault)
    (hash-clear! (renderer-failed-tools renderer)))
  (when (or picking? (pair? systems) (selected-entity))
    (%with-view area
                (lambda ()
                  (with-camera camera (call-with-pointer area camera pointer draw)))))
  wanted?)

(define (draw-tools-over-game! viewport on-fault)
  "Draw the tools with the player's mouse, in VIEWPORT: a list of an area and a camera, or
#f."
  (match (or viewport (list (whole-area) #f))
    ((area camera)
     (call-with-mouse (lambda (pointer) (draw-tools! area camera pointer on-fault))))))
