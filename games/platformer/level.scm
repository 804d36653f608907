;;; The platformer's level.  Save it, and the running game changes.

(reprise-level 1)

(entity hero knight (position #:x 64 #:y 256))

;; The floor, with three pits.
(entity floor-1 ground (position #:x 0 #:y 288) (size #:width 448 #:height 96))
(entity floor-2 ground (position #:x 544 #:y 288) (size #:width 288 #:height 96))
(entity floor-3 ground (position #:x 896 #:y 288) (size #:width 192 #:height 96))
(entity floor-4 ground (position #:x 1184 #:y 288) (size #:width 288 #:height 96))

(entity platform-1 ground (position #:x 256 #:y 224) (size #:width 128))
(entity platform-2 ground (position #:x 448 #:y 160) (size #:width 160))
(entity platform-3 ground (position #:x 704 #:y 224) (size #:width 64 #:height 64))
(entity platform-4 ground (position #:x 800 #:y 160) (size #:width 192))
(entity platform-5 ground (position #:x 1088 #:y 224) (size #:width 96))
(entity platform-6 ground (position #:x 1248 #:y 160) (size #:width 96))

(entity gold-1 gold (position #:x 168 #:y 264))
(entity gold-2 gold (position #:x 296 #:y 200))
(entity gold-3 gold (position #:x 328 #:y 200))
(entity gold-4 gold (position #:x 488 #:y 136))
(entity gold-5 gold (position #:x 552 #:y 136))
(entity gold-6 gold (position #:x 840 #:y 136))
(entity gold-7 gold (position #:x 904 #:y 136))
(entity gold-8 gold (position #:x 968 #:y 264))
(entity gold-9 gold (position #:x 1032 #:y 264))
(entity gold-10 gold (position #:x 1128 #:y 200))
(entity gold-11 gold (position #:x 1288 #:y 136))
(entity gold-12 gold (position #:x 1416 #:y 264))
