(reprise-progress 1)
(score
 #:points 900
 #:motto ("onward" 2))
