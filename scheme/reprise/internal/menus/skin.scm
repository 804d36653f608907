;;; Drawing a menu, and the skin that it has unless the game gives another.

(define-module (reprise internal menus skin)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise draw)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal menus items)
  #:use-module (reprise internal menus layout)
  #:use-module (reprise internal menus working)
  #:export (menu-skin
            menu-backdrop
            draw-menu))

(define (write-in box text color font size align)
  "Draw TEXT in the middle of the height of BOX, smaller than SIZE if it would not fit."
  (define (style size) `(#:size ,size ,@(if font (list #:font font) '())))
  (match box
    ((x y width height)
     (receive (across _) (apply text-size text (style size))
       (let ((style (style (max 1 (floor (min size (/ (* size width) (max 1 across))))))))
         (receive (_ down) (apply text-size text style)
           (apply draw-text text
                  (round (+ x (match align ('left 0) ('center (/ width 2)) ('right width))))
                  (round (+ y (/ (- height down) 2))) color #:align align style)))))))

(define* (menu-skin #:key font (color #xf2f0ff) (accent #xffd23f) (fill #x26233a))
  "Return a skin of rounded boxes in these colours."
  (lambda (item state x y width height)
    (define lit? (memq state '(focused active)))
    (define ink (cond (lit? accent) ((eq? state 'disabled) #x77748c) (else color)))
    (define margin (/ height 2))
    (define control (control-box (list x y width height)))
    (define (write box text align) (write-in box text ink font (* 0.55 height) align))
    (define (track left across)
      (let ((knob (+ left (* across (item-fraction item))))
            (middle (+ y margin))
            (thick (/ height 6)))
        (draw-line left middle (+ left across) middle #x55526b #:width thick)
        (draw-line left middle knob middle ink #:width thick)
        (draw-circle knob middle (/ height 4)
                     (if (zero? (item-fraction item)) #x9a98b0 ink))))
    (unless (eq? (item-kind item) 'label)
      (draw-rectangle x y width height fill #:radius (/ height 5))
      (when lit?
        (draw-rectangle x y width height accent #:radius (/ height 5)
                        #:outline (max 1 (/ height (if (eq? state 'active) 9 18))))))
    (if (memq (item-kind item) '(label button))
        (write (list (+ x margin) y (- width height) height) (item-text item) 'center)
        (write (list (+ x margin) y (- (/ width 2) height) height) (item-text item) 'left))
    (match (cons (item-kind item) control)
      (('slider left _ across _) (track left across))
      (('toggle left _ across _) (track (+ left across (* -0.7 height)) (* 0.7 height)))
      (('choice left _ across _)
       (write control "<" 'left)
       (write control ">" 'right)
       (write (list (+ left margin) y (- across height) height) (item-value item) 'center))
      (((or 'entry 'binding) . _) (write control (item-value item) 'right))
      (_ #t))))

(define* (menu-backdrop #:key font (color #xf2f0ff) (fill #x0b0a14) (alpha 0.8))
  "Return a backdrop that veils the game, and has the title above the menu."
  (lambda (title x y width height)
    (match (whole-area)
      ((_ _ across down)
       (draw-rectangle 0 0 across down fill #:alpha alpha)
       (when title
         (let ((tall (/ down 8)))
           (write-in (list x (- y tall) width tall) title color font (/ tall 2)
                     'center)))))))

(define (draw-scroll-bar layout count scroll)
  (match (layout-area layout)
    ((x y width height)
     (let ((row (/ height (+ (most-scroll layout count) (rows-shown layout))))
           (thick (/ (row-height layout) 7)))
       (draw-rectangle (+ x width thick) (+ y (* row scroll)) thick
                       (* row (rows-shown layout))
                       #x9a98b0 #:radius (/ thick 2))))))

(define (draw-menu state items layout title skin backdrop)
  "Draw the vector ITEMS in STATE, which fits them."
  (define (draw-item index)
    (let* ((item (vector-ref items index))
           (focused? (eqv? index (state-focus state)))
           (task (and focused? (state-task state))))
      (and=> (item-box layout index (state-scroll state))
             (lambda (box)
               (apply skin
                      (match task
                        ('entry (show-value item (string-append (item-value item) "_")))
                        ('binding (show-value item "..."))
                        (_ item))
                      (cond (task 'active)
                            (focused? 'focused)
                            ((or (selectable? item) (eq? (item-kind item) 'label)) 'plain)
                            (else 'disabled))
                      box)))))
  (when backdrop
    (apply backdrop title (layout-area layout)))
  (for-each draw-item (iota (vector-length items)))
  (when (> (most-scroll layout (vector-length items)) 0)
    (draw-scroll-bar layout (vector-length items) (state-scroll state))))
