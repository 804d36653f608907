;;; Templates: named lists of specs.

(define-module (reprise internal world templates)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world overrides)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:export (define-template
            object->spec
            objects->plan
            includes-template?
            template-has?
            template-ref))

(define (object->spec object)
  "Return the spec for OBJECT: a part, a component, a template, its name, or a child."
  (define (part component fields)
    (when (resource? component)
      (fail "a resource belongs to the world, not to an entity: ~s" object))
    (component-schema component)        ;which must still be defined
    (cons (handle-name component)
          (map (match-lambda ((name . value) (field-spec component name value))) fields)))
  (cond ((%part? object) (part (%part-owner object) (%part-fields object)))
        ((or (component? object) (resource? object)) (part object '()))
        ((handle-of? 'template object) (handle-value 'template object) (handle-name object))
        ((child-spec? object) (car (update-specs (list object))))
        ((symbol? object) (definition-name (require-definition object 'template)))
        (else (fail "expected a part or a template, but got ~s" object))))

(define (objects->plan objects)
  "Return a list of what the spawn layout of OBJECTS is made from: their recipe, their
origin, and for each field that their parts give, its schema and name, or #f if it is
overridden.  Return #f if they give a parent or children."
  (let* ((specs (map object->spec objects))
         (parts (flatten-specs specs)))
    (define givens
      (match-lambda
        ((? symbol?) '())
        ((name . fields)
         (map (lambda (field)
                (and (memq field (assq-ref parts name))
                     (cons (schema-named name) (car field))))
              fields))))
    (and (not (offset-part parts))
         (null? (gather-children specs))
         (list (recipe parts) (specs->origin #f specs) (append-map givens specs)))))

(define (includes-template? specs name)
  (any (lambda (spec)
         (and (symbol? spec)
              (or (eq? spec name)
                  (includes-template? (or (lookup-value spec 'template) '()) name))))
       specs))

(define (route-to name specs)
  "Return the templates by which SPECS come to the template NAME, through children too; or
#f if they do not."
  (define seen (make-hash-table))
  (let search ((specs specs))
    (any (match-lambda
           ((#:child _ . specs) (search (or specs '())))
           ((? (lambda (spec) (eq? spec name))) (list name))
           ((? symbol? other)
            (and (not (hashq-ref seen other))
                 (hashq-set! seen other #t)
                 (and=> (search (or (lookup-value other 'template) '()))
                        (lambda (route) (cons other route)))))
           (_ #f))
         specs)))

(define (template name objects)
  (define with-prototypes
    (match-lambda
      ((name . fields)
       (cons name
             (map (match-lambda ((field . spec) (cons field (prototype spec)))) fields)))
      (name name)))
  (let ((specs (map-specs with-prototypes (map object->spec objects))))
    (and=> (route-to name specs)
           (lambda (route)
             (fail "a template cannot include itself, even through others or as a child: ~a"
                   (string-join (map symbol->string (cons name route)) " -> "))))
    specs))

(define-syntax define-template
  (lambda (form)
    "(define-template name [doc] part-or-template ...)"
    #((patterns (name . parts)))
    (syntax-case form ()
      ((_ name object ...)
       (receive (documentation objects) (split-documentation #'(object ...))
         (definition-form form 'template #'name documentation
           #`(template 'name (list #,@objects)))))
      (_ (syntax-violation #f "expected (define-template name part-or-template ...)"
                           form)))))

(define (template-part template component)
  (component-schema component)
  (assq (handle-name component) (flatten-specs (list (object->spec template)))))

(define (template-has? template component)
  "Return true if what is spawned from TEMPLATE has COMPONENT."
  (->bool (template-part template component)))

(define (template-ref template component field)
  "Return what FIELD, a symbol, of COMPONENT is in what is spawned from TEMPLATE."
  (let ((part (or (template-part template component)
                  (fail "~s has no `~a'" template (handle-name component))))
        (schema (component-schema component)))
    (define (value-of field)
      (%spec->value (match (assq field (cdr part))
                      (#f (%default schema field))
                      ((_ . value) (%coerce schema field value)))))
    (if (xy? component field)
        (fields->xy (handle-name component) (value-of 'x) (value-of 'y))
        (value-of field))))
