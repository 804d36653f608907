;;; Makes pixel.bdf, the games' font: guile -L . games/studio/font.scm games/studio

(use-modules (games studio lettering)
             (games studio typeface))

(save-font "pixel.bdf" "Pixel" glyphs)
