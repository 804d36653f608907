;;; Cameras.  A camera is an immutable value, which the game works out from the world
;;; whenever it needs one.  So the picture rewinds with the world, as does what the mouse
;;; points at.

(define-module (reprise internal draw cameras)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-9 gnu)
  #:export (camera
            camera?
            camera-parameters
            camera-flat?
            camera-panned))

(define-record-type <camera>
  (make-camera parameters)
  camera?
  (parameters %camera-parameters))      ;(PROJECTION TARGET EYE ZOOM ANGLE FIELD-OF-VIEW)

(set-record-type-printer! <camera>
  (lambda (camera port)
    (simple-format port "#<camera on ~a>" (cadr (camera-parameters camera)))))

(define (camera-parameters object)
  (unless (camera? object)
    (fail "expected a camera, but got ~s" object))
  (%camera-parameters object))

(define (camera-flat? camera)
  (= (car (camera-parameters camera)) %camera-2d))

(define* (camera #:key xy (x (vector-option real-part xy 0))
                 (y (vector-option imag-part xy 0))
                 (z 0) (zoom 1) (angle 0) axis from (field-of-view 1))
  "Return a camera with X, Y in the middle of its view.  With FROM, the list of the x, y
and z of its eye, it has perspective; with AXIS, it looks along `x', `y' or `z'."
  (define target (list x y z))
  (define (back . direction) (map (lambda (at step) (- at (* 1024 step))) target direction))
  (for-each (lambda (keyword value)
              (check-option (finite-number? value) keyword "a number" value))
            '(#:x #:y #:z #:angle) (list x y z angle))
  (check-option (positive-number? zoom) #:zoom "a positive number" zoom)
  (check-option (and (positive-number? field-of-view) (< field-of-view 3))
                #:field-of-view "an angle between 0 and 3 radians" field-of-view)
  (match (match (list axis from)
           ((#f #f) (cons %camera-2d target))
           (('x #f) (cons %orthographic (back -1 0 0)))
           (('y #f) (cons %orthographic (back 0 1 0)))
           (('z #f) (cons %orthographic (back 0 0 1)))
           ((_ #f) (check-option #f #:axis "x, y or z" axis))
           ((#f ((? finite-number?) (? finite-number?) (? finite-number?)))
            (when (and-map zero? (map - from target))
              (fail "a camera cannot look from the point that it looks at, ~s" from))
            (cons %perspective from))
           ((#f _) (check-option #f #:from "a list of an x, a y and a z" from))
           (_ (fail "a camera has #:axis or #:from, but not both")))
    ((projection . eye)
     (make-camera (list projection target eye zoom angle field-of-view)))))

(define (camera-panned camera size offset)
  "Return CAMERA, moved by OFFSET in a view of SIZE.  Both are vectors of pixels."
  (define (parts vector) (list (real-part vector) (imag-part vector)))
  (match (camera-parameters camera)
    ((and parameters (projection target eye . lens))
     (let ((aim (%unproject parameters (parts size) (parts (+ (/ size 2) offset)))))
       (make-camera (cons* projection aim (map + eye (map - aim target)) lens))))))
