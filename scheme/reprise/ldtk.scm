;;; Projects from the LDtk editor, as levels.

(define-module (reprise ldtk)
  #:use-module (reprise)
  #:use-module (reprise internal ldtk level) ;which reads projects as levels
  #:use-module (reprise internal tiled lookup)
  #:use-module (reprise sprites)        ;for the components that levels use
  #:use-module (reprise tiles)
  #:export (ldtk)
  #:re-export (ldtk-field
               tileset-tile))

(define-component ldtk
  "What LDtk says of a level, a layer, an entity or a tile."
  (kind symbol)
  (name symbol)
  (iid value)
  (tags value '())
  (fields value '())
  (parent entity)
  (layer i32)
  (width f64)
  (height f64)
  (pivot-x f64)
  (pivot-y f64)
  (image symbol)
  (color i32)
  (world-x f64)
  (world-y f64)
  (neighbours value '())
  (aliases value '()))
