;;; The collision shapes of Tiled's tiles and objects.

(use-modules (ice-9 match) (reprise) (reprise physics) (reprise shapes) (reprise tiled)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support maps))

(test-begin "colliders")

(define-template wall solid)
(define-template crate solid (hitbox #:width 3))
(define-template zone trigger collider (hitbox #:groups 2))

(define slope
  '(objectgroup (object #:id 1 #:x 0 #:y 8 (polygon (0 0) (8 -8) (8 0)))))

(define (small . items)
  `(map #:orientation "orthogonal" #:width 4 #:height 1 #:tilewidth 8 #:tileheight 8
        (tileset #:firstgid 1 #:name "stone" #:tilewidth 8 #:tileheight 8 #:tilecount 2
                 (image #:source "stone.png" #:width 16 #:height 8) (tile #:id 1 ,slope))
        (tileset #:firstgid 3 #:name "trees" #:tilewidth 8 #:tileheight 24 #:tilecount 1
                 (image #:source "trees.png" #:width 8 #:height 24)
                 (tile #:id 0
                       (objectgroup (object #:id 1 #:x 0 #:y 4 #:width 4 #:height 6))))
        ,@items))

(define (thing . items)
  (small `(objectgroup #:id 2 (object #:id 1 #:name "it" #:x 100 #:y 100 ,@items))))

(define (shape) (field-ref (named 'it) collider 'shape))
(define (tops . xs)
  "Return where a ray from above ends, at each of XS."
  (map (lambda (x)
         (and=> (cast-ray x -99 x 999) (lambda (hit) (/ (round (* 8 (third hit))) 8))))
       xs))

(define-syntax-rule (test-map name expected description expression)
  "Test EXPRESSION in the level of DESCRIPTION, in both syntaxes."
  (for-each (lambda (file)
              (test-equal (string-append name ", in " file) expected
                (begin (restart! (write-tiled file description)) expression)))
            '("map.tmx" "map.tmj")))

(define (ground . cells)
  (small `(layer #:id 1 #:name "it" #:width 4 #:height 1 (property "solid" bool #t)
                 (cells ,@cells))))

(test-map "tiles have their shapes, or else their cells" '(0.0 6.0 2.0 #f)
  (ground 1 2 #x80000002 0) (tops 2 10 18 26))
(test-map "a tall tile stands on its cell, however it is turned" '(-12.0 #f -2.0 0.0)
  (ground 3 #x40000003 #x20000003 0) (tops 2 6 10 22))
(test-map "a layer that is not solid has none" #f
  (small '(layer #:id 1 #:name "it" #:width 4 #:height 1 (cells 2 2 2 2)))
  (has? (named 'it) collider))

(test-map "a turned rectangle" '(100.0 #f)
  (thing #:type "wall" #:width 20 #:height 4 #:rotation 90) (tops 98 102))
(test-map "a circle" '(circle 5 5 5)
  (thing #:type "wall" #:width 10 #:height 10 '(ellipse)) (shape))
(test-map "an ellipse" '(100.0 101.0 #f)
  (thing #:type "zone" #:width 40 #:height 10 '(ellipse)) (tops 120 132 141))
(test-map "a capsule" '(capsule 2 2 8 2 2)
  (thing #:type "wall" #:width 10 #:height 4 '(capsule)) (shape))
(test-map "a concave polygon" '(105.0 110.0 105.0)
  (thing #:type "wall" '(polygon (0 0) (10 10) (20 0) (20 20) (0 20))) (tops 105 110 115))
(test-map "a polyline" '(105.0 110.0 #f)
  (thing '(property "solid" bool #t) '(polyline (0 0) (10 10) (20 10))) (tops 105 115 125))
(test-map "a tile object, scaled and flipped" '(86.0 98.0)
  (thing #:type "wall" #:gid #x80000002 #:width 32 #:height 16) (tops 104 128))
(test-map "one whose tile has no shapes" '(84.0 #f)
  (thing #:type "wall" #:gid 1 #:width 32 #:height 16) (tops 131 133))
(test-map "a rectangle on an isometric map is a diamond" '(polygon (0 0) (8 4) (0 8) (-8 4))
  '(map #:orientation "isometric" #:width 2 #:height 2 #:tilewidth 16 #:tileheight 8
        (objectgroup #:id 1 (object #:id 1 #:name "it" #:type "wall" #:x 8 #:y 0
                                    #:width 8 #:height 8)))
  (cons 'polygon (let ((points (cdr (shape))))
                   (take (member '(0 0) (append points points)) (length points)))))
(test-map "a hitbox is left alone" #f
  (thing #:type "crate" #:width 9 #:height 9) (has? (named 'it) collider))

(test-match "a polygon that crosses itself is named" "bow.tmx.*object 1: it crosses itself"
  (warnings-of
   (restart! (write-tiled "bow.tmx"
                          (thing #:type "wall" '(polygon (0 0) (9 9) (9 0) (0 9)))))))

(test-end "colliders")
