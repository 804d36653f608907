;;; The pieces that the field, the panel and the screens are drawn with.

(define-module (games tower-defense widgets)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sprites)
  #:export (interface bar-height panel-left
            draw-label draw-outlined draw-plate draw-icon draw-ware draw-marker))

(define-set interface "What is drawn over the field, and never shakes." #:draw? #t)

;; The field is below the bar, and to the left of the panel.
(define bar-height 30)
(define panel-left 384)

(define (draw-label text x y color . options)
  (apply draw-text text (round x) (round y) color #:font pixel-font options))

(define* (draw-outlined text x y color #:key (size 10))
  "Draw TEXT centred on X, so that it can be read against anything."
  (for-each (match-lambda
              ((dx dy) (draw-label text (+ x dx) (+ y dy) night
                                   #:align 'center #:size size)))
            '((-1 0) (1 0) (0 -1) (0 1) (1 1)))
  (draw-label text x y color #:align 'center #:size size))

(define (draw-plate x y width height color rim)
  (draw-rectangle x y width height rim #:radius 3)
  (draw-rectangle (+ x 1) (+ y 1) (- width 2) (- height 2) color #:radius 2))

(define (draw-icon name x y)
  (draw-image icons-sheet x y
              #:frame (assq-ref '((coin . 0) (heart . 1) (swords . 2)) name)))

(define* (draw-ware template x y #:key (alpha 1))
  "Draw TEMPLATE as it would look on a tile whose centre is X, Y."
  (if (template-has? template sprite)
      (draw-image towers-sheet x y #:alpha alpha
                  #:frame (template-ref template sprite 'frame))
      (draw-image tiles-sheet (- x 8) (- y 8) #:alpha alpha
                  #:frame (lone-frame (template-ref template ware 'terrain)))))

(define (draw-marker spot size color . options)
  "Draw a square of SIZE in the middle of SPOT."
  (match (spot->point spot)
    ((x y)
     (apply draw-rectangle (- x (/ size 2)) (- y (/ size 2)) size size color options))))
