;;; The Scheme in the README and the manual runs, and does what it is there to show.

(use-modules (ice-9 ftw) (ice-9 match) (ice-9 regex) (reprise) (reprise draw)
             (reprise internal load loader) (srfi srfi-1) (srfi srfi-64) (support examples)
             (support aseprite) (support harness) (support ldtk) (support maps)
             (support pictures) (support process))

(test-begin "examples")

(define (examples-in chapter)
  (filter-map (match-lambda (('lisp text _) text) (_ #f)) (blocks-in chapter)))

;;; What the examples take for granted.

(copy-file (in-source "games/platformer/assets/hero.png") (in-scratch "knight.png"))
(write-aseprite "hero.aseprite" '(4 4)
                (list (tags '("swing" 0 0)) (slice "blade" '(0 (2 1 2 1)))))
(write-file "ripple.glsl" (cadr (assq 'example (blocks-in "drawing.texi"))))
(for-each write-file '("night.scm" "bright.glsl" "blur.glsl" "swap.glsl")
          (filter-map (match-lambda (('example text _) text) (_ #f))
                      (blocks-in "canvases.texi")))
(write-picture "palettes.png" "rw" "gw")
(write-picture "tile.xpm" "rw")
(write-tiled "stone.tsx"
             '(tileset #:tilewidth 8 #:tileheight 8 (image #:source "knight.png")
                       (tile #:id 0 (property "cost" int 5))))
(write-tiled "cave.tmx"
             `(map #:orientation "orthogonal" #:width 8 #:height 8
                   #:tilewidth 8 #:tileheight 8
                   (tileset #:firstgid 1 #:source "stone.tsx")
                   (layer #:id 1 #:name "ground" #:width 8 #:height 8
                          (cells ,@(make-list 64 1)))
                   (objectgroup #:id 2 (object #:id 1 #:name "boss" #:type "bat"))))
(write-ldtk "world.ldtk"
            (list (ldtk-level "Cave" (list (ldtk-layer "Walls" "IntGrid"
                                                       #:intGridCsv (make-vector 8 1)))
                              #:__neighbours (vector (object #:dir "n" #:levelIid "Sky")))
                  (ldtk-level "Sky"
                              (list (ldtk-layer "Bats" "Entities" #:entityInstances
                                                (vector (ldtk-entity "Big_bat" "a"))))))
            #:picture "knight.png")
(write-file "walls.scm" '(reprise-level 1)
            '(entity walls position solid (tilemap #:grid ((0 0 _ 1) (19 12 1) (20 0 1))))
            '(entity hero (position #:x 40 #:y 24)))
(write-file "crypt.scm" '(reprise-level 1)
            '(entity hero (position #:xy 30+40i)) '(entity ghoul ghoul position velocity))

(define hero
  '((use-modules (reprise input) (reprise physics))
    (define-component hero)
    (define-system arrive () #:set start (spawn! hero position velocity body))))

(define jumper
  `(,@hero
    (define who #f)
    (define-event jump who)
    (define-event landing who)
    (define-system leap (hero (entity e)) #:set start (set! who e) (emit! (jump #:who e)))
    (define-repair pull-down (who) (field-set! who velocity 'y 200))))

(define fired '((@ (srfi srfi-1) delete-duplicates) (map violation-rule (violations))))

;; A chapter has the forms that come before its examples, a check that comes after them,
;; and what that gives.
(define chapters
  `(("drawing.texi"
     ((use-modules (reprise draw) (reprise sprites))
      (define-shader ripple "ripple.glsl")
      (define-system wave () #:set draw (with-shader (ripple #:depth 3) (draw-particles))))
     (begin (emit-particles! sparks 9 9) (field-ref (spawn! knight) sprite 'animation))
     run)
    ("canvases.texi"
     ((use-modules (reprise draw) (reprise sprites) (support pictures))
      (define-image tile "tile.xpm"))
     (let ((seen (lambda (x y . done)
                   (let ((color ((screenshot) x y)))
                     (for-each undefine! done)
                     color))))
       (spawn! (position #:x 100 #:y 100) (sprite #:image tile #:scale-x 40 #:scale-y 40)
               rival (lamp #:radius 30))
       (let* ((swapped (seen 120 120 'show-teams))
              (glowing (seen 184 120 'show-glowing)))
         (list swapped (< 0 glowing #x808080) (seen 160 120) (> (seen 102 102) #xe00000))))
     (#x00ff00 #t #x303050 #t))
    ("collision-shapes.texi"
     ((use-modules (ice-9 match) (reprise draw) (reprise input) (reprise physics)
                   (reprise tiles))
      (define-image cave-sheet "knight.png" #:frame-size '(8 8))
      (define-component player))
     (let ((hero (spawn! rambler player (position #:x -20 #:y 170))))
       (press-key! 'x)
       (step!)
       (round (field-ref hero position 'x)))
     14.0)
    ("data.texi"
     ()
     (let ((hero (spawn! bag)))
       (press-key! 'space)
       (step!)
       (let ((used (list score (item-uses (car (field-ref hero bag 'items))))))
         (seek! 0)
         (list used score)))
     ((1 2) 0))
    ("finding.texi"
     ((use-modules (reprise debug)))
     (begin (false-if-exception (step! 300))
            (let ((change (last-change (cadr (entities band)) band 'crew)))
              (restart!)
              (list (change-tick change) (change-by change))))
     (240 waylay))
    ("input.texi"
     (,@hero (define-resource form (name value "")))
     (begin (start-text-input!) (type-text! "Adam") (press-key! 'backspace) (press-key! 'd)
            (step!)
            (list (resource-ref form 'name) (field-ref (car (entities)) velocity 'x)))
     ("Ada" 120.0))
    ("parents.texi"
     ((use-modules (reprise parents) (reprise sprites)))
     (let ((e (spawn! tank (position #:x 100))))
       (list (length (children-of e)) (field-ref (fire! e) position 'x)))
     (3 112.0))
    ("levels.texi"
     ((use-modules (reprise space))
      (define-component spinning)
      (define-component lock (key entity) (state symbol))
      (define-resource score (lives i32))
      (define-template knight position)
      (define-template key spinning)
      (define-template door lock))
     (eqv? (named 'key-1) (field-ref (named 'door-1) lock 'key))
     #t)
    ("menus.texi"
     ()
     (let ((tap! (lambda (key) (press-key! key) (release-key! key) (step!))))
       (for-each tap! '(down return right escape up return))
       (list (current-mode) (player-setting 'foes)))
     (playing wild))
    ("modes.texi"
     ()
     (begin (press-key! 'return) (step!)
            (field-set! (car (entities hero)) position 'y 500) (step!)
            (list (mode-on? game-over) (entities hero)
                  (begin (step! 121) (mode-on? title))))
     (#t () #t))
    ("monitor.texi"
     (,@hero (use-modules (reprise monitor))
             (define-set rules)
             (define-repair rein-in (who) (field-set! who velocity 'x 0)))
     (begin (field-set! (car (entities)) velocity 'x 500) (step! 15) ,fired)
     (running-too-fast))
    ("panels.texi"
     ((use-modules (support workbench)) (define-resource score (coins i32)))
     (begin (open-bench!) (open-panel! 'cheats) (frames!) (click! "More coins")
            (close-workbench!) (resource-ref score 'coins))
     10)
    ("pausing.texi"
     ()
     (let ((passing (lambda (key)
                      (let ((before (game-time)))
                        (when key (press-key! key))
                        (step! 9)
                        (- (game-time) before)))))
       (map-in-order passing '(#f left-shift p)))
     (9 3 0.25))
    ("physics.texi"
     ((use-modules (ice-9 match) (reprise physics) (reprise tiles))
      (define-game #:level "walls.scm")
      (define-component player)
      (define-component enemy)
      (define-component spark)
      (define hurt! despawn!)
      (define fire! despawn!))
     (begin (spawn! knight player (position #:y 8)) (step!)
            (field-ref (car (entities spark)) position 'x))
     16.0)
    ("questions.texi"
     ((use-modules (reprise physics) (reprise tiles)) (define-game #:level "walls.scm"))
     (let ((gun (spawn! turret position))
           (prey (spawn! monster (position #:x 40 #:y 56))))
       (step!)
       (list (eqv? prey (field-ref gun turret 'target)) (< (field-ref prey position 'y) 56)
             (won?) (symbol? (loot)) (length (deal (iota 9)))))
     (#t #t #f #t 5))
    ("repairs.texi"
     (,@jumper (use-modules (reprise reports))
               (define-repair put-back (who) #t)
               (define-repair back-to-checkpoint () #t))
     (begin (restart!) (step! 130) (list ,fired (field-ref who velocity 'y)))
     ((hovering) 200.0))
    ("rules.texi"
     ()
     (begin (step! 200)
            (attach! (car (entities)) (ball #:y 1e4 #:floating? #t))
            (step! 200)
            (sort (map symbol->string ,fired) string<?))
     ("hovering" "too-bouncy" "too-high"))
    ("scripts.texi"
     ((use-modules (reprise sprites))
      (define-component door)
      (define-component health (points i32 3))
      (define-event struck who)
      (define-template crow position sprite)
      (define-template bomb position sprite)
      (define said '())
      (define (say! text) (set! said (cons text said))))
     (let ((boss (spawn! position sprite health)))
       (start-script! (theft (spawn! position)))
       (start-script! (fight boss) #:owner boss)
       (drop-bomb! 10 20)
       (step! (seconds 8))
       (list (reverse said) (length (entities sprite)) (length (scripts-of boss))))
     (("A fine day for a walk." "Come back!") 3 1))
    ("shipping.texi"
     ((define-resource score (coins i32 7)))
     (begin (resource-set! score 'coins 31) (step!) (restart!) (step!)
            (resource-ref record 'coins))
     31)
    ("sound.texi"
     (,@hero (use-modules (reprise sound))
             (define-action jump space)
             (define-component car)
             (define-sound engine "engine.wav"))
     (begin (restart!) (spawn! car position velocity) (press-key! 'space) (step!)
            (current-music))
     theme)
    ("speed.texi"
     ((define-component fleeting (life f64 0.1)))
     (begin (spawn! fleeting) (step! 7) (list (entities) (system-tier expire)))
     (() native))
    ("stock-rules.texi"
     (,@jumper (use-modules (reprise rules last-good) (reprise rules motion))
               (define-component gun)
               (define-event shot cannon ball))
     (begin (field-set! who position 'y 900) (step! 40) ,fired)
     (off-the-map hovering))
    ("aseprite.texi"
     ((use-modules (reprise draw) (reprise sprites)))
     (blade-of (spawn! hero (sprite #:animation 'swing)))
     (0.0 -3.0 2.0 1.0))
    ("ldtk.texi"
     ()
     (let ((solid? (has? (named 'walls) solid)))
       (leave! 'n)
       (list solid? (field-ref (named 'big-bat) health 'points)))
     (#t 3))
    ("tiled.texi"
     ((use-modules (reprise tiles)))
     (field-ref (named 'boss) health 'points)
     3)
    ("tiles.texi"
     ((use-modules (reprise draw) (reprise physics) (reprise tiles))
      (define-image cave-sheet "knight.png" #:frame-size '(8 8)))
     (map (lambda (column) (tile-ref (named 'ground) column 10)) '(2 3 5))
     (1 #f 2))
    ("tools.texi"
     ((define-component crate (left f64) (top f64) (size f64))
      (define-component orbit (radius f64) (phase f64)))
     (let ((planet (spawn! orbit)))
       (projection-set! planet #:x 3 #:y 4)
       (field-ref planet orbit 'radius))
     5.0)
    ("vectors.texi"
     ((use-modules (reprise space))
      (define-component velocity (x f64) (y f64))
      (define-component ghoul)
      (define-game #:level "crypt.scm"))
     (list (field-ref (named 'ghoul) velocity 'xy) (system-tier chase) (system-tier drift))
     (24.0+32.0i native native))
    ("views.texi"
     ((use-modules (reprise draw) (reprise physics) (reprise tiles))
      (define-game #:level "walls.scm")
      (define-resource eye (x f64) (y f64)))
     (begin (restart!) (step!) (split-screen! #f (named 'hero))
            (list (field-ref (current-rig) camera-rig 'x)
                  (call-with-values (lambda () (world->pixel right-half 40 24)) list)))
     (40.0 (480.0 180.0)))
    ("watches.texi"
     (,@hero (use-modules (reprise watches)) (define gravity 900))
     (map watch-text (watches))
     ("15.0"))))

;;; Running them.

(define (play!)
  (step!)
  (save-screenshot "frame.png"))

(define (run-example! text name module)
  (let ((file (write-file name text)))
    (if (string-prefix? "(reprise-level" text)
        (restart! file)
        (load-file file module))
    (when (string-contains text "(define-game")
      (restart!))
    (play!)))

(define own-files (loaded-files))

(define (outcome name opening examples check)
  "Return what CHECK gives in a game of OPENING and EXAMPLES, and any warnings."
  (define warnings (open-output-string))
  (unload-files! (lset-difference equal? (loaded-files) own-files))
  (parameterize ((current-error-port warnings) (current-warning-port warnings))
    (let ((module (load-game (apply write-file (string-append name ".scm")
                                    `(define-module (,(gensym)) #:use-module (reprise))
                                    opening))))
      (for-each (lambda (text index)
                  (run-example! text (simple-format #f "~a-~a.scm" name index) module))
                examples (iota (length examples) 1))
      (let ((result (eval check module)))
        (play!)
        (list result (get-output-string warnings))))))

(chdir (in-scratch ""))

(let ((readme (read-file (in-source "README.md"))))
  (test-equal "README.md" '((too-high) "")
    (outcome "README" '()
             (map (lambda (found) (match:substring found 1))
                  (list-matches "```scheme\n([^`]*)```" readme))
             `(begin (step! 200) ,fired))))

(for-each (match-lambda
            ((chapter opening check expected)
             (test-equal chapter (list expected "")
               (outcome chapter opening (examples-in chapter) check))))
          chapters)

(test-match "testing.texi" "\n1 passed.\n$"
  (cadr (run "reprise" "test" (in-source "games/platformer")
             (apply write-file "testing.scm" (examples-in "testing.texi")))))

;; The first is Emacs Lisp, and the last has a test of its own.
(test-equal "no other chapter has any" '("emacs.texi" "testing.texi" "tutorial.texi")
  (scandir (in-source "doc")
           (lambda (name)
             (and (string-suffix? ".texi" name)
                  (not (assoc name chapters))
                  (pair? (examples-in name))))))

(test-end)
