;;; The tile painter.  The left button paints and the right erases; a stroke is one edit.

(define-module (reprise internal tools painter)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw picking)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal tools gizmo) ;for #:before
  #:use-module (reprise internal tools state)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (tile-painter
            tile-brush
            painted-map))

(define-set tile-painter
  "Paint the tiles of a map."
  #:tool? #t #:enabled? #f)

(define-setting tile-brush 0
  (match-lambda
    ((and brush (or #f 'pick (? frame-number?)
                    ((? frame-number?)
                     (or 'flip-x 'flip-y 'transpose 'turn-60 'turn-120) ...)))
     brush)
    (other (fail "a brush is a tile, #f or `pick', not ~s" other))))

(define (image-of tiles)
  (and=> (stock-fields tiles 'tilemap 'image) car))

(define (painted-map)
  "Return the tile map that the painter works on: the selected entity if that is one, or
else the first that has an image, or else any; or #f."
  (if (tile-map? (selected-entity))
      (selected-entity)
      (let ((maps (tile-maps)))
        (or (find image-of maps) (find identity maps)))))

;;; Strokes.  A cell is a list of a column and a row.

(define longest-line 1024)

(define (cells-between from to)
  "Return the cells of a line that ends at TO, with no gaps after FROM."
  (let* ((way (map - to from))
         (steps (min longest-line (apply max 1 (map abs way)))))
    (map (lambda (step)
           (map (lambda (start length) (+ start (round (/ (* length step) steps))))
                from way))
         (iota steps 1))))

(define (tile-at tiles cell)
  "Return the tile at CELL of TILES, with its flips, or #f."
  (match (apply %tile-ref tiles (schema-named 'tilemap) cell)
    ('_ #f)
    (tile tile)))

(define-record-type <stroke>
  (make-stroke last-cell painted?)
  stroke?
  (last-cell stroke-last-cell set-stroke-last-cell!)
  (painted? stroke-painted? set-stroke-painted!)) ;whether it has changed anything

(define (extend-stroke! stroke tiles cell tile)
  (let ((cells (remove (lambda (cell) (equal? (tile-at tiles cell) tile))
                       (cells-between (stroke-last-cell stroke) cell))))
    (set-stroke-last-cell! stroke cell)
    (unless (null? cells)
      (editing #:continue? (stroke-painted? stroke)
        (for-each (match-lambda ((column row) (tile-set! tiles column row tile))) cells))
      (set-stroke-painted! stroke #t))))

(define (paint! tiles cell pressed?)
  (define picking? (eq? (tile-brush) 'pick))
  (when pressed?
    (take-pointer!)
    (set-tool-stroke! tool-state (and (not picking?) (make-stroke cell #f)))
    (when picking?
      (tile-brush (tile-at tiles cell))))
  (let ((stroke (tool-stroke tool-state)))
    (cond ((or picking? (not stroke)) #t)
          ((pointer-down? 'right) (extend-stroke! stroke tiles cell #f))
          ((pointer-down? 'left) (extend-stroke! stroke tiles cell (tile-brush))))))

(define (draw-brush tiles cell)
  (match (list (image-of tiles) (tile-brush))
    (((? symbol? image) (or (? frame-number? frame) (frame . _)))
     (match-let* ((outline (apply cell-outline tiles cell))
                  ((x y _ height) (image-box image frame)))
       (draw-image image (- (apply min (map first outline)) x)
                   (- (apply max (map second outline)) height y)
                   #:frame frame #:alpha 0.6)))
    (_ #t))
  (draw-polygon (apply cell-outline tiles cell) (if (tile-brush) #xffffff #xff5566)
                #:outline (pixel-size)))

(define (use-painter!)
  (receive (x y) (pointer-position)
    (let ((pressed? (or (pointer-pressed? 'left) (pointer-pressed? 'right)))
          (tiles (and x (painted-map))))
      (when tiles
        (receive cell (world->tile tiles x y)
          (paint! tiles cell pressed?)
          (draw-brush tiles cell))))))

(define-system run-tile-painter () #:set tile-painter #:before run-gizmo
  (use-painter!))
