;;; How large the workbench is drawn, so that it can be read on a 4K display.

(define-module (reprise internal workbench scale)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:export (workbench-scale
            current-scale
            change-scale!
            first-size))

(define least 1/2)
(define most 4)
(define step 1/4)

;; #f for what suits the display.
(define workbench-scale
  (make-parameter #f
                  (lambda (scale)
                    (unless (or (not scale) (and (real? scale) (<= least scale most)))
                      (fail "the workbench's scale is #f or a number from ~a to ~a, not ~s"
                            least most scale))
                    scale)))

(define (display-scale)
  "Return the scale at which the display has about the room of one of 1920 by 1080.  Where
the system enlarges windows by itself, its size in points allows for that."
  (match (%display-size)
    ((width height)
     (max 1 (min most (* step (floor (/ (min (/ width 1920) (/ height 1080)) step))))))))

(define (current-scale)
  (or (workbench-scale) (display-scale)))

(define (change-scale! steps)
  (workbench-scale (max least (min most (+ (current-scale) (* steps step))))))

(define (first-size)
  "Return the size in points that the window takes when the workbench opens."
  (let ((scale (display-scale)))
    (list (* 1280 scale) (* 720 scale))))
