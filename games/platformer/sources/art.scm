;;; Paints the platformer:
;;;   guile -L . games/platformer/sources/art.scm games/platformer/assets

(load-from-path "games/platformer/sources/cast.scm")
(load-from-path "games/platformer/sources/tiles.scm")
(load-from-path "games/platformer/sources/skies.scm")
