;;; Tools: sets that draw over the game and edit it.  The manual documents every name here.

(define-module (reprise tools)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw picking)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal tools collisions)
  #:use-module (reprise internal tools gizmo)
  #:use-module (reprise internal tools painter)
  #:use-module (reprise internal tools placing)
  #:use-module (reprise internal tools selection-edits)
  #:re-export (;; The stock tools.
               selected-entity
               selected-entities
               select-entities!
               delete-selection!
               duplicate-selection!
               gizmo
               snap-step
               tile-painter
               tile-brush
               painted-map
               image-frames
               image-box
               collision-overlay
               place-with-pointer!
               template-being-placed
               pin-future!
               unpin-futures!

               ;; Projections.
               define-projection
               projection-ref
               projection-set!
               projection-writable?

               ;; The pointer.
               pointer-position
               pointer-down?
               pointer-pressed?
               take-pointer!
               pixel-size
               entity-under-pointer))
