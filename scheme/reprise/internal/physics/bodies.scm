;;; Moving physics bodies, and spatial queries.  The work is done in C.  The components and
;;; events are those of (reprise physics), found by name.

(define-module (reprise internal physics bodies)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (move-bodies!
            physics-schemas
            make-search-filter
            entities-in
            entities-near
            overlapping
            cast-ray
            cast-shape
            shapes?
            pieces-in))

(define (component-with? name . fields)
  "Return true if there is a component NAME with FIELDS, each a name and a type."
  (let ((component (and=> (lookup name 'component) definition-handle)))
    (and component
         (every (match-lambda ((field . type) (eq? (field-type component field) type)))
                fields))))

(define (shapes?)
  "Return true if the game has (reprise shapes).  Without it, the names of its components
are free for the game's own."
  (component-with? 'collider '(shape . shape)))

(define-derived (physics-schemas)
  (define (schema name)
    (component-schema (definition-handle (require-definition name 'component))))
  (define (of-shapes name . fields)
    (and (shapes?) (apply component-with? name fields) (schema name)))
  (%physics-stock (vector (schema 'position) (schema 'hitbox)
                          (and (lookup 'tilemap 'component) (schema 'tilemap))
                          (schema 'velocity) (schema 'body) (schema 'solid)
                          (schema 'trigger) (of-shapes 'collider)
                          (of-shapes 'footing '(steepest . f64) '(step . f64))
                          (of-shapes 'bounce '(restitution . f64) '(threshold . f64)))))

(define (emit-named! name . fields)
  (emit! (apply (definition-handle (require-definition name 'event)) fields)))

(define emit-physics-event!
  (match-lambda
    (('entered who trigger x y _)
     (emit-named! 'trigger-entered #:trigger trigger #:who who #:normal-x x #:normal-y y))
    (('left who trigger . _)
     (emit-named! 'trigger-left #:trigger trigger #:who who))
    ((kind who what x y speed)
     (emit-named! 'collision #:who who #:what what #:normal-x x #:normal-y y #:speed speed
                  #:crushed? (eq? kind 'crushed)))))

(define (move-bodies!)
  "Move everything that has a position, a shape and a velocity on by one tick, and emit
the collisions and the triggers' events.  Call it from a system with an empty query."
  (when (editing?)
    (fail "`move-bodies!' belongs in a system; `step!' runs those"))
  (when (and (%query-open?) (not (read-only?)))
    (fail "`move-bodies!' moves them all at once, so it cannot be inside a query; call it \
from a system whose query is ()"))
  (match (%move-bodies! (physics-schemas) dt (%ledger-ref %overlaps 'pairs))
    ((overlaps . events)
     (%ledger-put! %overlaps 'pairs overlaps)
     (for-each emit-physics-event! events))))

(define (schemas components)
  (unless (list? components)
    (fail "#:with and #:without take a list of components, not ~s" components))
  (map component-schema components))

(define (make-search-filter with without)
  "Return what native code needs for a spatial query, of lists of schemas.  It is good until
a definition changes."
  (%make-search-filter (physics-schemas) with without))

(define-with-points (entities-in (x y) width height #:key (with '()) (without '()))
  "Return the entities whose hitbox or tiles overlap the rectangle, and that have all the
components in the list WITH and none in WITHOUT."
  (%entities-in (physics-schemas) (schemas with) (schemas without) x y width height))

(define-with-points (entities-near (x y) radius #:key (with '()) (without '()))
  "Return the entities whose hitbox or tiles come within RADIUS of X, Y.  WITH and
WITHOUT are as for `entities-in'."
  (%entities-near (physics-schemas) (schemas with) (schemas without) x y radius))

(define* (overlapping entity #:key (with '()) (without '()))
  "Return the entities that overlap ENTITY now, and whose groups and mask let them meet
it.  WITH and WITHOUT are as for `entities-in'."
  (%overlapping (physics-schemas) (schemas with) (schemas without) entity))

(define-with-points (cast-ray (x y) (to-x to-y) #:key (with '()) (without '()))
  "Return (entity x y normal-x normal-y) for the first face on the way from X, Y to TO-X,
TO-Y, or #f.  The ray passes out of what it starts in.  WITH and WITHOUT are as for
`entities-in'."
  (%cast-ray (physics-schemas) (schemas with) (schemas without) x y to-x to-y))

(define-with-points (cast-shape shape (x y) (to-x to-y) #:key (with '()) (without '()))
  "Return (entity x y normal-x normal-y) for the first thing that SHAPE would meet on its
way from X, Y to TO-X, TO-Y, and where it would be then; or #f.  SHAPE may be an entity,
whose groups and mask then count.  WITH and WITHOUT are as for `entities-in'."
  (%cast-shape (physics-schemas) (schemas with) (schemas without) shape x y to-x to-y))

(define (pieces-in entity x y width height most)
  "Return the convex pieces of ENTITY that are near the rectangle, each as (radius (x y)
...) in the world; or #f if there are more than MOST."
  (%pieces-in (physics-schemas) entity x y width height most))
