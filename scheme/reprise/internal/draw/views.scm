;;; Views, as for a split screen or a minimap: `define-view' gives an area of the picture
;;; its own camera and drawing sets.  Also converting between pixels and the world.

(define-module (reprise internal draw views)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shaders)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal systems systems)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:re-export (whole-area)
  #:export (define-view
            game-systems
            tool-systems
            view-systems
            call-in-view
            view-at
            pixel->world
            world->pixel))

;; All but the sets are thunks, which read the world.
(define-record-type <view>
  (make-view sets shown? area camera background shader)
  view?
  (sets view-sets)                      ;or #f
  (shown? view-shown?)
  (area view-area)
  (camera view-camera)
  (background view-background)
  (shader view-shader))

(define (view sets . thunks)
  (on-commit (lambda ()
               (for-each (lambda (set)
                           (check-set set)
                           (unless (drawing-set? set)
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
                         '(#:camera #:area #:sets #:background #:shader #:when))
         (definition-form form 'view #'name documentation
           #`(view '#,(set-names (option-ref options #:sets #'#f))
                   (lambda () #,(option-ref options #:when #'#t))
                   #,@(map (lambda (keyword)
                             #`(lambda () #,(option-ref options keyword #'#f)))
                           '(#:area #:camera #:background #:shader)))))))))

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

(define (area-of view)
  (match ((view-area view))
    (#f (whole-area))
    ((and area ((? finite-number?) (? finite-number?)
                (? positive-number?) (? positive-number?)))
     area)
    (other (check-option #f #:area "a list of an x, a y, a width and a height" other))))

(define (call-in-view definition thunk)
  "Have THUNK draw in the view DEFINITION, if that is shown."
  (define view (definition-value definition))
  (define (fill area)
    (and=> ((view-background view))
           (lambda (color) (draw-rectangle 0 0 (third area) (fourth area) color)))
    (parameterize ((current-area area))
      (call-with-camera ((view-camera view)) thunk)))
  (with-activity (definition-activity definition)
    (when ((view-shown? view))
      (let ((area (area-of view))
            (shader ((view-shader view))))
        (%with-view area
                    (lambda ()
                      (cond (shader (%with-offscreen (lambda () (fill area)))
                                    (call-with-shader shader %draw-offscreen))
                            (else (fill area)))))))))

;;; Between pixels and the world.

(define (check-pixel x y)
  (unless (and (real? x) (real? y))
    (fail "a pixel is two real numbers, not ~s and ~s" x y)))

(define (view-at x y)
  "Return the view that is on top at the pixel X, Y, or #f."
  (define (covers? view)
    (and ((view-shown? view))
         (match (area-of view)
           ((left top width height)
            (and (<= left x) (< x (+ left width)) (<= top y) (< y (+ top height)))))))
  (check-pixel x y)
  (and=> (find (compose covers? definition-value) (reverse (definitions 'view)))
         definition-handle))

(define (call-with-viewport object proceed)
  "Call PROCEED on the corner, the size and the camera of OBJECT, a view or a camera."
  (receive (area chosen)
      (if (camera? object)
          (values (whole-area) object)
          (let ((view (handle-value 'view object)))
            (values (area-of view) ((view-camera view)))))
    (match area
      ((left top width height)
       (proceed (list left top) (list width height)
                (or chosen (camera #:x (/ width 2) #:y (/ height 2))))))))

(define (pixel->world view x y)
  "Return the x and the y of what VIEW, or a camera, shows at the pixel X, Y; and if it has
depth, the z."
  (check-pixel x y)
  (call-with-viewport view
    (lambda (corner size camera)
      (let ((point (%unproject (camera-parameters camera) size (map - (list x y) corner))))
        (apply values (if (camera-flat? camera) (take point 2) point))))))

(define* (world->pixel view x y #:optional (z 0))
  "Return the x and the y of the pixel at which VIEW, or a camera, shows a point.  Both are
#f if it is behind the camera."
  (call-with-viewport view
    (lambda (corner size camera)
      (match (%project (camera-parameters camera) size (list x y z))
        (#f (values #f #f))
        (pixel (apply values (map + pixel corner)))))))
