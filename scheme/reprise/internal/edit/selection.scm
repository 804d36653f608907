;;; The entity that tools and panels are working on.  It is no part of the world.

(define-module (reprise internal edit selection)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:export (selected-entity))

(define-setting selected-entity #f
  (lambda (entity)
    (when entity
      (%alive? entity)) ;which refuses what is no entity
    entity))
