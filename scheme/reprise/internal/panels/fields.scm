;;; The box for a field of an entity, in the Entities panel's table and in its inspector.

(define-module (reprise internal panels fields)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module ((reprise internal base errors) #:select (fail))
  #:use-module ((reprise internal debug changes) #:select (field-reader))
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels history)
  #:use-module (reprise ui)
  #:export (entity-color
            fields-of
            entity-box
            offer-field-history
            show-field))

(define (entity-color entity)
  (and (not (persistable? entity)) transient))

(define (fields-of component)
  "Return a list (COMPONENT FIELD TYPE) for each field."
  (map (match-lambda ((field type _) (list component field type)))
       (component-fields component)))

(define* (entity-box id entity #:key color)
  "Like `value-box', for an ENTITY or #f, which is shown and typed by its label."
  (define shown (if entity (entity->string entity) "#f"))
  (match (and=> (text-box id shown
                          #:color (if (and entity (not (alive? entity))) dim color))
                string-trim-both)
    (#f #f)
    ((or "" "#f") (list #f))
    (text (list (or (labelled text)
                    (fail "no entity is called ~a; type its label, or #f for none"
                          text))))))

(define (offer-field-history entity component field type)
  "Have a right click on the last widget ask for the history of the field."
  (when (right-clicked?)
    (ask-history! (simple-format #f "~a.~a of ~a" (definition-name component) field
                                 (entity->string entity))
                  (field-reader entity component field) (values-of type))))

(define (show-field entity component field type color)
  (match (case type
           ((grid) (label "tiles" #:color dim) #f)
           ((entity) (entity-box field (field-ref entity component field) #:color color))
           (else (value-box field (field-ref entity component field)
                            #:checkbox? (eq? type 'bool) #:color color)))
    ((value) (field-set! entity component field value))
    (#f (unless (eq? type 'grid)
          (offer-field-history entity component field type)))))
