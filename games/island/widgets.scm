;;; The look of words and panels.

(define-module (games island widgets)
  #:use-module (games island assets)
  #:use-module (ice-9 match)
  #:use-module (reprise draw)
  #:export (screen-width screen-height
            night slate cream gold coral
            draw-words draw-panel draw-label draw-amount))

(define screen-width 640)
(define screen-height 360)

(define night #x221a33)
(define slate #x62688a)
(define cream #xfffdf5)
(define gold #xffe066)
(define coral #xf47558)

(define* (draw-words text x y #:key (color cream) (align 'left) (size 10))
  "Draw TEXT with a shadow."
  (draw-text text x (+ y (/ size 10)) night #:font pixel-font #:align align #:size size)
  (draw-text text x y color #:font pixel-font #:align align #:size size))

(define* (draw-panel x y width height #:key (rim slate))
  (draw-rectangle x y width height night #:radius 3 #:alpha 0.88)
  (draw-rectangle x y width height rim #:radius 3 #:outline 1))

(define* (draw-label text x y #:key (color cream))
  "Draw TEXT on a panel of its own size, with the middle of its top at the pixel X, Y."
  (define-values (width height) (text-size text #:font pixel-font))
  (define left (round (- x (/ width 2))))
  (with-camera #f
    (draw-panel (- left 5) y (+ width 10) (+ height 5))
    (draw-words text left (+ y 3) #:color color)))

(define* (draw-amount what amount x y #:key (color cream))
  "Draw the icon of WHAT, and beside it AMOUNT, a number or a string."
  (draw-image icons-sheet x y
              #:frame (match what ('wood 0) ('stone 1) ('food 2) ('settlers 3)))
  (draw-words (format #f "~a" amount) (+ x 14) (+ y 2) #:color color))
