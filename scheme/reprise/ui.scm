;;; The workbench, and the widgets that its panels are made of.

(define-module (reprise ui)
  #:use-module (reprise internal workbench overlay)
  #:use-module (reprise internal workbench panels)
  #:use-module (reprise internal workbench pictures)
  #:use-module (reprise internal workbench scale)
  #:use-module (reprise internal workbench shell)
  #:use-module (reprise internal workbench widgets)
  #:re-export (open-workbench!
               close-workbench!
               workbench-open?
               workbench-scale
               define-panel
               open-panel!

               ;; Widgets.
               label
               button
               checkbox
               selectable
               choice
               slider
               text-box
               value-box
               table
               with-surface
               game-picture
               scene-picture
               camera-target
               drawing-sets

               ;; Arranging them.
               same-line
               separator
               tooltip
               room
               with-id
               with-region
               with-fold
               with-popup
               close-popup!

               ;; The mouse and the keys.
               widget-hovered?
               widget-active?
               widget-pointer
               modifier-down?

               ;; Over the panels.
               anchor!
               anchor-beyond!
               anchor-box
               with-overlay))
