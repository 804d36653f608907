;;; Walking hash tables in the order of their keys, for the user's code.  Guile's own order
;;; follows from addresses, which differ from one process to the next.

(define-module (reprise internal tracking table-order)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal records instances)
  #:use-module (reprise internal tracking barriers)
  #:use-module ((srfi srfi-1) #:select (fold))
  #:replace (hash-fold
             hash-for-each
             hash-for-each-handle
             hash-map->list)
  #:export (sorted-entries
            hash-table-fold
            hash-table-walk
            hash-table-keys
            hash-table-values
            hash-table->alist
            hashtable-keys
            hashtable-entries
            real-table
            weak-table?))

;; Keys may be circular, so only so many of their parts are compared.
(define most-parts 10000)

(define (rank object)
  (cond ((real? object) 0) ((symbol? object) 1) ((string? object) 2) ((pair? object) 3)
        ((null? object) 4) ((char? object) 5) ((keyword? object) 6) ((boolean? object) 7)
        ((number? object) 8) ((array? object) 9) ((struct? object) 10)
        ((procedure? object) 11) (else 12)))

(define (stand-in object)
  "Return what OBJECT, which is no real number, string or pair, is ordered by; or #f."
  (cond ((symbol? object) (symbol->string object))
        ((char? object) (char->integer object))
        ((keyword? object) (keyword->symbol object))
        ((boolean? object) (if object 1 0))
        ((number? object) (cons (real-part object) (imag-part object)))
        ((array? object) (list (array->list object)))
        ((user-record? object) (cons (record-key object) (record->alist object)))
        ((struct? object) (list (struct-vtable-name (struct-vtable object))
                                ((if (procedure? object) procedure-name slots) object)))
        ((procedure? object) (list (procedure-name object)))
        (else #f)))

(define (slots struct)
  (let ((layout (symbol->string (struct-layout struct))))
    (map (lambda (index)
           (and (char=? (string-ref layout (* 2 index)) #\p) (struct-ref struct index)))
         (iota (quotient (string-length layout) 2)))))

(define (compare-reals a b)
  (cond ((< a b) -1)
        ((> a b) 1)
        (else (let ((a (number->string a)) (b (number->string b))) ;1 and 1.0, or a NaN
                (cond ((string=? a b) 0) ((string<? a b) -1) (else 1))))))

(define (precedes? a b)
  (define left most-parts)
  (define (compare a b)
    (set! left (- left 1))
    (cond ((or (eqv? a b) (negative? left)) 0)
          ((not (= (rank a) (rank b))) (- (rank a) (rank b)))
          ((real? a) (compare-reals a b))
          ((string? a) (cond ((string<? a b) -1) ((string<? b a) 1) (else 0)))
          ((pair? a) (match (compare (car a) (car b))
                       (0 (compare (cdr a) (cdr b)))
                       (order order)))
          (else (compare (stand-in a) (stand-in b)))))
  (negative? (compare a b)))

(define (weak-table? table)
  (or (weak-key-hash-table? table) (weak-value-hash-table? table)
      (doubly-weak-hash-table? table)))

(define (sorted-entries table)
  "Return the pairs of TABLE's keys and values, by their keys, and then by their values."
  (define entries '())
  (if (hash-table? table)
      (if (weak-table? table)
          (set! entries ((@ (guile) hash-map->list) cons table))
          ((@ (guile) hash-for-each-handle)
           (lambda (entry) (set! entries (cons entry entries)))
           table))
      ((@ (guile) hash-count) (const #t) table)) ;for its error
  (cond ((and-map (lambda (entry) (exact-integer? (car entry))) entries)
         (sort! entries (lambda (a b) (< (car a) (car b)))))
        ((and-map (lambda (entry)
                    (and (symbol? (car entry)) (symbol-interned? (car entry))))
                  entries)
         (map cdr (sort! (map (lambda (entry) (cons (symbol->string (car entry)) entry))
                              entries)
                         (lambda (a b) (string<? (car a) (car b))))))
        (else (sort! entries precedes?))))

(define (hash-for-each-handle procedure table)
  (for-each procedure (sorted-entries table)))

(define-helper (hash-for-each procedure table)
  (for-each (match-lambda ((key . value) (procedure key value))) (sorted-entries table)))

(define-helper (hash-map->list procedure table)
  (reverse! (hash-fold (lambda (key value done) (cons (procedure key value) done))
                       '() table)))

(define-helper (hash-fold procedure seed table)
  (fold (lambda (entry seed) (procedure (car entry) (cdr entry) seed))
        seed (sorted-entries table)))

;;; SRFI 69 and R6RS.

(define (real-table table)
  (or (record-field table 'real-table)
      (and=> (record-field table 'wrapped-table) real-table)
      table))

(define (hash-table-fold table procedure seed)
  (hash-fold procedure seed (real-table table)))
(define (hash-table-walk table procedure) (hash-for-each procedure (real-table table)))
(define (hash-table->alist table) (hash-map->list cons (real-table table)))
(define (hash-table-keys table) (map car (sorted-entries (real-table table))))
(define (hash-table-values table) (map cdr (sorted-entries (real-table table))))

(define (hashtable-keys table)
  (list->vector (hash-table-keys table)))

(define (hashtable-entries table)
  (values (hashtable-keys table) (list->vector (hash-table-values table))))
