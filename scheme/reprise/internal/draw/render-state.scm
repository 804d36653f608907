;;; Render state: the forms that set the camera, transform, clipping, mask, blending or
;;; shader for the drawing in their bodies.

(define-module (reprise internal draw render-state)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw framing)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shaders)
  #:export (call-with-camera
            with-camera
            with-transform
            with-clip
            with-mask
            blend-number
            with-blend
            with-shader
            visible-area))

(define-helper (call-with-camera object thunk)
  (let ((camera (->camera object)))
    (when camera
      (note-camera! camera))
    (%with-camera (and=> camera camera-parameters) thunk)))

(define-syntax-rule (with-camera camera body body* ...)
  "Draw BODY through CAMERA or a rig; or if that is #f, in the view's own pixels."
  (call-with-camera camera (lambda () body body* ... #t)))

(define-helper (call-with-transform thunk #:key xy (x (vector-option real-part xy 0))
                                    (y (vector-option imag-part xy 0)) (z 0) (angle 0)
                                    (scale 1) (scale-x scale) (scale-y scale))
  (%with-transform (list x y z) angle (list scale-x scale-y) thunk))

(define-syntax-rule (with-transform (option ...) body body* ...)
  "Draw BODY scaled by #:scale, turned by #:angle, and moved by #:x and #:y or #:xy, and
#:z."
  (call-with-transform (lambda () body body* ... #t) option ...))

(define (clip-area corner width height)
  (list (real-part (check-vector 'with-clip corner)) (imag-part corner) width height))

(define-syntax with-clip
  (syntax-rules ()
    "Show only what BODY draws within the rectangle."
    ((_ (x y width height) body body* ...)
     (%with-clip (list x y width height) (lambda () body body* ... #t)))
    ((_ (corner width height) body body* ...)
     (%with-clip (clip-area corner width height) (lambda () body body* ... #t)))))

(define-syntax with-mask
  (syntax-rules ()
    "Show BODY only where the expression SHAPE draws; or with #:invert? #t, elsewhere."
    ((_ (shape) body body* ...) (with-mask (shape #:invert? #f) body body* ...))
    ((_ (shape #:invert? invert?) body body* ...)
     (%with-mask (lambda () shape #t) invert? (lambda () body body* ... #t)))
    ((_ . rest)
     (syntax-error
      "expected (with-mask (SHAPE [#:invert? #t]) BODY ...); SHAPE has its own \
parentheses, as in (with-mask ((draw-circle 9 9 5 0)) ...)"))))

(define-helper (blend-number mode)
  (match mode
    ('alpha %blend-alpha)
    ('add %blend-add)
    ('multiply %blend-multiply)
    ('screen %blend-screen)
    ('erase %blend-erase)
    (_ (fail "a way of blending is alpha, add, multiply, screen or erase, not ~s" mode))))

(define-syntax-rule (with-blend mode body body* ...)
  "Have what BODY draws cover (`alpha'), lighten (`add', `screen'), darken (`multiply') or
`erase' the rest."
  (%with-blend (blend-number mode) (lambda () body body* ... #t)))

(define-syntax-rule (with-shader shader body body* ...)
  "Draw BODY with SHADER, which may have uniforms: (ripple #:depth 3)."
  (%with-shader (shader-setting shader) (lambda () body body* ... #t)))

(define (visible-area)
  "Return the x, y, width and height of what can be seen of things drawn now."
  (apply values (%visible-area)))
