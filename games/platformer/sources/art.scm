;;; Paints the platformer:
;;;   guile -L . games/platformer/sources/art.scm games/platformer/assets

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (games studio palette)
             (games studio props)
             (srfi srfi-1))

(include "cast.scm")
(include "tiles.scm")
(include "skies.scm")
