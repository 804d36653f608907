;;; Saving anywhere: a player's save that is the whole world.

(define-module (reprise saves)
  #:use-module (reprise)
  #:use-module (reprise internal game saved-worlds)
  #:export (world-loaded)
  #:re-export (save-world!
               delete-world!
               load-world!
               world-saved?))

(define-event world-loaded "`load-world!' has just gone to the world in SLOT." slot)
