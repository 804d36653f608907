;;; Components and resources, and parts: a component with some fields given.

(define-module (reprise internal world components)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:export (define-component
            define-resource
            component?
            resource?
            component-schema
            resource-schema
            schema-of
            schema-named
            all-schemas
            field-names
            current-field-name
            field-type
            owning-field?
            xy?
            number-type?
            field-spec
            prototype
            set-from-spec!
            print-part
            keywords->fields
            conversion-hook
            renaming-hook
            conform-components!))

(define-record-type <layout>
  (make-layout schema fields xy? renamings)
  layout?
  (schema layout-schema)
  (fields layout-fields)                ;each (name type was [default [owning?]])
  (xy? layout-xy?)                      ;true if `xy' stands for x and y
  (renamings layout-renamings))         ;every former name, with today's

(define (component? object) (handle-of? 'component object))
(define-inlinable (resource? object) (handle-of? 'resource object))

(define-inlinable (layout-of owner)
  (handle-value (if (resource? owner) 'resource 'component) owner))

(define-inlinable (component-schema component)
  (layout-schema (handle-value 'component component)))
(define (resource-schema resource) (layout-schema (handle-value 'resource resource)))

(define-inlinable (schema-of owner)
  "Return the schema of OWNER, a component or a resource."
  (layout-schema (layout-of owner)))

(define (schema-named name)
  (match (and=> (lookup name) definition-value)
    ((? layout? layout) (layout-schema layout))
    (_ (require-definition name 'component 'resource))))

(define (current-field-name owner name)
  "Return what OWNER's field NAME is called today, or #f if it is gone."
  (let ((layout (layout-of owner)))
    (if (assq name (layout-fields layout))
        name
        (assq-ref (layout-renamings layout) name))))

(define (field-names owner)
  (map car (layout-fields (layout-of owner))))

(define (number-type? type)
  (memq type '(f64 f32 i32)))

(define (field-type owner name)
  "Return the type of OWNER's field NAME, or #f if it has none."
  (and=> (assq name (layout-fields (layout-of owner))) cadr))

(define (owning-field? owner name)
  "Return true if OWNER's field NAME was defined as (NAME entity #:despawn-with? #t): its
entity is despawned with the one that it names."
  (match (assq name (layout-fields (layout-of owner)))
    ((_ _ _ _ owning?) owning?)
    (_ #f)))

(define-inlinable (xy? owner name)
  "Return true if NAME stands for OWNER's fields x and y together."
  (and (eq? name 'xy) (layout-xy? (layout-of owner))))

;;; The specs of values, which engine/guile/values.h explains.

(define (field-spec owner name value)
  "Return a pair of NAME and the spec for VALUE in that field of OWNER."
  (cons name (if (eq? (field-type owner name) 'value) (%value->spec value) value)))

(define (prototype value)
  "Return a spec by which each entity gets its own copy of VALUE, which may be a spec."
  (let ((object (%resolve value)))
    (if (%plain? object) (%plain object) (%prototype object))))

(define (set-from-spec! entity schema field spec)
  (%field-set! entity schema field #f (%spec->value spec)))

;;; Parts.

(define (print-part part port)
  (simple-format port "#<part ~s>"
                 (cons (handle-name (%part-owner part))
                       (append-map (match-lambda
                                     ((name . value) (list (symbol->keyword name) value)))
                                   (%part-fields part)))))

(define (keywords->fields owner arguments check)
  "Return the keywords and values in ARGUMENTS, which were given to the handle
OWNER, as an alist.  Each value is what CHECK returns for its name and itself."
  (match arguments
    (() '())
    (((? keyword? keyword) value . rest)
     (let ((name (keyword->symbol keyword)))
       (acons name (check name value) (keywords->fields owner rest check))))
    (((? keyword? keyword))
     (fail "~s of `~a' has no value" keyword (handle-name owner)))
    ((other . _)
     (fail "`~a' takes keywords and values, such as #:x 3, not ~s"
           (handle-name owner) other))))

(define (part-maker owner)
  (define schema (schema-of owner))
  (taking-xy (handle-name owner) (field-names owner)
             (case-lambda               ;most calls need no list of their arguments
               ((k1 v1) (%part owner schema k1 v1))
               ((k1 v1 k2 v2) (%part owner schema k1 v1 k2 v2))
               ((k1 v1 k2 v2 k3 v3) (%part owner schema k1 v1 k2 v2 k3 v3))
               (arguments (apply %part owner schema arguments)))))

(make-applicable! 'component part-maker field-names)
(make-applicable! 'resource part-maker field-names)

;;; Definition and migration.

;; `undefine!' takes a component from the world.  One that a saved file merely lost keeps
;; its data, as it may be on its way to another file.
(define (forget-component! definition)
  (when (layout? (definition-value definition))
    (%forget! #f (layout-schema (definition-value definition)))))

(add-hook! removal-hook forget-component!)

(define-derived (all-schemas)
  (map (compose layout-schema definition-value) (definitions 'component 'resource)))

(define (conform-components!)
  "Migrate the world to the components of today."
  (for-each forget-component!
            (remove (compose handle-definition definition-handle) (removed-definitions)))
  (for-each (lambda (schema) (%migrate! #f schema)) (all-schemas)))

;; Run before a field changes its type, on a procedure to be given each other world
;; that must come through unchanged.  level/play.scm is the one listener.
(define conversion-hook (make-hook 1))

(define (migrate! world schema where)
  (match (%migrate! world schema)
    (#f #t)
    ((entity field type value)
     (fail "field `~a' cannot become ~a: that would change the value ~s~a~a"
           field type value
           (if entity (simple-format #f " of entity ~a" entity) "") where))))

(define (renamings old fields)
  (let* ((new (filter-map (match-lambda ((name _ was . _) (and was (cons was name))))
                          fields))
         (follow (lambda (name) (if (assq name fields) name (assq-ref new name)))))
    (append new
            (filter-map (match-lambda
                          ((former . name)
                           (and (not (assq former new))
                                (and=> (follow name) (lambda (name) (cons former name))))))
                        (if old (layout-renamings old) '())))))

;; Run on a component's name and its `reused-names', when there are any.
;; level/store.scm is the one listener.
(define renaming-hook (make-hook 2))

(define (reused-names old fields)
  "Return an alist from each name that FIELDS rename for the first time, and also keep,
to its new one."
  (filter-map (match-lambda
                ((name _ was . _)
                 (and (assq was fields)
                      (assq was (layout-fields old))
                      (not (eq? was (and=> (assq name (layout-fields old)) third)))
                      (cons was name))))
              fields))

(define (converts? old fields)
  (any (match-lambda
         ((name type was . _)
          (any (match-lambda
                 ((other other-type . _)
                  (and (memq other (list name was)) (not (eq? type other-type)))))
               (layout-fields old))))
       fields))

(define (layout kind name given)
  (define (with-prototype field)
    (match field
      ((field 'value was default)
       (list field 'value was (prototype (%check-value name field default))))
      (_ field)))
  (let ((old (lookup-value name kind))
        (fields (map with-prototype given)))
    (if (and old (equal? fields (layout-fields old)))
        old
        (let ((schema (%make-schema name (eq? kind 'resource) fields
                                    (and old (layout-schema old)))))
          (when (and old (converts? old fields))
            (run-hook conversion-hook
                      (lambda (world) (migrate! world schema " in the initial state"))))
          (migrate! #f schema "")
          (match (if old (reused-names old fields) '())
            (() #t)
            (renamings (run-hook renaming-hook name renamings)))
          (make-layout schema fields (has-xy? (map car fields)) (renamings old fields))))))

(define (layout-form form kind)
  (define (field-form field)
    (define (spec name type was default)
      (unless (and (identifier? name) (identifier? type))
        (malformed))
      #`(list '#,name '#,type '#,(and was (name-option form was)) #,@default))
    (define (malformed)
      (syntax-violation #f "expected a field: (name type [default] [#:was old])"
                        form field))
    (syntax-case field ()
      ((name type) (spec #'name #'type #f '()))
      ((name type #:was old) (spec #'name #'type #'old '()))
      ((name type #:despawn-with? #t)
       (and (eq? kind 'component) (eq? (syntax->datum #'type) 'entity))
       (spec #'name #'type #f #'(#f #t)))
      ((name type default) (spec #'name #'type #f #'(default)))
      ((name type default #:was old) (spec #'name #'type #'old #'(default)))
      (_ (malformed))))
  (syntax-case form ()
    ((_ name field ...)
     (receive (documentation fields) (split-documentation #'(field ...))
       (let ((specs (map field-form fields)))
         (check-distinct form (syntax-case fields () (((name . _) ...) #'(name ...))))
         (definition-form form kind #'name documentation
           #`(layout '#,(datum->syntax form kind) 'name (list #,@specs))))))))

(define-syntax define-component
  (lambda (form)
    "(define-component name [doc] (field type [default]) ...)"
    #((patterns (name . fields)))
    (layout-form form 'component)))

(define-syntax define-resource
  (lambda (form)
    "(define-resource name [doc] (field type [default]) ...)"
    #((patterns (name . fields)))
    (layout-form form 'resource)))
