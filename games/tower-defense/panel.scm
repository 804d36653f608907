;;; Drawing the bar above the field, and the menu beside it.

(define-module (games tower-defense panel)
  #:use-module (games tower-defense assets)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense scene)
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense waves)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26))

;;; The bar.

(define-values (coin heart swords) (values 0 1 2)) ;frames of `icons-sheet'

(define (draw-counter icon x count color)
  (draw-image icons-sheet x 9 #:frame icon)
  (draw-label count (+ x 15) 10 color))

(define-system draw-frame ((r realm)) #:set interface
  (draw-rectangle 0 0 480 bar-height slate)
  (draw-rectangle panel-left 0 96 270 slate)
  (draw-rectangle 0 (- bar-height 1) panel-left 1 night)
  (draw-rectangle panel-left (- bar-height 1) 1 270 night)
  (draw-counter coin 8 r.gold yellow)
  (draw-counter heart 56 r.lives (if (> r.lives 5) white red)))

(define (draw-troop troop x)
  (match troop
    ((template count _)
     (draw-image (template-ref template sprite 'image) x
                 (if (template-has? template flyer) 27 21) #:animation 'move)
     (draw-label (format #f "×~a" count) (+ x 15) 10 white))))

(define-system draw-wave ((w wave)) #:set interface
  (draw-counter swords 96 (format #f "~a/~a" w.number last-wave-number) white)
  (draw-label (if (positive? w.countdown) "Next" "Now") 180 10 silver #:align 'right)
  (for-each draw-troop w.troops (iota (length w.troops) 200 48)))

;;; The buttons.

(define (draw-button entity lit?)
  (with-entity entity ((p position) (b button))
    (draw-plate p.x p.y b.width b.height (if (pointed-at? entity) #x55597a steel)
                (if lit? yellow night))))

(define (draw-caption entity y text color)
  "Draw TEXT in the middle of the button ENTITY, Y below its top."
  (with-entity entity ((p position) (b button))
    (draw-label text (+ p.x (/ b.width 2)) (+ p.y y) color #:align 'center)))

(define-system draw-horn ((w wave)) #:set interface
  (let ((horn (named 'horn)))
    (match (seconds-left w)
      (0 (draw-caption horn 6 "Hold the keep!" silver))
      (left (draw-button horn #f)
            (draw-caption horn 2 (format #f "Wave in ~a" left) white)
            (draw-caption horn 11 (format #f "Space: now, +~a" left) yellow)))))

(define-system draw-offers ((o offer) (b button) (p position) (h hand)) #:set interface
  (let ((within-means? (affordable? o.ware)))
    (draw-button o (eq? o.ware h.ware))
    (draw-ware o.ware (+ p.xy (vec 13 12)) #:alpha (if within-means? 1 0.4))
    (draw-label (template-ref o.ware ware 'name) (+ p.x 26) (+ p.y 2) white)
    (draw-label (format #f "~a gold" (price-of o.ware)) (+ p.x 26) (+ p.y 11)
                (if within-means? yellow red))
    (draw-label (string-take-right (symbol->string b.key) 1) (+ p.x 84) (+ p.y 2) silver
                #:align 'right)))

(define-system draw-overlay-button () #:set interface
  (draw-button (named 'overlay-button) (enabled? overlay))
  (draw-caption (named 'overlay-button) 2 "O: paths, costs" silver))

;;; The card, which tells of the tower under the mouse, or else of a ware.

(define (draw-row row text color)
  (draw-label text 392 (+ 161 (* 10 row)) color #:width 82))

(define (figures ref)
  "Return the figures of a tower, whose fields REF reads, as strings."
  (define (whole number) (number->string (inexact->exact (round number))))
  `(,(whole (ref payload 'damage))
    ,(format #f "~,1f" (/ 1 (ref tower 'reload)))
    ,(whole (ref tower 'range))
    ,@(if (zero? (ref payload 'chill)) '() (list (whole (* 100 (ref payload 'chill)))))))

(define (draw-figure-rows row figures)
  (let ((labels (list-head '("Damage" "Shots/s" "Range" "Slow %") (length figures))))
    (draw-row row (string-join labels "\n") silver)
    (draw-label (string-join figures "\n") 472 (+ 161 (* 10 row)) white #:align 'right)))

(define (draw-ware-card template)
  (draw-row 0 (template-ref template ware 'name) green)
  (draw-row 1 (template-ref template ware 'blurb) white)
  (when (template-has? template tower)
    (draw-figure-rows 4 (figures (cut template-ref template <> <>)))))

(define (draw-tower-card entity)
  (with-entity entity ((w ware))
    (let ((now (figures (cut field-ref entity <> <>))))
      (draw-row 0 w.name green)
      (draw-figure-rows 1.2 (if w.upgrade
                                (map (cut string-append <> "→" <>)
                                     now (figures (cut template-ref w.upgrade <> <>)))
                                now)))
    (when w.upgrade
      (draw-row 5.5 (format #f "Click: upgrade~%for ~a gold" (price-of w.upgrade))
                (if (affordable? w.upgrade) yellow red)))
    (draw-row 7.6 (format #f "X: sell for ~a" (refund entity)) silver)))

(define-system draw-card ((h hand)) #:set interface
  (draw-plate 388 158 88 91 night night)
  (cond ((and=> (pointed-spot) tower-at) => draw-tower-card)
        ((find pointed-at? (entities offer))
         => (lambda (entity) (draw-ware-card (field-ref entity offer 'ware))))
        (else (draw-ware-card h.ware))))
