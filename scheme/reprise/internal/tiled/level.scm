;;; Using a Tiled map as a level and as an image.

(define-module (reprise internal tiled level)
  #:use-module (reprise internal tiled entries)
  #:use-module (reprise internal tiled frames)
  #:use-module (reprise internal tiled maps)
  #:use-module (reprise internal tiled reloading)
  #:export (files-of-map))

(add-map-format! 'tiled #:read read-map #:entries map->entries #:sheet map->sheet)

(define (files-of-map file)
  "Return FILE, and all the tilesets, templates and pictures that its map needs."
  (let ((pictures (map-picture-files (current-map file))))
    (append (map-files file) pictures)))
