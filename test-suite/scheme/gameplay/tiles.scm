;;; Tile maps: their grids, as part of the world and of its level.

(use-modules (reprise) (reprise inspect) (reprise internal draw picking) (reprise tiles)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "tiles")

(define-syntax-rule (all expression) (call-with-values (lambda () expression) list))
(define (grid-of map) (field-ref map tilemap 'grid))

(define ground
  (spawn! (position #:x 100 #:y 50) (tilemap #:grid '((0 0 1 _ 2) (-40 -3 0)))))
(test-equal "runs place their tiles" '(1 #f 2 0 #f)
  (map (lambda (spot) (apply tile-ref ground spot))
       '((0 0) (1 0) (2 0) (-40 -3) (9999999 0))))
(test-equal "bounds" '(-40 -3 43 4) (all (tile-bounds ground)))
(tile-set! ground 1 0 '(7 flip-y transpose))
(tile-set! ground 10 0 3)
(test-equal "a grid reads back row by row, with a long gap ending a run"
  '((-40 -3 0) (0 0 1 (7 flip-y transpose) 2) (10 0 3)) (grid-of ground))
(test-equal "flips are no part of the frame" 7 (tile-ref ground 1 0))
(undo!)
(undo!)
(test-equal "each is an edit" '((-40 -3 0) (0 0 1 _ 2)) (grid-of ground))

(test-group "staggered maps"
  (define (staggered columns? even? side)
    (spawn! (position #:x 100 #:y 50)
            (tile-stagger #:columns? columns? #:even? even? #:side side)
            (tilemap #:isometric? #t #:tile-width 20 #:tile-height 12)))
  (define (inside? map point column row)
    "Return true if POINT is in that cell, of which the outline is convex."
    (let* ((corners (map-in-order (lambda (corner) (apply make-rectangular corner))
                                  (cell-outline map column row)))
           (sides (map-in-order (lambda (from to)
                                  (imag-part (/ (- point from) (- to from))))
                                corners (append (cdr corners) corners))))
      (or (every positive? sides) (every negative? sides))))
  (define maps (map staggered '(#f #f #t #t) '(#f #t #f #t) '(4 0 0 8)))
  (define state (seed->random-state 1))
  (test-equal "have middles" '(140.0+64.0i 130.0+62.0i 120.0+74.0i 124.0+68.0i)
    (map (lambda (map) (tile-point map 1 1)) maps))
  (test-equal "have neighbours"
    '(((2 0) (2 1) (2 2) (1 2) (0 1) (1 0)) ((1 0) (1 2) (0 2) (0 0))
      ((0 2) (2 2) (2 1) (0 1)) ((0 1) (1 2) (2 1) (2 0) (1 0) (0 0))
      ((1 0) (2 1) (1 2) (0 1)))
    (map (lambda (map) (tile-neighbours map 1 1))
         (append maps (list (spawn! position tilemap)))))
  (test-assert "put each point in the cell whose outline has it"
    (every (lambda (map)
             (let ((point (make-rectangular (* 200 (random:uniform state))
                                            (* 100 (random:uniform state)))))
               (apply inside? map point (all (world->tile map point)))))
           (concatenate (make-list 100 maps))))
  (test-equal "have boxes" '((100.0 50.0) (170.0 50.0) (170.0 78.0) (100.0 78.0))
    (cell-outline (first maps) 0 0 3 3))
  (evaluate (define-component walker (map entity) (to value))
            (define-system walk ((w walker)) (set! w.to (tile-point w.map 139+65i))))
  (for-each (lambda (tier)
              (test-equal (format #f "are the same in ~a" tier) `(,tier 140.0+64.0i)
                (with-tier tier
                  (let* ((walker (definition-named 'walker))
                         (entity (spawn! (walker #:map (first maps)))))
                    (step!)
                    (let ((to (field-ref entity walker 'to)))
                      (despawn! entity)
                      (list (system-tier 'walk) to))))))
            tiers)
  (undefine! 'walk)
  (test-refused "have no paths" "hexagonal or staggered" (find-path (first maps) 0 0 1 1))
  (for-each despawn! maps))

(define before (world-hash))
(fill-tiles! ground 20 20 70 70 (lambda (column row) (modulo (* column row) 5)))
(test-equal "filling" (list 0 (modulo (* 89 88) 5) #f)
  (list (tile-ref ground 20 20) (tile-ref ground 89 88) (tile-ref ground 90 88)))
(fill-tiles! ground 20 20 70 70 #f)
(test-equal "equal grids hash alike, however they came about" before (world-hash))

(test-refused "a tile that is none" "a tile is a frame or #f" (tile-set! ground 0 0 'stone))
(test-refused "a misspelt flip" "put \\(1 flipx\\) in column 3, row 4: .* any of flip-x"
  (tile-set! ground 3 4 '(1 flipx)))
(test-refused "the wrong tile of a grid is picked out" "put o in column 42, row 1: "
  (tilemap #:grid `((0 0 1) (2 1 ,@(iota 40) o 1))))
(test-refused "a fraction of a column" "two exact integers.*world->tile"
  (tile-ref ground 0.5 0))
(test-refused "too far out" "within 1048576" (tile-set! ground 2000000 0 1))
(test-refused "too many blocks" "at most 1024 squares" (fill-tiles! ground 0 0 40000 1 1))
(test-refused "far too many cells" "cannot fill 100000 by 100000 cells"
  (fill-tiles! ground 0 0 100000 100000 #f))
(test-refused "a grid that is none" "`grid' of `tilemap' takes a list of runs"
  (field-set! ground tilemap 'grid '((1))))
(test-refused "a stock component's name" "`tilemap' is the engine's own component"
  (evaluate (define-component tilemap)))
(test-refused "an entity that is no map" "is not an entity" (tile-set! #f 0 0 1))

(test-equal "points and tiles" '((-1 2) (92.0 90.0))
  (list (all (world->tile ground 99.5 82)) (all (tile->world ground -1 2))))
(attach! ground (tilemap #:isometric? #t #:tile-width 32))
(test-equal "on an isometric map" '((100.0 58.0) (116.0 66.0) (1 0) (-1 0))
  (list (all (tile->world ground 0 0)) (all (tile->world ground 1 0))
        (all (world->tile ground 110 64)) (all (world->tile ground 94 52))))

(test-begin "in time")
(define file (write-file "level.scm" "(reprise-level 1)\r"
                         "(entity ground (tilemap #:grid ((0 0 1 1)))) ; the floor\r"))
(define-system dig ((m tilemap)) (tile-set! m (current-tick) 1 5))
(restart! file)
(start-recording!)
(step! 2)
(tile-set! (named 'ground) 0 0 #f)
(step! 2)
(define played (world-hash))
(save-recording (stop-recording!) (in-scratch "dig.recording"))
(seek! 1)
(test-equal "tiles rewind" '((0 0 1 1) (1 1 5)) (grid-of (named 'ground)))
(replay! (load-recording (in-scratch "dig.recording")))
(step! 4)
(test-equal "and replay, edits too" played (world-hash))

(persisting (tile-set! (named 'ground) 0 2 9))
(restart!)
(test-equal "an edit persists, without what play did" '((0 0 1 1) (0 2 9))
  (grid-of (named 'ground)))
(save-level!)
(test-equal "and is saved, a run to a line"
  "(reprise-level 1)\r\n(entity ground (tilemap #:grid (\r\n  (0 0 1 1)\r\n  (0 2 9)))) ; \
the floor\r\n"
  (read-file file))
(undo!)
(test-equal "or undone" '((0 0 1 1)) (grid-of (named 'ground)))
(save-level!)
(persisting (fill-tiles! (named 'ground) 0 0 800 800 '(1000 flip-x flip-y transpose)))
(test-refused "a level that could not be read again is not saved" "larger than 16 MB"
  (save-level!))
(undo!)
(test-end)

(test-end)
