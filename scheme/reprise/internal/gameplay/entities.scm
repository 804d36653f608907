;;; Entities and resources, one at a time.

(define-module (reprise internal gameplay entities)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world spawning)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world templates)
  #:use-module (reprise internal world xy)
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

(define (spawn-by-edit! count parts)
  (let ((specs (map object->spec parts)))
    (check-parent (flatten-specs specs))
    (edit-spawn! count specs)))

(define (spawn! . parts)
  "Make an entity of PARTS, which are parts and templates, and return it."
  (cond ((editing?) (car (spawn-by-edit! 1 parts)))
        ((%spawn! parts (edition)))
        (else (car (spawn-in-play! 1 (map object->spec parts))))))

(define (spawn-many! count . parts)
  "Make COUNT entities of PARTS, and return a list of them."
  (unless (and (exact-integer? count) (>= count 0))
    (fail "expected a number of entities, but got ~s" count))
  (cond ((editing?) (spawn-by-edit! count parts))
        ((%spawn-many! count parts (edition)))
        (else (spawn-in-play! count (map object->spec parts)))))

(define (despawn! entity)
  "Remove ENTITY from the world, unless it is dead already."
  (if (and (editing?) (%alive? entity))
      (edit! (list 'despawn entity))
      (%despawn! entity #f)))

(define (alive? entity)
  "Return true if ENTITY, which may be #f, is in the world."
  (%alive? entity))

(define (parts-to-attach objects)
  (let ((specs (map object->spec objects)))
    (unless (null? (gather-children specs))
      (fail "`attach!' cannot add children; `spawn!' each with (offset #:parent entity)"))
    (flatten-specs specs)))

(define (attach-by-edit! entity parts)
  (check-parent parts)
  (edit! (list 'attach entity (edited-parts entity parts))))

(define (attach-offset! entity parts)
  (check-parent parts)
  (%attach! entity (recipe (attached-parts entity parts)))
  (place-family! entity))

(define (attach! entity . parts)
  "Give PARTS to ENTITY.  Of a component that it has, only the given fields change."
  (cond ((and (editing?) (%alive? entity)) (attach-by-edit! entity (parts-to-attach parts)))
        ((%attach-objects! entity parts (edition)))
        (else (attach-offset! entity (parts-to-attach parts)))))

(define (schemas-of components)
  (if (null? components)
      '()
      (cons (component-schema (car components)) (schemas-of (cdr components)))))

(define (detach-by-edit! entity names)
  (if (and (memq 'offset names) (parent-of entity))
      (editing                          ;the level must learn where it is
       (edit! (list 'detach entity names))
       (edit! (list 'attach entity (pose-parts entity))))
      (edit! (list 'detach entity names))))

(define (detach! entity . components)
  "Take from ENTITY those of COMPONENTS that it has."
  (let ((schemas (schemas-of components)))
    (if (and (editing?) (%alive? entity))
        (detach-by-edit! entity (map handle-name components))
        (%detach! entity schemas))))

(define-inlinable (get-field entity owner schema field bound?)
  (if (xy? owner field)
      (fields->xy (handle-name owner)
                  (%field-ref entity schema 'x bound?) (%field-ref entity schema 'y bound?))
      (%field-ref entity schema field bound?)))

(define (set-field! entity owner schema field bound? value)
  (define (spec field value)
    (field-spec owner field (%coerce schema field value)))
  (define (edit-fields! . specs)
    (let ((part (cons (handle-name owner) specs)))
      (if (resource? owner)
          (edit! `(resource ,part))
          (attach-by-edit! entity (list part)))))
  ;; Without the component, it is an error or of no account.
  (define edit? (and (editing?) (or (resource? owner) (%has? entity schema))))
  (cond ((xy? owner field)
         (receive (x y) (xy->fields (handle-name owner) value)
           (if edit?
               (edit-fields! (spec 'x x) (spec 'y y))
               (let ((y (%coerce schema 'y y))) ;so that x is not set alone
                 (%field-set! entity schema 'x bound? x)
                 (%field-set! entity schema 'y bound? y)))))
        (edit? (edit-fields! (spec field value)))
        (else (%field-set! entity schema field bound? value))))

(define (has? entity component)
  "Return true if ENTITY is alive and has COMPONENT."
  (%has? entity (component-schema component)))

(define (field-ref entity component field)
  "Return the value of FIELD, a symbol, in ENTITY's COMPONENT."
  (get-field entity component (component-schema component) field #f))

(define (field-set! entity component field value)
  "Set FIELD, a symbol, of ENTITY's COMPONENT to VALUE."
  (set-field! entity component (component-schema component) field #f value))

(define (resource-ref resource field)
  "Return the value of RESOURCE's FIELD, a symbol."
  (get-field #f resource (resource-schema resource) field #f))

(define (resource-set! resource field value)
  "Set RESOURCE's FIELD, a symbol, to VALUE."
  (set-field! #f resource (resource-schema resource) field #f value))

(define (entities . components)
  "Return a list of the entities that have all of COMPONENTS."
  (%matches (schemas-of components) '()))

;; What p.x and (set! p.x value) expand to.  OWNER is a component or a resource.

(define (bound-ref entity owner field)
  (get-field entity owner (schema-of owner) field #t))

(define (bound-set! entity owner field value)
  (set-field! entity owner (schema-of owner) field #t value))
