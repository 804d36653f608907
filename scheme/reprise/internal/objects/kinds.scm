;;; One view of every kind of Scheme object, for hashing, copying, comparing and saving.
;;;
;;; An object has a shape, which is plain data: a list of its kind and what it takes to make
;;; a blank one.  And it has contents.  Those of a string, a bytevector or the like are a
;;; plain copy.  Any other's are its slots: an alist from indices, names or keys to values.
;;; What has no shape, such as a named procedure, a promise or a port, is opaque.
;;;
;;; A new kind needs:
;;;
;;;   this file                      clauses in `object-shape', `object-contents',
;;;                                  `make-blank' and `fill-object!'; or if it cannot be
;;;                                  made blank, in `assemble'
;;;   engine/guile/object-memory.c   where its bytes are
;;;   tracking/mutators.scm          the procedures that change it
;;;   differences.scm                how two of them are compared, unless by their slots
;;;   debug/slots.scm                how the inspector shows it; and summaries.scm, in short
;;;   doc/data.texi                  a line in the list of what the world can hold

(define-module (reprise internal objects kinds)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base lists)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects char-sets)
  #:use-module (reprise internal objects promises)
  #:use-module (reprise internal objects tables)
  #:use-module (reprise internal objects types)
  #:use-module (reprise internal records instances)
  #:use-module ((reprise internal tracking barriers) #:select (root-position))
  #:use-module (reprise internal tracking closures)
  #:autoload (reprise internal tracking goops)
  (blank-instance class-variables goops-instance? instance-slots set-instance-slots!)
  #:use-module ((reprise internal tracking substitutes) #:select (parameter-box))
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (scalar?
            object-shape
            object-contents
            object-slots
            same-contents?
            object-changed?
            make-blank
            assemble
            fill-object!))

(define-inlinable (scalar? object)
  (or (number? object) (boolean? object) (null? object)
      (and (not (pair? object)) (not (struct? object)) (%scalar? object))))

(define (goops-kind struct)
  "Return `class' or `instance' for one of those of the user's, or #f."
  (define (users? class) (match (type-key class) ((('oop . _) _) #f) (_ #t)))
  (let ((goops (resolve-module '(oop goops) #f #:ensure #f)))
    (and goops (module-public-interface goops) (goops-instance? struct)
         (cond ((struct-vtable? struct) (and (users? struct) 'class))
               (else (and (users? (struct-vtable struct)) 'instance))))))

(define (struct-shape struct)
  (let ((type (struct-vtable struct)))
    (cond ((user-record? struct) (list 'record (record-key struct)))
          ((parameter? struct) (and (parameter-box struct) '(parameter)))
          ((table-shape struct))
          ((promise-family struct) #f)
          ((record? struct) (and (not (engine-type? type)) (list 'struct (type-key type))))
          (else (match (goops-kind struct)
                  ('instance (list 'instance (type-key type)))
                  (kind (and kind (list kind))))))))

(define (object-shape object)
  "Return the shape of OBJECT, which is no scalar, or #f if it is opaque."
  (cond ((pair? object) '(pair))
        ((struct? object) (struct-shape object))
        ((captured? object) '(captured))
        ((vector? object) (list 'vector (vector-length object)))
        ((string? object) (list 'string (string-length object)))
        ((procedure? object) (and (closure? object) (cons 'closure (closure-site object))))
        ((hash-table? object) (table-shape object))
        ((variable? object) '(variable))
        ((bytevector? object) (list 'bytes (array-type object) (array-length object)))
        ((bitvector? object) (list 'bits (bitvector-length object)))
        ((array? object)
         (list 'array (array-shape object) (shared-array-offset object)
               (shared-array-increments object)))
        ((symbol? object) (list 'symbol (symbol->string object)))
        ((atomic-box? object) '(atomic-box))
        ((hook? object) '(hook))
        ((char-set? object) '(char-set))
        ((%part? object) '(part))
        ((%reference? object) '(reference))
        ((%random-state? object) '(random-state))
        (else #f)))

(define (field-names struct)
  (record-type-fields (struct-vtable struct)))

(define (object-contents object shape)
  (case (car shape)
    ((pair) `((car . ,(car object)) (cdr . ,(cdr object))))
    ((record) (record->alist object))
    ((vector) (numbered (vector->list object)))
    ((string) (string-copy object))
    ((table) (table-entries object))
    ((closure) (closure-variables object))
    ((captured) `((value . ,(captured-value object))))
    ((variable) (if (variable-bound? object) `((value . ,(variable-ref object))) '()))
    ((struct) (map (match-lambda ((index . name) (cons name (struct-ref object index))))
                   (numbered (field-names object))))
    ((instance) (instance-slots object))
    ((class) (class-variables object))
    ((parameter) `((value . ,(parameter-box object))))
    ((bytes) (bytevector-copy object))
    ((bits) (bitvector-copy object))
    ((array) `((elements . ,(shared-array-root object))))
    ((atomic-box) `((value . ,(atomic-box-ref object))))
    ((hook) (numbered (hook->list object)))
    ((char-set) (char-set-ranges object))
    ((part) (acons #f (%part-owner object) (%part-fields object)))
    ((reference) `((value . ,(%referent object))))
    ((random-state) (vector (random-state->datum object)))
    ((symbol) '())))

(define (object-slots object)
  "Return the slots of any OBJECT, which may be none."
  (let* ((shape (and (not (scalar? object)) (object-shape object)))
         (contents (if (and shape (not (memq (car shape) '(string bytes bits char-set))))
                       (object-contents object shape)
                       '())))
    (if (pair? contents) contents '())))

(define (same-contents? a b)
  (if (and (list? a) (list? b))
      (list= (lambda (a b) (and (equal? (car a) (car b)) (eqv? (cdr a) (cdr b)))) a b)
      (equal? a b)))

(define (object-changed? object)
  "Return true if OBJECT is the world's because a tick or an edit has changed it."
  (%changed? (if (struct? object) (changing-part object) object)))

(define (make-blank shape)
  "Return a new object of SHAPE for `fill-object!', or #f if there can be none."
  (define (of-type key make) (and=> (and key (key->type key)) make))
  (match shape
    (('pair) (cons #f #f))
    (((or 'record 'struct) key)
     (of-type key (lambda (type) (and (record-type? type) (make-struct/no-tail type)))))
    (('vector size) (make-vector size #f))
    (('string size) (make-string size))
    (('table . _) (make-table shape))
    (('closure . site) (apply make-blank-closure site))
    (('captured) (box-captured #f))
    (('variable) (make-undefined-variable))
    (('instance key) (of-type key blank-instance))
    (('bytes type size) (make-typed-array type *unspecified* size))
    (('bits size) (make-bitvector size #f))
    (('symbol name) (make-symbol name))
    (('atomic-box) (make-atomic-box #f))
    (('char-set) (char-set))
    (('reference) (%shared #f))
    (('random-state) (seed->random-state 0))
    (_ #f)))

(define (assemble shape slots)
  "Return a new object of SHAPE, if that is a kind that has its slots from the start; or #f.
SLOTS is a thunk."
  (match shape
    (('array bounds offset steps)
     (apply make-shared-array (cdar (slots))
            (lambda indices (list (root-position indices bounds offset steps)))
            bounds))
    (('part) (match (slots)
               (((#f . owner) . fields)
                (apply owner (append-map (match-lambda
                                           ((name . value) (list (symbol->keyword name)
                                                                 value)))
                                         fields)))))
    (_ #f)))

(define (fill-object! object shape contents)
  "Give OBJECT, which is of the kind of SHAPE, as much of CONTENTS as it has room for."
  (define (for-each-slot set-slot!)
    (for-each (match-lambda ((edge . value) (set-slot! edge value))) contents))
  (define (only-slot set-slot!)
    (for-each-slot (lambda (_ value) (set-slot! object value))))
  (%touch! #f object)
  (case (car shape)
    ((pair) (for-each-slot (lambda (edge value)
                             ((if (eq? edge 'car) set-car! set-cdr!) object value))))
    ((record) (for-each-slot (lambda (name value) (set-record-field! object name value))))
    ((vector) (for-each-slot (lambda (index value)
                               (when (< -1 index (vector-length object))
                                 (vector-set! object index value)))))
    ((string) (string-copy! object 0 contents 0
                            (min (string-length object) (string-length contents))))
    ((table) (fill-table! object shape contents))
    ((closure) (fill-closure! object contents))
    ((captured) (only-slot set-captured-value!))
    ((variable) (only-slot variable-set!))
    ((struct) (for-each-slot (lambda (name value)
                               (and=> (list-index (lambda (other) (eq? other name))
                                                  (field-names object))
                                      (lambda (index) (struct-set! object index value))))))
    ((instance) (set-instance-slots! object contents))
    ((bytes) (bytevector-copy! contents 0 object 0
                               (min (bytevector-length object)
                                    (bytevector-length contents))))
    ((bits) (bitvector-clear-all-bits! object) (bitvector-set-bits! object contents))
    ((atomic-box) (only-slot atomic-box-set!))
    ((hook) (reset-hook! object)
            (for-each-slot (lambda (_ procedure) (add-hook! object procedure #t))))
    ((char-set) (add-char-ranges! object contents))
    ((reference) (only-slot %set-referent!))
    ((random-state) (%copy-random-state! (datum->random-state (vector-ref contents 0))
                                         object))
    (else #t)))
