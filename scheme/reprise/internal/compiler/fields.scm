;;; Fields, and which components an entity has.
;;;
;;; A routine finds an entity by a cursor, which has its table and its row.  That lasts
;;; while the query that gave it is open.  A kernel has only the entity of its row, whose
;;; fields are in variables; and resources, whose fields are inputs.

(define-module (reprise internal compiler fields)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler globals)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler select)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay previous)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (known-owner
            known-owner-named
            known-components
            owner?
            row-entity
            locate!
            has-test
            read-bits!
            coerced!
            stored-fields!
            field-handlers))

(define (known-owner value kind?)
  "Return the handle that VALUE is, if it is of KIND? and defined; or else #f."
  (let ((handle (value-datum value)))
    (and (kind? handle)
         (let ((definition (handle-definition handle)))
           (assume-stable! (assumptions)
                           (lambda () (eq? (handle-definition handle) definition)))
           (and definition handle)))))

(define (known-owner-named name)
  (and=> (lookup name)
         (lambda (definition)
           (known-owner (known-value (definition-handle definition)) owner?))))

(define (known-components items)
  "Return the components that the values ITEMS are, or #f if any is not known."
  (let ((all (map (lambda (item) (known-owner item component?)) items)))
    (and (every identity all) all)))

(define (owner? object) (or (component? object) (resource? object)))

;;; Cursors.  That of a kernel's row is a list of the components that it is known to have.

(define (row-entity components)
  (with-cursor (make-value (type fixnum) 'self) components))

(define (locate! entity)
  "Return a cursor for where ENTITY is now."
  (if (list? (value-cursor entity))
      (value-cursor entity)
      (let ((cursor (new-variable 'at "rp_cursor")))
        (needs-routine!)
        (emit! 'set cursor `(rp_locate cx ,(current-site) ,(word! entity)))
        cursor)))

(define (has-test cursor component)
  "Return a test for whether what has just been located at CURSOR has COMPONENT."
  (cond ((not (list? cursor)) `(rp_has_component cx ,cursor (component ,component)))
        ((memq (schema-of component) cursor) #t)
        (else `(rp_row_has has (component ,component)))))

(define (present-cursor! entity)
  (match (value-cursor entity)
    ((? ir-variable? cursor)
     (let ((now (new-variable 'at "rp_cursor")))
       (emit! 'set now `(rp_relocate cx ,cursor))
       now))
    (_ (locate! entity))))

(define (cursor-for! entity owner bound?)
  (cond ((resource? owner) (needs-routine!) `(rp_resource cx (component ,owner)))
        ((and bound? (value-cursor entity)))
        (else (present-cursor! entity))))

(define (require-in-row! cursor owner)
  (branch (has-test cursor owner) (const unspecified)
          (lambda () (slowly! #f (type)))))

;;; Types of fields.

(define (plain? storage) (memq storage '(f64 f32 i32 bool entity)))

(define (storage-type storage)
  (case storage
    ((f64 f32) (type flonum))
    ((i32) (type fixnum))
    ((bool) (type boolean))
    ((entity) (type entity))
    ((symbol) (type symbol false))
    (else (type any))))

(define (coerced! value owner name)
  "Return VALUE as OWNER's field NAME would hold it."
  (define storage (field-type owner name))
  (define wanted (storage-type storage))
  (define (overload pattern convert . guard)
    (list (list pattern)
          (match-lambda*
            (((value) (code))
             (values (or (null? guard) ((car guard) value code))
                     (lambda () (compute! wanted (convert code) i32-bound)))))))
  (define (by-guile . _)
    (slowly! (lambda () (call-for-value! %coerce (known-value (schema-of owner))
                                         (known-value name) value))
             wanted))
  (define (only kinds)
    (branch (type-test value kinds) (lambda () (narrow! value kinds)) by-guile))
  (case storage
    ((f64) (select! (list (overload 'real identity)) (list value) by-guile))
    ((f32) (select! (list (overload 'real (lambda (code) `(rp_to_f32 ,code))))
                    (list value) by-guile))
    ((i32) (select! (list (overload 'int identity
                                    (lambda (value code)
                                      (or (< (value-bound value) i32-bound)
                                          `(rp_is_i32 ,code))))
                          (overload 'float (lambda (code) `(rp_whole_i32 ,code))
                                    (lambda (value code) `(rp_is_whole_i32 ,code))))
                    (list value) by-guile))
    ((bool) (only (type boolean)))
    ((entity)
     (branch (all-of (type-test value wanted) `(rp_is_entity ,(tag-of (real! value))))
             (lambda () (compute! wanted (tag-of value)))
             by-guile))
    (else (if (and (eq? storage 'symbol) (known? value) (symbol? (value-datum value))
                   (symbol-interned? (value-datum value)))
              value
              (as-promised! (call-for-value! %coerce (known-value (schema-of owner))
                                             (known-value name) value)
                            wanted)))))

(define (stored-fields! owner name value refuse)
  "Return an alist of what OWNER's fields get when NAME is given VALUE.  REFUSE is a thunk
that has Guile raise the error for an `xy' that is no vector."
  (define (coordinate procedure vector)
    (apply-primitive! procedure (const procedure) (list vector)))
  (if (xy? owner name)
      (let* ((vector (branch (type-test value (type number))
                             (lambda () (narrow! value (type number)))
                             (lambda () (slowly! refuse (type)))))
             (x (coordinate real-part vector))
             (y (coordinate imag-part vector)))
        (list (cons 'x x) (cons 'y y)))
      (acons name value '())))

;;; Reading and writing.

(define (field-index owner name)
  (list-index (lambda (other) (eq? other name)) (field-names owner)))

(define (accessor prefix storage)
  (symbol-append prefix (if (eq? storage 'entity) 'entity_cell storage)))

(define (place cursor owner name bound?)
  `(,(current-site) ,cursor (component ,owner) ,(field-index owner name) ,(if bound? 1 0)))

(define* (read-cell! cursor owner name bound? #:optional (prefix 'rp_read_))
  (define storage (field-type owner name))
  (define t (storage-type storage))
  (define bound (if (eq? storage 'i32) i32-bound fixnum-bound))
  (define (from-cell code)
    (compute! t (if (eq? storage 'entity) `(rp_entity_word ,code) code) bound name))
  (cond ((not cursor)
         (input name t bound (lambda () (resource-ref owner name))
                (cons (schema-of owner) name)))
        ((not (plain? storage))
         (needs-routine!)
         (from-cell `(,(if (memq storage '(symbol value)) 'rp_read_value 'rp_read_object)
                      cx ,@(place cursor owner name bound?))))
        ((kernel?)
         (require-in-row! cursor owner)
         (from-cell `(column ,owner ,name ,storage
                             ,@(if (eq? prefix 'rp_previous_) '(previous) '()))))
        (else (from-cell `(,(accessor prefix storage) cx
                           ,@(place cursor owner name bound?))))))

(define (write-cell! cursor owner name bound? value)
  (define storage (field-type owner name))
  (define code
    (if (eq? storage 'entity)
        `(rp_word_entity ,(tag-of value))
        (value-code value)))
  (cond ((kernel?) (require-in-row! cursor owner)
                   (emit! 'set `(column ,owner ,name ,storage) code))
        (else (emit! 'do `(,(accessor 'rp_write_ storage) cx
                           ,@(place cursor owner name bound?) ,code)))))

(define (names-of owner name)
  "Return the fields of OWNER that NAME stands for, or #f if it is an error."
  (cond ((xy? owner name)
         (and (every (lambda (name) (number-type? (field-type owner name))) '(x y)) '(x y)))
        (else (and (field-type owner name) (list name)))))

(define* (read-field! entity owner field bound? #:optional (prefix 'rp_read_))
  (let ((names (and owner (names-of owner (value-datum field)))))
    (and names
         (let ((cursor (and (not (and (kernel?) (resource? owner)))
                            (cursor-for! entity owner bound?))))
           (match (map-in-order (lambda (name) (read-cell! cursor owner name bound? prefix))
                                names)
             ((value) value)
             ((x y) (compute! (type complex)
                              `(rp_make_vec ,(value-code x) ,(value-code y)))))))))

(define (read-bits! entity owner name)
  "Return an expression for the cell of a field of atoms."
  (needs-routine!)
  (let ((cursor (cursor-for! entity owner #f)))
    (value-code (compute! (type fixnum)
                          `(rp_read_entity_cell cx ,@(place cursor owner name #f))))))

(define (read-previous! entity owner field)
  (and owner
       (every (lambda (name) (plain? (field-type owner name)))
              (or (names-of owner (value-datum field)) '()))
       (begin (unless (and (read-only-pass?) (component? owner))
                (needs-routine!))
              (read-field! entity owner field #t 'rp_previous_))))

(define (write-field! entity owner field value bound? refuse)
  (define name (value-datum field))
  (define names (and owner (not (read-only-pass?)) (names-of owner name)))
  (cond ((not names) #f)
        ((every (lambda (name)
                  (and (plain? (field-type owner name)) (not (owning-field? owner name))))
                names)
         (let* ((fields (stored-fields! owner name value refuse))
                (cells (fold (match-lambda* ;y is checked first
                               (((name . value) cells)
                                (acons name (coerced! value owner name) cells)))
                             '() (reverse fields)))
                (cursor (cursor-for! entity owner bound?)))
           (for-each (match-lambda
                       ((name . value) (write-cell! cursor owner name bound? value)))
                     cells)
           unspecified))
        (else (call! (known-value %field-set!)
                     (list entity (known-value (schema-of owner)) field (known-value bound?)
                           value)))))

(define (reader kind? bound?)
  (match-lambda*
    ((_ entity owner field) (read-field! entity (known-owner owner kind?) field bound?))
    (_ #f)))

(define (writer procedure kind? bound?)
  (match-lambda*
    ((_ . (and operands (entity owner field value)))
     (write-field! entity (known-owner owner kind?) field value bound?
                   (lambda () (call! (known-value procedure) operands))))
    (_ #f)))

(define (without-entity handler)
  (lambda (invoke . operands) (apply handler invoke (known-value #f) operands)))

(define (boolean test)
  (if (boolean? test) (known-value test) (compute! (type boolean) test)))

(define field-handlers
  `((,bound-ref . ,(reader owner? #t))
    (,field-ref . ,(reader component? #f))
    (,resource-ref . ,(without-entity (reader resource? #f)))
    (,previous-ref . ,(lambda (_ entity owner field)
                        (read-previous! entity (known-owner owner owner?) field)))
    (,bound-set! . ,(writer bound-set! owner? #t))
    (,field-set! . ,(writer field-set! component? #f))
    (,resource-set! . ,(without-entity (writer bound-set! resource? #f)))
    (,has? . ,(match-lambda*
                ((_ entity (= (lambda (value) (known-owner value component?))
                              (? identity component)))
                 (boolean (has-test (present-cursor! entity) component)))
                (_ #f)))
    (,alive? . ,(match-lambda*
                  ((_ entity) (let ((cursor (present-cursor! entity)))
                                (boolean (or (list? cursor) `(rp_is_alive ,cursor)))))
                  (_ #f)))
    (,field-type . ,(match-lambda*
                      ((_ owner (? known? name))
                       (and=> (known-owner owner owner?)
                              (lambda (owner)
                                (known-value (field-type owner (value-datum name))))))
                      (_ #f)))
    (,schema-named
     . ,(match-lambda*
          ((_ (= value-datum (? symbol? name)))
           (and=> (known-owner-named name) (compose known-value schema-of)))
          (_ #f)))))
