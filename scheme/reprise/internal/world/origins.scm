;;; Origins: what each entity was made from, so that it can follow its templates
;;; when they change.
;;;
;;; An origin is #f, or a list of the entity's name in the level (or #f), its
;;; templates, and its overrides.  Those are specs whose values do not matter: a
;;; part for the fields that were given at spawning or by an edit, and a `not'
;;; for a component that was taken away.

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
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (specs->origin
            entity-name
            override!
            template-values
            follow-templates!
            world-updated-hook
            update-world!))

(define (add-override spec overrides)
  (define (about? name)
    (lambda (other) (eq? name (if (part-spec? other) (car other) (cadr other)))))
  (match spec
    (('not (? symbol? name)) (cons spec (remove (about? name) overrides)))
    ((name . fields)
     (let ((old (find (about? name) overrides)))
       (acons name
              (merge-fields (if (and old (part-spec? old)) (cdr old) '())
                            (map (lambda (field) (cons (car field) #t)) fields))
              (delq old overrides))))))

(define (yield-to template overrides)
  "Return OVERRIDES less what TEMPLATE, coming after them, overrides in turn."
  (let ((parts (template-parts template)))
    (filter-map (match-lambda
                  ((and spec ('not (? symbol? name))) (and (not (assq name parts)) spec))
                  ((name . fields)
                   (let ((given (or (assq-ref parts name) '())))
                     (cons name
                           (remove (lambda (field) (assq (car field) given)) fields)))))
                overrides)))

(define (specs->origin name specs)
  (match (filter symbol? specs)
    (() (and name (list name '() '())))
    (templates
     (list name templates
           (fold (lambda (spec overrides)
                   (if (symbol? spec)
                       (yield-to spec overrides)
                       (add-override spec overrides)))
                 '() specs)))))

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

(define-derived (template-values)
  (map (lambda (definition)
         (let ((name (definition-name definition)))
           (cons name (template-parts name))))
       (definitions 'template)))

(define (follow-templates! then entities)
  "Update what the thunk ENTITIES returns, from when the `template-values' were THEN."
  (define changes
    (filter-map (match-lambda
                  ((name . parts)
                   (let ((old (and (lookup name 'template) (update-specs parts))))
                     (and old (not (equal? old (template-parts name))) (cons name old)))))
                then))
  (define changed (alist->hashq-table changes))
  (define (former-parts name)
    (or (hashq-ref changed name) (template-parts name)))
  (unless (null? changes)
    (for-each (lambda (entity)
                (match (%origin entity)
                  ((_ templates overrides)
                   (when (any (lambda (name) (hashq-ref changed name)) templates)
                     (follow! entity
                              (flatten-specs (append-map former-parts templates))
                              (flatten-specs templates)
                              (update-specs overrides))))
                  (#f #t)))
              (entities))))

;; Run in a world that has been brought up to date.  rules/definition.scm is the one
;; listener.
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
