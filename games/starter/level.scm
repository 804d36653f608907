;;; Edit this while the game runs, or drag things about in the workbench (F1).

(reprise-level 1)

(entity hero player (position #:x 320 #:y 180))

(entity coin-1 coin (position #:x 440 #:y 180))
(entity coin-2 coin (position #:x 540 #:y 70))
(entity coin-3 coin (position #:x 200 #:y 80))
(entity coin-4 coin (position #:x 90 #:y 270))
(entity coin-5 coin (position #:x 380 #:y 300))
