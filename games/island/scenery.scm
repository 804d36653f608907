;;; The land as it is seen, and what moves over it: ships, smoke and clouds.

(define-module (games island scenery)
  #:use-module (games island assets)
  #:use-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island terrain)
  #:use-module (games island world)
  #:use-module (reprise game)
  #:export (ship cloud launch-ships!))

(define turn (* 2 (acos -1)))

(define-system show-land () #:set draw
  (draw-entities #:y-sort #t)
  (draw-particles))

;;; Ships.

(define-component ship (heading f64) (speed f64 14))

(define (toward heading)
  "Return a step over the water, where a circle is an ellipse on the screen."
  (vec (cos heading) (/ (sin heading) 2)))

(define (open-water? point)
  (memq (tile->ground (tile-ref (the-map) point)) '(sea shallows)))

(define (launch-ships! count harbour)
  "Put COUNT ships on the water around the entity HARBOUR, looking ever further for room."
  (let search ((count count) (reach 50))
    (unless (zero? count)
      (let* ((heading (random turn))
             (place (+ (field-ref harbour position 'xy) (* reach (toward heading)))))
        (cond ((open-water? place)
               (spawn! (position #:xy place) (ship #:heading heading)
                       (sprite #:image ship-sheet #:animation 'sail))
               (search (- count 1) (+ reach 15)))
              (else (search count (+ reach 2))))))))

(define-system sail ((s ship) (p position) (look sprite))
  "Sail in a wide circle, and come about where the land is in the way."
  (let* ((way (toward s.heading))
         (clear? (open-water? (+ p.xy (* 16 way)))))
    (when clear?
      (set! p.xy (+ p.xy (* s.speed dt way))))
    (set! s.heading (+ s.heading (* dt (if clear? 0.15 2))))
    (set! look.flip-x? (negative? (vec-x way)))))

;;; Smoke.

(define-particles smoke #:count 1 #:seconds 2.5 #:speed '(5 8) #:direction -1.2 #:spread 0.4
  #:size '(2 4) #:alpha '(0.7 0))

(define-system stoke (home (not workplace) (p position))
  (when (zero? (random 30))
    (emit-particles! smoke (+ p.xy (vec 1 -20)))))

;;; Clouds.  A few will do for the whole sky, as they wrap around the eye.

(define sky-width 1600.0)
(define sky-height 900.0)

(define-component cloud (speed f64))

(define-system gather-clouds () #:set start
  "Each has its shadow for a child."
  (do ((i 0 (+ i 1))) ((= i 14))
    (spawn! (position #:x (random sky-width) #:y (random sky-height))
            (cloud #:speed (+ 5 (random 6.0))) (sprite #:image cloud-image #:layer 1)
            (child (offset #:x -20 #:y 70 #:scale-y 0.7 #:order -1)
                   (sprite #:image cloud-image #:tint 0 #:alpha 0.15)))))

(define (wrap place centre span)
  (- place (* span (round (/ (- place centre) span)))))

(define-system drift ((c cloud) (p position) (look sprite) (e eye))
  "They fade as the eye draws back, before the edge of the sky would show."
  (with-entity e.rig ((r camera-rig))
    (set! p.x (wrap (+ p.x (* c.speed dt)) r.x sky-width))
    (set! p.y (wrap p.y r.y sky-height))
    (set! look.alpha (max 0 (min (* 6 (- r.zoom 0.35)) 0.85)))))
