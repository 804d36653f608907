;;; A running game whose map, tileset and template are saved; and its LDtk project.

(use-modules (srfi srfi-64) (support harness) (support ldtk) (support maps)
             (support process))

(test-begin "tiled, live")

(define (write-tileset! cost)
  (write-tiled "game/stone.tsx"
               `(tileset #:tilewidth 8 #:tileheight 8 (image #:source "stone.png")
                         (tile #:id 0 (property "cost" int ,cost)))))
(define (write-template! points)
  (write-tiled "game/bat.tj"
               `(template (object #:type "bat" (property "health.points" int ,points)))))
(define (write-map! gid)
  (write-tiled "game/cave.tmx"
               `(map #:orientation "orthogonal" #:width 1 #:height 1
                     #:tilewidth 8 #:tileheight 8
                     (tileset #:firstgid 1 #:source "stone.tsx")
                     (layer #:id 1 #:name "ground" #:width 1 #:height 1 (cells ,gid))
                     (objectgroup #:id 2
                                  (object #:id 1 #:name "boss" #:template "bat.tj")))))
(write-tileset! 1)
(write-template! 1)
(write-map! 1)

(define path (in-scratch "game.sock"))
(define game
  (start-game (write-file "game/main.scm"
                          '(use-modules (reprise) (reprise ldtk) (reprise tiled)
                                        (reprise tiles))
                          '(define-game #:level "cave.tmx")
                          '(define-component health (points i32) (wounds i32))
                          '(define-template bat health))
              "--headless" "--socket" path))
(define client (connect-to path))
(define (soon form) (eventually form (lambda () (value-of client form))))

(test-equal "the image is named from the game's folder" 'cave.tmx
  (value-of client '(field-ref (named 'ground) tilemap 'image)))
(ask client '(field-set! (named 'boss) health 'wounds 2))

(write-map! 5)
(test-assert "follows the map" (soon '(= 4 (tile-ref (named 'ground) 0 0))))
(write-template! 20)
(test-assert "follows a template" (soon '(= 20 (field-ref (named 'boss) health 'points))))
(write-file "game/stone.tsx" "<tileset>")
(test-assert "reports a broken tileset"
  (await-output game "stone.tsx:2: the XML ends badly"))
(write-tileset! 30)
(test-assert "follows the tileset once it is mended"
  (soon '(= 30 (tiled-property (tileset-tile 0) 'cost))))
(test-equal "keeps what has happened in play" 2
  (value-of client '(field-ref (named 'boss) health 'wounds)))

(define (write-project! value)
  (write-ldtk "game/world.ldtk"
              (list (ldtk-level "Sky" '())
                    (ldtk-level "Deep" (list (ldtk-layer "Walls" "IntGrid" #:intGridCsv
                                                         (make-vector 8 value)))))))
(write-project! 1)
(ask client '(load-level! "world.ldtk#Deep"))
(write-project! 20)
(test-assert "follows a level of a project" (soon '(= 20 (tile-ref (named 'walls) 0 0))))
(stop game)

(test-equal "starts in a map from the command line" '(0 "grotto")
  (run "reprise" "run"
       (write-file "game/other.scm"
                   '(use-modules (reprise) (reprise tiled))
                   '(define-system greet ((t tiled)) #:set start (display t.class)))
       "--headless" "--ticks" "1" "--level"
       (write-tiled "game/other.tmj"
                    '(map #:class "grotto" #:orientation "isometric" #:width 1
                          #:height 1 #:tilewidth 8 #:tileheight 4))))

(test-end)
