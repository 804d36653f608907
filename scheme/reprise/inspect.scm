;;; What tools can find out about the game: its definitions, entities and values.

(define-module (reprise inspect)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler access)
  #:use-module (reprise internal compiler code)
  #:use-module ((reprise internal coroutines programs) #:select (script-code))
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug slots)
  #:use-module (reprise internal debug summaries)
  #:use-module ((reprise internal definitions handles) #:prefix h:)
  #:use-module ((reprise internal definitions registry) #:prefix r:)
  #:use-module (reprise internal gameplay sets)
  #:use-module ((reprise internal rules repairs) #:select (repair-code))
  #:use-module (reprise internal scripts describe)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world origins)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world templates)
  #:use-module (srfi srfi-1)
  #:re-export (describe-script
               entity-name
               labelled
               parent-of
               children-of
               field-slot
               resource-slot
               world-variables
               slot-key
               slot-value
               slot-editable?
               set-slot-value!
               has-slots?
               count-slots
               list-slots
               value-summary)
  #:export (definitions
            definitions-edition
            definition-named
            definition-name
            definition-kind
            definition-place
            definition-documentation
            definition-set
            component-fields
            system-query
            system-reads
            system-writes
            component-readers
            component-writers
            entity-components
            entity-label
            template-instances
            count-entities
            list-entities))

;;; Definitions.

(define (definitions . kinds)
  "Return the definitions of each of KINDS in turn.  Systems are in running order."
  (append-map (lambda (kind)
                (map h:definition-handle
                     (if (eq? kind 'system)
                         (append-map systems-of-stage '(start update draw))
                         (r:definitions kind))))
              kinds))

(define (definitions-edition)
  "Return a number that is different after any definition has changed."
  (r:edition))

(define (definition-named name)
  "Return the definition of the symbol NAME, or #f."
  (and=> (r:lookup name) h:definition-handle))

(define (as-handle object)
  "The variable of a mode or of an asset holds its name."
  (or (and (symbol? object) (definition-named object)) object))

(define (definition-name definition)
  "Return the name of DEFINITION, a symbol."
  (h:handle-name (h:check-handle (as-handle definition))))

(define (definition-kind definition)
  "Return what DEFINITION is: `component', `system' and so on."
  (h:handle-kind (h:check-handle (as-handle definition))))

(define (definition-place definition)
  "Return a list of the file and the line of DEFINITION, or #f if it is in no file."
  (and=> (h:definition-place (h:current-definition (as-handle definition)))
         (lambda (place) (list (place-file place) (place-line place)))))

(define (definition-documentation definition)
  "Return the docstring of DEFINITION, or #f."
  (h:definition-documentation (h:current-definition (as-handle definition))))

(define (definition-set definition)
  "Return the name of the set of DEFINITION, or #f if it is no system or rule."
  (and (memq (definition-kind definition) '(system rule))
       (member-set (h:definition-value (h:current-definition (as-handle definition))))))

(define (component-fields owner)
  "Return a list (NAME TYPE DEFAULT) for each field of OWNER, a component or a resource."
  (map (lambda (name) (list name (field-type owner name)
                            (%spec->value (%default (schema-of owner) name))))
       (field-names owner)))

;;; Systems.

(define (system-of handle)
  (member-content (h:handle-value 'system handle)))

(define (system-query system)
  "Return the components that SYSTEM's entities must have, and those that they must not."
  (define (having wanted)
    (filter-map (lambda (role owner) (and (eq? role wanted) (component? owner) owner))
                (system-roles (system-of system))
                (code-owners (system-code (system-of system)))))
  (values (having 'with) (having 'not)))

(define (access-of handle)
  (code-access (cond ((h:handle-of? 'script handle)
                      (script-code (h:handle-value 'script handle)))
                     ((h:handle-of? 'repair handle)
                      (repair-code (h:handle-value 'repair handle)))
                     (else (system-code (system-of handle))))))

(define (system-reads system)
  "Return the components and resources that SYSTEM, which may be a script or a repair,
reads."
  (receive (reads writes) (access-of system)
    reads))

(define (system-writes system)
  "Return the components and resources that SYSTEM, which may be a script or a repair, sets,
attaches, detaches or spawns."
  (receive (reads writes) (access-of system)
    writes))

(define (accessors owner accessed)
  (schema-of owner)                     ;which refuses anything else
  (filter (lambda (definition) (memq owner (accessed definition)))
          (definitions 'system 'script 'repair)))

(define (component-readers owner)
  "Return the systems, scripts and repairs that read OWNER, a component or a resource."
  (accessors owner system-reads))

(define (component-writers owner)
  "Return the systems, scripts and repairs that write OWNER, a component or a resource."
  (accessors owner system-writes))

;;; Entities.

(define (entity-components entity)
  "Return the components of ENTITY."
  (filter-map owner-named (%components entity)))

(define (entity-label entity)
  "Return the name of ENTITY in the level; or else a short string, of its path there,
or of its first template or script, its slot and, if that has been used before, its
generation."
  (or (entity-name entity) (entity->string entity)))

(define (template-instances template)
  "Return the entities spawned from TEMPLATE, or from a template that includes it."
  (h:handle-value 'template template)
  (filter (lambda (entity)
            (match (%origin entity)
              ((_ names _) (includes-template? names (h:handle-name template)))
              (#f #f)))
          (%matches '() '())))

(define (schemas components)
  (unless (list? components)
    (fail "expected a list of components, but got ~s" components))
  (map component-schema components))

(define* (count-entities #:key (with '()) (without '()))
  "Return how many entities have all of the components WITH and none of WITHOUT."
  (%count-matches (schemas with) (schemas without)))

(define* (list-entities start count #:key (with '()) (without '()))
  "Return at most COUNT of the entities that `count-entities' counts, skipping START."
  (for-each (lambda (number)
              (unless (and (exact-integer? number) (>= number 0))
                (fail "expected a number of entities, but got ~s" number)))
            (list start count))
  (%slice-matches (schemas with) (schemas without) start (+ start count)))
