;;; The ground: what each tile is, and what it costs to cross.
;;;
;;; A "spot" is the list of a tile's column and row, as `find-path' gives them.

(define-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise tiles)
  #:export (wall mud
            spot-at spot-of spot->point position-at all-spots
            frame-terrain frame-cost cost-at terrain-at lone-frame lay-terrain!))

(define-template wall
  (ware #:name "Wall" #:price 3 #:terrain 'wall
        #:blurb "Sends walkers the long way round.\n\nDrag to build a row of them."))

(define-template mud
  (ware #:name "Mud" #:price 8 #:terrain 'mud
        #:blurb "Bogs walkers down, if they have no better way."))

;; How many times as long as grass it takes to cross.  The rest cannot be crossed.
(define costs '((grass . 1) (mud . 3) (water . 5)))

;;; Spots.

(define (ground) (named 'ground))

(define (spot-at x y)
  (receive spot (world->tile (ground) x y) spot))

(define (spot-of entity)
  (with-entity entity ((p position))
    (spot-at p.x p.y)))

(define (spot->point spot)
  "Return the list of the x and the y of SPOT's centre."
  (receive point (apply tile->world (ground) spot) point))

(define (position-at spot)
  (match (spot->point spot)
    ((x y) (position #:x x #:y y))))

(define (all-spots)
  (receive (left top columns rows) (tile-bounds (ground))
    (map (lambda (n) (list (+ left (remainder n columns)) (+ top (quotient n columns))))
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
  (frame-terrain (apply tile-ref (ground) spot)))

(define (cost-at spot)
  (assq-ref costs (terrain-at spot)))

;;; Changing it.  Mud and walls have a frame for each way of joining their neighbours.

(define first-frames '((mud . 48) (wall . 64) (footing . 80) (grass . 81)))
(define edge-bits '(1 2 4 8))

(define (neighbours spot)
  (map (lambda (step) (map + spot step)) '((0 -1) (1 0) (0 1) (-1 0))))

(define (lone-frame terrain)
  "Return the frame of a piece of mud or wall that joins no other."
  (apply + (assq-ref first-frames terrain) edge-bits))

(define (set-frame! spot terrain offset)
  (match spot
    ((column row)
     (tile-set! (ground) column row (+ (assq-ref first-frames terrain) offset)))))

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
