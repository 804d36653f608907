;;; An index (objects/paths.scm) of the objects that the world holds, for code that meets
;;; them between ticks.  It is made when it is first needed, and lasts until the world moves
;;; on.  Its roots are (ENTITY COMPONENT FIELD), and (NUMBER) for one of `%held-objects'.

(define-module (reprise internal world held)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (held-index
            held-index-so-far
            forget-held!
            note-stored!
            find-root
            locate
            holder-of))

(define-record-type <held>
  (make-held moment index)
  held?
  (moment held-moment set-held-moment!) ;at which the index was made, or #f
  (index last-held-index set-held-index!))

(define held (make-held #f #f))

(define-derived (value-fields)
  (append-map (lambda (definition)
                (let ((owner (definition-handle definition)))
                  (filter-map (lambda (field)
                                (and (eq? (field-type owner field) 'value)
                                     (cons owner field)))
                              (field-names owner))))
              (definitions 'component 'resource)))

(define (add-fields! index entities-of)
  (for-each (match-lambda
              ((owner . field)
               (for-each (lambda (entity)
                           (index-add! index (%field-ref entity (schema-of owner) field #f)
                                       #f (list entity (handle-name owner) field)))
                         (if (resource? owner) '(#f) (entities-of (schema-of owner))))))
            (value-fields)))

(define (index-world)
  (define index (make-index))
  (add-fields! index (lambda (schema) (%matches (list schema) '())))
  (fold (lambda (object number) (index-add! index object #f (list number)) (+ number 1))
        0 (%held-objects))
  (when (> (%region-count) 0)
    (let ((code (code-index)))
      (for-each (lambda (entry)
                  (let* ((object (entry-object entry))
                         (shape (entry-shape entry)))
                    (for-each-link (lambda (edge child)
                                     (index-add! index child entry edge
                                                 #:skip? (lambda (it) (index-ref code it))))
                                   shape (object-contents object shape))))
                (changed-entries code))))
  index)

(define (held-index)
  (unless (eqv? (held-moment held) (%moment))
    (set-held-index! held (call-untimed index-world))
    (set-held-moment! held (%moment)))
  (last-held-index held))

(define (held-index-so-far)
  "Return the index as it was last made, or #f."
  (last-held-index held))

(define (forget-held!)
  (set-held-moment! held #f)
  (set-held-index! held #f))

(define (note-stored! entities)
  "Note that an edit has stored objects in ENTITIES, or in resources."
  (when (eqv? (held-moment held) (%moment))
    (add-fields! (last-held-index held)
                 (lambda (schema)
                   (filter (lambda (entity) (%has? entity schema)) entities)))))

(define (find-root root)
  (false-if-exception (match root
                        ((number) (list-ref (%held-objects) number))
                        ((entity name field)
                         (%field-ref entity (schema-named name) field #f)))))

(define (still-there? entry)
  (let ((root (entry-root entry)))
    (or (entry-code? root) (eq? (find-root (entry-edge root)) (entry-object root)))))

(define (locate object)
  "Return the entry by which a replay will find OBJECT, or #f."
  (match (index-ref (held-index) object)
    (#f (index-ref (code-index) object))
    ((? still-there? entry) entry)
    (_ (forget-held!) (index-ref (held-index) object))))

(define (holder-of object)
  "Return a phrase for the field or the variable that leads to OBJECT."
  (match (and=> (locate object) (compose entry-edge entry-root))
    ((_ owner field) (simple-format #f "the field `~a' of `~a'" field owner))
    ((_ name) (simple-format #f "the variable `~a'" name))
    (_ "an event, a repair or a template")))

(variable-set! %held? (lambda (object) (index-ref (held-index) object)))
