;;; The table of Guile's procedures that native code does by itself.  select.scm uses it.
;;;
;;; An entry has a procedure; the type that Guile's own code gives in the cases that no
;;; overload covers; and its overloads.  An overload is
;;;
;;;   ((PATTERN ...) RESULT EXPRESSION [GUARD])
;;;
;;; where the operands that fit the patterns of select.scm are a, b and c.  The first that
;;; fits and whose guard holds must give just what Guile would, bit for bit.  A RESULT is a
;;; type, or `positive' for a flonum that is not negative, or a procedure that takes the
;;; operands and gives a pair of a type and a bound.  The guard of a fixnum is against
;;; overflow, and is left out where the bound rules that out.  Tests of a type, such as
;;; `pair?', are in a second table, `predicates'.

(define-module (reprise internal compiler primitives)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (primitives
            predicates
            folding?
            mutator?))

;;; Results.

(define (bounded combine)
  (lambda operands
    (let ((bound (apply combine (map value-bound operands))))
      (cons (type fixnum) (if (= bound counter-bound) (+ bound 1) bound)))))

(define (integer-sum a b)
  (let ((bounds (map value-bound (list a b))))
    (if (and (= (apply max bounds) counter-bound) (<= (apply min bounds) 64))
        (cons (type fixnum) counter-bound)
        ((bounded +) a b))))

(define (positive-value? value)
  (and (within? (value-type value) (type flonum)) (zero? (value-bound value))))

(define (flonum-if positive?)
  (cons (type flonum) (if positive? 0 fixnum-bound)))

(define (sum a b) (flonum-if (and (positive-value? a) (positive-value? b))))

(define (product a b)
  (flonum-if (or (eq? (value-code a) (value-code b))
                 (and (positive-value? a) (positive-value? b)))))

(define (bitwise a b) (* 2 (max a b 1)))

(define (part-of kinds)
  "Return the result of `car' or `cdr', which for a scratch pair is of KINDS."
  (lambda (pair)
    (cons (logior (if (overlaps? (value-type pair) (type scratch)) kinds 0)
                  (if (overlaps? (value-type pair) (type pair)) (type any) 0))
          fixnum-bound)))

;;; What Guile gives in other cases, by the types of the operands.

(define (some? kinds types) (any (lambda (t) (overlaps? t kinds)) types))
(define (all? kinds types) (every (lambda (t) (overlaps? t kinds)) types))
(define (provided test kinds) (if test kinds 0))

(define (real-result . types)
  (provided (all? (type real) types)
            (logior (provided (some? (type flonum) types) (type flonum))
                    (provided (all? (type rational) types) (type fixnum exact)))))

(define (number-result . types)
  (logior (apply real-result types)
          (provided (and (all? (type number) types) (some? (type complex) types))
                    (type complex))))

(define (product-result a b)            ;one times anything is that thing
  (logior (number-result a b)
          (provided (overlaps? a (type fixnum)) (without b (type number)))
          (provided (overlaps? b (type fixnum)) (without a (type number)))))

(define (function-result t)
  (logior (provided (overlaps? t (type real)) (type flonum))
          (provided (overlaps? t (type rational)) (type fixnum exact))
          (provided (overlaps? t (type complex)) (type flonum complex))))

(define (partial-result t)
  (logior (function-result t) (type complex)))

(define (coordinate-result t)
  (logior (real-result t) (type fixnum)))

(define any-number (const (type fixnum exact flonum complex)))
(define any-exact (const (type fixnum exact)))
(define any-boolean (const (type boolean)))
(define anything (const (type any)))
(define an-error (const (type)))

;;; The table.

(define boolean (type boolean))
(define flonum (type flonum))
(define complex (type complex))
(define object (type any))
(define nothing (type object))

;; Where the processor has a fused multiply-add, libguile may have been built to use it.
;; Then the two products in this square are rounded differently, and do not cancel.
(define fused?
  (let* ((x (+ 1.0 (expt 2.0 -27)))
         (z (make-rectangular x x)))
    (not (zero? (real-part (* z z))))))

(define (comparison procedure operator . more)
  `(,procedure ,any-boolean
               ((int int) ,boolean (,operator a b))
               ((small small) ,boolean (,operator a b))
               ,@more))

(define (extremum procedure of-integers of-floats)
  `(,procedure ,real-result
               ((int int) ,(bounded max) (,of-integers a b))
               ((float small) ,flonum (,of-floats a b))
               ((small float) ,flonum (,of-floats a b))))

(define (rounding procedure name)
  `(,procedure ,real-result ((int) ,(bounded identity) a) ((float) ,flonum (,name a))))

(define (division procedure name bound)
  `(,procedure ,real-result
               ((int divisor) ,(bounded bound) (,name a b) (rp_fits (,name a b)))))

(define (function procedure name)
  `(,procedure ,function-result ((nonzero) ,flonum (,name a))))

(define (bit-operation procedure name)
  `(,procedure ,any-exact ((int int) ,(bounded bitwise) (,name a b))))

(define (element getter setter size name result pattern fits)
  `((,getter ,an-error
             ((object int) ,result (,(symbol-append 'rp_load_ name) a b)
              (rp_has_bytes a b ,size)))
    (,setter ,anything
             ((object int ,pattern) ,nothing (,(symbol-append 'rp_store_ name) a b c)
              (&& (rp_has_mutable_bytes a b ,size) ,fits)))))

(define (identity-overloads pattern)
  `(((,pattern tag) ,boolean (== a b))
    ((tag ,pattern) ,boolean (== a b))
    ((float float) ,boolean (rp_same_flonum a b))))

(define primitives
  `((,+ ,number-result
        ((int int) ,integer-sum (+ a b) (rp_fits (+ a b)))
        ((float real) ,sum (+ a b))
        ((real float) ,sum (+ a b))
        ((vec vec) ,complex (rp_make_vec (+ (rp_x a) (rp_x b)) (+ (rp_y a) (rp_y b))))
        ((vec real) ,complex (rp_make_vec (+ (rp_x a) b) (rp_y a)))
        ((real vec) ,complex (rp_make_vec (+ a (rp_x b)) (rp_y b))))
    (,- ,number-result
        ((int int) ,integer-sum (- a b) (rp_fits (- a b)))
        ((float real) ,flonum (- a b))
        ((0 float) ,flonum (- b))       ;(- 0 0.0) is -0.0
        ((real float) ,flonum (- a b))
        ((vec vec) ,complex (rp_make_vec (- (rp_x a) (rp_x b)) (- (rp_y a) (rp_y b))))
        ((vec real) ,complex (rp_make_vec (- (rp_x a) b) (rp_y a)))
        ((0 vec) ,complex (rp_make_vec (- (rp_x b)) (- (rp_y b))))
        ((real vec) ,complex (rp_make_vec (- a (rp_x b)) (- (rp_y b)))))
    (,* ,product-result
        ((int int) ,(bounded *) (* a b) (rp_product_fits a b))
        ((float real) ,product (* a b))
        ((real float) ,product (* a b))
        ((vec real) ,complex (rp_scale a b))
        ((real vec) ,complex (rp_scale b a))
        ,@(if fused? '() `(((vec vec) ,complex (rp_vec_product a b)))))
    (,/ ,number-result
        ((real float) ,flonum (/ a b))
        ((float nonzero) ,flonum (/ a b))
        ((int divisor) ,(lambda (a b) (cons (type fixnum ratio) fixnum-bound))
         (rp_divide a b) (&& (rp_is_small a) (rp_is_small b)))
        ((vec nonzero) ,complex (rp_make_vec (/ (rp_x a) b) (/ (rp_y a) b))))
    ,(comparison < '<)
    ,(comparison <= '<=)
    ,(comparison = '==
                 `((vec vec) ,boolean (& (== (rp_x a) (rp_x b)) (== (rp_y a) (rp_y b))))
                 `((vec small) ,boolean (& (== (rp_x a) b) (== (rp_y a) 0))))
    ,(extremum min 'rp_lesser 'rp_least)
    ,(extremum max 'rp_greater 'rp_most)
    ,(rounding floor '__builtin_floor)
    ,(rounding ceiling '__builtin_ceil)
    ,(rounding truncate '__builtin_trunc)
    ,(rounding round 'scm_c_round)
    ,(division quotient '/ (lambda (a b) a))
    ,(division remainder '% min)
    ,(division modulo 'rp_modulo (lambda (a b) b))
    ,(division floor-remainder 'rp_modulo (lambda (a b) b))
    ,(division floor-quotient 'rp_floor_quotient (lambda (a b) a))
    ,(division ceiling-quotient 'rp_ceiling_quotient (lambda (a b) a))
    (,abs ,real-result
          ((int) ,(bounded identity) (__builtin_labs a) (rp_fits (- a)))
          ((float) positive (__builtin_fabs a)))
    (,magnitude ,real-result
                ((int) ,(bounded identity) (__builtin_labs a) (rp_fits (- a)))
                ((float) positive (__builtin_fabs a))
                ((vec) positive (rp_hypot system-math? (rp_x a) (rp_y a))))
    (,angle ,(const (type fixnum flonum))
            ((vec) ,flonum (atan2 (rp_y a) (rp_x a)))
            ((real) ,flonum (atan2 0.0 a) (== a a))) ;Guile goes by the sign of a NaN
    (,real-part ,real-result
                ((vec) ,flonum (rp_x a)) ((float) ,flonum a) ((int) ,(bounded identity) a))
    (,imag-part ,coordinate-result ((vec) ,flonum (rp_y a)) ((real) ,(bounded (const 0)) 0))
    (,make-rectangular ,any-number ((real nonzero) ,complex (rp_make_vec a b)))
    (,make-polar ,any-number ((nonzero nonzero) ,complex (rp_polar a b)))
    (,exact->inexact ,(lambda (t) (provided (overlaps? t (type exact)) flonum))
                     ((real) ,flonum a) ((vec) ,complex a))
    (,inexact->exact ,any-exact
                     ((int) ,(bounded identity) a)
                     ((float) ,(type fixnum) (rp_whole a) (rp_is_whole a 1e18)))
    (,sqrt ,partial-result
           ((positive) positive (__builtin_sqrt a))
           ((float) positive (__builtin_sqrt a) (! (< a 0))))
    ,(function sin 'sin)
    ,(function cos 'cos)
    ,(function tan 'tan)
    ,(function exp 'exp)
    (,atan ,any-number ((nonzero) ,flonum (atan a)) ((real real) ,flonum (atan2 a b)))
    (,log ,partial-result ((float) ,flonum (log a) (> a 0)))
    (,asin ,partial-result ((float) ,flonum (asin a) (<= (__builtin_fabs a) 1)))
    (,acos ,partial-result ((float) ,flonum (acos a) (<= (__builtin_fabs a) 1)))
    (,expt ,any-number                  ;Guile multiplies where the power is whole
           ((float 2) positive (* a a))
           ((int 2) ,(bounded (lambda (a _) (* a a))) (* a a) (rp_product_fits a a))
           ((float float) ,flonum (pow a b) (&& (> a 0) (!= b (__builtin_floor b)))))
    ,(bit-operation logand '&)
    ,(bit-operation logior 'bit-or)
    ,(bit-operation logxor '^)
    (,logtest ,any-boolean ((int int) ,boolean (!= (& a b) 0)))
    (,ash ,any-exact ((int int) ,(type fixnum) (rp_shift a b) (rp_shift_fits a b)))
    (,even? ,any-boolean ((int) ,boolean (== (& a 1) 0)))
    (,odd? ,any-boolean ((int) ,boolean (!= (& a 1) 0)))
    (,finite? ,any-boolean ((real) ,boolean (__builtin_isfinite a)))
    (,nan? ,any-boolean ((real) ,boolean (!= a a)))

    (,eq? ,any-boolean ,@(identity-overloads 'boxed))
    (,eqv? ,any-boolean ,@(identity-overloads 'unique))
    (,equal? ,anything ,@(identity-overloads 'atom))

    (,cons ,an-error ((word word) ,(type pair) (rp_cons cx a b)))
    (,car ,an-error ((pair) ,(part-of (type fixnum)) (rp_slot a 0)))
    (,cdr ,an-error ((pair) ,(part-of (type scratch null)) (rp_slot a 1)))
    (,list? ,an-error
            ((scratch-list) ,boolean 1) ((tag) ,boolean (>= (rp_length a) 0)))
    (,length ,an-error ((tag) ,(type fixnum) (rp_length a) (>= (rp_length a) 0)))
    (,set-car! ,anything ((pair word) ,nothing (rp_set_slot a 0 b) (rp_is_mutable cx a)))
    (,set-cdr! ,anything ((pair word) ,nothing (rp_set_slot a 1 b) (rp_is_mutable cx a)))
    (,vector-length ,an-error
                    ((object) ,(lambda (_) (cons (type fixnum) (expt 2 48)))
                     (rp_vector_length a) (rp_is_vector a)))
    (,vector-ref ,an-error
                 ((object int) ,object (rp_slot a (+ b 1)) (rp_has_element a b)))
    (,vector-set! ,anything
                  ((object int word) ,nothing (rp_set_slot a (+ b 1) c)
                   (rp_has_mutable_element a b)))
    (,variable-ref ,an-error ((object) ,object (rp_slot a 1) (rp_is_bound_variable a)))
    (,struct-vtable ,an-error ((object) ,(type object) (rp_vtable a) (rp_is_struct a)))
    (,struct-ref ,anything ((object int) ,object (rp_slot a (+ b 1)) (rp_has_field a b)))
    (,struct-set! ,anything
                  ((object int word) ,nothing (rp_set_slot a (+ b 1) c) (rp_has_field a b)))
    ,@(element bytevector-u8-ref bytevector-u8-set! 1 'u8 (bounded (const 255))
               'int '(== c (& c 255)))
    ,@(element bytevector-s32-native-ref bytevector-s32-native-set! 4 's32
               (bounded (const i32-bound)) 'int '(rp_is_i32 c))
    ,@(element bytevector-ieee-single-native-ref bytevector-ieee-single-native-set! 4 'f32
               flonum 'real 1)
    ,@(element bytevector-ieee-double-native-ref bytevector-ieee-double-native-set! 8 'f64
               flonum 'real 1)))

;; Each has a type of which it is true, one of which it may be, and the test for that one.
(define predicates
  `((,not ,(type false)) (,boolean? ,(type boolean)) (,null? ,(type null))
    (,pair? ,(type cons)) (,symbol? ,(type symbol)) (,number? ,(type number))
    (,complex? ,(type number)) (,real? ,(type real))
    (,exact-integer? ,(type fixnum) ,(type exact) rp_is_bignum)
    (,vector? ,(type) ,(type object) rp_is_vector)
    (,struct? ,(type) ,(type object) rp_is_struct)
    (,string? ,(type) ,(type object) rp_is_string)))

(define (folding? procedure)
  "Return true if PROCEDURE takes more than two operands, from the left."
  (memq procedure (list + - * / min max logand logior logxor)))

(define (mutator? procedure)
  (string-suffix? "!" (symbol->string (procedure-name procedure))))
