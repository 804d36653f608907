;;; The native back end: a typed loop as the C source of a kernel.
;;;
;;; A row's fields are read into locals and written back at its end, so that
;;; the C compiler can vectorize.  Where Guile would raise an error or leave the
;;; reals, the kernel sets `trouble', and its results are thrown away.

(define-module (reprise internal compiler c)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler typing)
  #:use-module (reprise internal handles)
  #:use-module (srfi srfi-1)
  #:export (loop->c))

(define (text . pieces)
  (string-concatenate (map (lambda (piece) (object->string piece display)) pieces)))

;; Each operation's C, and the definitions that the C needs.
(define operations
  (let ((libm (lambda (name) (text "double " name "(double);")))
        (partial (lambda (name domain)
                   (text "double " name "(double);\n#define real_" name "(x) "
                         "({ double x_ = x; trouble |= !(" domain "); " name "(x_); })")))
        (divisor "#define divisor(n) \
({ long long n_ = n; trouble |= n_ == 0; n_ ? n_ : 1; })"))
    `((f+ "(~a + ~a)") (f- "(~a - ~a)") (f* "(~a * ~a)") (f/ "(~a / ~a)")
      (i+ "(~a + ~a)") (i- "(~a - ~a)") (i* "(~a * ~a)")
      (f< "(~a < ~a)") (f<= "(~a <= ~a)") (f= "(~a == ~a)")
      (i< "(~a < ~a)") (i<= "(~a <= ~a)") (i= "(~a == ~a)")
      (not "(!~a)")
      (fneg "(- ~a)")
      (->float "((double)~a)")
      (widen "((double)~a)")
      (fabs "__builtin_fabs(~a)")
      (iabs "__builtin_llabs(~a)")
      (ffloor "__builtin_floor(~a)")
      (fceiling "__builtin_ceil(~a)")
      (ftruncate "__builtin_trunc(~a)")
      (fround "scm_c_round(~a)" ,(libm "scm_c_round"))
      (fsin "sin(~a)" ,(libm "sin"))
      (fcos "cos(~a)" ,(libm "cos"))
      (ftan "tan(~a)" ,(libm "tan"))
      (fatan "atan(~a)" ,(libm "atan"))
      (fexp "exp(~a)" ,(libm "exp"))
      (fatan2 "atan2(~a, ~a)" "double atan2(double, double);")
      (fsqrt "real_sqrt(~a)" "#define real_sqrt(x) \
({ double x_ = x; trouble |= x_ < 0; __builtin_sqrt(x_); })")
      (flog "real_log(~a)" ,(partial "log" "x_ > 0"))
      (fasin "real_asin(~a)" ,(partial "asin" "x_ >= -1 && x_ <= 1"))
      (facos "real_acos(~a)" ,(partial "acos" "x_ >= -1 && x_ <= 1"))
      (fexpt "real_pow(~a, ~a)" "double pow(double, double);
#define real_pow(x, y) ({ double x_ = x, y_ = y; \\
  trouble |= !(x_ > 0) || y_ == __builtin_floor(y_); pow(x_, y_); })")
      (fmin "least(~a, ~a)" "static double least(double a, double b) {
  return a < b ? a : b < a ? b : a != b ? a + b : a == 0 ? -(-a - b) : a;
}")
      (fmax "most(~a, ~a)" "static double most(double a, double b) {
  return a > b ? a : b > a ? b : a != b || a == 0 ? a + b : a;
}")
      (imin "lesser(~a, ~a)"
            "static long long lesser(long long a, long long b) { return a < b ? a : b; }")
      (imax "greater(~a, ~a)"
            "static long long greater(long long a, long long b) { return a > b ? a : b; }")
      (i-f "exact_minus(~a, ~a)"
           "static double exact_minus(long long a, double b) { return a ? a - b : -b; }")
      (f/i "(~a / divisor(~a))" ,divisor)
      (iquotient "(~a / divisor(~a))" ,divisor)
      (iremainder "(~a % divisor(~a))" ,divisor)
      (imodulo "modulo(~a, divisor(~a))" ,divisor
               "static long long modulo(long long a, long long b) {
  return a % b && (a % b < 0) != (b < 0) ? a % b + b : a % b;
}")
      ;; Without the + 0, GCC would go on with the -0.0 that it found equal to 0.
      (i32 "whole(~a)" "#define whole(x) ({ __auto_type x_ = x + 0; \\
  int ok_ = x_ >= -2147483648LL && x_ <= 2147483647LL && x_ == (int)x_; \\
  trouble |= !ok_; ok_ ? (int)x_ : 0; })"))))

(define (identifier name suffix)
  "Return a C identifier that resembles NAME, which is the user's."
  (text (string-map (lambda (letter)
                      (if (char-set-contains? ascii-letters letter) letter #\_))
                    (text name))
        "_" suffix))

(define ascii-letters (char-set-intersection char-set:ascii char-set:letter))

(define (field-variable field)
  (identifier (text (handle-name (field-owner field)) "." (field-name field))
              (text "f" (field-index field))))

(define (literal value)
  (cond ((boolean? value) (if value "1" "0"))
        ((exact-integer? value) (text "(" value "LL)"))
        ((not (real? value)) "0")       ;a constant whose value nothing uses
        ((exact? value) (literal (exact->inexact value)))
        ((nan? value) "__builtin_nan(\"\")")
        ((inf? value) (if (> value 0) "__builtin_inf()" "(-__builtin_inf())"))
        ((string-prefix? "-" (text value)) (text "(" value ")"))
        (else (text value))))

(define (body->c loop)
  "Return the lines of C for a row of LOOP, and the definitions that they need."
  (define needed '())
  (define locals '())
  (define (operation name operands)
    (match (assq name operations)
      ((_ template . definitions)
       (set! needed (lset-union equal? needed definitions))
       (apply simple-format #f template operands))))
  (define (expression tree)
    (match tree
      (($ <const> _ value) (literal value))
      (($ <lexical-ref> _ _ symbol) (assq-ref locals symbol))
      (($ <primcall> _ 'load (($ <const> _ field))) (field-variable field))
      (($ <primcall> _ 'argument (($ <const> _ index) _))
       (argument-variable (list-ref (loop-arguments loop) index) index))
      (($ <primcall> _ name operands) (operation name (map expression operands)))
      (($ <conditional> _ test then else)
       (text "(" (expression test) " ? " (expression then) " : " (expression else) ")"))
      (($ <seq> _ head tail)
       (let ((head (string-join (statements head))))
         (text "({ " head " " (expression tail) "; })")))
      (($ <let> _ _ _ _ body)
       (let ((declaration (declaration tree)))
         (text "({ " declaration " " (expression body) "; })")))))
  (define (declaration tree)
    (match tree
      (($ <let> _ (name) (symbol) (init))
       (let* ((init (expression init))
              (variable (identifier name (text "v" (length locals)))))
         (set! locals (acons symbol variable locals))
         (text "const __auto_type " variable " = " init ";")))))
  (define (statements tree)
    (match tree
      ((or ($ <void>) ($ <const>)) '())
      (($ <seq> _ head tail) (let ((head (statements head)))
                               (append head (statements tail))))
      (($ <let> _ _ _ _ body) (let ((declaration (declaration tree)))
                                (cons declaration (statements body))))
      (($ <conditional> _ test then else)
       (let* ((test (expression test))
              (then (statements then))
              (else (statements else)))
         `(,(text "if (" test ") {")
           ,@(indent then)
           ,@(if (null? else) '() (cons "} else {" (indent else)))
           "}")))
      (($ <primcall> _ 'store (($ <const> _ field) (= expression value)))
       (list (text (field-variable field) " = "
                   (case (field-storage field)
                     ((f32) (text "(float)" value))
                     ((i32) (operation 'i32 (list value)))
                     (else value))
                   ";")))
      (($ <primcall> _ 'widen (operand)) (statements operand))
      (_ (list (text "(void)" (expression tree) ";")))))
  (let ((lines (statements (loop-body loop))))
    (values lines (reverse needed))))

(define (indent lines)
  (map (lambda (line) (text "  " line)) lines))

(define (argument-variable argument index)
  (identifier (argument-name argument) (text "a" index)))

(define (cell-type field)
  (case (field-storage field)
    ((f64) "double")
    ((f32) "float")
    ((i32) "int")
    ((bool) "unsigned char")))

(define (local-type field)
  (if (memq (field-storage field) '(f64 f32)) "double" "long long"))

(define (loop->c loop)
  "Return the C source of a kernel for LOOP.  See rp_kernel in the engine."
  (define fields (loop-fields loop))
  (define written (filter field-written? fields))
  (define (column side field)
    (text side (+ (field-index field) 1)))
  (define (parameters side qualifier fields)
    (map (lambda (field)
           (text ",\n    " qualifier (cell-type field) " *restrict " (column side field)))
         fields))
  (define (pointers side fields)
    (map (lambda (field) (text ", " side "[" (+ (field-index field) 1) "]")) fields))
  (define (argument-line argument index)
    (text "const " (if (memq (argument-type argument) '(float ratio)) "double" "long long")
          " " (argument-variable argument index) " = arguments[" index "];"))
  (define (load-line field)
    (text (local-type field) " " (field-variable field) " = "
          (column "in" field) "[row];"))
  (define (store-line field)
    (text (column "out" field) "[row] = " (field-variable field) ";"))
  (call-with-values (lambda () (body->c loop))
    (lambda (lines definitions)
      (string-join
       `(,@definitions
         ,(apply text `("static int run(long rows, const double *arguments"
                        ,@(parameters "in" "const " fields)
                        ,@(parameters "out" "" written) ") {"))
         ,@(indent `(,@(map argument-line (loop-arguments loop)
                            (iota (length (loop-arguments loop))))
                     "int trouble = 0;"
                     "for (long row = 0; row < rows; row++) {"
                     ,@(indent (append (map load-line fields) lines
                                       (map store-line written)))
                     "}"
                     "return trouble;"))
         "}"
         ""
         "int kernel(long rows, const void **in, void **out, const double *arguments) {"
         ,(apply text `("  return run(rows, arguments" ,@(pointers "in" fields)
                        ,@(pointers "out" written) ");"))
         "}")
       "\n" 'suffix))))
