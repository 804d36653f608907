;;; Drawing the map of where the explorer has been: a picture of each level, with a dot for
;;; each point visited, and a ring where each failure came.

(define-module (reprise internal explore map)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw text)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (draw-map))

(define-values (night slate paper green red)
  (values #x14121f #x39405c #xf4f0e6 #x39ff88 #xff4058))
(define-values (widest tallest margin caption-height) (values 1600 720 32 28))

;; The part of the map that is about one level.
(define-record-type <section>
  (make-section level scene points middle zoom size)
  section?
  (level section-level)
  (scene section-scene)                 ;a snapshot, or #f
  (points section-points)
  (middle section-middle)               ;in the world
  (zoom section-zoom)
  (size section-size))                  ;in pixels

(define (in-level level entries)
  (filter-map (match-lambda ((its . rest) (and (equal? its level) rest))) entries))

(define (extent numbers)
  "Return the least and the most of NUMBERS, less the few that have strayed far off."
  (let* ((sorted (list->vector (sort numbers <)))
         (at (lambda (share)
               (vector-ref sorted (round (* share (- (vector-length sorted) 1))))))
         (reach (* 2 (- (at 3/4) (at 1/4)))))
    (list (max (at 0) (- (at 1/4) reach)) (min (at 1) (+ (at 3/4) reach)))))

(define (level->section level scene points)
  (let* ((extents (if (null? points)
                      (map (lambda (side) (list 0 side)) (cddr (whole-area)))
                      (list (extent (map first points)) (extent (map second points)))))
         (spans (map (match-lambda ((low high) (max 1e-6 (- high low)))) extents))
         (zoom (apply min (map (lambda (room span) (/ (- room margin margin) span))
                               (list widest tallest) spans))))
    (make-section level scene points
                  (map (match-lambda ((low high) (/ (+ low high) 2))) extents)
                  zoom
                  (map (lambda (span)
                         (max 200 (inexact->exact (round (+ (* zoom span) margin margin)))))
                       spans))))

(define (fill section color alpha)
  (match (section-size section)
    ((width height) (draw-rectangle 0 0 width height color #:alpha alpha))))

(define (draw-scenery section frames?)
  "Draw the sprites and tiles of SECTION's level.  But a game with no camera shows its whole
world, so if FRAMES?, let that draw itself."
  (define map-camera
    (match (section-middle section)
      ((x y) (camera #:x x #:y y #:zoom (section-zoom section)))))
  (define (draws-itself?)
    (and frames?
         (null? (definitions 'view))
         (begin (with-camera map-camera (draw-picture! (const #f)))
                (not (main-viewport)))))
  (define backdrops
    (match (lookup 'parallax 'component)
      (#f '())
      (parallax (list (definition-handle parallax)))))
  (define (draw)
    (unless (equal? (section-level section) (note 'level))
      (enter-level! (section-level section)))
    (unless (draws-itself?)
      (fill section slate 1)
      (with-phase 'draw (with-camera map-camera (draw-entities #:without backdrops)))))
  (fill section slate 1)
  (call-catching (lambda ()
                   (call-on-copy (and=> (section-scene section) snapshot-world) draw))
                 (const #f)))

(define (draw-marks section marks)
  (define (pixel point)
    (map (lambda (at middle side) (+ (* (- at middle) (section-zoom section)) (/ side 2)))
         point (section-middle section) (section-size section)))
  (match (section-size section)
    ((width _)
     (fill section night 0.35)
     (for-each (match-lambda ((x y) (draw-circle x y 2 green #:alpha 0.8)))
               (map pixel (section-points section)))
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
           0 (in-level (section-level section) marks)))))

(define (draw-map scene-of frames? visited-points marks file)
  "Write the map to the PNG FILE.  VISITED-POINTS is a list of whether anything is steered,
and (LEVEL X Y) for each point.  MARKS has (LEVEL X Y NAME) for each failure.  SCENE-OF
gives a snapshot of a level, or #f.  Unless FRAMES?, no system of the game's is run."
  (define points (cdr visited-points))
  (define sections
    (map (lambda (level) (level->section level (scene-of level) (in-level level points)))
         (delete-duplicates (cons (note 'level) (map car points)))))
  (define (room section) (+ caption-height (second (section-size section))))
  (define (caption section)
    (simple-format #f "~a: ~a" (or (section-level section) "the game")
                   (cond ((null? (section-points section)) "no input moved anything")
                         ((car visited-points) "where the player has been")
                         (else "where the player has clicked"))))
  (define area
    (list 0 0 (apply max 480 (map (compose first section-size) sections))
          (apply + (map room sections))))
  (save-picture file area
                (lambda ()
                  (apply draw-rectangle (append area (list night)))
                  (fold (lambda (section top)
                          (draw-text (caption section) 8 (+ top 5) paper #:size 15)
                          (%with-view (cons* 0 (+ top caption-height)
                                             (section-size section))
                                      (lambda ()
                                        (draw-scenery section frames?)
                                        (draw-marks section marks)))
                          (+ top (room section)))
                        0 sections))))
