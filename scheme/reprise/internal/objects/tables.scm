;;; Hash tables, for kinds.scm: Guile's own, SRFI 69's and R6RS's.  The shape of one is
;;; (table FAMILY EQUALITY).

(define-module (reprise internal objects tables)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal tracking barriers)
  #:use-module ((reprise internal tracking table-order)
                #:select (real-table sorted-entries weak-table?))
  #:use-module (srfi srfi-1)
  #:export (table-shape
            table-entries
            changing-part
            inner-tables
            make-table
            fill-table!))

;; As engine/guile/barrier.c numbers them.
(define equalities '(eq eqv equal))

(define (guile-equality table)
  "Return how the keys of TABLE compare.  If no barrier has seen it, only trying tells."
  (define (finds-all? find)
    (hash-fold (lambda (key _ so-far?) (and so-far? (find table key))) #t table))
  (cond ((%table-equality table) => (lambda (index) (list-ref equalities index)))
        ((finds-all? hash-get-handle) 'equal)
        ((finds-all? hashv-get-handle) 'eqv)
        ((finds-all? hashq-get-handle) 'eq)
        (else #f)))

(define predicates
  `((eq . ,eq?) (eqv . ,eqv?) (equal . ,equal?) (string . ,string=?)
    (string-ci . ,string-ci=?)))

(define (srfi-69-equality table)
  (let ((predicate (record-field table 'equivalence-function)))
    (any (match-lambda ((name . other) (and (eq? other predicate) name))) predicates)))

(define (family object)
  (cond ((hash-table? object) 'guile)
        ((not (record? object)) #f)
        (else (case (record-type-name (struct-vtable object))
                ((srfi-69:hash-table) 'srfi-69)
                ((r6rs:hashtable) 'r6rs)
                (else #f)))))

(define (changing-part object)
  "Return the part of OBJECT that the write barrier sees: itself, but for one of R6RS's."
  (if (eq? (family object) 'r6rs) (record-field object 'wrapped-table) object))

(define (inner-tables table)
  "Return the objects that TABLE is built around, which the write barrier sees by
themselves."
  (delq table (delete-duplicates (list (changing-part table) (real-table table)) eq?)))

(define (table-shape object)
  "Return the shape of OBJECT, or #f unless it is a table that is not weak."
  (let ((family (family object)))
    (and family
         (not (weak-table? (real-table object)))
         (list 'table family
               (if (eq? family 'guile)
                   (guile-equality object)
                   (srfi-69-equality (changing-part object)))))))

(define (table-entries table)
  (map (match-lambda ((key . value) (cons key value))) (sorted-entries (real-table table))))

(define (from module name)
  (module-ref (resolve-interface module) name))

(define (make-table shape)
  (define (srfi-69 name) (from '(srfi srfi-69) name))
  (define (r6rs name) (from '(rnrs hashtables) name))
  (match shape
    ((_ _ #f) #f)
    ((_ 'guile _) (make-hash-table))
    ((_ 'srfi-69 equality) ((srfi-69 'make-hash-table) (assq-ref predicates equality)))
    ((_ 'r6rs 'eq) ((r6rs 'make-eq-hashtable)))
    ((_ 'r6rs 'eqv) ((r6rs 'make-eqv-hashtable)))
    ((_ 'r6rs equality)
     ((r6rs 'make-hashtable)
      (r6rs (if (eq? equality 'string-ci) 'string-ci-hash 'equal-hash))
      (assq-ref predicates equality)))))

(define (fill-table! table shape entries)
  (define (add-all! set-entry! table)
    (for-each (match-lambda ((key . value) (set-entry! table key value))) entries))
  (match shape
    ((_ 'guile equality)
     (let ((index (or (list-index (lambda (other) (eq? other equality)) equalities) 2)))
       (hash-clear! table)
       (%note-equality! table index)
       (add-all! (list-ref (list hashq-set! hashv-set! hash-set!) index) table)))
    (_ (let ((table (changing-part table))
             (delete! (from '(srfi srfi-69) 'hash-table-delete!)))
         (%touch! #f table)
         (%touch! #f (real-table table))
         (for-each (lambda (entry) (delete! table (car entry))) (table-entries table))
         (add-all! (from '(srfi srfi-69) 'hash-table-set!) table)))))
