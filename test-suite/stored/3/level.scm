(reprise-level 2)
(entity hero (bag #:items (,sword ,(record <item> #:name potion #:use ,heal) ,(table equal ("gold" 3)))))
