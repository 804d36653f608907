;;; The entity that tools and panels are working on.  It is no part of the world.

(define-module (reprise internal selection)
  #:use-module (reprise internal core)
  #:use-module (reprise internal recorded-settings)
  #:export (selected-entity))

(define-setting selected-entity #f
  (lambda (entity)
    (when entity
      (%alive? entity)) ;which refuses what is no entity
    entity))
