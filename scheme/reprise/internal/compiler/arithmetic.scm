;;; Type rules for Scheme's arithmetic, shared by the unboxed and the native tier.
;;;
;;; The reference is what Guile's own procedures do with boxed numbers.  Each
;;; rule here gives operations on doubles and machine integers that are equal
;;; to that for every value of its operands' types, or else gives #f.  The
;;; operations are Tree-IL primcalls that both back ends know:
;;;
;;;   on floats     f+ f- f* f/ fneg fabs fmin fmax f< f<= f=
;;;                 ffloor fceiling fround ftruncate fsin fcos ftan fatan fexp
;;;   on integers   i+ i- i* iabs imin imax iquotient iremainder imodulo i< i<= i=
;;;   on booleans   not
;;;   on both       ->float      an exact number, or a mixed one, as a float
;;;                 widen        an integer as a mixed number
;;;                 i-f          an integer less a float: (- 0 0.0) is -0.0
;;;                 f/i          a float over an integer: (/ x 0) is an error
;;;   native only   fsqrt flog fasin facos fatan2 fexpt, which give up where
;;;                 Guile's answer would not be the C library's; iand ior ixor

(define-module (reprise internal compiler arithmetic)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-typed
            typed-tree
            typed-type
            i32
            exact-in-a-double
            largest-integer
            value-type
            as-float
            merge-branches
            arithmetic?
            native-only?
            partial?
            apply-arithmetic))

;; A type is one of:
;;   float     a flonum
;;   N         an exact integer whose magnitude is at most the number N
;;   ratio     an exact fraction, held as the nearest double
;;   mixed     a flonum or an exact integer that a double holds, held as one
;;   bool      #t or #f
;;   any       nothing is known
(define-record-type <typed>
  (make-typed tree type)
  typed?
  (tree typed-tree)
  (type typed-type))

(define i32 (expt 2 31))
(define exact-in-a-double (expt 2 53))
(define largest-integer (expt 2 62))

(define (value-type value)
  "Return the type of VALUE, in such a way that values like it have the same."
  (cond ((boolean? value) 'bool)
        ((not (real? value)) 'any)
        ((inexact? value) 'float)
        ((integer? value) (if (<= (abs value) i32) i32 'any))
        ((< (max (abs (numerator value)) (denominator value)) exact-in-a-double) 'ratio)
        (else 'any)))

(define (float? x) (eq? (typed-type x) 'float))
(define (int? x) (number? (typed-type x)))
(define (mixed? x) (eq? (typed-type x) 'mixed))
(define (ratio? x) (eq? (typed-type x) 'ratio))
(define (bool? x) (eq? (typed-type x) 'bool))
(define (small-int? x) (and (int? x) (<= (typed-type x) exact-in-a-double)))

(define (exactly-float? x)
  (or (float? x) (mixed? x) (small-int? x)))

(define (operation name type . operands)
  (make-typed (make-primcall #f name (map typed-tree operands)) type))

(define (as-float x)
  "Return X as a float, as Guile converts it when it meets one, or #f."
  (cond ((float? x) x)
        ((not (or (exactly-float? x) (ratio? x))) #f)
        ((const? (typed-tree x))
         (make-typed (make-const #f (exact->inexact (const-exp (typed-tree x)))) 'float))
        (else (operation '->float 'float x))))

(define (merge-branches test then else)
  "Return the conditional of the tree TEST and the typed THEN and ELSE."
  (define (merged type then else)
    (make-typed (make-conditional #f test (typed-tree then) (typed-tree else)) type))
  (define (widened x)
    (if (int? x) (operation 'widen 'mixed x) x))
  (cond ((and (int? then) (int? else))
         (merged (max (typed-type then) (typed-type else)) then else))
        ((eq? (typed-type then) (typed-type else))
         (merged (typed-type then) then else))
        ((and (exactly-float? then) (exactly-float? else))
         (merged 'mixed (widened then) (widened else)))
        (#t (merged 'any then else))))

;;; Rules.

(define (on-floats name)
  "Return the rule for the operation NAME where at least one operand is a float."
  (lambda operands
    (let ((floats (map as-float operands)))
      (and (any float? operands)
           (every identity floats)
           (apply operation name 'float floats)))))

(define (on-integers name bound)
  "Return the rule for the operation NAME on integers.  BOUND gives the greatest magnitude
of the result from those of the operands."
  (lambda operands
    (and (every int? operands)
         (let ((bound (apply bound (map typed-type operands))))
           (and (<= bound largest-integer)
                (apply operation name bound operands))))))

(define (either . rules)
  (lambda operands
    (any (lambda (rule) (apply rule operands)) rules)))

(define (comparing float-name integer-name)
  (lambda (a b)
    (cond ((and (int? a) (int? b)) (operation integer-name 'bool a b))
          ((and (exactly-float? a) (exactly-float? b))
           (operation float-name 'bool (as-float a) (as-float b)))
          (else #f))))

(define (choosing float-name integer-name)
  (either (on-integers integer-name max)
          (lambda (a b)
            (and (exactly-float? a) (exactly-float? b) ((on-floats float-name) a b)))))

(define (rounding name)
  (either (lambda (x) (and (int? x) x)) (on-floats name)))

(define add (either (on-integers 'i+ +) (on-floats 'f+)))
(define multiply (either (on-integers 'i* *) (on-floats 'f*)))

(define subtract
  (either (on-integers 'i- +)
          (lambda (a b)
            (cond ((and (eqv? (typed-type a) 0) (const? (typed-tree a)) (float? b))
                   (operation 'fneg 'float b))
                  ((and (small-int? a) (float? b)) (operation 'i-f 'float a b))
                  ((mixed? a) #f)
                  (else ((on-floats 'f-) a b))))))

(define (divide a b)
  (cond ((and (float? a) (small-int? b)) (operation 'f/i 'float a b))
        ((mixed? b) #f)
        (else ((on-floats 'f/) a b))))

(define (negation x)
  (and (bool? x) (operation 'not 'bool x)))

(define (only-floats name)
  (lambda operands
    (and (every float? operands) (apply operation name 'float operands))))

(define less (comparing 'f< 'i<))
(define at-most (comparing 'f<= 'i<=))
(define equal (comparing 'f= 'i=))

(define (unary rule)
  (match-lambda ((x) (rule x)) (_ #f)))

(define (binary rule)
  (match-lambda ((a b) (rule a b)) (_ #f)))

(define (folding rule)
  (match-lambda
    ((x . (and rest (_ . _)))
     (fold (lambda (next result) (and result (rule result next))) x rest))
    (_ #f)))

(define (bind operands proceed)
  "Evaluate OPERANDS in order, and give PROCEED variables that hold them."
  (let* ((symbols (map (lambda (_) (gensym "t")) operands))
         (result (proceed (map (lambda (symbol x)
                                 (make-typed (make-lexical-ref #f 't symbol)
                                             (typed-type x)))
                               symbols operands))))
    (and result
         (make-typed (fold-right (lambda (symbol x body)
                                   (make-let #f '(t) (list symbol) (list (typed-tree x))
                                             body))
                                 (typed-tree result) symbols operands)
                     (typed-type result)))))

(define (simple? x)
  (match (typed-tree x)
    ((or ($ <const>) ($ <lexical-ref>) ($ <primcall> _ 'argument)) #t)
    (_ #f)))

(define (flipped rule)
  (lambda (a b)
    (if (or (simple? a) (simple? b))
        (rule b a)
        (bind (list a b) (lambda (operands) (apply rule (reverse operands)))))))

;; By procedure, the rules that both tiers use.  Each takes a list of typed operands.
(define common-rules
  `((,+ . ,(binary add))
    (,* . ,(binary multiply))
    (,- . ,(binary subtract))
    (,/ . ,(binary divide))
    (,min . ,(folding (choosing 'fmin 'imin)))
    (,max . ,(folding (choosing 'fmax 'imax)))
    (,abs . ,(unary (either (on-integers 'iabs identity) (on-floats 'fabs))))
    (,quotient . ,(binary (on-integers 'iquotient (lambda (a b) a))))
    (,remainder . ,(binary (on-integers 'iremainder min)))
    (,modulo . ,(binary (on-integers 'imodulo (lambda (a b) b))))
    (,floor . ,(unary (rounding 'ffloor)))
    (,ceiling . ,(unary (rounding 'fceiling)))
    (,round . ,(unary (rounding 'fround)))
    (,truncate . ,(unary (rounding 'ftruncate)))
    (,exact->inexact . ,(unary as-float))
    (,sin . ,(unary (on-floats 'fsin)))
    (,cos . ,(unary (on-floats 'fcos)))
    (,tan . ,(unary (on-floats 'ftan)))
    (,exp . ,(unary (on-floats 'fexp)))
    (,< . ,(binary less))
    (,> . ,(binary (flipped less)))
    (,<= . ,(binary at-most))
    (,>= . ,(binary (flipped at-most)))
    (,= . ,(binary equal))
    (,not . ,(unary negation))))

(define (square x power)
  (and (equal? (unparse-tree-il (typed-tree power)) '(const 2))
       (bind (list x) (match-lambda ((x) (multiply x x))))))

(define (power x y)
  "Guile multiplies where Y is whole, which rounds otherwise than pow() does."
  (match (typed-tree y)
    (($ <const> _ (? integer?)) #f)
    (_ ((only-floats 'fexpt) x y))))

(define (bitwise name)
  (folding (on-integers name (lambda (a b) (* 2 (max a b 1))))))

(define native-rules
  `((,logand . ,(bitwise 'iand))
    (,magnitude . ,(assq-ref common-rules abs))
    (,logior . ,(bitwise 'ior))
    (,logxor . ,(bitwise 'ixor))
    (,sqrt . ,(unary (on-floats 'fsqrt)))
    (,log . ,(unary (on-floats 'flog)))
    (,asin . ,(unary (on-floats 'fasin)))
    (,acos . ,(unary (on-floats 'facos)))
    (,atan . ,(either (unary (on-floats 'fatan)) (binary (only-floats 'fatan2))))
    (,expt . ,(binary (either square power)))))

(define rules (append common-rules native-rules))

(define (arithmetic? procedure)
  "Return true if PROCEDURE has a rule.  All such procedures are pure."
  (and (assq procedure rules) #t))

(define (native-only? procedure)
  (and (assq procedure native-rules) #t))

(define (partial? tree)
  "Return true if TREE is an operation that has no answer for some operands."
  (and (primcall? tree)
       (memq (primcall-name tree)
             '(f/i iquotient iremainder imodulo fsqrt flog fasin facos fexpt))))

(define (apply-arithmetic procedure operands)
  "Return the typed call of PROCEDURE on the typed OPERANDS, or #f."
  ((assq-ref rules procedure) operands))
