;;; The template placer: a tool that spawns a template where the user clicks, once or until
;;; it is stopped.

(define-module (reprise internal tools placing)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal tools gizmo)
  #:use-module (reprise internal tools painter) ;for #:before
  #:use-module (reprise internal tools state)
  #:export (place-with-pointer!
            template-being-placed))

(define-set template-placer
  "Spawn a template where the next click is."
  #:tool? #t #:enabled? #f)

(define-record-type <placement>
  (make-placement template repeat? sprite)
  placement?
  (template placement-template)
  (repeat? placement-repeat?)
  (sprite placement-sprite))            ;its image and frame, for a preview; or #f

(define (spawn-at! template x y)
  (let ((entity (spawn! template))
        (position (stock-component 'position 'x 'y)))
    (when (and position (not (projection-ref entity 'x)))
      (attach! entity position))
    (unless (projection-writable? entity 'x)
      (fail "no projection says how to place ~s; see `define-projection'" template))
    (projection-set! entity #:x x #:y y)
    entity))

(define* (place-with-pointer! template #:key repeat?)
  "Have the next click, or if REPEAT? every click, spawn TEMPLATE there and select it.  The
right button gives up, as does #f for TEMPLATE."
  (define (sprite)
    (stock-fields (spawn-at! template 1 1) 'sprite 'image 'frame))
  (set-tool-placement! tool-state
                       (and template
                            (make-placement template repeat? (call-with-fork sprite))))
  ((if template enable! disable!) template-placer))

(define (template-being-placed)
  "Return the template that a click would spawn, or #f."
  (and (enabled? template-placer) (and=> (tool-placement tool-state) placement-template)))

(define (draw-preview sprite x y)
  (match sprite
    (((? symbol? image) frame) (draw-image image x y #:frame frame #:alpha 0.6))
    (_ #t))
  (let ((arm (* 6 (pixel-size))))
    (draw-line (- x arm) y (+ x arm) y #xffd84a #:width (pixel-size))
    (draw-line x (- y arm) x (+ y arm) #xffd84a #:width (pixel-size))))

(define (use-placer! placement)
  (define template (placement-template placement))
  (receive (x y) (pointer-position)
    (let ((placed? (pointer-pressed? 'left)))
      (when x
        (draw-preview (placement-sprite placement) (snapped x) (snapped y)))
      (when placed?
        (take-pointer!)
        (editing (selected-entity (spawn-at! template (snapped x) (snapped y)))))
      (when (if placed? (not (placement-repeat? placement)) (pointer-pressed? 'right))
        (take-pointer!)
        (place-with-pointer! #f)))))

(define-system run-template-placer () #:set template-placer #:before run-tile-painter
  (and=> (tool-placement tool-state) use-placer!))
