;;; Render state: the forms that set the camera, transform, clipping, blending or shader for
;;; the drawing in their bodies.

(define-module (reprise internal draw render-state)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal draw shaders)
  #:export (call-with-camera
            with-camera
            with-transform
            with-clip
            blend-number
            with-blend
            with-shader
            visible-area))

(define (call-with-camera camera thunk)
  (let ((parameters (and=> camera camera-parameters)))
    (when camera
      (note-camera! camera))
    (%with-camera parameters thunk)))

(define-syntax-rule (with-camera camera body body* ...)
  "Draw BODY through CAMERA; or if that is #f, in the view's own pixels."
  (call-with-camera camera (lambda () body body* ... #t)))

(define* (call-with-transform thunk #:key (x 0) (y 0) (z 0) (angle 0) (scale 1)
                              (scale-x scale) (scale-y scale))
  (%with-transform (list x y z) angle (list scale-x scale-y) thunk))

(define-syntax-rule (with-transform (option ...) body body* ...)
  "Draw BODY scaled by #:scale, turned by #:angle, and moved by #:x, #:y and #:z."
  (call-with-transform (lambda () body body* ... #t) option ...))

(define-syntax-rule (with-clip (x y width height) body body* ...)
  "Show only what BODY draws within the rectangle."
  (%with-clip (list x y width height) (lambda () body body* ... #t)))

(define (blend-number mode)
  (match mode
    ('alpha %blend-alpha)
    ('add %blend-add)
    ('multiply %blend-multiply)
    (_ (fail "a way of blending is alpha, add or multiply, not ~s" mode))))

(define-syntax-rule (with-blend mode body body* ...)
  "Have what BODY draws cover (`alpha'), lighten (`add') or darken (`multiply') the rest."
  (%with-blend (blend-number mode) (lambda () body body* ... #t)))

(define-syntax-rule (with-shader shader body body* ...)
  "Draw BODY with SHADER, which may have uniforms: (ripple #:depth 3)."
  (call-with-shader shader (lambda () body body* ... #t)))

(define (visible-area)
  "Return the x, y, width and height of what can be seen of things drawn now."
  (apply values (%visible-area)))
