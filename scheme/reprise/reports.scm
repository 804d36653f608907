;;; What the engine itself has to report, as events for rules.

(define-module (reprise reports)
  #:use-module (reprise)
  #:export (missing-image
            missing-frame
            undrawn
            late-frame
            system-failed))

(define-event missing-image
  "The sprite or the tile map of WHO names an IMAGE that cannot be had."
  who image)

(define-event missing-frame
  "The sprite of WHO asks for a frame that its IMAGE lacks."
  who image)

(define-event undrawn
  "WHO has a sprite that is not hidden, and yet nothing drew it."
  who)

(define-event late-frame
  "There were so many SECONDS between two frames."
  seconds)

(define-event system-failed
  "In a released game, SYSTEM was skipped for the error with MESSAGE."
  system message)
