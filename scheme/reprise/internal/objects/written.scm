;;; Values as the text of a level or of progress has them.  That is plain data, in which a
;;; comma starts what is not:
;;;
;;;   ,NAME or ,(@ MODULE NAME)        a procedure, a definition, or a named record or table
;;;   ,(record TYPE #:FIELD VALUE ...) where TYPE is a name like those
;;;   ,(table EQUALITY (KEY VALUE) ...) with `srfi-69' or `r6rs' for `table' in their case
;;;   ,'DATUM                          itself
;;;   ,(missing TEXT)                  an error, for what could not be written
;;;
;;; Reading one evaluates nothing.

(define-module (reprise internal objects written)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects names)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal objects types)
  #:use-module (srfi srfi-1)
  #:export (has-comma?
            value->written
            written->value
            value->stored
            stored->datum
            datum->stored
            as-sent))

(define (has-comma? datum)
  (match datum
    (('unquote _) #t)
    ((head . tail) (or (has-comma? head) (has-comma? tail)))
    ((? vector?) (any has-comma? (vector->list datum)))
    (_ #f)))

(define (comma datum)
  (list 'unquote datum))

(define (key->name key)
  (if (equal? key (key-named (second key))) (second key) (cons '@ key)))

(define (holds-changes? object)
  (let ((index (make-index)))
    (index-add! index object #f #f)
    (pair? (changed-entries index))))

(define* (value->written value refuse #:key (most +inf.0))
  "Return VALUE as plain data.  For a part that cannot be, use what REFUSE returns for it.
With MOST, it is for people to read: it has the contents of named objects too, and dots
after so many."
  (define left most)
  (define open (make-hash-table))       ;the objects that are being written
  (define (within object thunk)
    (if (hashq-ref open object)
        (refuse object)
        (let ((datum (begin (hashq-set! open object #t) (thunk))))
          (hashq-remove! open object)
          datum)))
  (define (by-shape object shape)
    (match shape
      (('vector _) (list->vector (map convert (vector->list object))))
      (((or 'record 'struct 'instance) (? pair? key))
       (comma `(record ,(key->name key)
                       ,@(append-map (match-lambda
                                       ((name . value)
                                        (list (symbol->keyword name) (convert value))))
                                     (object-slots object)))))
      (('table family (? symbol? equality))
       (comma `(,(if (eq? family 'guile) 'table family) ,equality
                ,@(map (match-lambda ((key . value) (list (convert key) (convert value))))
                       (object-slots object)))))
      (_ (if (%plain? object) (%plain object) (refuse object)))))
  (define (convert-list pair)
    (let loop ((rest pair) (items '()))
      (match rest
        (((? (lambda (item) (eq? item 'unquote))) . tail)
         (loop tail (cons (comma ''unquote) items)))
        ((item . tail) (loop tail (cons (convert item) items)))
        (tail (append-reverse! items (convert tail))))))
  (define (by-name? object)             ;a name says nothing of what play has changed
    (or (procedure? object)
        (not (or (array? object) (finite? most)
                 (and (object-key object) (holds-changes? object))))))
  (define (convert object)
    (cond ((scalar? object) object)
          ((begin (set! left (- left 1)) (negative? left)) '…)
          ((pair? object)
           (if (circular-list? object)
               (refuse object)
               (within object (lambda () (convert-list object)))))
          ((and (by-name? object) (object-key object)) => (compose comma key->name))
          (else (within object (lambda () (by-shape object (object-shape object)))))))
  (convert value))

(define (written->value datum)
  "Return a new value for DATUM."
  (define (key-of name)
    (match name
      (('@ . (and key (_ _))) key)
      ((? symbol?) (or (key-named name) (undefined name)))
      (_ (fail "expected a name, a record or a table after the comma, not ~s" name))))
  (define (undefined name)
    (fail "the game does not define `~a'" name))
  (define (filled shape slots)
    (let ((object (or (make-blank shape) (fail "the game can make no ~s" shape))))
      (with-writer untracked-writer
        (fill-object! object (if (eq? (car shape) 'table) shape (object-shape object))
                      slots))
      object))
  (define fields
    (match-lambda
      (() '())
      (((? keyword? keyword) value . rest)
       (acons (keyword->symbol keyword) (convert value) (fields rest)))
      (other (fail "expected a keyword and a value in a record, at ~s" other))))
  (define convert
    (match-lambda
      (('unquote ('quote datum)) (%plain datum))
      (('unquote ('missing (? string? text))) (fail "~a" text))
      (('unquote ('record name . rest))
       (let* ((key (key-of name))
              (type (or (key->type key) (undefined (second key)))))
         (filled (list (if (record-type? type) 'record 'instance) key) (fields rest))))
      (('unquote ((and family (or 'table 'srfi-69 'r6rs))
                  (and equality (or 'eq 'eqv 'equal 'string 'string-ci))
                  (keys values) ...))
       (filled (list 'table (if (eq? family 'table) 'guile family) equality)
               (map (lambda (key value) (cons (convert key) (convert value))) keys values)))
      (('unquote name) (let ((key (key-of name)))
                         (or (key->object key) (undefined (second key)))))
      ((head . tail) (let ((head (convert head))) (cons head (convert tail))))
      ((? vector? items) (list->vector (map convert (vector->list items))))
      (datum (if (scalar? datum) datum (%plain datum)))))
  (convert datum))

;;; A stored value is the spec (engine/guile/values.h) that a level or a slot has for one.

(define (datum->stored datum)
  (if (has-comma? datum) (%written datum) datum))

(define (value->stored value what)
  "Return the stored value for VALUE, which may be a spec.  WHAT names it in an error."
  (if (%written? value)
      value
      (datum->stored
       (value->written (if (%reference? value) (%referent value) value)
                       (lambda (part)
                         (fail "~a cannot be saved as text, which has no way to write ~s~a"
                               what part
                               (if (procedure? part)
                                   "; use a procedure that is defined at the top level"
                                   "")))))))

(define (stored->datum stored)
  (cond ((%written? stored) (%referent stored))
        ((has-comma? stored) (value->written stored identity))
        (else stored)))

(define (as-sent datum otherwise)
  "Return DATUM, which has specs in it, with a copy of each object that is plain, and for
any other what OTHERWISE returns."
  (let convert ((datum datum))
    (cond ((pair? datum) (let ((head (convert (car datum))))
                           (cons head (convert (cdr datum)))))
          ((or (scalar? datum) (not (%reference? datum)) (%written? datum)) datum)
          ((%plain? (%referent datum)) (%plain (%referent datum)))
          (else (otherwise (%referent datum))))))
