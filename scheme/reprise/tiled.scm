;;; Maps from the Tiled editor, as levels.

(define-module (reprise tiled)
  #:use-module (reprise)
  #:use-module (reprise internal tiled level) ;which reads maps as levels
  #:use-module (reprise internal tiled lookup)
  #:use-module (reprise internal tiled picture)
  #:use-module (reprise sprites)        ;for the components that maps use
  #:use-module (reprise tiles)
  #:export (tiled)
  #:re-export (tiled-property
               tileset-tile
               save-map-image))

(define-component tiled
  "What Tiled says of a map, a layer, an object or a tile."
  (kind symbol)
  (name value)
  (class symbol)
  (properties value '())
  (parent entity)
  (layer i32)
  (width f64)
  (height f64)
  (angle f64)
  (points value '())
  (text value))
