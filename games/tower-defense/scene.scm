;;; Drawing the field, and what a click on it would do.

(define-module (games tower-defense scene)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense routes)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sprites))

(define (draw-trail route)
  "Draw the ROUTE from the gate, with dots that run toward the keep."
  (draw-lines (map spot->point (cons (spot-of (named 'gate)) route)) #xf0d08c
              #:width 6 #:alpha 0.35)
  (for-each (lambda (spot step)
              (when (zero? (modulo (- step (quotient (current-tick) 10)) 3))
                (draw-marker spot 2 white)))
            route (iota (length route))))

(define (draw-range x y range color)
  (draw-circle x y range color #:alpha 0.12)
  (draw-circle x y range color #:outline 1 #:alpha 0.8))

(define (draw-ranges entity)
  "Ring how far the tower ENTITY shoots, and how far its upgrade would."
  (with-entity entity ((p position) (t tower) (w ware))
    (draw-range p.x p.y t.range white)
    (when w.upgrade
      (draw-circle p.x p.y (template-ref w.upgrade tower 'range) yellow
                   #:outline 1 #:alpha 0.5))))

(define (draw-preview template spot)
  (match (spot->point spot)
    ((x y)
     (let ((color (if (objection template spot) red white)))
       (when (template-has? template tower)
         (draw-range x y (template-ref template tower 'range) color))
       (draw-ware template x y #:alpha 0.7)
       (draw-marker spot 16 color #:alpha 0.3)
       (draw-marker spot 18 color #:outline 1)))))

(define-system draw-ground () #:set draw
  (draw-entities #:layers 0))

(define-system draw-way ((h hand)) #:set draw
  "Show the way that walkers will take, once what is in hand is built under the mouse."
  (when (enabled? battle)
    (let ((spot (pointed-spot)))
      (and=> (or (and spot
                      (eq? (terrain-at spot) 'grass)
                      (imagining h.ware spot main-route))
                 (main-route))
             draw-trail))))

(define-system draw-shadows (enemy (p position)) #:set draw
  (draw-image shadow-image p.x p.y))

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

(define-system draw-pointer ((h hand)) #:set draw
  (let ((spot (and (enabled? battle) (pointed-spot))))
    (cond ((not spot) #f)
          ((tower-at spot) => draw-ranges)
          (else (draw-preview h.ware spot)))))

(define-system draw-notices ((n notice) (p position)) #:set draw
  (receive (width _) (text-size n.text #:font pixel-font)
    (let ((margin (+ 2 (/ width 2))))
      (draw-outlined n.text (max margin (min p.x (- panel-left margin)))
                     (max bar-height (- p.y 20)) n.color))))
