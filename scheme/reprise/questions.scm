;;; What games often ask: which entity, how many, which at random, and which way.

(define-module (reprise questions)
  #:use-module (reprise internal gameplay choices)
  #:use-module (reprise internal gameplay questions)
  #:use-module (reprise internal physics flow-fields)
  #:re-export (entity-count
               only-entity
               nearest-entity
               random-choice
               weighted-choice
               shuffle
               flow-field
               flow-waypoint
               flow-direction
               flow-distance))
