;;; How words, bars and menus look.

(define-module (games vigil skin)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil gifts)
  #:use-module (games vigil hero)
  #:use-module (games vigil words)
  #:use-module (reprise game)
  #:use-module (reprise menus)
  #:export (draw-words draw-bar draw-item draw-card draw-veil))

(define* (draw-words text x y #:key (color white) (align 'center) (size 10) (alpha 1) width)
  "Draw TEXT with a shadow."
  (define (draw shift color)
    (draw-text text (+ x shift) (+ y shift) color
               #:font pixel-font #:size size #:align align #:alpha alpha #:width width))
  (draw (/ size 10) ink)
  (draw 0 color))

(define (draw-bar x y width height share color)
  (let ((filled (* width (max 0 (min 1 share)))))
    (draw-rectangle (- x 1) (- y 1) (+ width 2) (+ height 2) ink)
    (draw-rectangle x y width height color #:alpha 0.2)
    (draw-rectangle x y filled height color)
    (draw-rectangle x y filled 1 white #:alpha 0.4)))

(define (lit? state)
  (memq state '(focused active)))

(define (draw-frame state x y width height)
  (draw-nine-slice frames-sheet x y width height #:frame (if (lit? state) 1 0)))

(define (draw-item item state x y width height)
  "The skin of every menu but that of the gifts."
  (let ((color (cond ((lit? state) gold) ((eq? state 'disabled) #x5c5878) (else grey)))
        (line (+ y (/ height 2) -5))
        (middle (+ x (/ width 2)))
        (right (+ x width (/ height -2))))
    (define (write text x align)
      (draw-words text x line #:color color #:align align))
    (draw-frame state x y width height)
    (if (eq? (menu-item-kind item) 'button)
        (write (menu-item-text item) middle 'center)
        (write (menu-item-text item) (+ x 9) 'left))
    (case (menu-item-kind item)
      ((slider)
       (draw-bar middle (+ line 3) (- right middle) 4 (menu-item-fraction item) color))
      ((toggle) (write (tr (if (zero? (menu-item-fraction item)) "Off" "On")) right 'right))
      ((choice) (write (string-append "< " (menu-item-value item) " >") right 'right))
      ((binding) (write (menu-item-value item) right 'right)))))

(define (draw-card item state x y width height)
  "The skin of a button whose value is a gift."
  (let* ((gift (menu-item-value item))
         (rank (rank-of (the-hero) gift))
         (rise (expt (max 0 (- 1 (/ (mode-age) (seconds 0.4)))) 3))
         (bob (if (lit? state) (* 2 (sin (/ (mode-age) 5))) 0)))
    (with-transform (#:x (+ x (/ width 2)) #:y (+ y (* 120 rise) (if (lit? state) -5 0)))
      (draw-frame state (/ width -2) 0 width height)
      (with-blend 'add
        (draw-image light-image 0 36 #:tint (if (lit? state) #x905020 #x282850)))
      (draw-image icons-sheet 0 (+ 36 bob) #:frame (gift-icon gift) #:scale 2)
      (draw-words (menu-item-text item) 0 66 #:color (if (lit? state) gold white))
      (draw-words (tr (gift-blurb gift)) 0 81 #:color grey #:width (- width 14))
      (do ((pip 0 (+ pip 1))) ((= pip (gift-ranks gift)))
        (draw-bar (+ (* 9 (- pip (/ (gift-ranks gift) 2))) 2) 118 5 4 (if (<= pip rank) 1 0)
                  (if (= pip rank) venom gold))))))

(define (draw-veil title x y width height)
  "The backdrop of a menu that is over the game."
  (draw-rectangle 0 0 480 270 ink #:alpha 0.65)
  (draw-words title 240 (- y 34) #:size 20 #:color gold))
