;;; Entities and resources, one at a time.

(define-module (reprise internal entities)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal templates)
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

(define (recipe objects)
  (map (lambda (part)
         (cons (component-schema (part-component part)) (part-fields part)))
       (flatten-parts objects)))

(define (spawn! . parts)
  "Make an entity of PARTS, which are parts and templates, and return it."
  (car (%spawn! 1 (recipe parts))))

(define (spawn-many! count . parts)
  "Make COUNT entities of PARTS, and return a list of them."
  (unless (and (exact-integer? count) (>= count 0))
    (fail "expected a number of entities, but got ~s" count))
  (%spawn! count (recipe parts)))

(define (despawn! entity)
  "Remove ENTITY from the world, unless it is dead already."
  (%despawn! entity))

(define (alive? entity)
  "Return true if ENTITY, which may be #f, is in the world."
  (%alive? entity))

(define (attach! entity . parts)
  "Give PARTS to ENTITY.  Of a component that it has, only the given fields change."
  (%attach! entity (recipe parts)))

(define (detach! entity . components)
  "Take from ENTITY those of COMPONENTS that it has."
  (%detach! entity (map component-schema components)))

(define (has? entity component)
  "Return true if ENTITY is alive and has COMPONENT."
  (%has? entity (component-schema component)))

(define (field-ref entity component field)
  "Return the value of FIELD, a symbol, in ENTITY's COMPONENT."
  (%field-ref entity (component-schema component) field #f))

(define (field-set! entity component field value)
  "Set FIELD, a symbol, of ENTITY's COMPONENT to VALUE."
  (%field-set! entity (component-schema component) field #f value))

(define (resource-ref resource field)
  "Return the value of RESOURCE's FIELD, a symbol."
  (%field-ref #f (resource-schema resource) field #f))

(define (resource-set! resource field value)
  "Set RESOURCE's FIELD, a symbol, to VALUE."
  (%field-set! #f (resource-schema resource) field #f value))

(define (entities . components)
  "Return a list of the entities that have all of COMPONENTS."
  (%matches (map component-schema components) '()))

;; What p.x and (set! p.x value) expand to.  OWNER is a component or a resource.

(define (bound-ref entity owner field)
  (%field-ref entity (schema-of owner) field #t))

(define (bound-set! entity owner field value)
  (%field-set! entity (schema-of owner) field #t value))
