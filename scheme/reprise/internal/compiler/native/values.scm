;;; What the native pass knows of a Scheme value at compile time, and how C holds that
;;; value.
;;;
;;; A value has a list of the kinds that it may be.  If there is only one, the value is
;;; bare: a plain C number.  Otherwise it is boxed: a struct with a tag for the kind.
;;;
;;;   false     #f                        integer   exact, and at most its bound from zero
;;;   bool      #t or #f                  float     a flonum
;;;   entity    one, or zero for #f       ratio     a fraction, as the nearest double
;;;   symbol    its atom, or zero for #f  list      of entities: an array that a zero ends
;;;   other     anything else, of which C knows only that it is true

(define-module (reprise internal compiler native values)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (op
            make-value
            bare
            static
            unspecified
            value-kinds
            value-tree
            value-bound
            value-datum
            value-source
            value-kind
            known?
            with-tree
            with-datum
            with-source
            make-source
            source-key
            source-thunk
            source-safe?
            source-world-free?
            datum-kind
            datum-bound
            real-kind?
            join
            coerce
            of-kind
            truth))

(define all-kinds '(false bool entity symbol integer float ratio list other))

(define (op name . operands)
  "Return the tree of an operation.  Those OPERANDS that are no trees are constants."
  (make-primcall #f name
                 (map (lambda (operand)
                        (if (or (primcall? operand) (lexical-ref? operand) (const? operand))
                            operand
                            (make-const #f operand)))
                      operands)))

(define unknown (list 'unknown))

(define-immutable-record-type <value>
  (%make-value kinds tree bound datum source)
  value?
  (kinds value-kinds)
  (tree value-tree with-tree)           ;which has no effects, and cannot fail
  (bound value-bound)                   ;its greatest magnitude, if it is an integer
  (datum value-datum with-datum)        ;what it is known to be while compiling
  (source value-source with-source))    ;#f unless it is the same in every row

;; How Scheme can compute, before the loop, a value that is the same in every row.
(define-record-type <source>
  (make-source key thunk purity)
  source?
  (key source-key)                      ;nested lists, alike for sources of one value
  (thunk source-thunk)
  (purity source-purity))               ;`safe', `world-free' or `needs-world'

(define (source-safe? source)
  "Return true if SOURCE cannot fail."
  (eq? (source-purity source) 'safe))

(define (source-world-free? source)
  "Return true if SOURCE needs no world, and so may be computed on any thread."
  (not (eq? (source-purity source) 'needs-world)))

(define* (make-value kinds tree #:optional (bound largest-integer))
  (%make-value kinds tree bound unknown #f))

(define* (bare kind tree #:optional (bound largest-integer))
  (make-value (list kind) tree bound))

(define (value-kind value)
  "Return the kind of VALUE, or #f if it is boxed."
  (match (value-kinds value) ((kind) kind) (_ #f)))

(define (known? value)
  (not (eq? (value-datum value) unknown)))

(define (static datum)
  "Return a value that only the compiler has a use for, such as a procedure."
  (with-datum (bare 'other (make-const #f 0)) datum))

(define unspecified (bare 'other (make-const #f 0)))

(define (datum-kind datum)
  (match (value-type datum)
    ('any (cond ((and (symbol? datum) (symbol-interned? datum)) 'symbol)
                ((and (exact-integer? datum) (<= (abs datum) most-positive-fixnum))
                 'integer)
                (else 'other)))
    ((? number?) 'integer)
    (kind kind)))

(define (datum-bound datum)
  "Return a bound for DATUM and for the integers like it."
  (if (eqv? (value-type datum) i32) i32 most-positive-fixnum))

(define (join a b)
  "Return the kinds of a variable that holds values of the kinds A and of the kinds B."
  (match (filter (lambda (kind) (or (memq kind a) (memq kind b))) all-kinds)
    ((or ('false (and kind (or 'entity 'symbol))) (kind)) (list kind))
    (('false . rest) (cons 'bool (delq 'bool rest)))
    (kinds kinds)))

(define (real-kind? kind)
  (memq kind '(float ratio)))

(define (coerce value kinds)
  "Return the tree of VALUE for a variable of KINDS, which include its own."
  (match (cons (value-kinds value) kinds)
    (((kind) _ _ . _)
     (op (if (real-kind? kind) 'box-real 'box-whole)
         (if (eq? kind 'false) 'bool kind)
         (value-tree value)))
    (_ (value-tree value))))

(define (of-kind value kind)
  "Return what is in the box VALUE, for where that is known to be of KIND."
  (bare kind (op (if (real-kind? kind) 'unbox-real 'unbox-whole) (value-tree value))
        (value-bound value)))

(define (truth value)
  "Return a tree that is true unless VALUE is #f."
  (define (may-be-false? kind)
    (memq kind '(false bool entity symbol)))
  (cond ((known? value) (make-const #f (and (value-datum value) #t)))
        ((eq? (value-kind value) 'false) (make-const #f #f))
        ((not (any may-be-false? (value-kinds value))) (make-const #f #t))
        ((eq? (value-kind value) 'bool) (value-tree value))
        ((value-kind value) (op 'true? (value-tree value)))
        (else (op 'box-true? (value-tree value)))))
