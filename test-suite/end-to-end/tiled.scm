;;; Maps are drawn as Tiled's own tmxrasterizer draws them.

(use-modules (ice-9 match) (reprise) (reprise draw) (reprise internal draw window)
             (reprise tiled) (srfi srfi-1) (srfi srfi-4) (srfi srfi-64) (support harness)
             (support maps) (support process))

(test-begin "tiled, drawn")

(setenv "QT_QPA_PLATFORM" "offscreen")
(setenv "XDG_CONFIG_HOME" (in-scratch "settings"))

(define (run! . command)
  (match (apply run command)
    ((0 _) #t)
    (failure (error "a command failed" command failure))))

;; No two pixels are alike, so any that is out of place shows.  Some are clear, and some
;; have the colour that is used as a key.
(define (speckles salt)
  (lambda (x y)
    (match (modulo (+ (* 3 x) (* 5 y) (* x y)) 11)
      (0 0)
      (1 #xffff00ff)
      (_ (logior #xff000000 (logand (* (+ salt x (* 256 y)) 7368787) #xffffff))))))

(write-png "stone.png" 32 24 (speckles 1))
(write-png "spaced.png" 31 22 (speckles 2))
(write-png "tall.png" 24 28 (speckles 3))
(write-png "tree.png" 10 20 (speckles 4))
(write-png "rock é.png" 5 3 (speckles 5))
(write-png "mist.png" 13 9 (lambda (x y) (logior (ash (* 19 x) 24) #x40c0ff)))

(define (channels pixel)
  "Return what PIXEL adds to a picture that it is laid over."
  (let ((alpha (ash pixel -24)))
    (cons alpha
          (map (lambda (start) (/ (* alpha (bit-extract pixel start (+ start 8))) 255))
               '(16 8 0)))))

(define (difference ours theirs slack)
  "Return #f if the pictures OURS and THEIRS agree within SLACK, or else where they do not."
  (match (list (read-png ours) (read-png theirs))
    (((width height these) (width height those))
     (any (lambda (index this that)
            (and (not (= this that))
                 (any (lambda (a b) (> (abs (- a b)) slack)) (channels this)
                      (channels that))
                 (format #f "at ~a, ~a: ~a is not ~a"
                         (remainder index width) (quotient index width)
                         (number->string this 16) (number->string that 16))))
          (iota (* width height)) (u32vector->list these) (u32vector->list those)))
    (((width height _) (other-width other-height _))
     (format #f "~a by ~a is not ~a by ~a" width height other-width other-height))))

(define theirs (in-scratch "theirs.png"))
(define ours (in-scratch "ours.png"))

(define* (test-drawn name description #:key (like description) (slack 0) (encoding 'csv)
                     (draw save-map-image))
  "Test that DESCRIPTION, as our TMX and as the JSON that Tiled makes of that, looks as
Tiled draws the map LIKE."
  (let ((tmx (write-tiled (string-append name ".tmx") description encoding))
        (json (in-scratch (string-append name ".json"))))
    (run! "tmxrasterizer" "--no-smoothing" (write-tiled "like.tmx" like encoding) theirs)
    (run! "tiled" "--export-map" "json" tmx json)
    (for-each (lambda (file)
                (test-equal (basename file) #f
                  (begin (draw file ours) (difference ours theirs slack))))
              (list tmx json))))

(define tilesets
  `((tileset #:firstgid 1 #:name "stone" #:tilewidth 8 #:tileheight 8
             (image #:source "stone.png" #:width 32 #:height 24)
             (tile #:id 1 (frame #:tileid 7 #:duration 100)
                   (frame #:tileid 1 #:duration 50)))
    (tileset #:firstgid 13 #:source "spaced.tsx")
    (tileset #:firstgid 19 #:name "tall" #:tilewidth 12 #:tileheight 14
             (tileoffset #:x -3 #:y 2) (image #:source "tall.png" #:width 24 #:height 28))
    (tileset #:firstgid 23 #:name "loose" #:tilewidth 10 #:tileheight 20
             (tile #:id 0 (image #:source "tree.png" #:width 10 #:height 20))
             (tile #:id 4 (image #:source "rock é.png" #:width 5 #:height 3)))))

(write-tiled "spaced.tsx" '(tileset #:name "spaced" #:tilewidth 8 #:tileheight 8 #:margin 2
                                    #:spacing 1
                                    (image #:source "spaced.png" #:trans "ff00ff")))

(define (cells count)
  "Return COUNT cells, with tiles from every tileset, flipped in every way."
  (cons 'cells (map (lambda (index)
                      (match (list-ref (cons 27 (iota 24)) (modulo (* index 7) 25))
                        (0 0)
                        (gid (+ gid (ash (modulo index 8) 29)))))
                    (iota count))))

(define (layer . attributes)
  `(layer #:width 7 #:height 6 ,@attributes ,(cells 42)))

(define* (a-map attributes layers #:optional (orientation "orthogonal") (width 8)
                (height 8))
  `(map #:orientation ,orientation #:width 7 #:height 6 #:tilewidth ,width
        #:tileheight ,height
        ,@attributes ,@tilesets ,@layers))

(for-each (lambda (order encoding)
            (test-drawn order (a-map `(#:renderorder ,order) (list (layer)))
                        #:encoding encoding))
          '("right-down" "right-up" "left-down" "left-up")
          '(plain zlib gzip zstd))

(test-drawn "isometric" (a-map '() (list (layer) (layer #:offsety -5)) "isometric" 12 6))

;; On a hexagonal map, the third bit turns a tile, which Tiled samples in its own way.
(define mirrored
  (cons 'cells (map (lambda (gid) (logand gid #xdfffffff)) (cdr (cells 42)))))
(for-each (lambda (orientation axis index)
            (test-drawn (string-join (list orientation axis index))
                        (a-map `(#:staggeraxis ,axis #:staggerindex ,index
                                 #:hexsidelength 4)
                               (list (if (equal? orientation "staggered")
                                         (layer)
                                         `(layer #:width 7 #:height 6 ,mirrored)))
                               orientation 12 10)))
          '("staggered" "staggered" "hexagonal" "hexagonal") '("x" "y" "x" "y")
          '("odd" "even" "even" "odd"))

(write-png "quarters.png" 32 32
           (lambda (x y) (logior #xff000000 (if (< x 16) #xff 0) (if (< y 16) #xff00 0))))
(test-assert "hexagons are turned as in Tiled, but for their edges"
  (let ((map (write-tiled "turned.tmx"
                          `(map #:orientation "hexagonal" #:width 16 #:height 1
                                #:tilewidth 32 #:tileheight 32 #:hexsidelength 16
                                (tileset #:firstgid 1 #:tilewidth 32 #:tileheight 32
                                         (image #:source "quarters.png"))
                                (layer #:width 16 #:height 1
                                       (cells ,@(iota 16 1 (ash 1 28))))))))
    (run! "tmxrasterizer" "--no-smoothing" map theirs)
    (save-map-image map ours)
    (< (apply count (negate =)
              (map-in-order (compose u32vector->list third read-png) (list ours theirs)))
       100)))

(define unflipped `(cells ,@(map (lambda (index) (modulo index 24)) (iota 42))))
(test-drawn "between pixels"
            (a-map '()
                   `((layer #:width 7 #:height 6 #:offsetx 0.5 #:offsety -2.5
                            #:tintcolor "123456" ,unflipped)
                     ,(layer #:offsetx 30.3 #:offsety -2.7)
                     (layer #:width 1 #:height 1 #:offsety 1.5 (cells 0))
                     (imagelayer #:offsetx 4.5 #:offsety 1.5 (image #:source "tree.png")))))

(define chunks
  `((layer #:width 7 #:height 6
           (chunk #:x -16 #:y -16 #:width 16 #:height 16 ,(cells 256))
           (chunk #:x 16 #:y 0 #:width 3 #:height 2 ,(cells 6)))))
(test-drawn "infinite" (a-map '(#:infinite #t) chunks))

;; Tiled 1.8.2 cuts a side off an infinite isometric map, and crops image layers.  Later
;; versions show them whole, and all agree on these finite maps of the same things.
(define (cell-of-chunks index)
  (let ((column (remainder index 48)) (row (quotient index 48)))
    (cond ((and (< column 16) (< row 16)) (list-ref (cells 256) (+ 1 column (* 16 row))))
          ((and (<= 32 column 34) (<= 16 row 17))
           (list-ref (cells 6) (+ 1 (- column 32) (* 3 (- row 16)))))
          (else 0))))
(test-drawn "infinite and isometric" (a-map '(#:infinite #t) chunks "isometric" 12 6)
            #:like `(map #:orientation "isometric" #:width 48 #:height 32
                         #:tilewidth 12 #:tileheight 6 ,@tilesets
                         (layer #:width 48 #:height 32
                                (cells ,@(map cell-of-chunks (iota (* 48 32)))))))
(test-drawn "image layers beyond the map"
            (a-map '() '((imagelayer #:offsetx -7 #:offsety 40 (image #:source "tree.png"))
                         (imagelayer #:offsetx 60 (image #:source "mist.png"))))
            #:like `(map #:orientation "orthogonal" #:width 1 #:height 1
                         #:tilewidth 80 #:tileheight 60
                         (tileset #:firstgid 1 #:name "pictures"
                                  (tile #:id 0 (image #:source "tree.png"))
                                  (tile #:id 1 (image #:source "mist.png")))
                         (objectgroup (object #:gid 1 #:x 0 #:y 60)
                                      (object #:gid 2 #:x 67 #:y 9)))
            #:slack 1)

(test-drawn "groups, offsets and image layers"
            (a-map '()
                   `((imagelayer #:offsetx 3 #:offsety 2 #:repeatx #t #:repeaty #t
                                 (image #:source "rock é.png"))
                     (group #:offsetx -9 #:parallaxx 0.5 ,(layer #:offsety 11)
                            (group #:visible #f ,(layer #:offsetx 30)))
                     (imagelayer #:offsety 20 #:repeatx #t (image #:source "tree.png"))
                     (imagelayer #:offsetx 4 (image #:source "stone.png" #:trans "ff00ff"))
                     (imagelayer))))

;; Each blend rounds to eight bits, and not as Qt's does.
(test-drawn "opacity and tints"
            (a-map '()
                   `(,(layer #:tintcolor "#ff8040")
                     (group #:opacity 0.8 #:tintcolor "#c080ffff"
                            ,(layer #:opacity 0.5 #:offsetx 20))
                     (imagelayer #:offsetx 20 (image #:source "mist.png"))))
            #:slack 4)

(define* (draw-as-level file png #:optional (ticks 0))
  (restart! file)
  (step! ticks)
  (save-picture png (cons* 0 0 (map (lambda (side) (field-ref (named 'map) tiled side))
                                    '(width height)))
                draw-entities))

(define centred
  '(tileset #:firstgid 30 #:name "centred" #:tilewidth 8 #:tileheight 6
            #:objectalignment "center" (image #:source "tall.png")))

(define objects
  `(objectgroup
    (object #:id 99 #:x 400 #:y 100 #:gid #x8000001f #:width 16 #:height 6 #:rotation 90)
    ,@(map (lambda (index)
             `(object #:id ,(+ index 1)
                      #:gid ,(+ (list-ref '(3 20 23) (modulo index 3))
                                (ash (modulo index 8) 29))
                      #:x ,(+ 40 (* 70 (modulo index 5)))
                      #:y ,(+ 40 (* 70 (quotient index 5)))
                      #:rotation ,(* 90 (quotient index 6))
                      ,@(if (= 1 (modulo index 3)) '(#:width 24 #:height 14) '())))
           (iota 24))))
(test-drawn "tile objects" (a-map '() (list centred objects) "orthogonal" 64 64)
            #:draw draw-as-level)
(test-drawn "isometric tile objects" (a-map '() (list centred objects) "isometric" 128 64)
            #:draw draw-as-level)

;;; What Tiled 1.8 cannot draw is compared with something that it can.

(define (test-drawn-like name tileset cells objects)
  "Test that a row of CELLS from TILESET looks like the stone tileset's OBJECTS."
  (define (row-of name . items)
    (write-tiled name `(map #:orientation "orthogonal" #:width 2 #:height 1 #:tilewidth 16
                            #:tileheight 24 ,@items)))
  (run! "tmxrasterizer" "--no-smoothing"
        (row-of "like.tmx" (car tilesets) (cons 'objectgroup objects)) theirs)
  (save-map-image (row-of (string-append name ".tmj") `(tileset #:firstgid 1 ,@tileset)
                          `(layer #:width 2 #:height 1 (cells ,@cells)))
                  ours)
  (test-equal name #f (difference ours theirs 0)))

(test-drawn-like "a part of a picture"
                 '(#:tilewidth 8 #:tileheight 8
                   (tile #:id 0 #:x 16 #:y 8 #:width 8 #:height 8
                         (image #:source "stone.png")))
                 '(0 1) '((object #:gid 7 #:x 16 #:y 24)))
(test-drawn-like "tiles that fill their cells"
                 `(#:tilerendersize "grid" ,@(cdddar tilesets))
                 '(3 0) '((object #:gid 3 #:y 24 #:width 16 #:height 24)))
(test-drawn-like "tiles that fit in their cells"
                 `(#:tilerendersize "grid"
                                    #:fillmode "preserve-aspect-fit" ,@(cdddar tilesets))
                 '(3 0) '((object #:gid 3 #:y 20 #:width 16 #:height 16)))

(define (one-tile name gid)
  (write-tiled name (a-map '() `((layer #:width 1 #:height 1 (cells ,gid))))))

(test-equal "an animation goes on with the game" '(#f #f)
  (map (lambda (ticks)
         (run! "tmxrasterizer" "--no-smoothing" "--advance-animations"
               (number->string (quotient (* ticks 1000) 60))
               (one-tile "animated.tmx" 2) theirs)
         (draw-as-level (in-scratch "animated.tmx") ours ticks)
         (difference ours theirs 0))
       '(7 10)))

(test-equal "a map is drawn as it is now, and the game is left alone" '(#f #t)
  (let ((before (world-hash)))
    (save-map-image (one-tile "changing.tmx" 1) ours)
    (write-png "stone.png" 32 24 (speckles 6))
    (run! "tmxrasterizer" "--no-smoothing" (one-tile "changing.tmx" 12) theirs)
    (save-map-image (in-scratch "changing.tmx") ours)
    (list (difference ours theirs 0) (= before (world-hash)))))

(test-refused "a map that is too large for a picture" "a picture has from 1 to"
  (save-map-image (write-tiled "huge.tmx" (a-map '() '() "orthogonal" 16000 16000)) ours))

(test-end)
