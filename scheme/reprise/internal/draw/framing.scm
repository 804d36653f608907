;;; Framing: the camera that a view looks through, which is its own or its rig's, and what a
;;; shake makes of that.  A view here is a definition, or #f for the whole picture.

(define-module (reprise internal draw framing)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal gameplay rigs)
  #:use-module (reprise internal gameplay shakes)
  #:use-module (reprise internal gameplay viewports)
  #:export (->camera
            pixel-camera
            steady-camera
            shaken-camera))

(define (view-size view)
  (match (area-of view)
    ((_ _ width height) (make-rectangular width height))))

(define (on-grid pixels)
  "Return the vector PIXELS, rounded if the game is pixel art."
  (define (whole number) (floor (+ number 1/2)))
  (if (eq? (game-scaling (current-options)) 'pixels)
      (make-rectangular (whole (real-part pixels)) (whole (imag-part pixels)))
      pixels))

(define (rig-camera rig)
  (receive (middle zoom angle) (rig-pose rig)
    (let* ((half (/ (view-size (rig-view rig)) 2))
           (corner (- (* middle zoom) half))
           (shown (+ middle (/ (- (on-grid corner) corner) zoom))))
      (camera #:x (real-part shown) #:y (imag-part shown) #:zoom zoom #:angle angle))))

(define (->camera object)
  "Return the camera of OBJECT, which is a camera or a rig; or #f for #f."
  (cond ((or (not object) (camera? object)) object)
        ((rig? object) (rig-camera object))
        (else (fail "expected a camera, or an entity with a `camera-rig', but got ~s"
                    object))))

(define (pixel-camera view)
  "Return the camera under which the world's coordinates are the pixels of VIEW."
  (let ((middle (/ (view-size view) 2)))
    (camera #:x (real-part middle) #:y (imag-part middle))))

(define (steady-camera view)
  "Return the camera of VIEW as play sees it, or #f if it has none."
  (->camera (or (and view ((view-camera (definition-value view))))
                (rig-of-view view))))

(define (shaken-camera view)
  "Return the camera that VIEW is drawn through, or #f."
  (let ((steady (steady-camera view))
        (offset (on-grid (shake-offset view))))
    (if (zero? offset)
        steady
        (camera-panned (or steady (pixel-camera view)) (view-size view) offset))))
