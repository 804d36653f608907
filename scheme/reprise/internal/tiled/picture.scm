;;; `save-map-image': rendering a whole Tiled map to a PNG, with the game's renderer, in a
;;; temporary world.

(define-module (reprise internal tiled picture)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal tiled appearance)
  #:use-module (reprise internal tiled geometry)
  #:use-module (reprise internal tiled layers)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled reloading)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:export (save-map-image))

;; What lies half way between two pixels is drawn in the second by Tiled, and in the first
;; by our renderer.  This shift makes them agree.
(define nudge 1/64)

(define (picture-span tiled axis)
  "Return where the picture of TILED starts along AXIS, 0 or 1, and its length.  It has room
for the map, for image layers that do not repeat, and then for tile layers' offsets."
  (define (along point) (list-ref point axis))
  (define (offset layer) (inexact->exact (along (layer-offset layer))))
  (define (image-edges layer)
    (match (and (not (along (layer-repeat layer))) (layer-content layer))
      (#f '())
      (picture (receive size (image-size (image-of tiled) (first-frame tiled picture))
                 (list (offset layer) (+ (offset layer) (inexact->exact (along size))))))))
  (let* ((extent (map-extent tiled))
         (edges (cons* (along extent) (+ (along extent) (along (cddr extent)))
                       (append-map image-edges
                                   (layers-of-kind 'image-layer (map-layers tiled)))))
         (offsets (cons 0 (map offset (layers-of-kind 'tile-layer (map-layers tiled)))))
         (start (+ (floor (apply min edges)) (floor (apply min offsets))))
         (end (+ (ceiling (apply max edges)) (ceiling (apply max offsets)))))
    (values (- start nudge) (- end start))))

(define (picture-area tiled)
  (receive (x width) (picture-span tiled 0)
    (receive (y height) (picture-span tiled 1)
      (list x y width height))))

(define (reload-changed-assets!)
  "Reload the assets whose files have changed.  A running game would soon, but a script does
not watch its files."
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
                                   (update-world!)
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
    (when (eq? (map-editor file) 'ldtk)
      (fail "`save-map-image' draws Tiled's maps, and ~a is an LDtk project" file))
    (effect! (lambda ()
               (reload-changed-assets!)
               (draw-map (current-map file) png)))))
