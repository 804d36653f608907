;;; The pieces that the field, the panel and the screens are drawn with.

(define-module (games tower-defense widgets)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (reprise game)
  #:export (interface bar-height panel-left
            draw-label draw-outlined draw-prompt draw-plate draw-ware draw-marker))

(define-set interface "What is drawn over the field, and never shakes." #:draw? #t)

;; The field is below the bar, and to the left of the panel.
(define bar-height 30)
(define panel-left 384)

(define (draw-label thing x y color . options)
  (apply draw-text (format #f "~a" thing) (round x) (round y) color #:font pixel-font
         options))

(define* (draw-outlined text x y color #:key (size 10))
  "Draw TEXT centred on X, so that it can be read against anything."
  (for-each (lambda (dx dy)
              (draw-label text (+ x dx) (+ y dy) night #:align 'center #:size size))
            '(-1 1 0 0 1) '(0 0 -1 1 1))
  (draw-label text x y color #:align 'center #:size size))

(define (draw-prompt text x y)
  (draw-outlined text x y (if (even? (quotient (current-tick) 30)) yellow white)))

(define (draw-plate x y width height color rim)
  (draw-rectangle x y width height rim #:radius 3)
  (draw-rectangle (+ x 1) (+ y 1) (- width 2) (- height 2) color #:radius 2))

(define* (draw-ware template spot #:key (alpha 1))
  "Draw TEMPLATE as it would look on a tile whose centre is SPOT."
  (if (template-has? template sprite)
      (draw-image towers-sheet spot #:alpha alpha
                  #:frame (template-ref template sprite 'frame))
      (draw-image tiles-sheet (- spot (vec 8 8)) #:alpha alpha
                  #:frame (lone-frame (template-ref template ware 'terrain)))))

(define (draw-marker spot size color . options)
  "Draw a square of SIZE in the middle of SPOT."
  (apply draw-rectangle (- spot (/ (vec size size) 2)) size size color options))
