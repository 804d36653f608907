;;; Placing a template with the pointer: a tool that is on until the next click.

(define-module (reprise internal tools placing)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal tools gizmo)
  #:use-module (reprise internal tools painter) ;for #:before
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:export (place-with-pointer!))

(define-set template-placer
  "Spawn a template where the next click is."
  #:tool? #t #:enabled? #f)

(define waiting #f)                     ;the template
(define look #f)                        ;its sprite's image and frame, or #f

(define (spawn-at! template x y)
  (let ((entity (spawn! template))
        (position (stock-component 'position 'x 'y)))
    (when (and position (not (projection-ref entity 'x)))
      (attach! entity position))
    (unless (projection-writable? entity 'x)
      (fail "no projection says how to place ~s; see `define-projection'" template))
    (projection-set! entity #:x x #:y y)
    entity))

(define (place-with-pointer! template)
  "Have the next click spawn TEMPLATE there, and select it.  The right button gives up, as
does #f for TEMPLATE."
  (when template
    (set! look (call-with-fork
                (lambda () (stock-fields (spawn-at! template 1 1) 'sprite 'image 'frame)))))
  (set! waiting template)
  ((if template enable! disable!) template-placer))

(define (draw-ghost x y)
  (match look
    (((? symbol? image) frame) (draw-image image x y #:frame frame #:alpha 0.6))
    (_ #t))
  (let ((arm (* 6 (pixel-size))))
    (draw-line (- x arm) y (+ x arm) y #xffd84a #:width (pixel-size))
    (draw-line x (- y arm) x (+ y arm) #xffd84a #:width (pixel-size))))

(define (use-placer! template)
  (receive (x y) (pointer-position)
    (let ((placed? (pointer-pressed? 'left)))
      (when x
        (draw-ghost (snapped x) (snapped y)))
      (when placed?
        (editing (selected-entity (spawn-at! template (snapped x) (snapped y)))))
      (when (or placed? (pointer-pressed? 'right))
        (take-pointer!)
        (place-with-pointer! #f)))))

(define-system run-template-placer () #:set template-placer #:before run-tile-painter
  (and=> waiting use-placer!))
