;;; Copying entities, with their descendants.  A copy is spawned from its original's
;;; templates, and is then given only what differs, so it follows those templates too.

(define-module (reprise internal tools duplicating)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug roles)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (without-descendants
            duplicate-entities!))

(define (without-descendants entities)
  "Return those of ENTITIES that have no ancestor among them."
  (define table (make-hash-table))
  (define (under? entity)
    (and=> (parent-of entity)
           (lambda (parent) (or (hashv-ref table parent) (under? parent)))))
  (for-each (lambda (entity) (hashv-set! table entity #t)) entities)
  (remove under? entities))

(define (first-specs entity)
  "Return what to spawn for a copy of ENTITY.  A level names it from the first."
  (match (and=> (%origin entity) (compose update-specs second))
    ((or #f ()) (map list (delq 'offset (filter owner-named (%components entity)))))
    (templates templates)))

(define (spawn-family! entity)
  "Spawn a copy of ENTITY and of each descendant, and return an alist from those to them."
  (pair-family! entity (car (edit-spawn! 1 (first-specs entity)))))

(define (pair-family! entity copy)
  "Like `spawn-family!', for a COPY that has come with the children of its templates."
  (define (twin-in parent child)
    (and=> (child-name child) (lambda (name) (child-named parent name))))
  (for-each (lambda (child)
              (unless (twin-in entity child)
                (edit! (list 'despawn child))))
            (children-of copy))
  (acons entity copy
         (append-map (lambda (child)
                       (match (twin-in copy child)
                         (#f (spawn-family! child))
                         (twin (pair-family! child twin))))
                     (children-of entity))))

(define (make-alike! entity copy copy-of)
  "Give COPY the components and the values of ENTITY.  COPY-OF gives what it is to refer to
where that refers to an entity."
  (define present (entity-parts copy))
  (define (difference part)
    (match (map-spec-references copy-of (list part))
      (((name . fields))
       (define old (assq-ref present name))
       (define (changed field)
         (match field
           ((key . spec)
            (let ((before (if old (assq-ref old key) (%default (schema-named name) key))))
              (and (not (alike? (%resolve spec) (%resolve before)))
                   (cons key (if (%reference? spec) (prototype spec) spec)))))))
       (let ((changes (if (and (eq? name 'position) (parent-of entity))
                          '()           ;which follows from its offset
                          (filter-map changed fields))))
         (and (or (not old) (pair? changes)) (cons name changes))))))
  (let* ((wanted (entity-parts entity))
         (extra (lset-difference eq? (map car present) (map car wanted))))
    (unless (null? extra)
      (edit! (list 'detach copy extra)))
    ;; One by one, since a part that refers to something outside the level cannot persist.
    (for-each (lambda (part) (edit! (list 'attach copy (list part))))
              (filter-map difference wanted))))

(define (duplicate-entities! entities)
  "Copy ENTITIES as one edit, and return the copies of those that are not descendants of
others among them.  Where they refer to each other, so do their copies."
  (define copies (make-hash-table))
  (define (copy-of entity) (hashv-ref copies entity entity))
  (for-each (lambda (entity)
              (and=> (entity-role entity)
                     (lambda (role)
                       (fail "~a is a ~a, which cannot be duplicated"
                             (entity->string entity) (car role)))))
            entities)
  (editing
   (let* ((roots (without-descendants entities))
          (pairs (append-map spawn-family! roots)))
     (for-each (match-lambda ((entity . copy) (hashv-set! copies entity copy))) pairs)
     (for-each (match-lambda ((entity . copy) (make-alike! entity copy copy-of))) pairs)
     (map copy-of roots))))
