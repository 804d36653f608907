;;; Translating calls of Guile's own procedures to native code: those on numbers, booleans,
;;; symbols and lists.

(define-module (reprise internal compiler native data)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (reprise internal compiler native pass)
  #:use-module (reprise internal compiler native values)
  #:use-module (srfi srfi-1)
  #:export (as-float!
            as-entity!
            as-i32!
            calculate
            data-primitive))

(define (unsupported!)
  (bail! "C might not give the same as Scheme for these operands"))

(define (boolean tree)
  (bare 'bool tree))

;;; Conversions.  Each takes a bare value, and bails out if it does not fit.

(define (narrow! value bound)
  (if (and (eq? (value-kind value) 'integer) (> (value-bound value) bound))
      (compute! (bare 'integer (op 'narrow (value-tree value) bound) bound))
      value))

(define (as-float! value)
  (case (value-kind value)
    ((float ratio) (value-tree value))
    ((integer) (op '->float (value-tree value)))
    (else (bail! "it is not a number"))))

(define (as-i32! value)
  (case (value-kind value)
    ((integer float) (value-tree (compute! (bare 'integer (op 'i32 (value-tree value))))))
    (else (bail! "it is not a whole number"))))

(define (as-entity! value)
  "Return the tree of the entity VALUE, which is zero for #f."
  (let ((tree (value-tree value)))
    (case (value-kind value)
      ((entity false) #t)
      ((bool) (check! (op 'not tree)))
      ((integer) (check! (op 'i< 0 tree))
                 (check! (op 'i<= tree most-positive-fixnum)))
      (else (bail! "it is not an entity")))
    tree))

(define (as-number! value)
  (case (value-kind value)
    ((integer float ratio) value)
    ((entity) (check! (op 'true? (value-tree value)))
              (bare 'integer (value-tree value) most-positive-fixnum))
    (else (bail! "an operand is not a number"))))

;;; Arithmetic.

(define (value->typed value)
  (make-typed (value-tree value)
              (if (eq? (value-kind value) 'integer)
                  (value-bound value)
                  (value-kind value))))

(define (by-rule procedure operands)
  "Return the call of PROCEDURE on OPERANDS by a rule of arithmetic.scm, or #f."
  (and=> (apply-arithmetic procedure (map value->typed operands))
         (lambda (typed)
           (let* ((tree (typed-tree typed))
                  (value (match (typed-type typed)
                           ((? number? bound) (bare 'integer tree bound))
                           (kind (bare kind tree)))))
             (if (partial? tree) (compute! value) value)))))

(define (divide-integers a b)
  (let ((a (freeze! (narrow! a exact-in-a-double)))
        (b (freeze! (narrow! b exact-in-a-double))))
    (branch (value-tree (by-rule = (list (by-rule remainder (list a b)) (constant 0))))
            (lambda () (by-rule quotient (list a b)))
            (lambda () (bare 'ratio (op 'f/ (as-float! a) (as-float! b)))))))

(define (with-range-checks procedure operands)
  "Return the call of PROCEDURE on OPERANDS whose types no rule covers.  It checks at run
time that their values are ones that a rule does cover, and bails out if not."
  (define (narrowed bound)
    (by-rule procedure (map-in-order (lambda (value) (narrow! value bound)) operands)))
  (match (cons procedure (map value-kind operands))
    (((? (lambda (p) (eq? p /))) 'integer 'integer) (apply divide-integers operands))
    (((? (lambda (p) (memq p (list sin cos tan exp atan)))) 'integer)
     (check! (op 'true? (value-tree (car operands)))) ;of zero they are exact
     (by-rule procedure (list (bare 'float (as-float! (car operands))))))
    (_ (or (narrowed exact-in-a-double) (narrowed i32) (unsupported!)))))

(define (with-bare operands proceed)
  (match operands
    (() (proceed '()))
    ((value . rest)
     (dispatch value (lambda (value)
                       (with-bare rest (lambda (rest) (proceed (cons value rest)))))))))

(define (calculate procedure operands)
  "Return the value of PROCEDURE, which is `arithmetic?', on OPERANDS."
  (define source
    (and (every uniform? operands) (source-of-call procedure operands #:world-free? #t)))
  (define (at-run-time operands)
    (let ((numbers (map-in-order as-number! operands)))
      (or (by-rule procedure numbers)
          (and source (source-world-free? source) (world-free-argument 'uniform source))
          (with-range-checks procedure numbers))))
  (cond ((every (compose number? value-datum) operands)
         (constant (catch #t (source-thunk source) (lambda _ (bail! "it is an error")))))
        ((> (count (negate value-kind) operands) 3) (unsupported!))
        (else (with-source (with-bare operands at-run-time) source))))

(define (make-exact value)
  (case (value-kind value)
    ((integer ratio) value)
    ((float) (bare 'integer (as-i32! value) i32))
    (else (unsupported!))))

(define (shift value count)
  (match (value-datum count)
    ((and (? exact-integer? count) (= abs (? (lambda (size) (< size 62)))))
     (unless (eq? (value-kind value) 'integer)
       (unsupported!))
     (if (negative? count)
         (bare 'integer (op 'ishift (value-tree value) (- count)) (value-bound value))
         (calculate * (list value (constant (ash 1 count))))))
    (_ (unsupported!))))

;;; Equality.

(define (same a b)
  "Return `eqv?' of the bare values A and B, where `eq?' and `equal?' agree with it."
  (define (family value)
    (case (value-kind value)
      ((false bool entity symbol) 'maybe-false)
      (else (value-kind value))))
  (define (either? . kinds)
    (or (memq (value-kind a) kinds) (memq (value-kind b) kinds)))
  (cond ((or (either? 'other) (and (either? 'entity) (either? 'integer))) (unsupported!))
        ((not (eq? (family a) (family b))) (constant #f))
        ((either? 'float 'ratio 'list) (unsupported!))
        ((and (known? a) (known? b)) (constant (eqv? (value-datum a) (value-datum b))))
        ((eq? (value-kind a) (value-kind b))
         (boolean (op 'i= (value-tree a) (value-tree b))))
        (else (boolean (op 'not (op 'ior (value-tree a) (value-tree b)))))))

(define (equality a b)
  (with-bare (list a b)
             (match-lambda
               ((a b) (same (narrow! a most-positive-fixnum)
                            (narrow! b most-positive-fixnum))))))

(define (membership value items)
  "Return the translation of `memv'.  A true result can only be tested, not used as a list."
  (match (value-datum items)
    ((? (lambda (datum) (and (known? items) (list? datum) (<= (length datum) 64))) data)
     (let ((value (freeze! value)))
       (branch (fold (lambda (datum found)
                       (match (cons found (truth (equality value (constant datum))))
                         ((or (($ <const> _ #f) . tree) (tree . ($ <const> _ #f))) tree)
                         ((found . tree) (op 'ior found tree))))
                     (make-const #f #f) data)
               (const unspecified)
               (const (constant #f)))))
    (_ (bail! "the list is not a short constant"))))

(define (negation value)
  (match (truth value)
    (($ <const> _ true?) (constant (not true?)))
    (tree (boolean (op 'not tree)))))

;;; Lists.

(define (on-list proceed)
  (lambda (value)
    (dispatch value (lambda (value)
                      (unless (eq? (value-kind value) 'list)
                        (bail! "native code has no lists but those of spatial queries"))
                      (proceed (value-tree (freeze! value)))))))

(define (on-pair proceed)
  (on-list (lambda (list)
             (check! (op 'true? (op 'car list)))
             (proceed list))))

(define (constant-list . operands)
  (unless (every known? operands)
    (bail! "it makes a list"))
  (constant (map value-datum operands)))

(define primitives
  `((,not 1 ,negation)
    (,eq? 2 ,equality) (,eqv? 2 ,equality) (,equal? 2 ,equality)
    (,memq 2 ,membership) (,memv 2 ,membership)
    (,inexact->exact 1 ,(lambda (value) (dispatch value make-exact)))
    (,ash 2 ,(lambda (value count) (dispatch value (lambda (value) (shift value count)))))
    (,list #f ,constant-list)
    (,null? 1 ,(on-list (lambda (list) (boolean (op 'not (op 'car list))))))
    (,pair? 1 ,(on-list (lambda (list) (boolean (op 'true? (op 'car list))))))
    (,car 1 ,(on-pair (lambda (list) (bare 'entity (op 'car list)))))
    (,cdr 1 ,(on-pair (lambda (list) (compute! (bare 'list (op 'cdr list))))))))

(define (data-primitive procedure count)
  "Return what translates a call of PROCEDURE, given its COUNT operands, or #f."
  (match (assq procedure primitives)
    ((_ arity translate) (and (memv arity (list #f count)) translate))
    (#f (and (arithmetic? procedure)
             (lambda operands (calculate procedure operands))))))
