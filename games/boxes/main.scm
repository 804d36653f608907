;;; Tumbling boxes, in the four-way split of a 3D editor.  The arrows orbit the first view.
;;;
;;; There is one world and one system that draws it; only the cameras differ.  Y is down.

(define-module (games boxes main)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise input)
  #:use-module (reprise space)
  #:use-module (reprise tools))

(define-game #:title "Boxes" #:size '(960 540))

(define-component box (size f64) (color i32) (angle f64))
(define-component circling (radius f64) (speed f64) (angle f64))
(define-projection boxes ((b box)) #:angle b.angle #:scale b.size)
(define-resource orbit (yaw f64 0.6) (pitch f64 0.5))

(define-system set-out () #:set start
  (for-each (lambda (color size radius speed angle)
              (spawn! position (box #:color color #:size size)
                      (circling #:radius radius #:speed speed #:angle angle)))
            '(#xf7b733 #xf47558 #x4fabe8 #x96d654 #xd78fd6)
            '(48 30 26 22 18) '(0 62 62 100 100) '(0.5 0.7 0.7 -0.4 -0.4) '(0 0 3 1 4)))

(define-system circle ((c circling) (b box) (p position))
  (set! c.angle (+ c.angle (* c.speed dt)))
  (set! b.angle (+ b.angle (/ (* 30 dt) b.size)))
  (set! p.x (* c.radius (cos c.angle)))
  (set! p.z (* c.radius (sin c.angle)))
  (set! p.y (- 0 b.size (* 0.6 c.radius (abs (sin (* 3 c.angle)))))))

(define-action swing #:negative (left) #:positive (right))
(define-action tilt #:negative (down) #:positive (up))

(define-system steer ((o orbit))
  (set! o.yaw (+ o.yaw (* 2 dt (action-value swing))))
  (set! o.pitch (max 0.05 (min 1.5 (+ o.pitch (* dt (action-value tilt)))))))

(define (orbiting-camera)
  (let ((yaw (resource-ref orbit 'yaw))
        (pitch (resource-ref orbit 'pitch)))
    (camera #:field-of-view 0.7
            #:from (list (* 430 (cos pitch) (sin yaw))
                         (* -430 (sin pitch))
                         (* -430 (cos pitch) (cos yaw))))))

(define-view perspective #:area '(0 0 479 269) #:background #x2b2842
  #:camera (orbiting-camera))
(define-view side #:area '(481 0 479 269) #:background #x221a33
  #:camera (camera #:axis 'x #:y -45 #:zoom 1.6))
(define-view top #:area '(0 271 479 269) #:background #x221a33
  #:camera (camera #:axis 'y))
(define-view front #:area '(481 271 479 269) #:background #x221a33
  #:camera (camera #:axis 'z #:y -45 #:zoom 1.6))

(define-system show-floor () #:set draw
  (draw-plane 0 0 0 240 240 #x62688a)
  (draw-box 0 3 0 250 4 250 #xb7c0cf))  ;from the side, a plane is too thin to see

(define-system show-box ((b box) (p position)) #:set draw
  (draw-plane p.x -1 p.z b.size b.size #x000000 #:alpha 0.25)
  (draw-box p.x p.y p.z b.size b.size b.size b.color
            #:angles (list b.angle (/ b.angle 2) 0)))

(define-set labels #:draw? #t)
(define-view overlay #:sets (labels))

(define-system show-labels () #:set labels
  (for-each (lambda (text x y) (draw-text text x y #xe6ecf0 #:size 14))
            '("Perspective (the arrows orbit)" "Side, along x"
              "Top, along y" "Front, along z")
            '(10 491 10 491) '(8 8 279 279)))
