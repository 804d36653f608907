;;; Buying, upgrading and selling what stands on a spot, and the reasons to refuse.

(define-module (games tower-defense building)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense world)
  #:use-module (reprise game)
  #:export (building-at tower-at price-of affordable? refund imagining
            objection build! upgrade! sell!))

(define-component building "The player has PAID this much for it, upgrades and all."
  (paid i32))

(define resale-share 3/4)

(define (building-at spot)
  (nearest-entity spot (building) #:within (/ tile-size 2)))

(define (tower-at spot)
  (nearest-entity spot (building tower) #:within (/ tile-size 2)))

(define (price-of template)
  (template-ref template ware 'price))

(define (affordable? template)
  (<= (price-of template) (resource-ref realm 'gold)))

(define (refund entity)
  (floor (* resale-share (field-ref entity building 'paid))))

(define (imagining template spot thunk)
  "Return what THUNK would, if the terrain of TEMPLATE were at SPOT."
  (call-with-fork
   (lambda ()
     (lay-terrain! spot (template-ref template ware 'terrain))
     (thunk))))

(define (beside? spot landmark)
  (< (distance spot (spot-of (named landmark))) (* 2 tile-size)))

(define (room-for? template spot)
  "Anything can go on grass, and a tower can take the place of a wall."
  (and (not (beside? spot 'gate))
       (not (beside? spot 'keep))
       (case (terrain-at spot)
         ((grass) #t)
         ((wall) (template-has? template tower))
         (else #f))))

(define (objection template spot)
  "Return the reason why TEMPLATE cannot be built at SPOT, or #f if it can."
  (cond ((not (room-for? template spot)) "No room")
        ((not (affordable? template)) "Not enough gold")
        ((trodden? spot) "Someone is there")
        ((not (imagining template spot way-open?)) "That would shut the path")
        (else #f)))

(define (refuse! spot reason)
  (announce! spot reason red)
  (play-sound! refuse-sound))

(define (buy! template spot)
  "Pay for TEMPLATE, put it in the place of whatever is at SPOT, and return it."
  (let* ((old (building-at spot))
         (paid (if old (field-ref old building 'paid) 0))
         (price (price-of template)))
    (despawn! old)
    (earn! (- price))
    (spawn! template (position #:xy spot) (building #:paid (+ paid price)))))

(define (build! template spot)
  (cond ((objection template spot) => (lambda (reason) (refuse! spot reason)))
        (else
         (burst! (buy! template spot) dust build-sound)
         (lay-terrain! spot (template-ref template ware 'terrain)))))

(define (upgrade! entity)
  (let ((better (field-ref entity ware 'upgrade))
        (spot (spot-of entity)))
    (cond ((not better) (refuse! spot "At its best"))
          ((not (affordable? better)) (refuse! spot "Not enough gold"))
          (else (burst! (buy! better spot) glitter upgrade-sound)))))

(define (sell! entity)
  (let ((spot (spot-of entity)))
    (earn! (refund entity))
    (announce! spot (format #f "+~a" (refund entity)) yellow)
    (burst! entity dust sell-sound)
    (despawn! entity)
    (lay-terrain! spot 'grass)))
