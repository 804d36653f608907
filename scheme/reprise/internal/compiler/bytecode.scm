;;; The back end of the unboxed tier.  It turns a typed loop (see typing.scm) into Tree-IL
;;; over bytevectors, in the shapes that Guile's optimizer unboxes, and compiles that.

(define-module (reprise internal compiler bytecode)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler boxed)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler locals)
  #:use-module (reprise internal compiler typing)
  #:use-module ((reprise internal load passes) #:select (run-passes))
  #:use-module (srfi srfi-1)
  #:autoload (system base compile) (compile)
  #:export (compile-loop))

(define (build form)
  "Return the Tree-IL for FORM: a tree, a constant, (if ...), (begin ...), or a
primitive's name and its operands."
  (match form
    (('if test then else) (make-conditional #f (build test) (build then) (build else)))
    (('begin . forms) (list->seq #f (map build forms)))
    (('call procedure . operands) (make-call #f (build procedure) (map build operands)))
    (((? symbol? name) . operands) (make-primcall #f name (map build operands)))
    ((or (? number?) (? boolean?)) (make-const #f form))
    (tree tree)))

(define (variable symbol)
  (make-lexical-ref #f 'variable symbol))

(define (bind symbols forms body)
  (fold-right (lambda (symbol form body)
                (make-let #f '(variable) (list symbol) (list (build form)) body))
              (build body) symbols forms))

(define (with-values forms proceed)
  (let ((symbols (map (lambda (_) (gensym)) forms)))
    (bind symbols forms (apply proceed (map variable symbols)))))

(define (procedure symbols body)
  (make-lambda #f '() (make-lambda-case #f (map (const 'variable) symbols) #f #f #f '()
                                        symbols (build body) #f)))

(define (global module name)
  (make-module-ref #f module name #f))

(define (->float tree)
  ;; A conditional would box its result if its branches were of two types.
  (match tree
    (($ <conditional> _ test then else) (build `(if ,test ,(->float then) ,(->float else))))
    (($ <const> _ value) (build (exact->inexact value)))
    (_ (build `(* 1.0 ,tree)))))

(define (lower-operation source name operands)
  (define (guile name)
    (make-call source (global '(guile) name) operands))
  (define (primitive name)
    (make-primcall source name operands))
  (define (with-operands proceed)
    (with-values operands proceed))
  (define (dividing procedure divide)
    (with-operands
     (lambda (a b)
       `(begin (if (= ,b 0)
                   ,(make-call source (boxed-operator procedure source) (list a b))
                   #f)
               ,(divide a b)))))
  (case name
    ((f+ i+) (primitive '+))
    ((f- i-) (primitive '-))
    ((f* i*) (primitive '*))
    ((f/) (primitive '/))
    ((f< i<) (primitive '<))
    ((f<= i<=) (primitive '<=))
    ((f= i=) (primitive '=))
    ((fabs iabs) (guile 'abs))
    ((ffloor) (guile 'floor))
    ((fceiling) (guile 'ceiling))
    ((fround) (guile 'round))
    ((ftruncate) (guile 'truncate))
    ((fsin) (guile 'sin))
    ((fcos) (guile 'cos))
    ((ftan) (guile 'tan))
    ((fexp) (guile 'exp))
    ((iquotient) (dividing quotient (lambda (a b) `(quotient ,a ,b))))
    ((iremainder) (dividing remainder (lambda (a b) `(remainder ,a ,b))))
    ((imodulo) (dividing modulo (lambda (a b) `(modulo ,a ,b))))
    ((widen) (car operands))
    ((->float) (->float (car operands)))
    ((fneg) (build `(* -1.0 ,@operands)))
    ((imin) (with-operands (lambda (a b) `(if (< ,a ,b) ,a ,b))))
    ((imax) (with-operands (lambda (a b) `(if (< ,a ,b) ,b ,a))))
    ((fmin) (with-operands
             (lambda (a b)
               `(if (< ,a ,b) ,a
                    (if (< ,b ,a) ,b
                        (if (= ,a ,b)
                            (if (= ,a 0.0) (* -1.0 (- (* -1.0 ,a) ,b)) ,a)
                            (+ ,a ,b)))))))
    ((fmax) (with-operands
             (lambda (a b)
               `(if (< ,b ,a) ,a
                    (if (< ,a ,b) ,b
                        (if (if (= ,a ,b) (not (= ,a 0.0)) #f) ,a (+ ,a ,b)))))))
    ((i-f) (with-operands
            (lambda (a b) `(if (= ,a 0) (* -1.0 ,b) (- ,(->float a) ,b)))))
    ((f/i) (dividing / (lambda (a b) `(/ ,a ,(->float b)))))
    (else (primitive name))))

(define (cell-size field)
  (case (field-storage field) ((f64) 8) ((f32 i32) 4) ((bool) 1)))

(define (prove-bounds column size)
  "Return a form that reads the first cell of COLUMN.  From it Guile learns what it
would otherwise check in every row."
  `(,(case size
       ((8) 'bytevector-ieee-double-native-ref)
       ((4) 'bytevector-s32-native-ref)
       ((1) 'bytevector-u8-ref))
    ,(variable column) 0))

(define (compile-loop loop code)
  "Return a procedure that takes the owners of CODE, and returns one that runs LOOP over a
span of rows.  That takes the number of rows; a vector of the columns; the arguments, as a
vector and as doubles; a thunk that says whether the arguments are still right; and the
generic code, for when they are not."
  (define fields (loop-fields loop))
  (define columns (map (lambda (_) (gensym)) (cons 'entities fields)))
  (define arguments (map (lambda (_) (gensym)) (loop-arguments loop)))
  (define entity (loop-entity loop))
  (define-values (rows views boxed doubles unchanged? generic next row)
    (apply values (map (lambda (_) (gensym)) (iota 8))))

  (define (offset size)
    ;; The loop counts in the bytes of an f64, which most columns are.
    (if (= size 8)
        (variable row)
        `(ash ,(variable row) ,(if (= size 4) -1 -3))))
  (define (cell field)
    (list (variable (list-ref columns (+ (field-index field) 1)))
          (offset (cell-size field))))
  (define (load field)
    (case (field-storage field)
      ((f64) `(bytevector-ieee-double-native-ref ,@(cell field)))
      ((f32) `(bytevector-ieee-single-native-ref ,@(cell field)))
      ((i32) `(bytevector-s32-native-ref ,@(cell field)))
      ((bool) `(= 1 (bytevector-u8-ref ,@(cell field))))))
  (define (store source field value)
    (case (field-storage field)
      ((f64) `(bytevector-ieee-double-native-set! ,@(cell field) ,value))
      ((f32) `(bytevector-ieee-single-native-set! ,@(cell field) ,value))
      ((bool) `(bytevector-u8-set! ,@(cell field) (if ,value 1 0)))
      ((i32) `(if (if (exact-integer? ,value) (<= -2147483648 ,value 2147483647) #f)
                  (bytevector-s32-native-set! ,@(cell field) ,value)
                  ,(make-call source (global '(reprise internal gameplay entities)
                                             'bound-set!)
                              (list (variable entity) (variable (field-symbol field))
                                    (make-const #f (field-name field)) value))))))
  (define (argument argument index)
    ;; Guile unboxes a number only if it can see the type.
    (let ((value `(vector-ref ,(variable boxed) ,index)))
      (match (argument-type argument)
        ('float `(bytevector-ieee-double-native-ref ,(variable doubles) ,(* 8 index)))
        ((? number? bound)
         (with-values (list value)
           (lambda (value)
             `(if (if (exact-integer? ,value) (<= ,(- bound) ,value ,bound) #f) ,value 0))))
        (_ value))))
  (define (lower tree)
    (match tree
      (($ <primcall> _ 'load (($ <const> _ field))) (build (load field)))
      (($ <primcall> source 'store (($ <const> _ field) value))
       (with-values (list value)
         (lambda (value) `(begin ,(store source field value) ,(make-void #f)))))
      (($ <primcall> _ 'argument (($ <const> _ index) _))
       (variable (list-ref arguments index)))
      (($ <primcall> source name operands) (lower-operation source name operands))
      (_ tree)))
  (define (if-alive body)
    (with-values `((bytevector-u64-native-ref ,(variable (car columns)) ,(offset 8)))
      (lambda (cell)
        `(if (= 1 (ash ,cell -63))
             #f
             ,(bind (list entity) `((logand ,cell ,most-positive-fixnum)) body)))))
  (define (visit-row)
    (let ((body (run-passes (post-order lower (fields->locals loop)) (code-module code))))
      (cond ((and (loop-self-contained? loop) (not (mentions? body (list entity)))) body)
            ((null? (loop-watched loop)) (if-alive body))
            (else (if-alive `(if (call ,(variable unchanged?))
                                 ,body
                                 (call ,(variable generic) ,(variable entity))))))))
  (define (visit-rows)
    (make-letrec #f #f '(next) (list next)
                 (list (procedure
                        (list row)
                        `(if (< ,(variable row) (logand (* 8 ,(variable rows)) #xfffff))
                             (begin ,(visit-row)
                                    (call ,(variable next) (+ ,(variable row) 8)))
                             #t)))
                 (build `(call ,(variable next) 0))))
  (compile (procedure
            (code-owner-symbols code)
            (procedure
             (list rows views boxed doubles unchanged? generic)
             (bind (append columns arguments)
                   (append (map (lambda (index) `(vector-ref ,(variable views) ,index))
                                (iota (length columns)))
                           (map argument (loop-arguments loop) (iota (length arguments))))
                   `(begin ,@(map prove-bounds columns (cons 8 (map cell-size fields)))
                           ,(visit-rows)))))
           #:from 'tree-il #:env (code-module code)
           #:optimization-level 2 #:warning-level 0
           ;; The user may redefine whatever inlining would copy in, and type
           ;; folding takes any float that equals zero for 0.0.
           #:opts '(#:cross-module-inlining? #f #:type-fold? #f)))
