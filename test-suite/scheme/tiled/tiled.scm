;;; Tiled's maps as levels.

(use-modules (ice-9 match) (ice-9 string-fun) (reprise) (reprise sprites) (reprise tiled)
             (reprise tiles) (reprise internal level store) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support maps))

(test-begin "tiled")

(define-component health (points i32 3) (mood symbol) (colour i32))
(define-component lock (key entity))
(define-component spinning)
(define-template coin spinning (health #:points 1))
(define-template knight (sprite #:image 'armour #:tint #x808080))

(define (fields name component . fields)
  (map (lambda (field) (field-ref (named name) component field)) fields))
(define (field name component field)
  (car (fields name component field)))

(define stone
  '(#:name "stone" #:tilewidth 8 #:tileheight 8 #:tilecount 12
    (image #:source "stone.png" #:width 32 #:height 24)
    (tile #:id 2 #:type "coin" (property "cost" int 5) (property "from" string "tile"))))

(define (small . items)
  `(map #:orientation "orthogonal" #:width 3 #:height 2 #:tilewidth 8 #:tileheight 8
        ,@items (tileset #:firstgid 1 ,@stone)))
(define (ground . items)
  `(layer #:id 1 #:name "ground" #:width 3 #:height 2 ,@items))
(define (things . objects)
  `(objectgroup #:id 2 #:name "things" ,@objects))

(define-syntax-rule (test-map name expected description expression)
  "Test EXPRESSION in the level of DESCRIPTION, in both syntaxes."
  (for-each (lambda (file)
              (test-equal (string-append name ", in " file) expected
                (begin (restart! (write-tiled file description)) expression)))
            '("map.tmx" "map.tmj")))

(test-group "tile layers"
  (for-each
   (lambda (encoding)
     (for-each
      (lambda (suffix)
        (define (grid-of description)
          (restart! (write-tiled (format #f "~a.~a" encoding suffix) description encoding))
          (field 'ground tilemap 'grid))
        (test-equal (format #f "~a in ~a" encoding suffix)
          '((0 0 0 _ (2 flip-x)) (0 1 (3 flip-y) (4 transpose)
                                    (11 flip-x flip-y transpose)))
          (grid-of (small (ground '(cells 1 0 #x80000003 #x40000004 #x20000005
                                          #xf000000c)))))
        (test-equal (format #f "chunks of ~a in ~a" encoding suffix)
          '((-32 -16 0) (-31 -15 1) (500 0 2 3))
          (grid-of (small #:infinite #t
                          (ground '(chunk #:x -32 #:y -16 #:width 2 #:height 2
                                          (cells 1 0 0 2))
                                  '(chunk #:x 500 #:y 0 #:width 2 #:height 1
                                          (cells 3 4)))))))
      '("tmx" "json")))
   encodings)

  (test-map "an infinite map is as large as its tiles" '((-256.0 -128.0) (384.0 256.0))
    (small #:infinite #t
           (ground '(chunk #:x -17 #:y -1 #:width 18 #:height 2
                           (cells 1 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
                                  0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1)))
           '(layer #:id 2 #:name "empty" #:width 3 #:height 2))
    (list (fields 'map position 'x 'y) (fields 'map tiled 'width 'height)))

  (test-map "groups pass on how they look"
    '((13.0 -2.5) (2 #x804000 0.25 #t left-up) (0.25 1.0) #t)
    (small #:renderorder "left-up"
           `(group #:id 3 #:name "outer" #:offsetx 10 #:opacity 0.5 #:tintcolor "#ff8000"
                   #:parallaxx 0.5 #:visible #f
                   (group #:id 4 #:name "inner" #:offsety -2.5
                          ,(ground #:offsetx 3 #:opacity 0.5 #:tintcolor "#808080"
                                   #:parallaxx 0.5 '(cells 1 1 1 1 1 1)))))
    (list (fields 'ground position 'x 'y)
          (fields 'ground tilemap 'layer 'tint 'alpha 'hidden? 'order)
          (fields 'ground parallax 'x 'y)
          (eqv? (field 'ground tiled 'parent) (named 'inner))))

  (test-map "parallax is about the map's origin for it" '(-50.0 40.0)
    (small #:parallaxoriginx 100 #:parallaxoriginy 40
           (ground #:parallaxx 0.5 #:parallaxy 2 '(cells 0 0 0 0 0 0)))
    (fields 'ground position 'x 'y))

  (test-map "a tile's properties are found from its frame" '(coin 5 none none)
    (small (ground '(cells 3 1 0 0 0 0)))
    (let ((tile-at (lambda (column) (tileset-tile (tile-ref (named 'ground) column 0)))))
      (cons (field-ref (tile-at 0) tiled 'class)
            (map (lambda (column) (tiled-property (tile-at column) 'cost 'none))
                 '(0 1 2))))))

(test-group "objects"
  (test-map "have their shapes"
    '((rectangle 4.0 5.5 () #f) (ellipse 0.0 0.0 () #f) (point 0.0 0.0 () #f)
      (capsule 0.0 0.0 () #f) (polygon 0.0 0.0 ((0.0 0.0) (2.5 -1.0)) #f)
      (polyline 0.0 0.0 ((1.0 2.0)) #f) (text 0.0 0.0 () "Ça <va>\n宝"))
    (small (things '(object #:id 1 #:name "a" #:width 4 #:height 5.5)
                   '(object #:id 2 #:name "b" (ellipse))
                   '(object #:id 3 #:name "c" (point))
                   '(object #:id 4 #:name "d" (capsule))
                   '(object #:id 5 #:name "e" (polygon (0 0) (2.5 -1)))
                   '(object #:id 6 #:name "f" (polyline (1 2)))
                   '(object #:id 7 #:name "é" (text "Ça <va>\n宝"))))
    (map (lambda (name) (fields name tiled 'kind 'width 'height 'points 'text))
         '(a b c d e f é)))

  (test-map "are named by their ids where their names will not do"
    '("one" "twin" "twin" #f "map" "things" "things" "no id" #f)
    (small (things '(object #:id 1 #:name "one") '(object #:id 2 #:name "twin")
                   '(object #:id 3 #:name "twin") '(object #:id 4)
                   '(object #:id 5 #:name "map") '(object #:id 6 #:name "things")
                   '(object #:name "no id") '(object)))
    (map (lambda (name) (field name tiled 'name))
         `(one object:2 object:3 object:4 object:5 object:6 layer:2
               ,(string->symbol "no id")
               object:at-7)))

  (test-map "of an isometric map are where they are seen"
    '((32.0 0.0) (41.0 12.0) ((16.0 8.0)))
    `(map #:orientation "isometric" #:width 3 #:height 2 #:tilewidth 32 #:tileheight 16
          ,(ground '(cells 0 0 0 0 0 0))
          ,(things #:offsetx 1 '(object #:id 1 #:name "a" #:x 16 #:y 8 (polyline (16 0)))))
    (list (fields 'ground position 'x 'y) (fields 'a position 'x 'y)
          (field 'a tiled 'points)))

  (test-map "that are tiles have sprites" '(4 1 2.0 0.5 #t #f 0.5 #t)
    (small (ground '(cells 0 0 0 0 0 0))
           (things '(object #:id 1 #:name "a" #:gid #x80000005 #:width 16 #:height 4
                            #:opacity 0.5 #:visible #f)))
    (fields 'a sprite 'frame 'layer 'scale-x 'scale-y 'flip-x? 'flip-y? 'alpha 'hidden?))

  (test-map "spawn the templates that their classes name" '(#t #t #t #f wall)
    (small (things '(object #:id 1 #:name "old" #:type "coin")
                   '(object #:id 2 #:name "new" #:class "coin")
                   '(object #:id 3 #:name "tile" #:gid 3)
                   '(object #:id 4 #:name "plain" #:gid 3 #:type "wall")))
    `(,@(map (lambda (name) (has? (named name) spinning)) '(old new tile plain))
      ,(field 'plain tiled 'class)))

  (test-map "keep their templates' images" '(armour 0 #x808080 1 #t)
    (small (ground '(cells 0 0 0 0 0 0))
           (things '(object #:id 1 #:name "a" #:type "knight" #:gid #x80000005)))
    (fields 'a sprite 'image 'frame 'tint 'layer 'flip-x?))

  (write-tiled "parts/gems.tsj"
               '(tileset #:tilewidth 4 #:tileheight 4 (image #:source "gems.png")
                         (tile #:id 1 (property "a" string "tile")
                               (property "b" string "tile")
                               (property "c" string "tile"))))
  (for-each (lambda (template)
              (write-tiled template
                           '(template (tileset #:firstgid 7 #:source "gems.tsj")
                                      (object #:name "gem" #:type "coin" #:gid 8 #:width 12
                                              #:height 12 (property "b" string "template")
                                              (property "c" string "template")
                                              (property "d" file "../notes.txt"))))
              (test-map (string-append "inherit from " template)
                `(("tile" "template" "own" ,(in-scratch "notes.txt")) #t (13 3.0) (13 1.0))
                (small (things `(object #:id 1 #:template ,template
                                        (property "c" string "own"))
                               `(object #:id 2 #:template ,template #:name "small"
                                        #:width 4 #:height 4)))
                (list (map cdr (field 'gem tiled 'properties))
                      (has? (named 'gem) spinning)
                      (fields 'gem sprite 'frame 'scale-x)
                      (fields 'small sprite 'frame 'scale-x))))
            '("parts/gem.tx" "parts/gem.tj")))

(test-group "properties"
  (test-map "are plain data"
    '((class (inner (n . 1)) (s . "x")) (colour . "#80ff0000") (empty . "") (float . 2.0)
      (gone . #f) (int . -3) (no . #f) (sound.file . "ding") (target . a) (größe . "大"))
    (small '(property "int" int -3) '(property "float" float 2) '(property "no" bool #f)
           '(property "größe" string "大") '(property "empty" string "")
           '(property "colour" color "#80ff0000") '(property "sound.file" string "ding")
           '(property "target" object 1) '(property "gone" object 9)
           '(property "class" class ((property "s" string "x")
                                     (property "inner" class ((property "n" int 1)))))
           (things '(object #:id 1 #:name "a")))
    (let ((all (field 'map tiled 'properties)))
      (append (alist-delete 'größe all) (list (assq 'größe all)))))

  (test-map "set fields, and add and remove components"
    '((9 cross #x00ff00) #f #t #t (7) #t)
    (small (ground '(property "spinning" bool #t) '(cells 0 0 0 0 0 0))
           (things '(object #:id 1 #:name "a" #:type "coin" (property "health.points" int 9)
                            (property "health.mood" string "cross")
                            (property "health.colour" color "#ff00ff00")
                            (property "spinning" bool #f) (property "lock.key" object 2))
                   '(object #:id 2 (property "health" class ((property "points" int 7)))
                            (property "lock" class ((property "key" object 1))))))
    (list (fields 'a health 'points 'mood 'colour)
          (has? (named 'a) spinning)
          (has? (named 'ground) spinning)
          (eqv? (field 'a lock 'key) (named 'object:2))
          (fields 'object:2 health 'points)
          (eqv? (field 'object:2 lock 'key) (named 'a))))

  (define (properties-in name . lines)
    (restart! (apply write-file name lines))
    (field 'map tiled 'properties))
  (define sizes "\"width\": 1, \"height\": 1, \"tilewidth\": 8, \"tileheight\": 8,")
  (test-equal "in lists and lines, with a byte-order mark and Windows' line ends"
    '((lines . "one\ntwo") (list 1 (#t)))
    (properties-in "windows.tmx" "\ufeff<?xml version='1.0'?>\r"
                   "<!DOCTYPE map SYSTEM 'map.dtd'><!-- old -->\r"
                   "<map orientation='orthogonal' width='1' height='1' tilewidth='8'\r"
                   " tileheight='8'><properties><property name='lines'>one\r"
                   "two</property><property name='list' type='list'>"
                   "<item type='int' value='1'/>"
                   "<item type='list'><item type='bool' value='true'/></item></property>\r"
                   "</properties></map>\r"))
  (test-equal "in JSON's lists" '((list 1 (#t)))
    (properties-in "windows.json" "\ufeff{\"orientation\": \"orthogonal\",\r" sizes
                   "\"properties\": [{\"name\": \"list\", \"type\": \"list\", \"value\": \
[\r"
                   "{\"type\": \"int\", \"value\": 1},"
                   "{\"type\": \"list\", \"value\": ["
                   "{\"type\": \"bool\", \"value\": true}]}]}]}"))
  (test-equal "in the tables of old JSON" '(((speed . 2.0)) 4)
    (list (properties-in "old.json" "{\"orientation\": \"orthogonal\"," sizes
                         "\"properties\": {\"speed\": 2},"
                         "\"propertytypes\": {\"speed\": \"float\"},"
                         "\"tilesets\": [{\"firstgid\": 1, \"tilewidth\": 8, \
\"tileheight\": 8,"
                         "\"image\": \"a.png\", \"tileproperties\": {\"3\": {\"cost\": \
4}}}]}")
          (tiled-property (tileset-tile 3) 'cost))))

(test-group "as a level"
  (define (write-cave! x cost)
    (write-tiled "cave.tsx"
                 `(tileset #:tilewidth 8 #:tileheight 8 (image #:source "stone.png")
                           (tile #:id 0 (property "cost" int ,cost))))
    (write-tiled "cave.tmx"
                 `(map #:orientation "orthogonal" #:width 3 #:height 2 #:tilewidth 8
                       #:tileheight 8 (tileset #:firstgid 1 #:source "cave.tsx")
                       ,(ground '(cells 1 2 3 0 0 0))
                       ,(things `(object #:id 1 #:name "a" #:x ,x #:type "bat")))))
  (define cave (write-cave! 1 1))
  (restart! cave)
  (test-equal "a restart reads what has changed, in a tileset too" '(2.0 1 7)
    (let* ((x (begin (write-cave! 2 1) (restart!) (field 'a position 'x)))
           (cost (tiled-property (tileset-tile 0) 'cost)))
      (write-cave! 2 7)
      (restart!)
      (list x cost (tiled-property (tileset-tile 0) 'cost))))
  (test-assert "a class finds a template that is defined later"
    (begin (evaluate (define-template bat spinning))
           (restart!)
           (has? (named 'a) spinning)))
  (test-equal "a recording can enter it" '(#t #t)
    (begin (restart! (write-file "start.scm" '(reprise-level 1)))
           (start-recording!)
           (step!)
           (load-level! cave)
           (step!)
           (let ((hash (world-hash)))
             (save-recording (stop-recording!) (in-scratch "cave.recording"))
             (replay! (load-recording (in-scratch "cave.recording")))
             (step! 2)
             (list (= hash (world-hash)) (alive? (named 'ground))))))

  (restart! cave)
  (persisting (tile-set! (named 'ground) 0 1 5))
  (let ((before (read-file cave)))
    (test-refused "it is not saved over" "only Tiled writes maps.*ends in .scm"
      (save-level!))
    (test-refused "nor is another map" "only Tiled" (save-level! (in-scratch "map.tmj")))
    (test-equal "and is as it was" before (read-file cave)))
  (test-equal "its edits outlast a change to it" '(3.0 5)
    (begin (write-cave! 3 7)
           (restart!)
           (list (field 'a position 'x) (tile-ref (named 'ground) 0 1))))
  (define (contents)
    (list (fields 'ground tilemap 'image 'grid) (field 'a position 'x)
          (has? (named 'a) spinning) (tiled-property (tileset-tile 0) 'cost)))
  (let ((edited (contents)))
    (with-error-to-string (lambda () (recover-levels! #f)))
    (save-level! (in-scratch "copy.scm"))
    (for-each (lambda (file)
                (test-equal (string-append file " is an ordinary level") edited
                  (begin (restart! (in-scratch file)) (contents))))
              '("copy.scm" "cave.tmx.recovered.scm"))))

(test-group "errors"
  (define count 0)
  (define (fresh suffix)
    (set! count (+ count 1))
    (format #f "bad-~a.~a" count suffix))
  (define* (refused pattern description #:optional (encoding 'csv))
    (for-each (lambda (suffix)
                (test-refused (string-append pattern ", in " suffix)
                              (string-append "bad-[0-9]+." suffix ": .*" pattern)
                              (restart! (write-tiled (fresh suffix) description encoding))))
              '("tmx" "tmj")))
  (define (refused-text pattern suffix . lines)
    (test-refused pattern pattern (restart! (apply write-file (fresh suffix) lines))))
  (define (with-data attributes text)
    (format #f "<map orientation='orthogonal' width='1' height='1' tilewidth='8' \
tileheight='8'><layer name='a' width='1' height='1'><data ~a>~a</data></layer></map>"
            attributes text))

  (refused "oblique maps are not supported" '(map #:orientation "oblique"))
  (refused "`hexsidelength' should be a whole number from 0 to 8"
           '(map #:orientation "hexagonal" #:tilewidth 8 #:tileheight 8 #:hexsidelength 9))
  (refused "layer `ground': it has 2 tiles, where 3 by 2 takes 6"
           (small (ground '(cells 1 2))))
  (for-each (lambda (encoding)
              (refused (format #f "its ~a data is damaged, or has more than 6 tiles"
                               encoding)
                       (small (ground `(cells ,@(make-list 5000 1)))) encoding))
            '(zlib gzip zstd))
  (refused "a map may have 16777216 cells"
           (small '(layer #:width 100000 #:height 100000 (cells 1))) 'zstd)
  (refused "layer `ground': .*at most 1024 squares"
           (small #:infinite #t
                  (apply ground (map (lambda (x)
                                       `(chunk #:x ,x #:y 0 #:width 1 #:height 1 (cells 1)))
                                     (iota 1025 0 32)))))
  (refused "is not the number of a tile" (small (ground '(cells 1 2 3 4 5 -1))))
  (refused "tile 9999999 is in no tileset" (small (ground '(cells 1 2 3 4 5 9999999))))
  (refused "layer `things': object 4: `x' should be a number"
           (small (things '(object #:id 4 #:x "nan"))))
  (refused "`opacity' should be a number from 0 to 1" (small (things #:opacity 2)))
  (refused "`tintcolor' should be a colour" (small (things #:tintcolor "#12")))
  (refused "object 4: cannot read .*lost.tx"
           (small (things '(object #:id 4 #:template "lost.tx"))))
  (refused "map.tmx: this is a map, not a tileset"
           (small '(tileset #:firstgid 50 #:source "map.tmx")))
  (refused "tileset `flat': `tilewidth' should be a whole number from 1"
           (small '(tileset #:firstgid 50 #:name "flat" #:tilewidth 0
                            (image #:source "a.png"))))
  (refused "object 4: property `health.pints': `health' has no field `pints'.*`points'"
           (small (things '(object #:id 4 (property "health.pints" int 1)))))
  (refused "property `health.points': .*many"
           (small (things '(object #:id 4 (property "health.points" string "many")))))
  (refused-text "not valid base64" "tmx" (with-data "encoding='base64'" "A*A="))
  (refused-text "`compression' should be one of zlib, gzip, zstd" "tmx"
                (with-data "encoding='base64' compression='lz4'" "AAAAAA=="))
  (refused-text "tmx:3: this is not well-formed XML" "tmx" "<map>" "<layer>" "</map> ." "")
  (refused-text "tmj:2: this is not well-formed JSON" "tmj" "{" "\"width\": oops}")
  (refused-text "the JSON ends badly" "tmj" "{\"layers\": [")
  (refused-text "the file is empty" "tmx")
  (refused-text "this is not a Tiled map" "json" "{\"name\": \"a package\"}")
  (test-refused "another encoding" "tmx:1: this is not UTF-8"
                (call-with-output-file (in-scratch "latin.tmx")
                  (lambda (port) (display "<map class='é'/>" port))
                  #:encoding "ISO-8859-1")
                (restart! (in-scratch "latin.tmx"))))

(test-match "a game must import the module" "must import \\(reprise tiled\\)"
  (begin (restart! (in-scratch "start.scm"))
         (undefine! 'tiled)
         (error-of (restart! (in-scratch "map.tmx")))))

(test-end)
