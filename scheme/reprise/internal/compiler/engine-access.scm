;;; What the engine's own procedures read and write, for access.scm.  The test of
;;; (reprise inspect) holds the rows to what the procedures do.

(define-module (reprise internal compiler engine-access)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (engine-accesses
            engine-access-table
            written-with))

(define shapes '(position hitbox tilemap collider))
(define placed-tiles '(tilemap position))

;; For each module, rows of a procedure, what it reads and what it writes.  A symbol is a
;; stock component or resource.  A number is whatever that operand names, and (from N) is
;; all the operands from that one on.  Whatever the other operands name is read.
(define engine-accesses
  `(((reprise internal gameplay entities)
     (bound-set! () (1))
     (field-set! () (1))
     (resource-set! () (0))
     (attach! () ((from 1)))
     (detach! () ((from 1)))
     (spawn! () ((from 0)))
     (spawn-many! () ((from 1))))
    ((reprise internal gameplay questions)
     (nearest-match (position) ()))
    ((reprise cameras)
     (current-rig (camera-rig) ())
     (shake! (camera-shakes) (camera-shakes)))
    ((reprise draw)
     (draw-entities (position sprite tilemap parallax offset) ()))
    ((reprise parents)
     (child () (offset (from 0)))
     (children-of (offset) ())
     (find-child (offset) ())
     (parent-of (offset) ())
     (set-parent! (position sprite offset) (offset)))
    ((reprise physics)
     (cast-ray ,shapes ())
     (entities-in ,shapes ())
     (entities-near ,shapes ())
     (move-bodies! (,@shapes velocity body solid trigger footing bounce)
                   (position velocity body))
     (overlapping ,shapes ()))
    ((reprise questions)
     (flow-direction ,placed-tiles ())
     (flow-distance ,placed-tiles ())
     (flow-field ,placed-tiles ())
     (flow-waypoint ,placed-tiles ()))
    ((reprise scripts)
     (tween! () (1)))
    ((reprise shapes)
     (cast-shape ,shapes ()))
    ((reprise sprites)
     (animate! (sprite) (sprite))
     (animation-done? (sprite) ()))
    ((reprise tiles)
     (fill-tiles! () (tilemap))
     (find-path ,placed-tiles ())
     (tile->world ,placed-tiles ())
     (tile-bounds (tilemap) ())
     (tile-point ,placed-tiles ())
     (tile-ref ,placed-tiles ())
     (tile-set! ,placed-tiles (tilemap))
     (world->tile ,placed-tiles ()))
    ((reprise time)
     (scale-time! () (time-factor)))))

(define (written-with owner)
  "Return the names of what the engine writes because OWNER is written: it places a child."
  (let ((parents (resolve-module '(reprise parents) #f #:ensure #f)))
    (if (and parents (eq? owner (module-ref parents 'offset #f))) '(position sprite) '())))

(define (engine-access-table)
  "Return an alist from the procedures of the modules that are loaded to their rows."
  (append-map (match-lambda
                ((name . rows)
                 (let ((module (resolve-module name #f #:ensure #f)))
                   (filter-map (lambda (row)
                                 (and=> (and module (module-ref module (car row) #f))
                                        (lambda (procedure) (cons procedure row))))
                               rows))))
              engine-accesses))
