;;; The ground: what each tile is, what it costs to cross, and the way to the keep.
;;;
;;; A "spot" is the point in the middle of a tile.

(define-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:export (wall mud tile-size cell->spot spot-at spot-of all-spots
            frame-terrain frame-cost cost-at terrain-at
            way-to-keep route-from main-route lone-frame lay-terrain!))

(define-template wall
  (ware #:name "Wall" #:price 3 #:terrain 'wall
        #:blurb "Sends walkers the long way round.\n\nDrag to build a row of them."))

(define-template mud
  (ware #:name "Mud" #:price 8 #:terrain 'mud
        #:blurb "Bogs walkers down, if they have no better way."))

;; How many times as long as grass it takes to cross.  The rest cannot be crossed.
(define costs '((grass . 1) (mud . 3) (water . 5)))

;;; Spots.

(define tile-size 16)

(define (ground) (named 'ground))
(define (cell->spot column row) (tile-point (ground) column row))
(define (spot-at point) (tile-point (ground) point))
(define (spot-of entity) (spot-at (field-ref entity position 'xy)))

(define (all-spots)
  (receive (left top columns rows) (tile-bounds (ground))
    (map (lambda (n)
           (cell->spot (+ left (remainder n columns)) (+ top (quotient n columns))))
         (iota (* columns rows)))))

;;; Kinds of terrain, by their frames in `tiles-sheet'.

(define (frame-terrain frame)
  (cond ((not frame) #f)
        ((< frame 48) 'water)
        ((< frame 64) 'mud)
        ((< frame 80) 'wall)
        ((= frame 80) 'footing)         ;grass with a tower on it
        ((< frame 88) 'grass)
        (else 'wilds)))

(define (frame-cost frame)
  (assq-ref costs (frame-terrain frame)))

(define (terrain-at spot)
  "Return the terrain at SPOT, or #f if that is off the field."
  (frame-terrain (tile-ref (ground) spot)))

(define (cost-at spot)
  (assq-ref costs (terrain-at spot)))

;;; The way to the keep.  One flow field serves all walkers, and follows the tiles.

(define* (way-to-keep #:key (cost frame-cost) (diagonal? #t))
  (flow-field (ground) (named 'keep) #:cost cost #:diagonal? diagonal?))

(define* (route-from spot #:optional (way (way-to-keep)))
  "Return the spots from SPOT to the keep, or none if WAY does not lead there."
  (match (flow-distance way spot)
    (#f '())
    ((? zero?) (list spot))
    (_ (cons spot (route-from (flow-waypoint way spot) way)))))

(define (main-route)
  (route-from (spot-of (named 'gate))))

;;; Changing the ground.  Mud and walls have a frame for each way of joining neighbours.

(define first-frames '((mud . 48) (wall . 64) (footing . 80) (grass . 81)))
(define edge-bits '(1 2 4 8))

(define (neighbours spot)
  (map (lambda (step) (+ spot (* tile-size step))) '(-i 1 +i -1)))

(define (lone-frame terrain)
  "Return the frame of a piece of mud or wall that joins no other."
  (apply + (assq-ref first-frames terrain) edge-bits))

(define (set-frame! spot terrain offset)
  (tile-set! (ground) spot (+ (assq-ref first-frames terrain) offset)))

(define (join-up! spot)
  (let ((terrain (terrain-at spot)))
    (define (edge neighbour bit)
      (if (eq? (terrain-at neighbour) terrain) 0 bit))
    (when (memq terrain '(mud wall))
      (set-frame! spot terrain (apply + (map edge (neighbours spot) edge-bits))))))

(define (lay-terrain! spot terrain)
  "Turn SPOT into TERRAIN: mud, wall, footing or grass."
  (set-frame! spot terrain 0)
  (for-each join-up! (cons spot (neighbours spot))))
