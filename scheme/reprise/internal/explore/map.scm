;;; The map of where the explorer has been: a picture of each level, with a dot for each
;;; place, and a ring where each failure came.

(define-module (reprise internal explore map)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw pens)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw text)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (draw-map))

(define-values (night slate paper green red)
  (values #x14121f #x39405c #xf4f0e6 #x39ff88 #xff4058))
(define-values (widest tallest margin caption-height) (values 1600 720 32 28))

;; The part of the map that is about one level.
(define-record-type <sheet>
  (make-sheet level scene points middle zoom size)
  sheet?
  (level sheet-level)
  (scene sheet-scene)                   ;a snapshot, or #f
  (points sheet-points)
  (middle sheet-middle)                 ;in the world
  (zoom sheet-zoom)
  (size sheet-size))                    ;in pixels

(define (in-level level entries)
  (filter-map (match-lambda ((its . rest) (and (equal? its level) rest))) entries))

(define (extent numbers)
  "Return the least and the most of NUMBERS, less the few that have strayed far off."
  (let* ((sorted (list->vector (sort numbers <)))
         (at (lambda (share)
               (vector-ref sorted (round (* share (- (vector-length sorted) 1))))))
         (reach (* 2 (- (at 3/4) (at 1/4)))))
    (list (max (at 0) (- (at 1/4) reach)) (min (at 1) (+ (at 3/4) reach)))))

(define (level->sheet level scene points)
  (let* ((extents (if (null? points)
                      (map (lambda (side) (list 0 side)) (cddr (whole-area)))
                      (list (extent (map first points)) (extent (map second points)))))
         (spans (map (match-lambda ((low high) (max 1e-6 (- high low)))) extents))
         (zoom (apply min (map (lambda (room span) (/ (- room margin margin) span))
                               (list widest tallest) spans))))
    (make-sheet level scene points
                (map (match-lambda ((low high) (/ (+ low high) 2))) extents)
                zoom
                (map (lambda (span)
                       (max 200 (inexact->exact (round (+ (* zoom span) margin margin)))))
                     spans))))

(define (fill sheet color alpha)
  (match (sheet-size sheet)
    ((width height) (draw-rectangle 0 0 width height color #:alpha alpha))))

(define (draw-scenery sheet frames?)
  "Draw the sprites and tiles of SHEET's level.  But a game with no camera shows its whole
world, so if FRAMES?, let that draw itself."
  (define sight
    (match (sheet-middle sheet)
      ((x y) (camera #:x x #:y y #:zoom (sheet-zoom sheet)))))
  (define (draws-itself?)
    (and frames?
         (null? (definitions 'view))
         (begin (with-camera sight (draw-picture! (const #f)))
                (not (main-sight)))))
  (define backdrops
    (match (lookup 'parallax 'component)
      (#f '())
      (parallax (list (definition-handle parallax)))))
  (define (draw)
    (unless (equal? (sheet-level sheet) (note 'level))
      (enter-level! (sheet-level sheet)))
    (unless (draws-itself?)
      (fill sheet slate 1)
      (with-phase 'draw (with-camera sight (draw-entities #:without backdrops)))))
  (fill sheet slate 1)
  (call-catching (lambda () (call-on-copy (and=> (sheet-scene sheet) snapshot-world) draw))
                 (const #f)))

(define (draw-marks sheet marks)
  (define (pixel point)
    (map (lambda (at middle side) (+ (* (- at middle) (sheet-zoom sheet)) (/ side 2)))
         point (sheet-middle sheet) (sheet-size sheet)))
  (match (sheet-size sheet)
    ((width _)
     (fill sheet night 0.35)
     (for-each (match-lambda ((x y) (draw-circle x y 2 green #:alpha 0.8)))
               (map pixel (sheet-points sheet)))
     (fold (match-lambda*
             (((x y name) row)
              (match (pixel (list x y))
                ((x y)
                 (let ((top (+ 4 (* 20 (modulo row 8))))
                       (left (max 4 (min x (- width 8 (text-size name #:size 14))))))
                   (draw-line x y (max left x) (+ top 18) red)
                   (draw-circle x y 9 red #:outline 3)
                   (draw-rectangle (- left 3) top (+ 6 (text-size name #:size 14)) 19 red)
                   (draw-text name left top paper #:size 14))))
              (+ row 1)))
           0 (in-level (sheet-level sheet) marks)))))

(define (draw-map scene-of frames? footprints marks file)
  "Write the map to the PNG FILE.  FOOTPRINTS is a list of whether anything is steered, and
(LEVEL X Y) for each place.  MARKS has (LEVEL X Y NAME) for each failure.  SCENE-OF gives
a snapshot of a level, or #f.  Unless FRAMES?, no system of the game's is run."
  (define places (cdr footprints))
  (define sheets
    (map (lambda (level) (level->sheet level (scene-of level) (in-level level places)))
         (delete-duplicates (cons (note 'level) (map car places)))))
  (define (room sheet) (+ caption-height (second (sheet-size sheet))))
  (define (caption sheet)
    (simple-format #f "~a: ~a" (or (sheet-level sheet) "the game")
                   (cond ((null? (sheet-points sheet)) "no input moved anything")
                         ((car footprints) "where the player has been")
                         (else "where the player has clicked"))))
  (define area
    (list 0 0 (apply max 480 (map (compose first sheet-size) sheets))
          (apply + (map room sheets))))
  (save-picture file area
                (lambda ()
                  (apply draw-rectangle (append area (list night)))
                  (fold (lambda (sheet top)
                          (draw-text (caption sheet) 8 (+ top 5) paper #:size 15)
                          (%with-view (cons* 0 (+ top caption-height) (sheet-size sheet))
                                      (lambda ()
                                        (draw-scenery sheet frames?)
                                        (draw-marks sheet marks)))
                          (+ top (room sheet)))
                        0 sheets))))
