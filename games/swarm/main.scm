;;; A hundred thousand motes, each pulled toward two wandering suns.
;;;
;;; Try (explain attract) at the REPL, or change `pull' while it runs.

(define-module (games swarm main)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise tools))

(define width 960)
(define height 540)

(define-game #:title "Swarm" #:size (list width height))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-component warm)
(define-component cold)

(define-projection heading ((v velocity))
  "The gizmo's ring steers a mote, at the speed that it has."
  #:angle (atan v.y v.x)
  #:turn (lambda (angle)
           (let ((speed (sqrt (+ (* v.x v.x) (* v.y v.y)))))
             (set! v.x (* speed (cos angle)))
             (set! v.y (* speed (sin angle))))))

(define-resource suns
  "Two points on opposite sides of the window's centre."
  (angle f64) (x f64) (y f64))

(define population 100000)
(define pull 22000.0)
(define softness 60.0)
(define drag 0.02)

(define centre-x (/ width 2.0))
(define centre-y (/ height 2.0))
(define turn (* 2 (acos -1)))

(define-system scatter () #:set start
  "Put the motes in a ring, each at about the speed of an orbit."
  (do ((i 0 (+ i 1))) ((= i population))
    (let* ((angle (random turn))
           (radius (+ 130 (random 60.0) (random 60.0)))
           (speed (* 14 (sqrt radius))))
      (spawn! (if (< radius 190) warm cold)
              (position #:x (+ centre-x (* radius (cos angle)))
                        #:y (+ centre-y (* radius (sin angle))))
              (velocity #:x (* speed (- (sin angle)))
                        #:y (* speed (cos angle)))))))

(define-system wander ((s suns))
  (set! s.angle (+ s.angle (* 0.7 dt)))
  (set! s.x (* 110 (cos s.angle)))
  (set! s.y (* 110 (sin s.angle))))

(define-syntax-rule (fall-toward! x y (px py) (vx vy))
  (let* ((dx (- x px))
         (dy (- y py))
         (strength (/ (* pull dt) (+ (* dx dx) (* dy dy) (* softness softness)))))
    (set! vx (+ vx (* dx strength)))
    (set! vy (+ vy (* dy strength)))))

(define-system attract ((p position) (v velocity) (s suns))
  (fall-toward! (+ centre-x s.x) (+ centre-y s.y) (p.x p.y) (v.x v.y))
  (fall-toward! (- centre-x s.x) (- centre-y s.y) (p.x p.y) (v.x v.y)))

(define-system drift ((p position) (v velocity))
  (set! v.x (* v.x (- 1 (* drag dt))))
  (set! v.y (* v.y (- 1 (* drag dt))))
  (set! p.x (+ p.x (* v.x dt)))
  (set! p.y (+ p.y (* v.y dt))))

(define-system show () #:set draw
  (draw-rectangle 0 0 width height #x070814)
  (draw-dots position #x4aa3ff #:with (list cold) #:alpha 0.45)
  (draw-dots position #xffb347 #:with (list warm) #:alpha 0.45)
  (draw-text (format #f "~a motes, tick ~a" population (current-tick)) 12 10 #x8890b0
             #:size 14))
