;;; Types, and how C holds a value of each.
;;;
;;; A type is a set of kinds, as a mask.  It decides the value's representation:
;;;
;;;   flonum alone      double        fixnum alone      long
;;;   complex alone     vec           booleans alone    bool
;;;   anything else     a word, which is the object as Guile has it; or with the flag
;;;                     `unboxed', an any, which holds numbers without allocating them
;;;
;;; engine/guile/words.h has the C for these.

(define-module (reprise internal compiler types)
  #:use-module (srfi srfi-1)
  #:export (type
            kinds-of
            type->list
            join
            within?
            overlaps?
            without
            representation
            datum-type
            i32-bound
            counter-bound
            fixnum-bound
            widen-bound))

(eval-when (expand load eval)
  (define kinds
    '(false true fixnum flonum complex null pair symbol
      exact                             ;any other exact number
      ratio                             ;one of two small integers, which is never boxed
      scratch                           ;a pair of the scratch area, which must not be kept
      object                            ;anything else
      unboxed                           ;these two are flags
      values))                          ;it may be several values, or none

  (define groups
    '((boolean false true)
      (rational fixnum exact ratio)
      (real rational flonum)
      (number real complex)
      (entity fixnum false)
      (cons pair scratch)
      (any boolean fixnum flonum complex null pair symbol exact object)))

  (define (names->type names)
    (fold (lambda (name type)
            (logior type (if (memq name kinds)
                             (ash 1 (list-index (lambda (kind) (eq? kind name)) kinds))
                             (names->type (cdr (assq name groups))))))
          0 names)))

(define-syntax type
  (lambda (form)
    "(type name ...) is the type of those kinds and groups of kinds."
    (names->type (cdr (syntax->datum form)))))

(define (type->list type)
  (filter (lambda (kind) (logtest type (names->type (list kind)))) kinds))

(define (kinds-of t)
  (logand t (lognot (type unboxed))))

(define (within? a b)
  (zero? (logand (kinds-of a) (lognot b))))

(define (overlaps? a b)
  (logtest (kinds-of a) b))

(define (without a b)
  (logand a (lognot b)))

(define (representation t)
  (cond ((within? t (type boolean)) 'bool)
        ((within? t (type fixnum)) 'long)
        ((within? t (type flonum)) 'double)
        ((within? t (type complex)) 'vec)
        ((or (overlaps? t (type ratio))
             (and (logtest t (type unboxed)) (overlaps? t (type flonum complex))))
         'any)
        (else 'word)))

(define (join a b)
  "Return the type of a variable that holds values of the types A and B."
  (define (bare? t) (memq (representation t) '(double vec)))
  (logior a b (if (or (bare? a) (bare? b)) (type unboxed) 0)))

(define (datum-type datum)
  (cond ((eq? datum #f) (type false))
        ((eq? datum #t) (type true))
        ((eq? datum '()) (type null))
        ((eq? datum #nil) (type false null))
        ((pair? datum) (type pair))
        ((symbol? datum) (type symbol))
        ((exact-integer? datum)
         (if (<= most-negative-fixnum datum most-positive-fixnum)
             (type fixnum)
             (type exact)))
        ((not (number? datum)) (type object))
        ((not (real? datum)) (type complex))
        ((inexact? datum) (type flonum))
        (else (type exact))))

;;; A fixnum also has a bound on its magnitude, by which most sums need no check.

(define i32-bound (expt 2 31))
(define fixnum-bound (expt 2 61))

;; That of a loop's counter.  It starts below half of this, and its steps are too small to
;; take it further in any time that a tick could be given.
(define counter-bound (expt 2 53))

(define (widen-bound bound)
  "Return the bound for a variable that is given BOUND and may change again."
  (cond ((<= bound i32-bound) i32-bound)
        ((or (<= (* 2 bound) counter-bound) (= bound counter-bound)) counter-bound)
        (else fixnum-bound)))
