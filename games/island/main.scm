;;; Beacon Isle: found a town, and light its lighthouse before the fleet arrives.
;;;
;;; Drag or use the arrows to scroll, turn the wheel to zoom, and click the minimap to
;;; travel.  Choose a building from the menu or with 1 to 5, and click to put it up.
;;;
;;; Change `#:seed' and restart for other islands.  The costs are in plans.scm, and the
;;; lie of the land in terrain.scm.

(define-module (games island main)
  ;; Systems run, and draw, in the order in which these define them.
  #:use-module (games island scenery)
  #:use-module (games island economy)
  #:use-module (games island status)
  #:use-module (games island building)
  #:use-module (games island story)
  #:use-module (games island widgets)
  #:use-module (reprise game))

(define-game #:title "Beacon Isle" #:seed 7
  #:size (list screen-width screen-height) #:scaling 'pixels)

(define-system toggle-full-screen ()
  (when (key-pressed? 'f11)
    (set-full-screen! (not (full-screen?)))))
