;;; Canvases, which are images that can be drawn on: defining one, drawing on it, and
;;; covering a view with it.

(define-module (reprise internal draw canvases)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal draw targets)
  #:export (define-canvas
            with-canvas
            clear-canvas
            draw-canvas))

(define-syntax define-canvas
  (lambda (form)
    "(define-canvas name [doc] [#:size '(w h)] [#:resolution 1] [#:keep? #t] option ...)"
    #((patterns (name . options)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options)
           (only-options form #'(item ...)
                         '(#:size #:origin #:resolution #:smooth? #:keep?))
         ;; As with an image, the variable holds the name itself, so that fields can.
         (syntax-case (definition-form form 'canvas #'name documentation
                        #`(canvas #,@(option-arguments options)))
             ()
           ((_ _ install) #'(define name (begin install 'name)))))))))

(define (end-drawing-on! name target viewport)
  (when (%fed-back? target)
    (fail "the canvas `~a' cannot be drawn on itself, or sampled while it is drawn on; go \
through a second one" name))
  ;; A camera on a canvas of its own size is not one that the tools should look through.
  (when (canvas-size (lookup-value name 'canvas))
    (set-renderer-viewport! renderer viewport)))

(define-helper (call-with-canvas name thunk)
  (let ((viewport (renderer-viewport renderer))
        (target (canvas-target name)))
    (%with-target target thunk)
    (end-drawing-on! name target viewport)))

(define-syntax-rule (with-canvas canvas body body* ...)
  "Have BODY draw on CANVAS."
  (call-with-canvas canvas (lambda () body body* ... #t)))

(define* (clear-canvas canvas #:optional color #:key (alpha (if color 1 0)))
  "Make all of CANVAS transparent, or COLOR."
  (%fill-target (canvas-target canvas) (or color 0) alpha))

(define* (draw-canvas canvas #:key (tint #xffffff) (alpha 1))
  "Cover the view with CANVAS, or with any image, whatever the camera and the transform."
  (%draw-over-view (sheet-handle (sheet-named canvas)) tint alpha))
