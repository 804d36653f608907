;;; The two views of the map, and moving about.  The eye is in the world like all else,
;;; so it rewinds, and a recorded click lands on the same tile.

(define-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island pointer)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise input)
  #:use-module (reprise tiles)
  #:export (eye zoom eye-camera main-view minimap
            look-at! glide-to!))

(define furthest -5)                    ;the whole map
(define closest 2)
(define scroll-speed 420)               ;pixels a second
(define sea-blue #x296ab7)

(define-resource eye
  "The zoom is 2 to the power of LEVEL, which follows the GOAL that the wheel sets."
  (x f64) (y f64)
  (level f64 furthest)
  (goal f64 furthest))

(define (zoom)
  (expt 2.0 (resource-ref eye 'level)))

(define (eye-camera)
  (camera #:x (resource-ref eye 'x) #:y (resource-ref eye 'y) #:zoom (zoom)))

(define-view main-view #:camera (eye-camera) #:background sea-blue)

(define (clamp low x high)
  (max low (min x high)))

(define (approach from to share)
  (if (< (abs (- to from)) 0.01)
      to
      (+ from (* share (- to from)))))

(define (look-at! x y)
  "Put the eye as near to X, Y as keeps the view on the map."
  (define (keep-in place map-span view-span)
    (let ((room (max 0 (/ (- map-span (/ view-span (zoom))) 2))))
      (clamp (- room) place room)))
  (resource-set! eye 'x (keep-in x map-width screen-width))
  (resource-set! eye 'y (keep-in y map-height screen-height)))

(define (glide-to! x y level)
  "Move the eye one tick's way toward X, Y and the zoom LEVEL."
  (for-each-entity ((e eye))
    (set! e.goal level)
    (set! e.level (approach e.level level 0.04))
    (look-at! (approach e.x x 0.12) (approach e.y y 0.12))))

;;; Scrolling and zooming.

(define-action scroll-across #:negative (left a) #:positive (right d))
(define-action scroll-down #:negative (up w) #:positive (down s))
(define-action zoom-in equals e)
(define-action zoom-out minus q)

(define-system scroll ((e eye)) #:set playing
  (let ((step (/ (* scroll-speed dt) (zoom))))
    (look-at! (+ e.x (* step (action-value scroll-across)))
              (+ e.y (* step (action-value scroll-down))))))

(define-system drag ((e eye) (p pointer)) #:set playing
  (when (and p.dragged? (held-in? main-view))
    (look-at! (- e.x (/ p.dx (zoom))) (- e.y (/ p.dy (zoom))))))

(define-system choose-zoom ((e eye)) #:set playing
  (define-values (sideways notches) (mouse-wheel))
  (let ((presses (cond ((action-pressed? zoom-in) 1)
                       ((action-pressed? zoom-out) -1)
                       (else 0))))
    (set! e.goal (clamp furthest (+ e.goal notches presses) closest))))

(define-system ease-zoom ((e eye)) #:set playing
  "Come to rest at a whole level, where pixels are crisp, and keep the place that is
under the pointer there."
  (define-values (old-x old-y) (pointed-at main-view))
  (set! e.level (approach e.level (round e.goal) 0.25))
  (define-values (new-x new-y) (pointed-at main-view))
  (look-at! (+ e.x (- old-x new-x)) (+ e.y (- old-y new-y))))

;;; The minimap.

(define minimap-zoom (/ 144 map-width))

(define-set minimap-marks #:draw? #t)

(define-view minimap #:area '(492 284 144 72) #:sets (minimap-marks) #:background night
  #:camera (camera #:zoom minimap-zoom) #:when (enabled? playing))

(define-system jump-by-minimap () #:set playing
  (when (or (held-in? minimap) (clicked-in? minimap))
    (receive (x y) (pointed-at minimap)
      (look-at! x y))))

(define-system show-minimap () #:set minimap-marks
  (define pixel (/ minimap-zoom))
  (define-values (left top) (pixel->world main-view 0 0))
  (define-values (right bottom) (pixel->world main-view screen-width screen-height))
  (draw-entities #:with (list tilemap))
  (draw-dots position #xd2404a #:with (list building) #:size (* 2 pixel))
  (draw-rectangle (- left pixel) (- top pixel)
                  (+ (- right left) (* 2 pixel)) (+ (- bottom top) (* 2 pixel))
                  #xffffff #:outline pixel)
  (with-camera #f
    (draw-rectangle 0 0 144 72 slate #:outline 1)))
