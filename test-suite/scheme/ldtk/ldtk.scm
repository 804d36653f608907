;;; LDtk's projects as levels.

(use-modules (ice-9 match) (reprise) (reprise draw) (reprise ldtk) (reprise physics)
             (reprise saves) (reprise sprites)
             (reprise tiles) (reprise internal ldtk level) (reprise internal load assets)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support ldtk)
             (support pictures))

(test-begin "ldtk")

(define-game #:size '(8 4))
(define-component health (points i32 3) (mood symbol) (poisoned? bool))
(define-component lock (key entity))
(define-component spinning)
(define-template big-bat spinning (health #:points 1))
(define-template knight (sprite #:image 'armour))
(define-template walls spinning)
(define-system show () #:set draw (draw-entities))

(write-picture "stone.xpm" ".........." ".rg.bb.ww." ".bw.bb...." "..........")

(define count 0)
(define (project levels . options)
  (set! count (+ count 1))
  (apply write-ldtk (format #f "~a.ldtk" count) levels #:picture "stone.xpm" options))
(define (start! layers . options)
  (restart! (apply project (list (ldtk-level "Cave" layers)) options)))

(define (fields name component . fields)
  (map (lambda (field) (field-ref (named name) component field)) fields))

(define* (seen #:optional (rows 2))
  "Return the top ROWS of the screen, with a letter for each colour."
  (let ((picture (screenshot)))
    (map (lambda (y)
           (string-tabulate (lambda (x)
                              (case (picture x y)
                                ((0) #\.) ((#xff0000) #\r) ((#x00ff00) #\g) ((#x0000ff) #\b)
                                ((#xffffff) #\w) ((#x7f #x80) #\d) (else #\?)))
                            8))
         (iota rows))))

(define (tile id x y . more)
  (apply object #:src (vector (+ 1 (* 3 id)) 1) #:px (vector x y) more))
(define (tiles . tiles) (ldtk-layer "Ground" "Tiles" #:gridTiles (list->vector tiles)))
(define (things . entities)
  (ldtk-layer "Things" "Entities" #:entityInstances (list->vector entities)))
(define (rectangle x y width height)
  (object #:tilesetUid 2 #:x x #:y y #:w width #:h height))

(test-group "tiles"
  (start! (list (apply tiles (map (lambda (f) (tile 0 (* 2 f) 0 #:f f)) (iota 4)))))
  (test-equal "flip" '("rggrbwwb" "bwwbrggr") (seen))
  (start! (list (tiles (tile 1 0 0) (tile 2 0 0) (tile 1 3 0) (tile 2 4 0)
                       (tile 1 6 0 #:a 0.5))))
  (test-equal "stack, shift and fade" '("ww.bwwdd" "bb.bb.dd") (seen))
  (test-equal "of which the layer has the lowest" 1 (tile-ref (named 'ground) 0 0))
  (test-equal "have their tags and data" '(((hot)) "cost 5" #f)
    (list (fields 'tile:1 ldtk 'tags) (ldtk-field (tileset-tile 2) 'data) (tileset-tile 0)))
  (start! (list (ldtk-layer "Front" "AutoLayer" #:autoLayerTiles (vector (tile 2 0 0))
                            #:__pxTotalOffsetX 1)
                (ldtk-layer "Hidden" "Tiles" #:gridTiles (vector (tile 0 4 0)) #:visible #f)
                (ldtk-layer "Faint" "Tiles" #:gridTiles (vector (tile 1 6 0))
                            #:__opacity 0.5)
                (tiles (tile 1 0 0))))
  (test-equal "are in layers, the first in front" '("bww...dd" "bb....dd") (seen))
  (start! (list (ldtk-layer "Wide" "Tiles" #:__gridSize 4
                            #:gridTiles (vector (tile 0 0 0) (tile 0 4 0 #:f 1)))))
  (test-equal "need not be the size of cells" '("rg....gr" "bw....wb") (seen))
  (start! (list (ldtk-layer "Walls" "IntGrid" #:intGridCsv #(0 2 0 0 1 0 0 0)
                            #:autoLayerTiles (vector (tile 0 2 0))))
          #:layer (list #:intGridValues (vector (object #:value 2 #:identifier "deepWater")
                                                (object #:value 1 #:identifier 'null))))
  (test-equal "an IntGrid has values, their names, a template and its rules' tiles"
    '((#f 2 1) 2 #t ("..rg...." "..bw...."))
    (let ((walls (named 'walls)))
      (list (map (lambda (x y) (tile-ref walls x y)) '(0 1 0) '(0 0 1))
            (ldtk-field walls 'deep-water) (has? walls spinning) (seen))))
  (test-equal "parallax is about the level's middle, or shrinks the layer"
    '((-2.0 0.0 0.5 1.0 2.0) (0.0 0.0 0.5 1.0 1.0))
    (map (lambda (scaling?)
           (start! (list (tiles (tile 0 0 0)))
                   #:layer (list #:parallaxFactorX 0.5 #:parallaxScaling scaling?))
           (append (fields 'ground position 'x 'y) (fields 'ground parallax 'x 'y)
                   (fields 'ground tilemap 'tile-width)))
         '(#f #t))))

(test-group "pictures"
  (define (fitted mode width height)
    (start! (list (things (ldtk-entity "Chest" "a" #:px #(4 0) #:__pivot #(1 0)
                                       #:width width #:height height
                                       #:__tile (rectangle 1 1 2 2))))
            #:entity (list #:tileRenderMode mode))
    (seen))
  (for-each (match-lambda
              ((mode width height . rows)
               (test-equal mode rows (fitted mode width height))))
            '(("Stretch" 4 2 "rrgg...." "bbww....") ("FitInside" 4 2 "..rg...." "..bw....")
              ("Cover" 4 2 "rrgg...." "rrgg....")
              ("FullSizeCropped" 1 2 "...g...." "...w....")
              ("FullSizeUncropped" 1 1 "..rg...." "..bw....")
              ("NineSlice" 2 2 "..rg...." "..bw....")))
  (test-match "one that cannot be drawn" "entity `Chest' a: .*Repeat is not drawn"
    (warnings-of (fitted "Repeat" 4 2)))
  (restart! (project (list (ldtk-level "Cave" (list (tiles (tile 2 0 0)))
                                       #:bgRelPath "stone.xpm"
                                       #:__bgPos (object #:cropRect #(1 1 2 2)
                                                         #:scale #(3 1)
                                                         #:topLeftPx #(1 0))))))
  (test-equal "a background" '("wwrrggg." ".bbbwww.") (seen)))

(define (reference level entity) (object #:levelIid level #:entityIid entity))

(test-group "entities"
  (define given
    (ldtk-fields '("Count" "Int" 3) '("Speed" "Float" 2) '("Awake" "Bool" #f)
                 '("Motto" "String" "") '("Speech" "Multilines" "é\nb")
                 '("Tint" "Color" "#336699") '("Song" "FilePath" "a/../b.ogg")
                 '("Loot" "Array<LocalEnum.Item>" #("Gold_coin" null))
                 `("Home" "Point" ,(object #:cx 2 #:cy 1))
                 `("Icon" "Tile" ,(rectangle 4 1 2 2))
                 `("Friends" "Array<EntityRef>"
                   ,(vector (reference "Cave" "c") (reference "Sky" "d")
                            (reference "Cave" "gone")))
                 '("Unset" "Int" null)))
  (define file
    (project
     (list (ldtk-level
            "Cave"
            (list (ldtk-layer
                   "Knight" "Entities" #:__pxTotalOffsetX 10
                   #:entityInstances
                   (vector (ldtk-entity "Knight" "a" #:px #(3 4) #:__pivot #(0.5 1)
                                        #:__tags #("Actor") #:fieldInstances given
                                        #:__tile (rectangle 1 1 2 2))
                           (ldtk-entity "BigBat" "b" #:fieldInstances
                                        (ldtk-fields
                                         '("spinning" "Bool" #f)
                                         '("health_points" "Int" null)
                                         '("HealthMood" "ExternEnum.Mood" "Angry")
                                         '("health_poisoned" "Bool" #t)
                                         `("lock_key" "EntityRef" ,(reference "Cave" "a"))))
                           (ldtk-entity "BigBat" "c")))
                  (tiles))
            #:fieldInstances (ldtk-fields '("health_points" "Int" 7))
            #:__neighbours (vector (object #:dir "ne" #:levelIid "Sky")))
           (ldtk-level "Sky" (list (things (ldtk-entity "Door" "d")))
                       #:worldX 8 #:__bgColor "#102030"))))
  (define sky (string-append file "#Sky"))
  (restart! file)
  (test-equal "say what LDtk does"
    `(13.0 4.0 entity knight "a" (actor) 0.5 1 ,(named 'layer:knight))
    (append (fields 'knight position 'x 'y)
            (fields 'knight ldtk 'kind 'name 'iid 'tags 'pivot-x 'layer 'parent)))
  (test-equal "have fields of every type"
    `(3 2.0 #f "" "é\nb" #x336699 ,(in-scratch "b.ogg") (gold-coin #f) 15.0+3.0i 1
        (big-bat:c (,sky door:d) #f) none)
    (map (lambda (name) (ldtk-field (named 'knight) name 'none))
         '(count speed awake motto speech tint song loot home icon friends unset)))
  (test-equal "keep their templates' images" '(armour 1)
    (fields 'knight sprite 'image 'layer))
  (test-equal "set components by their fields" `(#f #t 1 angry #t ,(named 'knight) 7)
    (append (map (lambda (name) (has? (named name) spinning)) '(big-bat:b big-bat:c))
            (fields 'big-bat:b health 'points 'mood 'poisoned?)
            (fields 'big-bat:b lock 'key) (fields 'level health 'points)))
  (start-recording!)
  (load-level! sky)
  (step!)
  (load-level! file)
  (step!)
  (save-recording (stop-recording!) (in-scratch "play.recording"))
  (let ((played (world-hash)))
    (test-equal "replay" played
      (begin (replay! (load-recording (in-scratch "play.recording")))
             (step! 2)
             (world-hash))))
  (test-equal "are saved as an ordinary level" (fields 'knight ldtk 'fields)
    (begin (save-level! (in-scratch "copy.scm"))
           (restart! (in-scratch "copy.scm"))
           (fields 'knight ldtk 'fields)))
  (test-equal "lead to other levels" '((sky 8.0 #x102030) #t #f)
    (begin (load-level! (assq-ref (field-ref (named 'level) ldtk 'neighbours) 'ne))
           (list (fields 'level ldtk 'name 'world-x 'color) (alive? (named 'door))
                 (named 'knight)))))

(test-group "a project that changes"
  (define (chest iid x) (ldtk-entity "Chest" iid #:px (vector x 0)))
  (define* (cave entities #:optional (cells #(1 0 0 0 0 0 0 0)) (name "Cave"))
    (ldtk-level name (list (apply things entities)
                           (ldtk-layer "Walls" "IntGrid" #:intGridCsv cells))
                #:iid "cave"))
  (define (write! . levels)
    (let ((file (write-ldtk "changing.ldtk" levels #:picture "stone.xpm")))
      (reload-assets! (list file))
      file))
  (define (state)
    (list (fields 'level ldtk 'name)
          (map (lambda (name) (and (named name) (fields name position 'x)))
               '(chest:a chest:b chest:c))
          (map (lambda (column) (tile-ref (named 'walls) column 0)) (iota 3))))
  (define (loaded . levels)
    (restart! (project (list (ldtk-level "Elsewhere" '()))))
    (apply write! levels)
    (load-world! 'cave)
    (state))
  (restart! (write! (cave (list (chest "a" 1) (chest "b" 2)))))
  (test-equal "the first of a kind has its kind for a name too" (named 'chest:a)
              (named 'chest))
  (despawn! (named 'chest:b))
  (field-set! (named 'chest) position 'x 7)
  (tile-set! (named 'walls) 1 0 2)
  (save-world! 'cave)
  (test-equal "keeps what play did to its entities and tiles"
    '((cave) ((7.0) #f (3.0)) (#f 2 1))
    (loaded (cave (list (chest "a" 0) (chest "b" 2) (chest "c" 3)) #(0 0 1 0 0 0 0 0))))
  (test-equal "when a level is renamed, and is no longer the first"
    '((grotto) ((7.0) #f #f) (1 2 #f))
    (loaded (ldtk-level "Sky" '()) (cave (list (chest "a" 1)) #(1 0 0 0 0 0 0 0) "Grotto")))
  (test-match "and says if a saved level is gone" "saved game `cave'.*no longer has that"
    (warnings-of (loaded (ldtk-level "Sky" '())))))

(define-template door solid)
(start! (list (things (ldtk-entity "Door" "d" #:width 4 #:height 2 #:__pivot #(0.5 1)))))
(test-equal "a solid entity has a hitbox of its size" '(-2.0 -2.0 4.0 2.0)
  (fields 'door hitbox 'x 'y 'width 'height))

(test-group "worlds and separate files"
  (define (outside name)
    (ldtk-level "Cave" '() #:layerInstances 'null #:externalRelPath name))
  (define (world name . levels) (object #:identifier name #:levels (list->vector levels)))
  (define (write-below! id)
    (write-json "levels/below.ldtkl" (ldtk-level "Cave" (list (tiles (tile id 0 0))))))
  (define file
    (project '() #:root (list #:worlds (vector (world "Above" (outside "levels/lost.ldtkl"))
                                               (world "Below"
                                                      (outside "levels/below.ldtkl"))))))
  (define below (write-below! 0))
  (restart! (string-append file "#Below:Cave"))
  (test-equal "only the level's own is read" '("rg......" "bw......") (seen))
  (write-below! 1)
  (reload-assets! (list below))
  (test-equal "the world follows it" '("bb......" "bb......") (seen))
  (write-file "levels/below.ldtkl" "{")
  (test-match "and outlasts it" "below.ldtkl:2: the JSON ends badly.*stays as it was"
    (warnings-of (reload-assets! (list below))))
  (test-equal "a pack takes them all" '("lost.ldtkl" "below.ldtkl" "stone.xpm")
    (map basename (files-of-project file)))
  (test-refused "one that is missing" "cannot read .*lost.ldtkl" (restart! file))
  (test-refused "two of one name" "several worlds have a level `Cave'.*`Above:Cave'"
                (restart! (string-append file "#Cave"))))

(test-group "what is refused"
  (define (refused pattern . arguments)
    (test-refused pattern (string-append "[0-9].ldtk: .*" pattern)
                  (apply start! arguments)))
  (define (with-fields . fields)
    (list (things (ldtk-entity "Chest" "a" #:fieldInstances (apply ldtk-fields fields)))))
  (define (refused-file pattern . arguments)
    (test-refused pattern pattern (restart! (apply write-file arguments))))
  (refused "this is from LDtk 0.9.3" '() #:root '(#:jsonVersion "0.9.3"))
  (refused "layer `Ground': .*own icons"
           (list (ldtk-layer "Ground" "Tiles" #:__tilesetDefUid 1
                             #:gridTiles (vector (tile 0 0 0)))))
  (refused "should have 4 by 2 values" (list (ldtk-layer "A" "IntGrid" #:intGridCsv #(1))))
  (refused "`__type' should be one of" (list (ldtk-layer "A" "Voxels")))
  (refused "two of its layers or entities are named `ground'" (list (tiles) (tiles)))
  (refused "level `Cave': layer `Things': entity `Chest' a: field `Q': the type `Quat'"
           (with-fields '("Q" "Quat" 1)))
  (refused "field `health-points': .*many" (with-fields '("health_points" "String" "many")))
  (refused "takes an entity of this level" (with-fields '("lock_key" "Int" 1)))
  (test-refused "a level that is not there" "no level `Caev'.*`Cave'"
                (restart! (string-append (project (list (ldtk-level "Cave" '()))) "#Caev")))
  (test-refused "writing one" "only LDtk writes" (save-level! (in-scratch "new.ldtk")))
  (refused-file "this is not an LDtk project" "other.ldtk" "{}")
  (refused-file "it is one level of an LDtk project" "cave.ldtkl" "{}")
  (refused-file "it is an LDtk project; give it a name that ends in .ldtk" "world.json"
                "{\"fileType\": \"LDtk Project JSON\"}")
  (refused-file "it is a Tiled world" "all.world" "{}")
  (refused-file "it is a Godot scene" "cave.tscn" "[gd_scene format=3]"))

(test-end)
