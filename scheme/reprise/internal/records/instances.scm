;;; Instances of the user's record types: making them, and reading and writing their fields
;;; under the present definition, whichever they were made under.  The code that syntax.scm
;;; generates does the common cases by itself, and comes here for the rest.

(define-module (reprise internal records instances)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal records types)
  #:use-module (srfi srfi-1)
  #:re-export (type-for-key)
  #:export (user-record?
            record-key
            record->alist
            make-blank-record
            set-record-field!

            instance-ref
            instance-set!
            construct
            make-local-type
            copy-with
            print-record
            field-position
            position-ref
            position-set!))

;;; Extras: the values of the fields that have no slot.  They are in a chain of pairs that
;;; is never changed.  It ends in #f after the last value that is not #f, so that records
;;; with the same values are `equal?'.

(define (extras-ref extras index)
  (and extras
       (if (zero? index)
           (car extras)
           (extras-ref (cdr extras) (- index 1)))))

(define (extras-with extras index value)
  (define (link head tail)
    (and (or head tail) (cons head tail)))
  (let ((head (and extras (car extras)))
        (tail (and extras (cdr extras))))
    (if (zero? index)
        (link value tail)
        (link head (extras-with tail (- index 1) value)))))

;;; Fields.

(define (store! struct slot value)
  "Set SLOT of STRUCT.  Once an object is made, this module changes it only here."
  (%touch! #f struct)
  (struct-set! struct slot value))

(define (extras-slot type)
  (layout-size (type-layout type)))

(define (fail-on-missing type name)
  (fail-on-field (record-type-name type) name (record-type-fields type)))

(define (extra-index field)
  (or (field-extra field) (fail-on-missing (field-type field) (field-name field))))

(define (instance-ref record field)
  (match (field-slot field)
    (#f (extras-ref (struct-ref record (extras-slot (field-type field)))
                    (extra-index field)))
    (slot (struct-ref record slot))))

(define-inlinable (put! set-slot! record field value)
  (match (field-slot field)
    (#f (let ((slot (extras-slot (field-type field))))
          (set-slot! record slot
                     (extras-with (struct-ref record slot) (extra-index field) value))))
    (slot (set-slot! record slot value))))

(define (instance-set! record field value)
  (put! store! record field value)
  value)

(define (fields-of type)
  (vector->list (layout-fields (type-layout type))))

;;; Making instances.

(define (make-blank-record type)
  "Return an instance of TYPE whose fields are all #f."
  (make-struct/no-tail type))

(define (initialize! record field value)
  (put! struct-set! record field value))

(define (construct type constructor . arguments)
  "Return the instance of TYPE that a call with ARGUMENTS makes, if it was compiled for
CONSTRUCTOR, a specification.  A call that fits the present one means what it would if it
were compiled again.  Any other fills the fields that it always did, as far as they exist."
  (let ((present (layout-constructor (type-layout type)))
        (record (make-blank-record type)))
    (for-each (lambda (name value)
                (match (find-field type name)
                  (#f #f)
                  (field (initialize! record field value))))
              (cdr (if (and (eq? (car present) (car constructor))
                            (= (length present) (length constructor)))
                       present
                       constructor))
              arguments)
    record))

(define (make-local-type name fields constructor)
  "Return a new type, for a definition inside a procedure.  It holds none of the closures of
that definition, which therefore need sites only if the user's code lets them escape."
  (define type
    (make-type #f name fields constructor
               (lambda arguments (apply construct type constructor arguments))
               print-record))
  type)

(define (copy-with record fields values)
  "Return a copy of RECORD whose FIELDS have VALUES."
  (let ((copy (make-blank-record (struct-vtable record))))
    (for-each (lambda (field) (initialize! copy field (instance-ref record field)))
              (fields-of (struct-vtable record)))
    (for-each (lambda (field value) (initialize! copy field value)) fields values)
    copy))

;;; Fields by position, for code that takes a record's slots to be its fields.

(define (field-position field)
  (or (list-index (lambda (other) (eq? other field)) (fields-of (field-type field)))
      (fail-on-missing (field-type field) (field-name field))))

(define-inlinable (field-at struct position)
  "Return STRUCT's field at POSITION, or #f if it is some other kind of struct."
  (match (and (struct? struct) (type-layout (struct-vtable struct)))
    (#f #f)
    (layout
     (let ((fields (layout-fields layout)))
       (unless (and (exact-integer? position) (< -1 position (vector-length fields)))
         (let ((type (struct-vtable struct)))
           (fail "`~a' has no field at position ~s, counting from 0 (its fields are ~a)"
                 (record-type-name type) position (record-type-fields type))))
       (vector-ref fields position)))))

(define (position-ref struct position)
  "Do as `struct-ref', but count the fields of a user's record as they are now defined."
  (match (field-at struct position)
    (#f (struct-ref struct position))
    (field (instance-ref struct field))))

(define (position-set! struct position value)
  (match (field-at struct position)
    (#f (store! struct position value))
    (field (instance-set! struct field value))))

;;; Fields by name, for hashing, showing and saving.

(define (user-record? object)
  "Return true if OBJECT is of a type that the user has defined at the top level."
  (and (struct? object)
       (and=> (type-layout (struct-vtable object)) layout-key)
       #t))

(define (record-key record)
  "Return (MODULE-NAME TYPE-NAME) for RECORD's type, which is the same in every process."
  (layout-key (type-layout (struct-vtable record))))

(define (record->alist record)
  "Return the names and values of RECORD's fields, in the order of their definition."
  (map (lambda (field) (cons (field-name field) (instance-ref record field)))
       (fields-of (struct-vtable record))))

(define (set-record-field! record name value)
  "Set RECORD's field NAME to VALUE and return #t, or return #f if it has no such field."
  (match (find-field (struct-vtable record) name)
    (#f #f)
    (field (instance-set! record field value)
           #t)))

(define (print-record record port)
  (display "#<" port)
  (display (record-type-name (struct-vtable record)) port)
  (for-each (match-lambda
              ((name . value)
               (display " " port)
               (display name port)
               (display ": " port)
               (write value port)))
            (record->alist record))
  (display ">" port))
