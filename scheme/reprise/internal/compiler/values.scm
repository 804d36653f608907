;;; What the compiler knows of a Scheme value; converting between its representations; and
;;; the joins of control flow, where several values become one.

(define-module (reprise internal compiler values)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-value
            value-type
            value-code
            value-bound
            value-datum
            value-cursor
            with-cursor
            known?
            known-value
            same?
            unspecified
            compute!
            virtual
            virtual-content
            real!
            call-on-last-use
            tag-of
            word!
            as-type
            kept!
            kept-any!
            type-test
            all-of
            narrow!
            truth
            tuple
            join-arms!
            branch))

(define unknown (list 'unknown))

(define-immutable-record-type <value>
  (%make-value type code bound datum cursor)
  value?
  (type value-type with-type)
  (code value-code)                     ;an expression that is cheap, and never changes
  (bound value-bound)                   ;of a fixnum; for a flonum, 0 if it is not negative
  (datum value-datum)                   ;what it is known to be
  (cursor value-cursor with-cursor))    ;for an entity, where it is known to be; or #f

;; The datum of an object that is made only if something needs it to be real.
(define-record-type <virtual>
  (make-virtual kind content realize)
  virtual?
  (kind virtual-kind)                   ;`closure', `list', `values' or `part'
  (content %virtual-content)
  (realize virtual-realize))            ;a thunk

(define* (make-value type code #:optional (bound fixnum-bound))
  (%make-value type code bound unknown #f))

(define (known? value)
  (not (or (eq? (value-datum value) unknown) (virtual? (value-datum value)))))

(define (known-value datum)
  (let ((t (datum-type datum)))
    (%make-value t
                 (case (representation t)
                   ((bool) (if datum 1 0))
                   ((long double) datum)
                   ((vec) `(rp_make_vec ,(real-part datum) ,(imag-part datum)))
                   (else (cond ((eq? datum '()) '(rp_null))
                               ((unspecified? datum) '(rp_unspecified))
                               (else `(constant ,datum)))))
                 (case (representation t)
                   ((long) (abs datum))
                   ((double) (if (negative? datum) fixnum-bound 0))
                   (else fixnum-bound))
                 datum #f)))

(define unspecified (known-value *unspecified*))

(define* (compute! type expression #:optional (bound fixnum-bound) (name 't))
  "Emit EXPRESSION, and return its value."
  (let ((variable (new-variable name type)))
    (emit! 'set variable expression)
    (make-value type variable bound)))

;;; Virtual values.

(define (virtual type kind content realize)
  (%make-value type #f fixnum-bound (make-virtual kind content realize) #f))

(define (virtual-content value kind)
  "Return the content of VALUE if it is virtual and of KIND, or else #f."
  (match (value-datum value)
    (($ <virtual> (? (lambda (other) (eq? other kind))) content) content)
    (_ #f)))

(define (real! value)
  (match (value-datum value)
    ((? virtual? virtual) (needs-routine!) ((virtual-realize virtual)))
    (_ value)))

;; While this is true, values are wanted for an error, or for a primitive that does not keep
;; them.  So a copy will do, and what they are copies of need not be allocated.
(define last-use? (make-parameter #f))

(define* (call-on-last-use thunk #:optional otherwise)
  "Call THUNK with `last-use?' true.  Or with OTHERWISE, call one or the other, by that."
  (cond ((not otherwise) (parameterize ((last-use? #t)) (thunk)))
        ((last-use?) (thunk))
        (else (otherwise))))

;;; Conversions.

(define (tag-of value)
  "Return an expression for the word of VALUE, or for the mark of its unboxed number."
  (let ((code (value-code value)))
    (case (representation (value-type value))
      ((bool) `(rp_bool ,code))
      ((long) `(rp_fixnum ,code))
      ((word) code)
      (else `(rp_tag ,(as-type value (type unboxed any)))))))

(define (word! value)
  "Return an expression for VALUE as Guile has it, which may then be kept."
  (let* ((value (real! value))
         (t (value-type value))
         (word (cond ((memq (representation t) '(bool long word)) (tag-of value))
                     ((known? value) `(constant ,(value-datum value)))
                     (else (needs-routine!)
                           `(rp_boxed cx ,(as-type value (type unboxed any)))))))
    (if (overlaps? t (type scratch))
        (call-on-last-use (lambda () `(rp_copy_list cx ,word))
                          (lambda () (learn! (root-path) 'lists-escape? #t) word))
        word)))

(define (as-type value to)
  "Return an expression for VALUE in the representation of the type TO, which includes it."
  (define code (value-code value))
  (match (cons (representation (value-type value)) (representation to))
    (('double . 'any) `(rp_any_flonum ,code))
    (('vec . 'any) `(rp_any_vec ,code))
    (((or 'bool 'long 'word) . 'any)
     `(,(if (overlaps? (value-type value) (type flonum complex)) 'rp_unbox 'rp_any_word)
       ,(tag-of value)))
    ((_ . 'word) (tag-of value))
    (_ code)))

(define (kept! value)
  "Return VALUE, made real, for where it may outlast the scratch area."
  (let ((value (real! value)))
    (when (overlaps? (value-type value) (type scratch))
      (word! value))
    value))

(define (kept-any! value)
  (as-type (kept! value) (type unboxed any)))

(define (joining operator unit tests)
  (let ((tests (delete unit tests)))
    (cond ((null? tests) unit)
          ((memq (not unit) tests) (not unit))
          (else (reduce (lambda (test others) (list operator others test)) unit tests)))))

;; A test is an expression, or a boolean if it is known.
(define (all-of . tests) (joining '&& #t tests))

(define (type-test value wanted)
  "Return a test for whether VALUE is of the type WANTED."
  (define t (kinds-of (value-type value)))
  (define any? (eq? (representation (value-type value)) 'any))
  (define (test-kind kind)
    (case kind
      ((flonum complex ratio)
       (if any?
           `(,(symbol-append 'rp_holds_ kind) ,(value-code value))
           `(,(symbol-append 'rp_is_ kind) ,(value-code value))))
      ((scratch) (test-kind 'pair))
      (else `(,(symbol-append 'rp_is_ kind) ,(tag-of value)))))
  (define (test-for kinds)
    (joining 'or #f (delete-duplicates (map test-kind (type->list kinds)))))
  (cond ((within? t wanted) #t)
        ((not (overlaps? t wanted)) #f)
        ((overlaps? (logand t wanted) (type object)) `(! ,(test-for (without t wanted))))
        (else (test-for (logand t wanted)))))

(define (narrow! value to)
  "Return VALUE for where it is known to be of the type TO."
  (let* ((from (value-type value))
         (to (logand from (logior to (type unboxed))))
         (code (value-code value)))
    (define (converted expression)
      (with-cursor (compute! to expression (value-bound value)) (value-cursor value)))
    (match (cons (representation from) (representation to))
      ((? (lambda (pair) (eq? (car pair) (cdr pair)))) (with-type value to))
      ((_ . 'bool) (converted `(! (rp_is_false ,(tag-of value)))))
      ((_ . 'long) (converted `(rp_fixnum_value ,(tag-of value))))
      (('word . 'double) (converted `(rp_flonum_value ,code)))
      (('word . 'vec) (converted `(rp_complex_value ,code)))
      (('any . 'double) (converted `(rp_held_flonum ,code)))
      (('any . 'vec) (converted `(rp_held_vec ,code)))
      (('any . 'word) (converted (tag-of value))))))

(define (truth value)
  "Return a test for whether VALUE is true."
  (match (type-test value (type false))
    ((? boolean? false?) (not false?))
    (test (if (eq? (representation (value-type value)) 'bool)
              (value-code value)
              `(! ,test)))))

;;; Joins.

(define (tuple items)
  "Return a value that stands for all of ITEMS, as `values' gives them."
  (match items
    ((one) one)
    (_ (virtual (type values) 'values items
                (lambda ()
                  (compute! (type any values)
                            `(rp_values cx ,(length items)
                                        (words ,@(map-in-order word! items)))))))))

(define (same? a b)
  (or (eq? a b) (and (known? a) (eqv? (value-datum a) (value-datum b)))))

(define (merge-values! holes all)
  (define (add! hole thunk)
    (let ((inner (list 'begin)))
      (set-cdr! hole (append (cdr hole) (list inner)))
      (fill! inner thunk)))
  (define tuples (map (lambda (value) (virtual-content value 'values)) all))
  (cond ((every (lambda (value) (same? value (car all))) all) (car all))
        ((and (every identity tuples) (apply = (map length tuples)))
         (tuple (map-in-order (lambda (items) (merge-values! holes items))
                              (apply zip tuples))))
        (else
         (let* ((all (map-in-order (lambda (hole value)
                                     (add! hole (lambda () (real! value))))
                                   holes all))
                (t (reduce join #f (map value-type all)))
                (result (new-variable 't t)))
           (for-each (lambda (hole value)
                       (add! hole (lambda () (emit! 'set result (as-type value t)))))
                     holes all)
           (make-value t result
                       (apply max 0 (filter-map (lambda (value)
                                                  (and (overlaps? (value-type value)
                                                                  (type fixnum flonum))
                                                       (value-bound value)))
                                                all)))))))

(define (join-arms! arms)
  "Return the value after ARMS have joined.  Each is a pair of a hole at its end and of its
value there, or else #f if it is a dead end."
  (match (filter identity arms)
    (() (dead-end!))
    (((holes . all) ...) (merge-values! holes all))))

(define (branch test then else)
  "Return the value of the thunk THEN where TEST is true, and otherwise that of ELSE."
  (define (arm thunk)
    (capture (lambda () (let ((value (thunk))) (cons (hole!) value)))))
  (match test
    (#t (then))
    (#f (else))
    (_ (receive (then-statements then) (arm then)
         (receive (else-statements else) (arm else)
           (emit! 'if test then-statements else-statements)
           (join-arms! (list then else)))))))
