;;; A small game with something of everything, for random calls and damaged files to be
;;; tried on.

(define-module (support playground)
  #:use-module (support harness)
  #:use-module (support maps)
  #:use-module (support pictures)
  #:use-module (support sounds)
  #:export (write-playground
            playground-map
            intruders))

;; An alist from places in the game's code to the thunks that run there next, once.
(define intruders (make-parameter '()))

(define game
  '((define-module (playground)
      #:use-module (reprise) #:use-module (reprise draw) #:use-module (reprise input)
      #:use-module (reprise physics) #:use-module (reprise sound)
      #:use-module (reprise cameras) #:use-module (reprise sprites)
      #:use-module (reprise tiled) #:use-module (reprise tiles) #:use-module (reprise tools)
      #:use-module (reprise ui))
    (define (admit place)
      (let* ((intruders (@ (support playground) intruders))
             (thunk (assq-ref (intruders) place)))
        (when thunk
          (intruders '())
          (thunk))))
    (define-game #:size '(96 64) #:level "level.scm")
    (define-component health (points i32 3) (mood symbol) (note value) (friend entity)
      (weight f32) (brave? bool))
    (define-component spinning)
    (define-resource score (coins i32) (best value))
    (define-image blocks "blocks.xpm" #:frame-size '(2 2)
      #:animations '((spin (0 1) #:rate 8) (fade (1 0) #:rate 8 #:loop? #f)))
    (define-sound beep "beep.wav")
    (define-shader glow "glow.glsl")
    (define-canvas layer)
    (define-particles sparks #:count 3)
    (define-action leap space)
    (define-set extras)
    (define-template coin position hitbox trigger spinning (sprite #:image 'blocks))
    (define-template knight position velocity hitbox body health
      (sprite #:image 'blocks #:animation 'spin))
    (define-event hit who force #:longest 5)
    (define-repair heal (who) #:valid? (alive? who)
      (admit 'repair)
      (field-set! who health 'points 3))
    (define-system fall ((v velocity)) (set! v.y (+ v.y (* 100 dt))))
    (define-system move () (move-bodies!))
    (define-system weaken ((h health)) #:set extras
      (admit 'system)
      (set! h.points (- (watch h.points) 1))
      (emit! (hit #:who h #:force h.points)))
    (define-system overhear () (for-each-event (h hit) (admit 'event)))
    (define-rule hurt (when (h hit))
      (then (admit 'rule) (repair! heal h.who)))
    (define-rule unanswered (when (a hit) (not (b hit (after b a 1 3)))) (then #t))
    (define-system show () #:set draw (draw-entities) (draw-particles) (admit 'drawing))
    (define-set probe #:tool? #t)
    (define-system poke () #:set probe (admit 'tool))
    (define-panel notes () (admit 'panel))))

(define level
  '((reprise-level 1)
    (entity hero knight (position #:x 8 #:y 4)
            (health #:mood calm #:note (1 "two" #(3.0 #\4) #:five) #:friend (named squire)))
    (entity squire knight (position #:x 40 #:y 4) (not body))
    (entity coin-1 coin (position #:x 10 #:y 20))
    (entity ground position solid
            (tilemap #:image blocks #:grid ((0 2 0 1 0 1) (0 3 1 1 (0 flip-x) 1))))
    (resource (score #:coins 2))))

(define playground-map
  '(map #:orientation "orthogonal" #:width 3 #:height 2 #:tilewidth 2 #:tileheight 2
        (property "music" string "beep")
        (tileset #:firstgid 1 #:name "blocks" #:tilewidth 2 #:tileheight 2 #:tilecount 2
                 #:columns 2 #:margin 0 #:spacing 0
                 (image #:source "blocks.xpm" #:width 4 #:height 2) (tileoffset #:x 0 #:y 1)
                 (tile #:id 1 #:type "coin" (property "cost" int 5)
                       (frame #:tileid 0 #:duration 100) (frame #:tileid 1 #:duration 50)))
        (layer #:id 1 #:name "ground" #:width 3 #:height 2 #:opacity 0.5 #:offsetx 1
               (cells 0 1 2 2147483649 1 0))
        (group #:id 2 #:name "stage" #:parallaxx 0.5 #:tintcolor "#ff8080"
               (imagelayer #:id 3 #:name "sky" #:repeatx #t (image #:source "blocks.xpm"))
               (objectgroup
                #:id 4 #:name "things"
                (object #:id 1 #:name "hero" #:type "knight" #:x 1 #:y 1 #:width 2 #:height 2
                        (property "health.friend" object 2) (property "hue" color "#ff102030")
                        (property "health" class ((property "points" int 2))))
                (object #:id 2 #:gid 2 #:x 4 #:y 4 #:width 2 #:height 2 #:rotation 90)
                (object #:id 3 #:x 0 #:y 0 (polygon (0 0) (4 0) (2 3)))
                (object #:id 4 #:x 0 #:y 0 #:width 9 #:height 4 (text "hello"))))))

(define (write-playground)
  "Write the game and its files in the scratch folder, and return the name of its source."
  (write-picture "blocks.xpm" "rgbw" "w.gr")
  (write-sound "beep.wav" 0.01 (const 0.1))
  (write-file "glow.glsl" "uniform float depth;"
              "vec4 effect(vec4 color, vec2 uv, vec2 pixel) { return color * depth; }")
  (write-tiled "map.tmx" playground-map)
  (apply write-file "level.scm" level)
  (apply write-file "playground.scm" game))
