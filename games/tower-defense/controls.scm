;;; What the mouse and the keys do in battle.  The buttons are entities of the level.

(define-module (games tower-defense controls)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense waves)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise input)
  #:use-module (reprise sprites)
  #:export (hand button offer pointed-at? pressed? pointed-spot))

(define-resource hand
  "WARE is the template that a click builds.  DRAGGED is the spot that a drag has come to."
  (ware symbol)
  (dragged value))

(define-component button "KEY presses it too." (key symbol) (width i32 88) (height i32 23))
(define-component offer "Puts the template WARE in hand." (ware symbol))

(define-action upgrade u)
(define-action sell mouse-right x)

(define (pointed-at? entity)
  (with-entity entity ((p position) (b button))
    (receive (x y) (mouse-position)
      (and (<= p.x x (+ p.x b.width)) (<= p.y y (+ p.y b.height))))))

(define (pressed? entity)
  (or (key-pressed? (field-ref entity button 'key))
      (and (key-pressed? 'mouse-left) (pointed-at? entity))))

(define (pointed-spot)
  "Return the spot under the mouse, or #f if that is off the field."
  (let ((spot (call-with-values mouse-position spot-at)))
    (and (terrain-at spot) spot)))

(define-system choose-ware ((o offer) (h hand)) #:set battle
  (when (pressed? o)
    (set! h.ware o.ware)))

(define-system blow-horn () #:set battle
  (when (pressed? (named 'horn))
    (call-early!)))

(define-system click-field ((h hand)) #:set battle
  (when (key-pressed? 'mouse-left)
    (let ((spot (pointed-spot)))
      (cond ((not spot) #f)
            ((tower-at spot) => upgrade!)
            (else (build! h.ware spot)))
      (set! h.dragged spot))))

(define-system drag ((h hand)) #:set battle
  "Lay a row of walls or mud, passing over all but grass."
  (let ((spot (and h.dragged (key-down? 'mouse-left) (pointed-spot))))
    (when (and spot
               (not (equal? spot h.dragged))
               (memq h.ware '(wall mud))
               (eq? (terrain-at spot) 'grass))
      (build! h.ware spot))
    (set! h.dragged spot)))

(define-system upgrade-or-sell () #:set battle
  (cond ((action-pressed? upgrade) (and=> (and=> (pointed-spot) tower-at) upgrade!))
        ((action-pressed? sell) (and=> (and=> (pointed-spot) building-at) sell!))))
