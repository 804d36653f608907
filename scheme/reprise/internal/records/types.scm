;;; The user's record types, whose fields can change while they have instances.
;;;
;;; Guile's records cannot grow, and snapshots hold the raw slots of instances, so a
;;; redefinition touches no instance.  A type keeps one vtable for good, and with it its
;;; predicate, its printer, `equal?' and `hash'.  What changes is where its fields are kept:
;;;
;;; - Each field of the first definition has a slot.
;;; - Fields that are added later share one more slot, the last, which holds their values
;;;   as the `extras' of instances.scm.
;;; - A field that is dropped gives up its location, which is never used again.  So if the
;;;   field comes back, it is #f.

(define-module (reprise internal records types)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (field?
            field-slot
            field-extra
            field-name
            field-type
            type-layout
            local-type?
            layout-key
            layout-size
            layout-fields
            layout-constructor
            find-field
            type-field
            type-for-key
            fields-in-first-slots?
            any-fields-moved?
            make-type
            define-type!))

;; A name that is or was a field of a type.  While it is dropped, it has no location.
(define-record-type <field>
  (make-field slot extra name type)
  field?
  (slot field-slot set-field-slot!)     ;or #f
  (extra field-extra set-field-extra!)  ;its index among the extras, or #f
  (name field-name)
  (type field-type))

(define-record-type <layout>
  (make-layout key size known extras-used fields constructor)
  layout?
  (key layout-key)                      ;(MODULE-NAME NAME), or #f for a local type
  (size layout-size)                    ;how many slots come before that of the extras
  (known layout-known)                  ;name → field, dropped or not
  (extras-used layout-extras-used set-layout-extras-used!)
  (fields layout-fields set-layout-fields!) ;a vector, as they are defined now
  (constructor layout-constructor set-layout-constructor!)) ;(NAME FIELD-NAME ...)

;; Slots of Guile's record types.
(define fields-index (+ vtable-offset-user 1))
(define constructor-index (+ vtable-offset-user 2))
(define properties-index (+ vtable-offset-user 3))

(define-inlinable (type-layout type)
  "Return the layout of TYPE, or #f if it is any object but one of these types."
  (and (struct? type)
       (eq? (struct-vtable type) record-type-vtable)
       (match (struct-ref type properties-index)
         ((('layout . layout)) layout)
         (_ #f))))

(define (local-type? object)
  "Return true if OBJECT is a type that was defined inside a procedure."
  (and=> (type-layout object) (negate layout-key)))

(define (find-field type name)
  "Return the field that TYPE now has by NAME, or #f."
  (let ((field (hashq-ref (layout-known (type-layout type)) name)))
    (and field (or (field-slot field) (field-extra field)) field)))

(define (type-field type name)
  "Return the field NAME of TYPE, which is the same object under every definition."
  (let ((known (layout-known (type-layout type))))
    (or (hashq-ref known name)
        (hashq-set! known name (make-field #f #f name type)))))

(define (fields-in-first-slots? type)
  "Return true if TYPE's instances are laid out as if it had had no other definition."
  (let ((layout (type-layout type)))
    (equal? (map field-slot (vector->list (layout-fields layout)))
            (iota (layout-size layout)))))

;; Until this is true, the fields of every type are its first slots, and none has extras.
(define any-fields-moved? #f)

;;; Definitions.

(define (location field)
  (list field (field-slot field) (field-extra field)))

(define (arrange! type locations constructor procedure)
  "Give TYPE the fields at LOCATIONS and no others, and the CONSTRUCTOR that is PROCEDURE."
  (define layout (type-layout type))
  (define (locate! field slot extra)
    (set-field-slot! field slot)
    (set-field-extra! field extra))
  (let ((fields (map car locations)))
    (for-each (lambda (field) (unless (memq field fields) (locate! field #f #f)))
              (vector->list (layout-fields layout)))
    (for-each (lambda (location) (apply locate! location)) locations)
    (set-layout-fields! layout (list->vector fields))
    (set-layout-constructor! layout constructor)
    (struct-set! type fields-index (map field-name fields))
    (struct-set! type constructor-index procedure)))

(define (make-type key name fields constructor procedure printer)
  "Return a new type with the FIELDS so named.  CONSTRUCTOR is the specification of the
constructor, and PROCEDURE its value."
  (let ((type (make-record-type name (append fields (list (make-symbol "extras"))) printer))
        (size (length fields)))
    (struct-set! type properties-index
                 `((layout . ,(make-layout key size (make-hash-table) 0 #() #f))))
    (arrange! type
              (map (lambda (name slot) (list (type-field type name) slot #f))
                   fields (iota size))
              constructor procedure)
    type))

(define (redefine! type fields constructor procedure)
  (define layout (type-layout type))
  (define (new-location name)
    (let ((extra (layout-extras-used layout)))
      (set-layout-extras-used! layout (+ extra 1))
      (list (type-field type name) #f extra)))
  (let ((locations (map location (vector->list (layout-fields layout))))
        (constructor (layout-constructor layout))
        (procedure (struct-ref type constructor-index))
        (printer (struct-ref type vtable-index-printer)))
    (undo-if-load-fails (lambda ()
                          (arrange! type locations constructor procedure)
                          (struct-set! type vtable-index-printer printer))))
  (unless (equal? fields (record-type-fields type))
    (set! any-fields-moved? #t))
  (arrange! type
            (map-in-order (lambda (name)
                            (or (and=> (find-field type name) location)
                                (new-location name)))
                          fields)
            constructor procedure))

(define types (make-hash-table))        ;by key

(define (type-for-key key)
  "Return the type whose key is KEY, or #f."
  (hash-ref types key))

(define (define-type! key name fields constructor procedure printer)
  "Return the type with KEY, defined anew by the other arguments, which are those of
`make-type'.  A type that exists keeps its printer."
  (match (type-for-key key)
    (#f (undo-if-load-fails (lambda () (hash-remove! types key)))
        (hash-set! types key (make-type key name fields constructor procedure printer)))
    (type (redefine! type fields constructor procedure)
          type)))
