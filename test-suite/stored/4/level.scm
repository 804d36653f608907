(reprise-level 1)
(entity flag (offset #:parent (named (tank-1 turret)) #:y -6))
(entity tank-1 tank (child #:name turret (offset #:x 2)) (not (child wheel)))
