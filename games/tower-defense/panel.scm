;;; Drawing the bar above the field, and the menu beside it.

(define-module (games tower-defense panel)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense overlay)
  #:use-module (games tower-defense waves)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sprites))

;;; The bar.

(define (draw-counter icon x text color)
  (draw-icon icon x 9)
  (draw-label text (+ x 15) 10 color))

(define-system draw-frame ((r realm)) #:set interface
  (draw-rectangle 0 0 480 bar-height slate)
  (draw-rectangle panel-left 0 96 270 slate)
  (draw-rectangle 0 (- bar-height 1) panel-left 1 night)
  (draw-rectangle panel-left (- bar-height 1) 1 270 night)
  (draw-counter 'coin 8 (number->string r.gold) yellow)
  (draw-counter 'heart 56 (number->string r.lives) (if (> r.lives 5) white red)))

(define (draw-troop troop place)
  (match troop
    ((template count _)
     (let ((x (+ 200 (* 48 place))))
       (draw-image (template-ref template sprite 'image) x
                   (if (template-has? template flyer) 27 21) #:animation 'move)
       (draw-label (format #f "×~a" count) (+ x 15) 10 white)))))

(define-system draw-wave ((w wave)) #:set interface
  (draw-counter 'swords 96 (format #f "~a/~a" w.number last-wave-number) white)
  (draw-label (if (early-bonus w) "Next" "Now") 180 10 silver #:align 'right)
  (for-each draw-troop w.troops (iota (length w.troops))))

;;; The buttons.

(define (draw-button entity lit?)
  (with-entity entity ((p position) (b button))
    (draw-plate p.x p.y b.width b.height (if (pointed-at? entity) #x55597a steel)
                (if lit? yellow night))))

(define-system draw-horn ((w wave)) #:set interface
  (with-entity (named 'horn) ((p position))
    (match (early-bonus w)
      (#f (draw-label "Hold the keep!" (+ p.x 44) (+ p.y 6) silver #:align 'center))
      (bonus
       (draw-button p #f)
       (draw-label (format #f "Wave in ~a" bonus) (+ p.x 44) (+ p.y 2) white
                   #:align 'center)
       (draw-label (format #f "Space: now, +~a" bonus) (+ p.x 44) (+ p.y 11) yellow
                   #:align 'center)))))

(define-system draw-offers ((o offer) (b button) (p position) (h hand)) #:set interface
  (let ((within-means? (affordable? o.ware)))
    (draw-button o (eq? o.ware h.ware))
    (draw-ware o.ware (+ p.x 13) (+ p.y 12) #:alpha (if within-means? 1 0.4))
    (draw-label (template-ref o.ware ware 'name) (+ p.x 26) (+ p.y 2) white)
    (draw-label (format #f "~a gold" (price-of o.ware)) (+ p.x 26) (+ p.y 11)
                (if within-means? yellow red))
    (draw-label (string-take-right (symbol->string b.key) 1) (+ p.x 84) (+ p.y 2) silver
                #:align 'right)))

(define-system draw-overlay-button () #:set interface
  (with-entity (named 'overlay-button) ((p position))
    (draw-button p (enabled? overlay))
    (draw-label "O: paths, costs" (+ p.x 44) (+ p.y 2) silver #:align 'center)))
