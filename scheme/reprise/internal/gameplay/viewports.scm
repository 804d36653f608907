;;; What a tick needs to know of views: which there are, and their areas of the picture.  An
;;; area is a list of an x, a y, a width and a height, in pixels.

(define-module (reprise internal gameplay viewports)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:export (make-view
            view-sets
            view-shown?
            view-camera
            view-background
            view-shader
            view-blend
            view-alpha
            main-view
            whole-area
            area-of))

;; All but the sets are thunks, which read the world.
(define-record-type <view>
  (make-view sets shown? area camera background shader blend alpha)
  view?
  (sets view-sets)                      ;or #f
  (shown? view-shown?)
  (area view-area)
  (camera view-camera)
  (background view-background)
  (shader view-shader)
  (blend view-blend)
  (alpha view-alpha))

;; The definition of the first view.  With none, #f stands for the whole picture.
(define-derived (main-view)
  (match (definitions 'view)
    (() #f)
    ((first . _) first)))

(define (whole-area)
  (cons* 0 0 (game-size (current-options))))

(define (area-of definition)
  "Return the area of the view DEFINITION, which may be #f."
  (match (and definition ((view-area (definition-value definition))))
    (#f (whole-area))
    ((and area ((? finite-number?) (? finite-number?)
                (? positive-number?) (? positive-number?)))
     area)
    (other (check-option #f #:area "a list of an x, a y, a width and a height" other))))
