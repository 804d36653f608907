;;; The sprites that show an entity's tile and a level's background, as LDtk fits them.

(define-module (reprise internal ldtk pictures)
  #:use-module (ice-9 match)
  #:use-module (reprise internal ldtk frames)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (entity-picture!
            background-picture!))

(define (whole-pixels area)
  (map (lambda (least number) (max least (inexact->exact (floor (+ number 1e-6)))))
       '(0 0 1 1) area))

(define (crop area size pivot)
  "Return the part of AREA, at the fractions PIVOT of it, that is no larger than SIZE."
  (let ((kept (map min (cddr area) size)))
    (whole-pixels (append (map (lambda (start side kept share)
                                 (+ start (* share (- side kept))))
                               (take area 2) (cddr area) kept pivot)
                          kept))))

(define (fit mode area box pivot)
  "Return a pair of the part of AREA that MODE shows in a BOX, and its two scales; or #f if
that takes more than one sprite."
  (define (filling area) (cons area (map / box (cddr area))))
  (define ratios (cdr (filling area)))
  (match mode
    ('Stretch (filling area))
    ('FitInside (cons area (make-list 2 (apply min ratios))))
    ('Cover
     (filling (crop area (map (lambda (side) (/ side (apply max ratios))) box) pivot)))
    ('FullSizeCropped (list (crop area box pivot) 1 1))
    ('FullSizeUncropped (list area 1 1))
    ((or 'Repeat 'NineSlice) (and (equal? ratios '(1 1)) (filling area)))))

(define (scale-fields scales)
  (remove (match-lambda ((_ . scale) (= scale 1))) (map cons '(scale-x scale-y) scales)))

(define (entity-picture! table entity definition box pivot scale)
  "Return the frame and the scales, as a sprite's fields, for the node ENTITY; or #f if it
has no tile; or a warning, if its tile cannot be drawn."
  (define mode
    (get definition "tileRenderMode"
         (choice 'Cover 'FitInside 'Repeat 'Stretch 'FullSizeCropped 'FullSizeUncropped
                 'NineSlice)
         'FitInside))
  (match (and=> (get entity "__tile" node) (lambda (tile) (read-rectangle! table tile)))
    (#f #f)
    ((tileset . area)
     (match (fit mode area box pivot)
       (#f (simple-format #f "a tile in the mode ~a is not drawn at another size" mode))
       ((area . scales)
        (acons 'frame (tileset-frame! table tileset area #:anchor pivot #:scale scale)
               (scale-fields scales)))))))

(define (background-picture! table level)
  "Return a list of the corner of the node LEVEL's background, its sprite's fields, and
whether it repeats; or #f if there is none."
  (let ((file (get level "bgRelPath" file-name))
        (placing (get level "__bgPos" node)))
    (and file placing
         (let ((area (need placing "cropRect" (numbers 4 (number)))))
           (list (need placing "topLeftPx" (numbers 2 (number)))
                 (acons 'frame (picture-frame! table file (whole-pixels area))
                        (scale-fields (need placing "scale" (numbers 2 (number)))))
                 (equal? (get level "bgPos" text) "Repeat"))))))
