(reprise-progress 2)
(best
 #:items (,sword ,(record <item> #:name potion #:use ,heal) ,(table equal ("gold" 3))))
