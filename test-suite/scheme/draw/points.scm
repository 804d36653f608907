;;; Vectors in place of an x and a y.

(use-modules (ice-9 receive) (reprise game) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support pictures))

(test-begin "points")

(define-game #:size '(40 30))
(define white #xffffff)
(define at (vec 12 7))
(copy-file (in-source "games/platformer/assets/coin.png") (in-scratch "coin.png"))
(define-image coin (in-scratch "coin.png"))
(define-particles dots #:count 1 #:speed 0 #:size 4)

(define (pixels picture)
  (append-map (lambda (y) (map (lambda (x) (picture x y)) (iota 40))) (iota 30)))

(define-syntax-rule (test-alike name with-vectors with-numbers)
  (test-assert name
    (let ((wanted (pixels (drawn with-numbers))))
      (and (any positive? wanted) (equal? wanted (pixels (drawn with-vectors)))))))

(test-alike "a rectangle" (draw-rectangle at 9 5 white #:outline 1)
            (draw-rectangle 12 7 9 5 white #:outline 1))
(test-alike "a circle at zero" (draw-circle 0 5 white) (draw-circle 0 0 5 white))
(test-alike "a line" (draw-line at (vec 30 20) white #:width 3)
            (draw-line 12 7 30 20 white #:width 3))
(test-alike "lines" (draw-lines (list 0 at) white) (draw-lines '((0 0) (12 7)) white))
(test-alike "a polygon" (draw-polygon (list at (vec 30 7) (vec 9 25)) white)
            (draw-polygon '((12 7) (30 7) (9 25)) white))
(test-alike "an image" (draw-image coin at #:alpha 0.5) (draw-image coin 12 7 #:alpha 0.5))
(test-alike "text" (draw-text "Hi" at white) (draw-text "Hi" 12 7 white))
(test-alike "a box" (with-camera (camera #:axis 'z #:xy at) (draw-box at 0 6 4 4 white))
            (with-camera (camera #:axis 'z #:x 12 #:y 7) (draw-box 12 7 0 6 4 4 white)))
(test-alike "a transform" (with-transform (#:xy at) (draw-circle 0 3 white))
            (draw-circle 12 7 3 white))
(test-alike "a clip" (with-clip (at 4 5) (draw-circle 0 99 white))
            (draw-rectangle 12 7 4 5 white))
(test-equal "particles" white
  (begin (emit-particles! dots at) (step!) ((drawn (draw-particles)) 12 7)))

(define-syntax-rule (all expression) (receive results expression results))
(test-equal "the mouse" (list at '(12.0 7.0))
  (begin (move-mouse! at) (step!) (list (mouse-point) (all (mouse-position)))))
(test-equal "the listener" '(12.0 7.0) (begin (set-listener! at) (all (listener-position))))

(define lens (camera #:xy (vec 100 50) #:zoom 2))
(test-equal "pixels and the world give a vector for a vector" (list (vec 96 46) at at)
  (list (pixel->world lens at) (world->pixel lens (vec 96 46))
        (world->pixel lens (vec 96 46) 0)))

(define ground (spawn! (position #:x 100) solid tilemap))
(tile-set! ground (vec 120 40) 3)
(test-equal "tiles" (list 3 3 '(1 2) (vec 124 40) (vec 124 40))
  (list (tile-ref ground 1 2) (tile-ref ground (vec 117 33))
        (all (world->tile ground (vec 117 33)))
        (tile-point ground 1 2) (tile-point ground (vec 117 33))))
(test-equal "a ray" (list ground 116.0 40.0)
  (take (cast-ray (vec 0 40) (vec 200 40) #:with (list solid)) 3))

(test-refused "a missing argument is not taken for a vector"
    "`draw-text' takes an x and a y.*only 10; is an argument missing"
  (draw-text "Hi" 10 10))
(test-refused "a mixture" "all its points as vectors" (draw-line at 3 4 white))
(test-refused "a wrong option" "#:xy takes a vector" (camera #:xy '(1 2)))

(test-end)
