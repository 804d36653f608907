;;; Drawing an image out of shape: on a mesh of triangles, or as a nine-slice panel.

(define-module (reprise internal draw meshes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw sheets)
  #:export (draw-mesh
            draw-nine-slice))

(define (check-frame frame)
  (check-option (frame-number? frame) #:frame "the number of a frame" frame))

(define (in-order vertices indices)
  "Return a vector of the list VERTICES, or of those that INDICES picks."
  (define all (list->vector vertices))
  (define (pick index)
    (unless (and (exact-integer? index) (< -1 index (vector-length all)))
      (fail "a mesh of ~a vertices has none with the index ~s" (vector-length all) index))
    (vector-ref all index))
  (check-option (or (not indices) (list? indices)) #:indices "a list" indices)
  (if indices (list->vector (map pick indices)) all))

(define* (draw-mesh vertices #:key image (frame 0) mode indices (tint #xffffff) (alpha 1))
  "Draw the triangles that MODE makes of VERTICES, or of those that INDICES picks.  Each is
(x y [color [alpha]]); or with an IMAGE, (x y u v [color [alpha]])."
  (unless (list? vertices)
    (fail "expected a list of vertices, but got ~s" vertices))
  (check-frame frame)
  (let ((corners (in-order vertices indices))
        (mode (match (or mode (if indices 'triangles 'fan))
                ('triangles %mesh-triangles)
                ('fan %mesh-fan)
                ('strip %mesh-strip)
                (_ (check-option #f #:mode "fan, strip or triangles" mode))))
        (sheet (and=> image sheet-named)))
    (when (and (= mode %mesh-triangles) (positive? (modulo (vector-length corners) 3)))
      (fail "triangles have three corners each, but this mesh has ~a in all"
            (vector-length corners)))
    (%draw-mesh corners mode (and=> sheet sheet-handle) frame tint alpha)
    (when sheet
      (warn-of-missed-frame sheet))))

(define (border-widths border image frame)
  "Return a list of the left, the top, the right and the bottom that BORDER stands for."
  (define (width? object) (and (finite-number? object) (>= object 0)))
  (match border
    (#f (call-with-values (lambda () (image-size image frame))
          (lambda size (map (lambda (side) (quotient side 3)) (append size size)))))
    ((? width?) (make-list 4 border))
    (((? width?) (? width?) (? width?) (? width?)) border)
    (_ (check-option #f #:border "a number, or a list of the left, top, right and bottom"
                     border))))

(define-with-points (draw-nine-slice image (x y) width height #:key border (frame 0) tile?
                                     (scale 1) (tint #xffffff) (alpha 1))
  "Fill the rectangle at X, Y with FRAME of IMAGE, whose corners keep their size.  What is
between them is stretched, or if TILE?, repeated."
  (check-frame frame)
  (check-option (positive-number? scale) #:scale "a positive number" scale)
  (let ((sheet (sheet-named image)))
    (unless (%draw-nine-slice (sheet-handle sheet) frame (list x y width height)
                              (border-widths border image frame) scale tile? tint alpha)
      (fail "a #:border of ~s leaves the image `~a' no middle" border image))
    (warn-of-missed-frame sheet)))
