;;; What a violation holds, with its entities by name.  A violation is plain data with no
;;; types, and what it is about may be gone by now.

(define-module (reprise internal debug violation-names)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (named-bindings
            named-repairs))

(define (entity-field? field)
  "Return true if FIELD has an entity in each component that has it, or is an event's
`who'."
  (match (filter-map (lambda (owner) (field-type (definition-handle owner) field))
                     (definitions 'component 'resource))
    (() (eq? field 'who))
    (types (every (lambda (type) (eq? type 'entity)) types))))

(define (entity-binding? violation binding)
  (match binding
    ((name . (? exact-integer? value))
     (let ((subject? (memv value (violation-subject violation))))
       (or (surely-entity? value)
           (and subject? (> value (ash 1 32)))
           (match (string-split (symbol->string name) #\.)
             ((_) subject?)
             ((_ ... field) (and (< 0 value (ash 1 60)) (or subject? (%alive? value))
                                 (entity-field? (string->symbol field))))))))
    (_ #f)))

(define (mentioner violation)
  "Return a procedure that mentions an entity as it is, or else as it was in VIOLATION."
  (define tick (violation-tick violation))
  (lambda (entity)
    (define (if-alive) (and (%alive? entity) (mention entity)))
    (or (if-alive) (any-kept-tick if-alive tick (- tick 1)) (mention entity))))

(define (named-bindings violation)
  "Return the `violation-bindings' of VIOLATION, with a `mention' for each entity."
  (map (match-lambda
         ((and binding (name . value))
          (cons name (if (entity-binding? violation binding)
                         ((mentioner violation) value)
                         (mention-entities value)))))
       (violation-bindings violation)))

(define (named-repairs violation)
  "Return the `violation-repairs' of VIOLATION, likewise."
  (let ((known (map cdr (filter (lambda (binding) (entity-binding? violation binding))
                                (violation-bindings violation)))))
    (mention-entities (violation-repairs violation)
                      (lambda (value) (or (memv value known) (surely-entity? value)))
                      (mentioner violation))))
