;;; Views, as for a split screen or a minimap: `define-view' gives an area of the picture
;;; its own camera and drawing sets.  Also converting between pixels and the world.

(define-module (reprise internal draw views)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw framing)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw targets)
  #:use-module (reprise internal gameplay rigs)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal systems systems)
  #:use-module (srfi srfi-1)
  #:export (define-view
            game-systems
            tool-systems
            view-systems
            drawn?
            call-in-view
            view-at
            pixel->world
            world->pixel))

(define (view sets . thunks)
  (on-commit (lambda ()
               (for-each (lambda (set)
                           (check-set set)
                           (unless (or (drawing-set? set) (mode-set? set))
                             (fail "the set `~a' does not draw; give it #:draw? #t" set))
                           (when (tool-set? set)
                             (fail "the set `~a' is a tool, which no view can choose" set)))
                         (or sets '()))))
  (apply make-view sets thunks))

(define-syntax define-view
  (lambda (form)
    "(define-view name [doc] [#:camera c] [#:area '(x y w h)] [#:sets (set ...)] ...)"
    #((patterns (name . options)))
    (define (set-names sets)
      (syntax-case sets (quote)
        (#f #f)
        ('(set ...) (set-names #'(set ...)))
        ((set ...) (map (lambda (set) (name-option form set)) #'(set ...)))
        (_ (syntax-violation #f "expected a list of sets" form sets))))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options)
           (only-options form #'(item ...)
                         '(#:camera #:area #:sets #:background #:shader #:blend #:alpha
                           #:when))
         (definition-form form 'view #'name documentation
           #`(view '#,(set-names (option-ref options #:sets #'#f))
                   (lambda () #,(option-ref options #:when #'#t))
                   #,@(map (lambda (keyword)
                             #`(lambda () #,(option-ref options keyword #'#f)))
                           '(#:area #:camera #:background #:shader #:blend #:alpha)))))))))

(define-derived (chosen-sets)
  (append-map (lambda (view) (or (view-sets (definition-value view)) '()))
              (definitions 'view)))

(define (tool? system)
  (tool-set? (member-set (definition-value system))))

;; The drawing systems, of the game and of tools.
(define-derived (game-systems) (remove tool? (systems-of-stage 'draw)))
(define-derived (tool-systems) (filter tool? (systems-of-stage 'draw)))

(define (view-systems view)
  "Return the drawing systems of the definition VIEW, in order.  One that chooses no sets
has `draw', and those that no other has chosen."
  (define sets (view-sets (definition-value view)))
  (filter (lambda (system)
            (let ((set (member-set (definition-value system))))
              (if sets
                  (memq set sets)
                  (or (eq? set 'draw) (not (memq set (chosen-sets)))))))
          (game-systems)))

(define (drawn? system always)
  "Return true if SYSTEM is to run where the sets ALWAYS are on, whatever their switches."
  (if (memq (member-set (definition-value system)) always)
      (active-with-set-on? system)
      (active? system)))

(define (call-in-view definition thunk)
  "Have THUNK draw in the view DEFINITION, if that is shown."
  (define view (definition-value definition))
  (define (fill area)
    (and=> ((view-background view))
           (lambda (color) (draw-rectangle 0 0 (third area) (fourth area) color)))
    (parameterize ((current-area area))
      (call-with-camera (shaken-camera definition) thunk)))
  (define (composite area shader blend alpha)
    (%with-offscreen (not (eq? blend 'alpha)) (lambda () (fill area)))
    (with-blend blend
      (with-shader shader (%draw-offscreen alpha))))
  (with-activity (definition-activity definition)
    (when ((view-shown? view))
      (let ((area (area-of definition))
            (shader ((view-shader view)))
            (blend (or ((view-blend view)) 'alpha))
            (alpha (or ((view-alpha view)) 1)))
        (check-option (real? alpha) #:alpha "a number from 0 to 1" alpha)
        (wipe-view-canvases!)
        (%with-view area
                    (lambda ()
                      (if (or shader (not (eq? blend 'alpha)) (< alpha 1))
                          (composite area shader blend alpha)
                          (fill area))))))))

;;; Between pixels and the world.

(define (check-pixel x y)
  (unless (and (real? x) (real? y))
    (fail "a pixel is two real numbers, not ~s and ~s" x y)))

(define-with-points (view-at (x y))
  "Return the view that is on top at the pixel X, Y, or #f."
  (define (covers? view)
    (and ((view-shown? (definition-value view)))
         (match (area-of view)
           ((left top width height)
            (and (<= left x) (< x (+ left width)) (<= top y) (< y (+ top height)))))))
  (check-pixel x y)
  (and=> (find covers? (reverse (definitions 'view)))
         definition-handle))

(define (view-and-camera object)
  "Return the definition of a view, or #f, and a camera, for OBJECT: a view, a camera, a
rig, or #f for the main view."
  (cond ((camera? object) (values #f object))
        ((exact-integer? object)
         (let ((camera (->camera object)))
           (values (rig-view object) camera)))
        (else (when object
                (handle-value 'view object))
              (let ((view (if object (handle-definition object) (main-view))))
                (values view (or (steady-camera view) (pixel-camera view)))))))

(define (call-with-viewport object proceed)
  "Call PROCEED on the corner, the size and the camera of OBJECT."
  (receive (view camera) (view-and-camera object)
    (match (area-of view)
      ((left top width height) (proceed (list left top) (list width height) camera)))))

(define (unproject view x y)
  (check-pixel x y)
  (call-with-viewport view
    (lambda (corner size camera)
      (let ((point (%unproject (camera-parameters camera) size (map - (list x y) corner))))
        (if (camera-flat? camera) (take point 2) point)))))

(define* (pixel->world view x #:optional (y #:none))
  "Return the x and the y of what VIEW, or a camera, shows at the pixel X, Y; and if it has
depth, the z.  Given a vector for X and Y, return one for them."
  (if (eq? y #:none)
      (match (unproject view (real-part (check-vector 'pixel->world x)) (imag-part x))
        ((x y . z) (apply values (make-rectangular x y) z)))
      (apply values (unproject view x y))))

(define (project view x y z)
  (call-with-viewport view
    (lambda (corner size camera)
      (and=> (%project (camera-parameters camera) size (list x y z))
             (lambda (pixel) (map + pixel corner))))))

(define* (world->pixel view x #:optional (y #:none) (z #:none))
  "Return the x and the y of the pixel at which VIEW, or a camera, shows a point.  Both are
#f if it is behind the camera.  Given a vector for X and Y, return one, or #f."
  (define (depth z) (if (eq? z #:none) 0 z))
  (if (or (eq? y #:none) (and (eq? z #:none) (number? x) (not (real? x))))
      (and=> (project view (real-part (check-vector 'world->pixel x)) (imag-part x)
                      (depth y))
             (lambda (pixel) (apply make-rectangular pixel)))
      (apply values (or (project view x y (depth z)) '(#f #f)))))
