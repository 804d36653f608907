;;; Entities and resources, one at a time.

(define-module (reprise internal gameplay entities)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world templates)
  #:export (spawn!
            spawn-many!
            despawn!
            alive?
            attach!
            detach!
            has?
            field-ref
            field-set!
            resource-ref
            resource-set!
            entities
            bound-ref
            bound-set!))

(define (spawn! . parts)
  "Make an entity of PARTS, which are parts and templates, and return it."
  (if (editing?)
      (car (edit-spawn! 1 (map object->spec parts)))
      (%spawn! parts (edition))))

(define (spawn-many! count . parts)
  "Make COUNT entities of PARTS, and return a list of them."
  (unless (and (exact-integer? count) (>= count 0))
    (fail "expected a number of entities, but got ~s" count))
  (if (editing?)
      (edit-spawn! count (map object->spec parts))
      (%spawn-many! count parts (edition))))

(define (despawn! entity)
  "Remove ENTITY from the world, unless it is dead already."
  (if (and (editing?) (%alive? entity))
      (edit! (list 'despawn entity))
      (%despawn! entity #f)))

(define (alive? entity)
  "Return true if ENTITY, which may be #f, is in the world."
  (%alive? entity))

(define (attach! entity . parts)
  "Give PARTS to ENTITY.  Of a component that it has, only the given fields change."
  (if (and (editing?) (%alive? entity))
      (edit! (list 'attach entity (flatten-specs (map object->spec parts))))
      (%attach-objects! entity parts (edition))))

(define (schemas-of components)
  (if (null? components)
      '()
      (cons (component-schema (car components)) (schemas-of (cdr components)))))

(define (detach! entity . components)
  "Take from ENTITY those of COMPONENTS that it has."
  (let ((schemas (schemas-of components)))
    (if (and (editing?) (%alive? entity))
        (edit! (list 'detach entity (map handle-name components)))
        (%detach! entity schemas))))

(define (set-field! entity owner schema field bound? value)
  (define (part)
    (list (handle-name owner) (field-spec owner field (%coerce schema field value))))
  (cond ((not (editing?)) (%field-set! entity schema field bound? value))
        ((resource? owner) (edit! (list 'resource (part))))
        ((%has? entity schema) (edit! (list 'attach entity (list (part)))))
        (else (%field-set! entity schema field bound? value)))) ;an error, or of no account

(define (has? entity component)
  "Return true if ENTITY is alive and has COMPONENT."
  (%has? entity (component-schema component)))

(define (field-ref entity component field)
  "Return the value of FIELD, a symbol, in ENTITY's COMPONENT."
  (%field-ref entity (component-schema component) field #f))

(define (field-set! entity component field value)
  "Set FIELD, a symbol, of ENTITY's COMPONENT to VALUE."
  (set-field! entity component (component-schema component) field #f value))

(define (resource-ref resource field)
  "Return the value of RESOURCE's FIELD, a symbol."
  (%field-ref #f (resource-schema resource) field #f))

(define (resource-set! resource field value)
  "Set RESOURCE's FIELD, a symbol, to VALUE."
  (set-field! #f resource (resource-schema resource) field #f value))

(define (entities . components)
  "Return a list of the entities that have all of COMPONENTS."
  (%matches (schemas-of components) '()))

;; What p.x and (set! p.x value) expand to.  OWNER is a component or a resource.

(define (bound-ref entity owner field)
  (%field-ref entity (schema-of owner) field #t))

(define (bound-set! entity owner field value)
  (set-field! entity owner (schema-of owner) field #t value))
