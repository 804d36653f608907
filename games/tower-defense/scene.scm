;;; Drawing the field, and what a click on it would do.

(define-module (games tower-defense scene)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:export (guides overlay))

(define-set guides "What helps the player to build." #:draw? #t)
(define-set overlay "What the walkers know.  O shows it." #:draw? #t #:enabled? #f)

(define-system toggle-overlay ()
  (when (pressed? (named 'overlay-button))
    (if (enabled? overlay) (disable! overlay) (enable! overlay))))

;;; The ground, and what is marked on it.

(define-system draw-ground () #:set draw
  (draw-entities #:layers 0))

(define (draw-trail route)
  "Draw the ROUTE from the gate, with dots that run toward the keep."
  (draw-lines route #xf0d08c #:width 6 #:alpha 0.35)
  (for-each (lambda (spot step)
              (when (zero? (modulo (- step (floor-quotient (game-time) 10)) 3))
                (draw-marker spot 2 white)))
            route (iota (length route))))

(define-system draw-way ((h hand)) #:set guides
  "Show the way that walkers will take, once what is in hand is built under the mouse."
  (let* ((spot (pointed-spot))
         (changed (and spot (eq? (terrain-at spot) 'grass)
                       (imagining h.ware spot main-route))))
    (draw-trail (if (pair? changed) changed (main-route)))))

(define-system draw-steps (walker (c course)) #:set overlay
  (let ((route (route-from c.xy)))
    (for-each (lambda (spot)
                (draw-marker spot 6 white #:radius 3)
                (draw-marker spot 4 blue #:radius 1))
              (list-head route (min 8 (length route))))))

(define-system draw-costs () #:set overlay
  (for-each (lambda (spot)
              (when (> (or (cost-at spot) 0) 1)
                (draw-outlined (cost-at spot) (vec-x spot) (- (vec-y spot) 5) white)))
            (all-spots)))

;;; What stands on it.

(define-system draw-figures () #:set draw
  (draw-entities #:layers '(1 2) #:y-sort #t)
  (with-transform (#:y -6)              ;shots fly at the height of a chest
    (draw-entities #:layers 3))
  (draw-particles))

(define-system draw-health-bars ((e enemy) (p position) (s sprite)) #:set draw
  (when (positive? e.wounds)
    (receive (size _) (image-size s.image)
      (let ((x (round (- p.x (/ size 2) -3)))
            (y (round (- p.y size)))
            (left (health-left e)))
        (draw-rectangle x y (- size 6) 3 night)
        (draw-rectangle x y (ceiling (* left (- size 6))) 2
                        (cond ((> left 0.6) green) ((> left 0.3) yellow) (else red)))))))

;;; What is under the mouse, and the words over all.

(define (draw-range spot range color)
  (draw-circle spot range color #:alpha 0.12)
  (draw-circle spot range color #:outline 1 #:alpha 0.8))

(define (draw-ranges entity)
  "Ring how far the tower ENTITY shoots, and how far its upgrade would."
  (with-entity entity ((p position) (t tower) (w ware))
    (draw-range p.xy t.range white)
    (when w.upgrade
      (draw-circle p.xy (template-ref w.upgrade tower 'range) yellow
                   #:outline 1 #:alpha 0.5))))

(define (draw-preview template spot)
  (let ((color (if (objection template spot) red white)))
    (when (template-has? template tower)
      (draw-range spot (template-ref template tower 'range) color))
    (draw-ware template spot #:alpha 0.7)
    (draw-marker spot 16 color #:alpha 0.3)
    (draw-marker spot 18 color #:outline 1)))

(define-system draw-pointer ((h hand)) #:set guides
  (let ((spot (pointed-spot)))
    (cond ((not spot) #f)
          ((tower-at spot) => draw-ranges)
          (else (draw-preview h.ware spot)))))

(define-system draw-notices ((n notice) (p position)) #:set draw
  (receive (width _) (text-size n.text #:font pixel-font)
    (let ((margin (+ 2 (/ width 2))))
      (draw-outlined n.text (max margin (min p.x (- panel-left margin)))
                     (max bar-height (- p.y 20)) n.color))))
