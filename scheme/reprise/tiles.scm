;;; Tile maps: grids of tiles in the world.

(define-module (reprise tiles)
  #:use-module (reprise)
  #:use-module (reprise internal gameplay tiles)
  #:use-module (reprise internal physics paths)
  #:use-module (reprise space)
  #:export (tilemap
            tile-stagger)
  #:re-export (position
               tile-ref
               tile-set!
               fill-tiles!
               tile-bounds
               find-path
               world->tile
               tile->world
               tile-point
               tile-neighbours))

(define-component tilemap
  "A GRID of frames of IMAGE.  The entity's position is the top left corner of the tile
in column 0 and row 0, or its top corner if ISOMETRIC?."
  (image symbol)
  (grid grid)
  (tile-width f32 16)
  (tile-height f32 16)
  (isometric? bool)
  (order symbol 'right-down)
  (layer i32)
  (tint i32 #xffffff)
  (alpha f32 1)
  (hidden? bool))

(define-component tile-stagger
  "On an isometric tile map, shift the odd or EVEN? rows, or COLUMNS?, by half a cell.  With
a SIDE, the cells are hexagons."
  (columns? bool)
  (even? bool)
  (side f32))
