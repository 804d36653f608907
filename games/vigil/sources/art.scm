;;; Paints Vigil:
;;;   guile -L . games/vigil/sources/art.scm games/vigil/assets

(load-from-path "games/vigil/sources/cast.scm")
(load-from-path "games/vigil/sources/props.scm")
(load-from-path "games/vigil/sources/icons.scm")
(load-from-path "games/vigil/sources/ground.scm")
(load-from-path "games/vigil/sources/cyrillic.scm")
