;;; A hundred thousand motes, each pulled toward two wandering suns.
;;;
;;; Try (explain attract) at the REPL, or change `pull' while it runs.

(define-module (games swarm main)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise tools)
  #:use-module (reprise vectors))

(define width 960)
(define height 540)

(define-game #:title "Swarm" #:size (list width height))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-component warm)
(define-component cold)

(define-projection heading ((v velocity))
  "The gizmo's ring steers a mote, at the speed that it has."
  #:angle (angle v.xy)
  #:turn (lambda (heading) (set! v.xy (make-polar (magnitude v.xy) heading))))

(define-resource suns
  "Two points on opposite sides of the window's centre."
  (angle f64) (x f64) (y f64))

(define population 100000)
(define pull 22000.0)
(define softness 60.0)
(define drag 0.02)

(define centre (/ (vec width height) 2))
(define turn (* 2 (acos -1)))

(define-system scatter () #:set start
  "Put the motes in a ring, each at about the speed of an orbit."
  (do ((i 0 (+ i 1))) ((= i population))
    (let* ((angle (random turn))
           (radius (+ 130 (random 60.0) (random 60.0)))
           (speed (* 14 (sqrt radius))))
      (spawn! (if (< radius 190) warm cold)
              (position #:xy (+ centre (make-polar radius angle)))
              (velocity #:xy (make-polar speed (+ angle (/ turn 4))))))))

(define-system wander ((s suns))
  (set! s.angle (+ s.angle (* 0.7 dt)))
  (set! s.xy (make-polar 110 s.angle)))

(define (gravity way)
  "Return the speed that a mote gains in a tick from a sun that is WAY from it."
  (* way (/ (* pull dt) (+ (dot way way) (* softness softness)))))

(define-system attract ((p position) (v velocity) (s suns))
  (set! v.xy (+ v.xy (gravity (- (+ centre s.xy) p.xy)) (gravity (- centre s.xy p.xy)))))

(define-system drift ((p position) (v velocity))
  (set! v.xy (* v.xy (- 1 (* drag dt))))
  (set! p.xy (+ p.xy (* v.xy dt))))

(define-system show () #:set draw
  (draw-rectangle 0 0 width height #x070814)
  (draw-dots position #x4aa3ff #:with (list cold) #:alpha 0.45)
  (draw-dots position #xffb347 #:with (list warm) #:alpha 0.45)
  (draw-text (format #f "~a motes, tick ~a" population (current-tick)) 12 10 #x8890b0
             #:size 14))
