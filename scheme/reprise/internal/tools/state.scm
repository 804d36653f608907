;;; What the pointer tools are in the middle of, kept from one frame to the next.  It is not
;;; in the world, so it does not rewind.

(define-module (reprise internal tools state)
  #:use-module (reprise internal base record-types)
  #:export (tool-state
            tool-drag
            set-tool-drag!
            tool-stroke
            set-tool-stroke!
            tool-placement
            set-tool-placement!))

;; Each field is #f, or a record of that tool's own.
(define-record-type <tool-state>
  (make-tool-state drag stroke placement)
  tool-state?
  (drag tool-drag set-tool-drag!)       ;the gizmo's, begun by the last press
  (stroke tool-stroke set-tool-stroke!) ;the tile painter's, likewise
  (placement tool-placement set-tool-placement!)) ;the template that awaits a click

(define tool-state (make-tool-state #f #f #f))
