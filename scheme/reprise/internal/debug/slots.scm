;;; Slots, for inspectors.  A slot is somewhere that holds a value: a field, a variable, or
;;; a part of the object in another slot.  It is read afresh each time, and setting it is an
;;; edit.

(define-module (reprise internal debug slots)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug summaries)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal objects globals)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects tables)
  #:use-module ((reprise internal tracking table-order)
                #:select (real-table sorted-entries))
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:use-module ((srfi srfi-69) #:select (hash-table-ref/default hash-table-set!))
  #:export (field-slot
            resource-slot
            value-slot
            world-variables
            slot-key
            slot-value
            slot-editable?
            set-slot-value!
            has-slots?
            count-slots
            list-slots))

(define-record-type <slot>
  (make-slot key read write! persist!)
  slot?
  (key %slot-key)
  (read slot-reader)
  (write! slot-writer)                  ;or #f
  (persist! slot-persister))            ;a thunk, for after a change inside its value

(set-record-type-printer! <slot>
  (lambda (slot port) (simple-format port "#<slot ~a>" (value-summary (slot-key slot)))))

(define (check-slot object)
  (if (slot? object) object (fail "expected a slot, but got ~s" object)))

(define (slot-key slot)
  "Return the name, the index or the key of SLOT."
  (%slot-key (check-slot slot)))

(define (slot-value slot)
  "Return what SLOT holds now."
  ((slot-reader (check-slot slot))))

(define (slot-editable? slot)
  "Return true if SLOT can be set."
  (->bool (slot-writer (check-slot slot))))

(define (set-slot-value! slot value)
  "Put VALUE in SLOT, as one edit."
  (unless (slot-editable? slot)
    (fail "~s is constant" slot))
  (editing ((slot-writer slot) value)))

;;; Slots in objects.

(define (literal? object)
  (eq? (%value->spec object) object))

(define (object-slot object key read write! persist!)
  "Return the slot KEY of OBJECT.  WRITE! has no barrier, and may be #f."
  (define (change! value)
    ;; If no tick has changed OBJECT, it is code, whose changes cannot be undone.
    (with-writer engine-writer (%touch! #f object))
    (%touch! #f object)
    (with-writer engine-writer (write! value))
    (persist!))
  (make-slot key read (and write! (not (literal? object)) change!) persist!))

(define* (named-slot object edge persist! #:optional (key edge))
  "Return a slot for EDGE among the `object-slots' of OBJECT."
  (define shape (object-shape object))
  (object-slot object key
               (lambda () (assoc-ref (object-slots object) edge))
               (and (memq (car shape) '(pair record struct instance captured variable
                                             atomic-box))
                    (lambda (value) (fill-object! object shape `((,edge . ,value)))))
               persist!))

(define (element-slot items index persist!)
  (object-slot items index
               (lambda () (array-ref items index))
               (lambda (value) (array-set! items value index))
               persist!))

(define (entry-slot table shape entry persist!)
  (define key (car entry))
  (define (by ref set! table*)
    (object-slot table key
                 (lambda () (ref table* key #f))
                 (lambda (value)
                   (%touch! #f table*)
                   (%touch! #f (real-table table))
                   (set! table* key value))
                 persist!))
  (match shape
    ((_ 'guile 'eq) (by hashq-ref hashq-set! table))
    ((_ 'guile 'eqv) (by hashv-ref hashv-set! table))
    ((_ 'guile 'equal) (by hash-ref hash-set! table))
    ((_ (not 'guile) _) (by hash-table-ref/default hash-table-set! (changing-part table)))
    (_ (object-slot table key (lambda () (cdr entry)) #f persist!))))

(define most-sorted 2000)

(define (entries-of table)
  (if (> (table-size table (+ most-sorted 1)) most-sorted)
      (hash-map->list cons (real-table table))
      (sorted-entries (real-table table))))

;;; What is inside a slot's value.

(define (elements? object)
  (and (array? object) (not (string? object))
       (match (array-shape object) (((0 _)) #t) (_ #f))))

(define (has-slots? slot)
  "Return true if the value of SLOT has slots.  This is quick for any value."
  (let ((object (slot-value slot)))
    (cond ((scalar? object) #f)
          ((pair? object) #t)
          ((elements? object) (> (array-length object) 0))
          ((table? object) (> (table-size object 1) 0))
          (else (pair? (object-slots object))))))

(define (count-slots slot)
  "Return how many slots the value of SLOT has."
  (let ((object (slot-value slot)))
    (cond ((list? object) (length object))
          ((elements? object) (array-length object))
          ((table? object) (table-size object))
          (else (length (object-slots object))))))

(define (list-slots slot start count)
  "Return at most COUNT of the slots of the value of SLOT, skipping START."
  (define object (slot-value slot))
  (define persist! (slot-persister slot))
  (define (indices size) (iota (max 0 (min count (- size start))) start))
  (define (from items) (drop items (min start (length items))))
  (define (some items) (take (from items) (length (indices (length items)))))
  (for-each (lambda (number)
              (unless (and (exact-integer? number) (>= number 0))
                (fail "expected a number of slots, but got ~s" number)))
            (list start count))
  (cond ((list? object)
         (let loop ((pair (from object)) (indices (indices (length object))))
           (match indices
             (() '())
             ((index . rest) (cons (named-slot pair 'car persist! index)
                                   (loop (cdr pair) rest))))))
        ((elements? object)
         (map (lambda (index) (element-slot object index persist!))
              (indices (array-length object))))
        ((table? object)
         (let ((shape (table-shape object)))
           (map (lambda (entry) (entry-slot object shape entry persist!))
                (some (entries-of object)))))
        (else (map (match-lambda
                     (((name) . box) (named-slot box 'value persist! name)) ;of a closure
                     ((edge . _) (named-slot object edge persist!)))
                   (some (object-slots object))))))

;;; Fields and variables.

(define (stored-slot field read write! persistable?)
  (read)                                ;for its errors
  (make-slot field read write!
             (lambda ()
               (when (and (persist-mode) (persistable?))
                 (write! (read))))))

(define (field-slot entity component field)
  "Return the slot that is FIELD, a symbol, of ENTITY's COMPONENT."
  (stored-slot field
               (lambda () (field-ref entity component field))
               (lambda (value) (field-set! entity component field value))
               (lambda () (persistable? entity))))

(define (resource-slot resource field)
  "Return the slot that is FIELD, a symbol, of RESOURCE."
  (stored-slot field
               (lambda () (resource-ref resource field))
               (lambda (value) (resource-set! resource field value))
               (const #t)))

(define (value-slot key value)
  "Return a slot that has VALUE for good."
  (make-slot key (const value) #f (const #t)))

(define (world-variables)
  "Return a slot for each top-level variable that is the world's, or leads to what is."
  (define globals (world-globals))
  (define uses (make-hash-table))       ;of each name
  (define (key-of global)
    (match (global-key global)
      ((module name)
       (if (= (hashq-ref uses name) 1)
           name
           (fold-right (lambda (part rest) (symbol-append part '/ rest)) name module)))))
  (for-each (lambda (name) (hashq-set! uses name (+ (hashq-ref uses name 0) 1)))
            (map global-name globals))
  (map (lambda (global)
         (named-slot (global-variable global) 'value (const #t) (key-of global)))
       globals))
