;;; What every part of Mossy Keep shares: the modes, the player's means, and wares.

(define-module (games tower-defense world)
  #:use-module (reprise)
  #:export (title battle ending switch-mode!
            realm earn! ware))

(define-set title)
(define-set battle #:enabled? #f)
(define-set ending #:enabled? #f)

(define (switch-mode! mode)
  "Run the systems of MODE, and not those of the other modes."
  (for-each disable! (list title battle ending))
  (enable! mode))

(define-resource realm (gold i32) (lives i32))

(define (earn! gold)
  (resource-set! realm 'gold (+ (resource-ref realm 'gold) gold)))

(define-component ware
  "Something to buy, which turns its tile into TERRAIN.  It may have an UPGRADE, which is
the name of another template."
  (name value "")
  (blurb value "")
  (price i32)
  (terrain symbol)
  (upgrade symbol))
