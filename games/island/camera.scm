;;; The two views of the map, and moving about.  The camera is in the world like all else,
;;; so it rewinds, and a recorded click lands on the same tile.

(define-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island pointer)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (reprise game)
  #:export (eye zoom main-view minimap
            glide-to cut-to!))

(define furthest -5)                    ;the whole map
(define closest 2)
(define scroll-speed 420)               ;pixels a second

(define-view main-view #:background #x296ab7)

(define-resource eye
  "The wheel sets LEVEL, and the zoom of RIG eases toward 2 to the power of that."
  (rig entity)
  (level f64))

(define-system set-up-rig ((e eye)) #:set start
  (set! e.rig (spawn! (camera-rig #:zoom (expt 2 furthest) #:smoothing 0.09 #:snap? #f
                                  #:left (/ map-width -2) #:right (/ map-width 2)
                                  #:top (/ map-height -2) #:bottom (/ map-height 2)))))

(define (zoom)
  (field-ref (resource-ref eye 'rig) camera-rig 'zoom))

(define-script glide-to (target)
  (attach! (current-rig) (camera-rig #:target target))
  (tween! (current-rig) (camera-rig #:zoom 1) (seconds 1.6) #:ease 'in-out-sine))

(define (cut-to! target)
  (with-entity target ((p position))
    (attach! (current-rig) (camera-rig #:target #f #:xy p.xy #:zoom 1))))

;;; Scrolling and zooming.

(define-action scroll-across #:negative (left a) #:positive (right d))
(define-action scroll-down #:negative (up w) #:positive (down s))
(define-action zoom-in equals e)
(define-action zoom-out minus q)

(define-system scroll ((r camera-rig)) #:set controls
  (let ((way (vec (action-value scroll-across) (action-value scroll-down))))
    (set! r.xy (+ r.xy (/ (* scroll-speed dt way) r.zoom)))))

(define-system drag ((r camera-rig) (p pointer)) #:set controls
  (when (and p.dragged? (held-in? main-view))
    (set! r.xy (- r.xy (/ p.motion r.zoom)))))

(define-system choose-zoom ((e eye)) #:set controls
  (define-values (sideways notches) (mouse-wheel))
  (let ((presses (cond ((action-pressed? zoom-in) 1)
                       ((action-pressed? zoom-out) -1)
                       (else 0))))
    (set! e.level (max furthest (min (+ e.level notches presses) closest)))))

(define-system ease-zoom ((r camera-rig) (e eye) (p pointer)) #:set controls
  "Come to rest at a whole level, where pixels are crisp, and keep the place that is
under the pointer there."
  (let* ((goal (expt 2.0 (round e.level)))
         (next (if (< 0.99 (/ r.zoom goal) 1.01) goal (lerp r.zoom goal 0.25)))
         (aside (- p.xy (/ (vec screen-width screen-height) 2))))
    (set! r.xy (+ r.xy (- (/ aside r.zoom) (/ aside next))))
    (set! r.zoom next)))

;;; The minimap.

(define minimap-zoom (/ 144 map-width))

(define-set minimap-marks #:draw? #t)

(define-view minimap #:area '(492 284 144 72) #:sets (minimap-marks) #:background night
  #:camera (camera #:zoom minimap-zoom) #:when (enabled? hud))

(define-system jump-by-minimap ((r camera-rig)) #:set controls
  (when (or (held-in? minimap) (clicked-in? minimap))
    (set! r.xy (pointed-at minimap))))

(define-system show-minimap () #:set minimap-marks
  (define pixel (/ minimap-zoom))
  (define corner (- (pixel->world main-view 0) (vec pixel pixel)))
  (define size (+ (/ (vec screen-width screen-height) (zoom)) (* 2 (vec pixel pixel))))
  (draw-entities #:with (list tilemap))
  (draw-dots position #xd2404a #:with (list building) #:size (* 2 pixel))
  (draw-rectangle corner (vec-x size) (vec-y size) #xffffff #:outline pixel)
  (with-camera #f
    (draw-rectangle 0 0 144 72 slate #:outline 1)))
