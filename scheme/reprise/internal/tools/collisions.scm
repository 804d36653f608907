;;; The collision overlay: a tool that draws hitboxes, shapes, solid tiles, and the sides on
;;; which bodies touch something.

(define-module (reprise internal tools collisions)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal draw picking)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal physics bodies)
  #:use-module (srfi srfi-1)
  #:export (collision-overlay))

(define-set collision-overlay
  "Show hitboxes, solid tiles and contacts."
  #:tool? #t #:enabled? #f)

(define (color-of entity)
  (match (stock-fields entity 'solid 'one-way?)
    ((#t) #xff9f40)
    ((#f) #xff5566)
    (#f (cond ((stock-fields entity 'body) #x66dd66)
              ((stock-fields entity 'trigger) #xd78fff)
              (else #x55aaff)))))

(define (draw-area x y width height color)
  (draw-rectangle x y width height color #:alpha 0.3)
  (draw-rectangle x y width height color #:outline (pixel-size)))

(define (draw-contacts entity left top right bottom)
  (define (edge x1 y1 x2 y2)
    (draw-line x1 y1 x2 y2 #xffffff #:width (* 2 (pixel-size))))
  (match (stock-fields entity 'body 'ground 'ceiling 'wall 'side)
    (#f #t)
    ((ground ceiling wall side)
     (when ground (edge left bottom right bottom))
     (when ceiling (edge left top right top))
     (when wall
       (let ((x (if (negative? side) left right)))
         (edge x top x bottom))))))

(define (draw-box-of entity)
  (match (map (lambda (aspect) (projection-ref entity aspect)) '(x y box))
    (((? real? x) (? real? y) (across down width height))
     (let ((left (+ x across)) (top (+ y down)))
       (draw-area left top width height (color-of entity))
       (draw-contacts entity left top (+ left width) (+ top height))))
    (_ #t)))

;; When there are more cells than this in view, a map shows only its bounds.
(define most-cells 20000)

(define (draw-tiles-of tiles x y width height)
  "Draw each run of TILES that is in the rectangle."
  (define color (color-of tiles))
  (define (draw-cells . cells)
    (match (apply cell-outline tiles cells)
      (((left top) _ (right bottom) _)
       (draw-area left top (- right left) (- bottom top) color))))
  (define (cell-at x y)
    (receive cell (world->tile tiles x y) cell))
  (define (draw-row row from to)
    (let loop ((column from) (start #f))
      (let ((tile? (and (< column to) (tile-ref tiles column row))))
        (when (and start (not tile?))
          (draw-cells start row (- column start) 1))
        (when (< column to)
          (loop (+ column 1) (and tile? (or start column)))))))
  (match-let (((column row columns rows) (receive bounds (tile-bounds tiles) bounds))
              ((left top) (cell-at x y))
              ((right bottom) (cell-at (+ x width) (+ y height))))
    (let* ((from (max column left))
           (to (min (+ column columns) (+ right 1)))
           (first (max row top))
           (count (max 0 (- (min (+ row rows) (+ bottom 1)) first))))
      (if (> (* count (- to from)) most-cells)
          (draw-cells column row columns rows)
          (for-each (lambda (row) (draw-row row from to)) (iota count first))))))

(define most-pieces 2000)

(define (draw-shape-of entity area)
  "Draw the pieces of ENTITY that are in AREA, and return #f if there are too many."
  (and=> (apply pieces-in entity (append area (list most-pieces)))
         (lambda (pieces)
           (let ((outlines (map piece-outline pieces)) (color (color-of entity)))
             (for-each (lambda (outline)
                         (draw-polygon outline color #:alpha 0.3)
                         (draw-polygon outline color #:outline (pixel-size)))
                       outlines)
             (match (bounds-of (concatenate outlines))
               ((left top width height)
                (draw-contacts entity left top (+ left width) (+ top height))))
             #t))))

(define (physics?)
  (every (lambda (stock) (apply stock-component stock))
         '((position z) (velocity) (hitbox mask) (body dropping?) (solid one-way?)
           (trigger))))

(define most-boxes 2000)

(define (draw-collisions)
  (receive area (visible-area)
    (let* ((area (map (lambda (number) (max -1e9 (min number 2e9))) area))
           (all (append (if (physics?) (apply entities-in area) '())
                        (entities-with-own-box))))
      (for-each (lambda (entity)
                  (cond ((and (has-collider? entity) (draw-shape-of entity area)))
                        ((tile-map? entity) (apply draw-tiles-of entity area))
                        (else (draw-box-of entity))))
                (take all (min most-boxes (length all)))))))

(define-system run-collision-overlay () #:set collision-overlay
  (draw-collisions))
