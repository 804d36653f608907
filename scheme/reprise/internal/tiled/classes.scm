;;; Turning the class and the custom properties of a Tiled object into specs for its entity.
;;; A class may name a template, and a property a component or one of its fields.

(define-module (reprise internal tiled classes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal tiled metadata)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled properties)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (class-specs
            property-specs))

(define (class-specs metadata)
  (let ((class (metadata-class metadata)))
    (if (and class (lookup class 'template)) (list class) '())))

(define (field-value component field value name-of)
  "Return VALUE, a property's, as COMPONENT's FIELD takes it."
  (define (coerced value)
    (adding-context (lambda () (%coerce (schema-named component) field value))))
  (match (cons (field-type (owner-named component) field)
               (resolve-references value name-of))
    (('entity . #f) #f)
    (('entity . (? symbol? name)) (list 'named name))
    ;; In JSON, the members of a class have no types.
    (('entity . (? exact-integer? id))
     (and=> (name-of id) (lambda (name) (list 'named name))))
    (('entity . other) (fail-here "`~a' takes an object, not ~s" field other))
    (('symbol . (? string? text)) (and (not (string-null? text)) (string->symbol text)))
    (('i32 . (? string? text))
     (coerced (or (and (string-prefix? "#" text)
                       (and=> (color text (const #f))
                              (lambda (color) (logand color #xffffff))))
                  text)))
    ((_ . value) (coerced value))))

(define (part component fields name-of)
  (define owner (owner-named component))
  (cons component
        (map (match-lambda
               ((name . value)
                (let ((field (or (current-field-name owner name)
                                 (fail-here "`~a' has no field `~a'~a" component name
                                            (suggestion name (field-names owner))))))
                  (cons field (field-value component field value name-of)))))
             fields)))

(define (property->spec name value name-of)
  (define (component? name) (lookup name 'component))
  (match (cons value (map string->symbol (string-split (symbol->string name) #\.)))
    ((#t (? component?)) (list name))
    ((#f (? component?)) (list 'not name))
    (((((? symbol?) . _) ...) (? component?)) (part name value name-of))
    ((_ (? component? component) field) (part component `((,field . ,value)) name-of))
    (_ #f)))

(define (property-specs metadata name-of)
  "Return the specs that METADATA's properties ask for.  NAME-OF gives the name of the
entity of an object's id, or #f."
  (call-with-values
      (lambda ()
        (partition part-spec?
                   (filter-map (match-lambda
                                 ((name . value)
                                  (within ("property `~a'" name)
                                    (property->spec name value name-of))))
                               (metadata-properties metadata))))
    append))
