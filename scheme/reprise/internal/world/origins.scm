;;; Origins: what each entity was made from, so that it can follow its templates
;;; when they change.
;;;
;;; An origin is #f, or a list of the entity's name in the level (or #f), its
;;; templates, and its overrides (see overrides.scm).

(define-module (reprise internal world origins)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal objects patches)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world overrides)
  #:use-module (reprise internal world spawning)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (entity-name
            override!
            template-values
            follow-templates!
            world-updated-hook
            update-world!))

(define (entity-name entity)
  "Return the name that ENTITY has in its level, or #f."
  (and=> (%origin entity) first))

(define (override! entity specs)
  "Note that an edit has given SPECS to ENTITY."
  (match (%origin entity)
    ((name (and templates (_ . _)) overrides)
     (%set-origin! entity (list name templates (fold add-override overrides specs))))
    (_ #t)))

;;; Updating entities when their templates change.

(define (value-in parts name field)
  "Return what an entity made of PARTS has in a FIELD of the component NAME."
  (let ((schema (schema-named name)))
    (match (assq field (or (assq-ref parts name) '()))
      (#f (%default schema field))
      ((_ . value) (false-if-exception (%coerce schema field value))))))

(define (as-given? value spec)
  "Return true if VALUE is still like what an entity gets for SPEC."
  (if (%reference? spec)
      (alike? value (%referent spec))
      (equal? value spec)))

(define (follow! entity old new overrides)
  "Change ENTITY, whose templates came to the parts OLD, as they now come to NEW."
  (define (follow-component! name)
    (let* ((schema (schema-named name))
           (overridden (or (assq-ref overrides name) '())))
      (unless (or (assq name old) (member `(not ,name) overrides))
        (%attach! entity (list (list schema))))
      (when (%has? entity schema)
        (for-each (lambda (field)
                    (when (and (not (assq field overridden))
                               (not (equal? (value-in old name field)
                                            (value-in new name field)))
                               (as-given? (%field-ref entity schema field #f)
                                          (value-in old name field)))
                      (set-from-spec! entity schema field (value-in new name field))))
                  (field-names (owner-named name))))))
  (for-each (match-lambda
              ((name . _)
               (unless (or (assq name new) (assq name overrides))
                 (%detach! entity (list (schema-named name))))))
            old)
  (for-each (lambda (part)
              (unless (equal? part (assq (car part) old))
                (follow-component! (car part))))
            new))

(define (template-value name)
  (append (template-parts name) (template-children name)))

(define-derived (template-values)
  (map (lambda (definition)
         (let ((name (definition-name definition)))
           (cons name (template-value name))))
       (definitions 'template)))

(define (follower changed)
  "Return a procedure that updates an entity, and the children that it has from templates.
CHANGED is a table of the former values of those that have changed."
  (define followed (make-hash-table))
  (define (as-they-were specs)
    (append-map (lambda (spec)
                  (or (and (symbol? spec) (hashq-ref changed spec)) (list spec)))
                specs))
  (define (follow-family! entity before after overrides)
    (let ((old (as-they-were before)))
      (hashv-set! followed entity #t)
      (follow! entity (spawned-parts old) (spawned-parts after) overrides)
      (when (offset-schema)
        (follow-children! entity (flatten-children old) (flatten-children after)))))
  (define (follow-children! parent old new)
    (for-each (match-lambda
                ((name . _)
                 (unless (assq name new)
                   (%despawn! (child-named parent name) #t))))
              old)
    (for-each (match-lambda
                ((name . after)
                 (match (cons (assq-ref old name) (child-named parent name))
                   ((#f . #f) (spawn-child! parent name after))
                   ((or (#f . _) (_ . #f)) #t) ;it has one of its own, or has lost this one
                   ((before . child) (follow-child! child before after)))))
              new))
  (define (follow-child! child before after)
    (match (or (%origin child) '(#f () ()))
      ((name _ overrides)
       (let ((own (overrides-less before (update-specs overrides))))
         (follow-family! child before after own)
         (%set-origin! child (specs->origin name (append after own)))))))
  (define (follow-entity! entity)
    (match (and (%alive? entity) (not (hashv-ref followed entity)) (%origin entity))
      ((_ templates overrides)
       (when (any (lambda (name) (hashq-ref changed name)) templates)
         (follow-family! entity templates templates (update-specs overrides))))
      (#f #t)))
  ;; What a parent's template says of a child counts for more, so parents go first.
  (define met (make-hash-table))
  (define (lineage entity below)
    (cond ((or (not entity) (hashv-ref met entity)) below)
          (else (hashv-set! met entity #t)
                (lineage (and (child-name entity) (parent-of entity))
                         (cons entity below)))))
  (if (offset-schema)
      (lambda (entity) (for-each follow-entity! (lineage entity '())))
      follow-entity!))

(define (follow-templates! then entities)
  "Update what the thunk ENTITIES returns, from when the `template-values' were THEN."
  (define changes
    (filter-map (match-lambda
                  ((name . parts)
                   (let ((old (and (lookup name 'template) (update-specs parts))))
                     (and old (not (equal? old (template-value name))) (cons name old)))))
                then))
  (unless (null? changes)
    (for-each (follower (alist->hashq-table changes)) (entities))
    (place-children!)))

;; Run in a world that has been brought up to date.  The listeners, for rules' memory and
;; for modes, come to the same in either order.
(define world-updated-hook (make-hook))

(define (update-world!)
  "Bring the world up to today's components, templates and objects."
  (follow-patches!)
  (unless (eqv? (note 'edition) (edition))
    (conform-components!)
    (let ((then (or (note 'templates) '())))
      (follow-templates! then (lambda () (%matches '() '())))
      ;; A template that is not defined just now may come back changed.
      (set-note! 'templates (append (remove (lambda (entry) (lookup (car entry) 'template))
                                            then)
                                    (template-values))))
    (run-hook world-updated-hook)
    (set-note! 'edition (edition))))

(define-step (commit-steps update-world)
  (update-world!))
