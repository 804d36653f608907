;;; What the mouse and the keys do in battle.  The buttons are entities of the level.

(define-module (games tower-defense controls)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:export (hand button offer pointed-at? pressed? pointed-spot))

(define-resource hand "WARE is the template that a click builds." (ware symbol))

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
  (let ((spot (spot-at (mouse-point))))
    (and (terrain-at spot) spot)))

(define-system choose-ware ((o offer) (h hand)) #:set combat
  (when (pressed? o)
    (set! h.ware o.ware)))

(define-system work-field ((h hand)) #:set combat
  (let ((spot (pointed-spot))
        (click? (key-pressed? 'mouse-left)))
    (cond ((not spot) #f)
          ((action-pressed? sell) (and=> (building-at spot) sell!))
          ((and (or click? (action-pressed? upgrade)) (tower-at spot)) => upgrade!)
          (click? (build! h.ware spot)))
    (when (and spot click? (memq h.ware '(wall mud)))
      (start-script! (drag h.ware spot) #:owner (mode-entity)))))

(define-script drag (template spot)
  "Go on from SPOT with a row of TEMPLATE, passing over all but grass."
  (race (wait-until (not (and (key-down? 'mouse-left) (pointed-spot))))
        (while #t
          (wait-until (not (= spot (pointed-spot))))
          (set! spot (pointed-spot))
          (when (eq? (terrain-at spot) 'grass)
            (build! template spot)))))
