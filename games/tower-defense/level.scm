;;; The field, the menu, and what the player starts with.

(reprise-level 1)

(resource (realm #:gold 130 #:lives 20))
(resource (hand #:ware arrow-tower))

;; Each run is a column, a row, and the tiles from there, as assets.scm lists them.
(entity ground (position #:y 30) (tilemap #:image tiles-sheet #:grid (
  (0  0  91 92 92 93 91 92 93 92 92 91 83 85 83  8  0  2 87 86 91 91 93 93 93 92)
  (0  1  94 93 92 92 83 83 82 94 82 87 82 83 85  8  0  0  3 83 83 82 93 93 92 91)
  (0  2  93 92 83 84 81 85 81 89 82 82 85 83 83 12  0  0  6 83 83 84 83 86 93 91)
  (0  3  91 81 81 83 81 82 85 81 83 82 87 81 82 81  8  6 82 82 82 84 85 82 83 93)
  (0  4  84 84 83 83 82 81 83 82 82 82 82 85 85 81 14 85 83 84 82 85 83 84 83 81)
  (0  5  84 81 82 86 83 81 81 83 84 85 83 82 83 81 85 84 82 83 85 90 84 83 84 83)
  (0  6  84 84 86 82 81 81 83 82 83 81 83 57 51 82 83 84 82 83 81 85 84 83 83 85)
  (0  7  81 82 85 85 87 87 85 83 83 83 61 48 54 82 83 81 83 83 81 81 81 85 85 81)
  (0  8  83 84 81 81 85 83 83 81 84 81 83 62 84 83 86 81 82 83 83 83 81 82 81 83)
  (0  9  81 81 81 82 88 82 81 83 83 83 81 81 82 82 81 84 88 86 81 81 82 84 84 81)
  (0 10  84 83 83 90 89 82 82 87 84 85 81 83 83 82 81 83 91 85 84 83 83 83 87 82)
  (0 11  93 81 84 83 82 87 83 87 92 84 83 83 82 82 82 83 91 91 83 81 84 86 82 92)
  (0 12  91 85 84  9  1  3 82 82 91 92 85 83 83 83 87 83 91 85 83 61 51 81 82 92)
  (0 13  91 94 13  0  0  6 86 94 91 91 85 81 83 85 83 91 93 93 86 87 62 92 93 92)
  (0 14  91 92 91  8  2 93 91 92 92 93 92 91 86 84 91 93 92 94 93 91 92 93 92 92))))

(entity gate (position #:x 24 #:y 150)
        (sprite #:image gate-sheet #:animation idle #:layer 1))
(entity keep (position #:x 360 #:y 150)
        (sprite #:image keep-sheet #:animation idle #:layer 1))

(entity horn (position #:x 388 #:y 4) (button #:key space))
(entity arrow-button (position #:x 388 #:y 32) (button #:key digit-1)
        (offer #:ware arrow-tower))
(entity frost-button (position #:x 388 #:y 57) (button #:key digit-2)
        (offer #:ware frost-tower))
(entity cannon-button (position #:x 388 #:y 82) (button #:key digit-3)
        (offer #:ware cannon-tower))
(entity wall-button (position #:x 388 #:y 107) (button #:key digit-4)
        (offer #:ware wall))
(entity mud-button (position #:x 388 #:y 132) (button #:key digit-5)
        (offer #:ware mud))
(entity overlay-button (position #:x 388 #:y 252) (button #:key o #:height 14))
