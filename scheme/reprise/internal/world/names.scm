;;; The names of a level's entities, and the ids that follow from them.  A name is a symbol;
;;; or for a child that came with such an entity, a path: (tank-1 turret barrel).

(define-module (reprise internal world names)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:export (name->path
            subname
            level-name
            claim-name!
            claim-child!))

(define (name->path name)
  (if (pair? name) name (list name)))

(define (subname name child)
  (append (name->path name) (list child)))

(define (level-name entity)
  "Return the name that ENTITY's id follows from, or #f."
  (%ledger-ref %names entity))

(define (new-id key)
  "Return an id that follows from KEY, and that nothing has or has claimed."
  (let try ((salt 0))
    (let ((entity (%level-entity (cons key salt) (or (%ledger-ref %level 'visit) 0))))
      (if (or (level-name entity) (%alive? entity))
          (try (+ salt 1))              ;one pair in a billion
          entity))))

(define (claim-name! name)
  "Return the id that the level's entity NAME has or will have in this world.  It follows
from the name, so it is the same in the present, the replay point and the initial state,
and in other processes, however the level has been edited."
  (or (%ledger-ref %names name)
      (let ((entity (new-id name)))
        (%ledger-put! %names name entity)
        (%ledger-put! %names entity name)
        entity)))

(define (claim-child! parent name)
  "Return the id for PARENT's child NAME, when it is not play that spawns it."
  (match (level-name parent)
    (#f (new-id (list parent name)))
    (own (claim-name! (subname own name)))))
