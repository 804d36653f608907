;;; What every part of Mossy Keep shares: the battle's set, the player's means, and wares.

(define-module (games tower-defense world)
  #:use-module (reprise)
  #:export (combat realm earn! fallen? ware))

(define-set combat "What goes on only while the battle does.")

(define-resource realm (gold i32) (lives i32))

(define (earn! gold)
  (resource-set! realm 'gold (+ (resource-ref realm 'gold) gold)))

(define (fallen?)
  (zero? (resource-ref realm 'lives)))

(define-component ware
  "Something to buy, which turns its tile into TERRAIN.  It may have an UPGRADE, which is
the name of another template."
  (name value "")
  (blurb value "")
  (price i32)
  (terrain symbol)
  (upgrade symbol))
