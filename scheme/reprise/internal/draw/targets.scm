;;; Targets: what there is outside the world for each `define-canvas'.  One is made when it
;;; is first used, and freed in the first frame after its definition has changed or gone.

(define-module (reprise internal draw targets)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal timeline state)
  #:export (canvas
            canvas-size
            canvas-target
            canvas-sheet
            wipe-canvases!
            wipe-view-canvases!))

(define-record-type <canvas>
  (make-canvas size origin resolution smooth? keep?)
  canvas?
  (size canvas-size)                    ;or #f, to follow the view
  (origin canvas-origin)
  (resolution canvas-resolution)
  (smooth? canvas-smooth?)
  (keep? canvas-keep?))

(define* (canvas #:key size (origin '(0 0)) (resolution 1) smooth? keep?)
  "Return the value of a definition that has these options."
  (define (side? side)
    (and (exact-integer? side) (<= 1 side 8192) (<= (* side resolution) 8192)))
  (check-option (and (positive-number? resolution) (<= 1/64 resolution 8))
                #:resolution "a number from 1/64 to 8" resolution)
  (check-option (match size ((or #f ((? side?) (? side?))) #t) (_ #f))
                #:size "a list of a width and a height, each from 1 to 8192 dots" size)
  (check-option (match origin
                  ((or 'center 'bottom ((? finite-number?) (? finite-number?))) #t)
                  (_ #f))
                #:origin "center, bottom or a list of an x and a y" origin)
  (make-canvas size origin resolution (->bool smooth?) (->bool keep?)))

(define-record-type <target>
  (make-target handle sheet canvas size window jumps)
  target?
  (handle target-handle)
  (sheet target-sheet)
  (canvas target-canvas)                ;these three are what it was made for
  (size target-size)
  (window target-window)
  (jumps target-jumps set-target-jumps!)) ;in time, up to its last frame

(define targets (make-hash-table))      ;by name

(define (size-of canvas)
  (or (canvas-size canvas) (game-size (current-options))))

(define (new-target name canvas)
  (let* ((size (size-of canvas))
         (origin (match (canvas-origin canvas)
                   ('center (map * size '(1/2 1/2)))
                   ('bottom (map * size '(1/2 1)))
                   (origin origin)))
         (handle (%make-target size origin (not (canvas-size canvas))
                               (canvas-resolution canvas) (canvas-smooth? canvas))))
    (make-target handle (borrowed-sheet name (%target-sheet handle)) canvas size
                 (%window-serial) (timeline-jumps timeline))))

(define (free-if-outdated! name target)
  (let ((canvas (lookup-value name 'canvas))
        (closed? (not (eqv? (target-window target) (%window-serial)))))
    (when (or closed?
              (not (equal? canvas (target-canvas target)))
              (not (equal? (size-of canvas) (target-size target))))
      (hashq-remove! targets name)
      (%free-target (target-handle target) closed?))))

(define (target-named name canvas)
  (and=> (hashq-ref targets name) (lambda (target) (free-if-outdated! name target)))
  (or (hashq-ref targets name)
      (hashq-set! targets name (new-target name canvas))))

(define (canvas-target name)
  "Return the handle that the primitives take for the canvas NAME."
  (unless (symbol? name)
    (fail "expected a canvas, but got ~s" name))
  (target-handle (target-named name (definition-value (require-definition name 'canvas)))))

(define (canvas-sheet name)
  "Return the sheet that shows the canvas NAME, or #f if there is no such canvas."
  (and=> (lookup-value name 'canvas)
         (lambda (canvas) (target-sheet (target-named name canvas)))))

(define (wipe-if! wanted?)
  (hash-for-each (lambda (_ target)
                   (when (wanted? target (target-canvas target))
                     (%wipe-target (target-handle target))
                     (set-target-jumps! target (timeline-jumps timeline))))
                 targets))

(define (wipe-canvases!)
  "Make the canvases transparent for a new picture, but for those that are kept."
  (for-each (match-lambda ((name . target) (free-if-outdated! name target)))
            (hash-map->list cons targets))
  (wipe-if! (lambda (target canvas)
              (not (and (canvas-keep? canvas)
                        (= (target-jumps target) (timeline-jumps timeline)))))))

(define (wipe-view-canvases!)
  "Do the same for a new view, to the canvases that follow it."
  (wipe-if! (lambda (_ canvas) (not (or (canvas-size canvas) (canvas-keep? canvas))))))
