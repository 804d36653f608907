;;; Paints the tower defense:
;;;   guile -L . games/tower-defense/sources/art.scm games/tower-defense/assets

(load-from-path "games/tower-defense/sources/tiles.scm")
(load-from-path "games/tower-defense/sources/buildings.scm")
(load-from-path "games/tower-defense/sources/cast.scm")
