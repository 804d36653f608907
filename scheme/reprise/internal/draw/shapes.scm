;;; Drawing shapes of one colour: rectangles, circles, lines, polygons and 3D boxes.

(define-module (reprise internal draw shapes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal world components)
  #:export (turn
            draw-rectangle
            draw-circle
            draw-line
            draw-lines
            draw-polygon
            draw-dots
            draw-box
            draw-plane))

(define turn (* 2 (acos -1)))

(define-with-points (draw-rectangle (x y) width height color
                                    #:key (radius 0) outline (alpha 1))
  "Fill the rectangle whose top left corner is X, Y, with corners rounded to RADIUS; or
draw only its rim, OUTLINE wide."
  (%draw-rectangle x y width height radius outline color alpha))

(define-with-points (draw-circle (x y) radius color #:key outline (from 0)
                                 (to (and (real? from) (+ from turn))) (alpha 1))
  "Fill the circle whose centre is X, Y, between the angles FROM and TO; or draw only
its rim, OUTLINE wide."
  (%draw-arc x y radius from to outline color alpha))

(define-with-points (draw-line (x1 y1) (x2 y2) color #:key (width 1) (alpha 1))
  "Draw a line from X1, Y1 to X2, Y2."
  (%draw-lines `((,x1 ,y1) (,x2 ,y2)) #f width color alpha))

(define (as-lists who points)
  (define (parts point) (list (real-part (check-vector who point)) (imag-part point)))
  (if (and (pair? points) (number? (car points)) (list? points))
      (map parts points)
      points))

(define* (draw-lines points color #:key (width 1) (alpha 1))
  "Draw a line through POINTS, which are all vectors, or all lists of an x and a y."
  (%draw-lines (as-lists 'draw-lines points) #f width color alpha))

(define* (draw-polygon points color #:key outline (alpha 1))
  "Fill the polygon whose corners are POINTS, or draw a line around it, OUTLINE wide."
  (if outline
      (%draw-lines (as-lists 'draw-polygon points) #t outline color alpha)
      (%draw-polygon (as-lists 'draw-polygon points) color alpha)))

(define* (draw-dots component color #:key (with '()) (size 1) (alpha 1))
  "Draw a square at the x and y of every entity's COMPONENT, if the entity also has
the components in the list WITH.  No Scheme runs for each entity."
  (check-option (list? with) #:with "a list of components" with)
  (%draw-dots (map component-schema (cons component with)) size color alpha))

(define-with-points (draw-box (x y) z width height depth color
                              #:key (angles '(0 0 0)) (alpha 1))
  "Draw a shaded box whose centre is X, Y, Z, turned by ANGLES about x, then y, then z."
  (%draw-cuboid (list x y z) (list width height depth) angles color alpha))

(define-with-points (draw-plane (x y) z width length color #:key (axis 'y) (alpha 1))
  "Draw a shaded rectangle whose centre is X, Y, Z, and which is square to AXIS."
  (%draw-cuboid (list x y z)
                (match axis
                  ('x (list 0 length width))
                  ('y (list width 0 length))
                  ('z (list width length 0))
                  (_ (fail "#:axis is x, y or z, not ~s" axis)))
                '(0 0 0) color alpha))
