;;; The sprite sheet of a Tiled map: how its tiles and pictures are cut into frames, and how
;;; a sprite must be placed, scaled and turned to show a tile object.

(define-module (reprise internal tiled frames)
  #:use-module (ice-9 match)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled objects)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (srfi srfi-1)
  #:export (alignment
            frame-scale
            map->sheet
            map-picture-files
            object-angle
            object-pose))

(define (alignment tiled tileset)
  (or (tileset-alignment tileset) (if (map-isometric? tiled) '(1/2 1) '(0 1))))

(define (frame-scale tiled tileset id)
  "Return the two factors by which TILESET's tile ID is scaled to make its frame."
  (if (tileset-fills-cells? tileset)
      (scale-to (map-tile-size tiled) tileset id)
      '(1 1)))

(define (strip-options tiled tileset id)
  "Return the options for a strip that has TILESET's tile ID."
  (let* ((scale (frame-scale tiled tileset id))
         (size (map * scale (size-of-tile tileset id)))
         (offset (map * scale (tileset-offset tileset))))
    `(#:anchor ,(alignment tiled tileset)
      #:origin ,(map - offset)
      ,@(if (tileset-fills-cells? tileset)
            ;; It is in the middle of a cell that it does not fill.
            `(#:size ,size
              #:offset ,(map + offset
                             (map * '(1/2 -1/2) (map - (map-tile-size tiled) size))))
            `(#:offset ,offset)))))

(define (strips tiled range)
  (define source (range-source range))
  (define (strip-of picture id . options)
    (apply strip (picture-file picture) #:color-key (picture-key picture)
           #:first (+ (range-start range) id) options))
  (define (loose-strip tile)
    (and (tile-picture tile)
         (apply strip-of (tile-picture tile) (tile-id tile) #:area (tile-area tile)
                (strip-options tiled source (tile-id tile)))))
  (cond ((not (tileset? source)) (list (strip-of source 0)))
        ((tileset-picture source)
         (list (apply strip-of (tileset-picture source) 0
                      #:frame-size (tileset-tile-size source)
                      #:margin (tileset-margin source) #:spacing (tileset-spacing source)
                      (strip-options tiled source 0))))
        (else (filter-map loose-strip (range-tiles range)))))

(define (map-picture-files tiled)
  (define (pictures range)
    (let ((source (range-source range)))
      (cond ((not (tileset? source)) (list source))
            ((tileset-picture source) => list)
            (else (filter-map tile-picture (range-tiles range))))))
  (map picture-file (append-map pictures (map-frame-ranges tiled))))

(define (animations range)
  (define (frame id) (+ (range-start range) id))
  (filter-map (lambda (tile)
                (match (tile-animation tile)
                  (() #f)
                  (((ids . lengths) ...)
                   (cons* (frame (tile-id tile)) #t
                          (map (lambda (id length) (cons (frame id) (/ length 1000.0)))
                               ids lengths)))))
              (range-tiles range)))

(define (map->sheet tiled name)
  (make-sheet name
              (append-map (lambda (range) (strips tiled range)) (map-frame-ranges tiled))
              #:animations (append-map animations (map-frame-ranges tiled))))

;;; Objects.

(define half-turn (acos -1))

(define (object-angle object)
  (* half-turn (/ (object-rotation object) 180)))

(define (object-pose tiled object)
  "Return two values for OBJECT, which is a tile: the offset of its sprite from its
position, and an alist of that sprite's scales, angle and flips.  There is an offset only if
the tile does not fill its box, or is transposed, which a sprite has to do by turning."
  (match-let* (((tileset . id) (object-tile object))
               (box (object-size object))
               (scale (scale-to box tileset id))
               ((flip-x? flip-y? transposed?) (object-flips object)))
    (define (middle size)               ;from the position, as a complex number
      (apply make-rectangular
             (map (lambda (side share offset factor)
                    (+ (* side (- 1/2 share)) (* offset factor)))
                  size (alignment tiled tileset) (tileset-offset tileset) scale)))
    (define drawn (middle (map * scale (size-of-tile tileset id))))
    (define gap
      (* (make-polar 1 (object-angle object))
         (if transposed?
             (- (middle box) (* +i drawn) (* 1+i 1/2 (apply - box)))
             (- (middle box) drawn))))
    (values (map (lambda (part) (/ (round (* (part gap) 1024)) 1024))
                 (list real-part imag-part))
            `(,@(map cons '(scale-x scale-y) (map / scale (frame-scale tiled tileset id)))
              (angle . ,(+ (object-angle object) (if transposed? (/ half-turn 2) 0)))
              (flip-x? . ,(if transposed? flip-y? flip-x?))
              (flip-y? . ,(if transposed? (not flip-x?) flip-y?))))))
