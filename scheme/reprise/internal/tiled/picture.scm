;;; A whole map as a picture, drawn by the game's renderer in a world of its own.

(define-module (reprise internal tiled picture)
  #:use-module (ice-9 match)
  #:use-module (reprise internal assets)
  #:use-module (reprise internal core)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal files)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal operations)
  #:use-module (reprise internal origins)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled level)
  #:use-module (reprise internal tiled looks)
  #:use-module (reprise internal tiled maps)
  #:use-module (srfi srfi-1)
  #:export (save-map-image))

(define (bare-area tiled)
  "Return the extent of TILED as tmxrasterizer 1.8 has it.  For an infinite isometric map,
that is to one side."
  (match (list (map-extent tiled) (map-region tiled) (map-tile-size tiled))
    (((x . rest) (column row _ _) (width _))
     (cons (if (and (map-isometric? tiled) (map-infinite? tiled))
               (quotient (* (+ column row) width) 2)
               x)
           rest))))

;; What lies half way between two pixels Tiled draws in the second, and we in the first.
(define nudge 1/64)

(define (picture-area tiled)
  "Return the area of TILED, with room for the offsets of its layers."
  (define offsets
    (map layer-offset (remove (lambda (layer) (eq? (layer-kind layer) 'group))
                              (map-layers tiled))))
  (define (margin axis sign)
    (fold (lambda (offset most)
            (max most (inexact->exact (ceiling (* sign (axis offset))))))
          0 offsets))
  (match (bare-area tiled)
    ((x y width height)
     (list (- x (margin first -1) nudge)
           (- y (margin second -1) nudge)
           (+ width (margin first -1) (margin first 1))
           (+ height (margin second -1) (margin second 1))))))

(define (reload-changed-assets!)
  "Do now what a running game would soon, and a script never."
  (match (filter-map (match-lambda
                       ((file . known)
                        (and (not (equal? known (file-signature file))) file)))
                     (asset-signatures))
    (() #t)
    (files (reload-assets! files))))

(define (draw-map tiled png)
  (define world (%new-world 0 0))
  (define (enlist! layer number)
    (perform! (list 'enlist (string->symbol (number->string number))
                    (layer-parts tiled layer number #:still? #t))))
  (unwind-protect (call-in-world world
                                 (lambda ()
                                   (catch-up!)
                                   (for-each enlist! (map-layers tiled)
                                             (iota (length (map-layers tiled))))
                                   (save-picture png (picture-area tiled) draw-entities)))
    (%release-world! world)))

(define (save-map-image map png)
  "Draw the tile and image layers of the Tiled file MAP, and write them to the file PNG.
A tick does so once it has ended."
  (unless (and (string? map) (string? png))
    (fail "expected the names of a map and of a picture, but got ~s and ~s" map png))
  (let ((file (find-level-file map)))
    (effect! (lambda ()
               (reload-changed-assets!)
               (draw-map (current-map file) png)))))
