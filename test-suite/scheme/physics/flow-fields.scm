;;; Flow fields.  test-suite/engine/sim/path.c checks their ways against A*.

(use-modules (ice-9 receive) (reprise) (reprise internal base memos) (reprise questions)
             (reprise tiles) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support process))

(test-begin "flow fields")

(define land (spawn! (position #:x 100) (tilemap #:tile-width 10 #:tile-height 20
                                                 #:grid '((-1 0 0 0 0 0)
                                                          (-1 1 0 _ 1 0)
                                                          (-1 2 0 0 0 _ 0)))))
(define* (middle column row #:optional (map land))
  (receive (x y) (tile->world map column row) (make-rectangular x y)))
(define (answers field from)
  (list (flow-waypoint field from) (flow-direction field from) (flow-distance field from)))
(define hero (spawn! (position #:x 111 #:y 42)))
(define way (flow-field land hero))

(test-equal "the next tile, its direction and the cost" (list (middle 1 1) 0.0+1.0i 2.0)
  (answers way (middle 1 0)))
(test-equal "in the goal's tile, the goal itself" '(111.0+42.0i -0.6-0.8i 0.0)
  (answers way 114+46i))
(test-equal "at the goal" '(111.0+42.0i 0.0+0.0i 0.0) (answers way hero))
(test-equal "out of a tile that cannot be entered" 2.0 (flow-distance way (middle 0 1)))
(test-equal "no way: cut off, or beyond any side" (make-list 7 '(#f 0.0+0.0i #f))
  (map (lambda (from) (answers way from))
       (list (middle 3 2) (middle -2 1) (middle 4 0) (middle 0 -1) (middle 0 3)
             1e300 +nan.0)))
(test-equal "around what is dear" 6.0
  (flow-distance (flow-field land hero
                             #:cost (lambda (frame) (and frame (+ 1 (* 9 frame)))))
                 (middle 1 0)))
(test-equal "diagonally" (middle 2 1)
  (flow-waypoint (flow-field land (middle 2 1) #:diagonal? #t) (middle 1 0)))
(test-equal "to the cheapest of several goals" (list (middle -1 0) 111.0+42.0i 1.0)
  (let ((field (flow-field land (list -5e9 (middle -1 0) hero))))
    (list (flow-waypoint field (middle -1 0)) (flow-waypoint field (middle 1 2))
          (flow-distance field (middle -1 1)))))
(test-equal "a goal that is dead or #f is none" '(#f #f #f)
  (let ((gone (spawn! position)))
    (despawn! gone)
    (map (lambda (goals) (flow-distance (flow-field land goals) hero)) (list gone #f '()))))

(let ((before (snapshot)))
  (tile-set! land 1 1 #f)
  (tile-set! land 3 2 1)                ;so that the frames are the same
  (test-equal "a new field follows the tiles, and an old one stays" '(6.0 2.0)
    (map (lambda (field) (flow-distance field (middle 1 0)))
         (list (flow-field land hero) way)))
  (restore! before)
  (test-equal "and follows a rewind" 2.0
    (flow-distance (flow-field land hero) (middle 1 0))))
(field-set! land position 'x 90)
(field-set! hero position 'x 102)
(test-equal "and a map or a goal that has moved" (list (middle 1 1) 102.0+42.0i)
  (map (lambda (from) (flow-waypoint (flow-field land hero) from))
       (list (middle 1 0) (middle 1 2))))

(define plain (spawn! (position #:x 7) (tilemap #:isometric? #t #:tile-width 32)))
(test-equal "an empty map has no way" #f (flow-distance (flow-field plain 0.0) 0.0))
(fill-tiles! plain 0 0 9 9 0)
(test-assert "on an isometric map, a point is in the tile that `world->tile' says"
  (let ((field (flow-field plain (middle 0 0 plain))))
    (every (lambda (_)
             (let ((x (- (random 400) 200)) (y (- (random 200) 20)))
               (receive (column row) (world->tile plain x y)
                 (eqv? (flow-distance field (make-rectangular x (+ y 0.0)))
                       (and (< -1 column 9) (< -1 row 9) (+ column row 0.0))))))
           (iota 500))))
(test-equal "in the open, the way closes the wider gap first"
  (list (middle 7 2 plain) (middle 2 7 plain))
  (map (lambda (from) (flow-waypoint (flow-field plain (middle 0 0 plain)) from))
       (list (middle 8 2 plain) (middle 2 8 plain))))

(tile-set! plain 100000 100000 0)
(test-refused "a far-flung map" "spread over 100001 by 100001 cells.*use `find-path'"
  (flow-field plain 0.0))
(test-refused "no map" "has no `tilemap'" (flow-field hero 0.0))
(test-refused "a bad cost" "must give a positive number"
  (flow-field land 0.0 #:cost (const 0)))
(test-refused "a bad goal" "expected an entity, or a point" (flow-field land '((1 2))))
(test-refused "no field" "expected what `flow-field' returns" (flow-direction land 0.0))

(test-equal "a memo keeps what was last used, and fits" '(1 2 3 2 9 9)
  (let ((memo (make-memo 4 identity))
        (computed '()))
    (for-each (lambda (key) (memo key (lambda () (set! computed (cons key computed)) key)))
              '(1 2 1 3 1 2 9 9))
    (reverse computed)))

;;; A field that a game keeps, from a clip that starts after it was made.

(define game
  (write-file "crowd.scm"
              '(define-module (crowd)
                 #:use-module (reprise) #:use-module (reprise cameras)
                 #:use-module (reprise questions) #:use-module (reprise tiles))
              '(define-component walker)
              '(define ground #f)
              '(define way #f)
              '(define-system open () #:set start
                 (set! ground (spawn! position tilemap))
                 (fill-tiles! ground 0 0 12 12 0)
                 (spawn! (camera-rig #:target (spawn! walker (position #:x 180 #:y 180))
                                     #:smoothing 0.2 #:bounds ground #:zoom 8)))
              '(define-system dig ()
                 (when (= (modulo (current-tick) 20) 1)
                   (tile-set! ground (random 10) (random 10) #f)
                   (shake! 3)
                   (set! way (flow-field ground 8+8i #:diagonal? #t))))
              '(define-system walk (walker (p position))
                 (let ((step (flow-direction way p)))
                   (set! p.x (+ p.x (real-part step)))
                   (set! p.y (+ p.y (imag-part step)))))))

(define (run-script name . forms)
  (run "reprise" "script"
       (apply write-file name '(use-modules (reprise)) `(load-game ,game) forms)))

(let* ((clip (in-scratch "crowd.recording"))
       (report '(write (list (current-tick) (world-hash))))
       (played (run-script "play.scm" '(step! 25) '(start-recording!) '(step! 50)
                           `(save-recording (stop-recording!) ,clip) report)))
  (test-match "is recorded" "^\\(75 [0-9]+\\)$" (cadr played))
  (test-equal "and replays in another process" played
    (run-script "replay.scm" `(replay! (load-recording ,clip)) '(step! 50) report)))

(test-end)
