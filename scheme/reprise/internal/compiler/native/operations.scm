;;; The table of native operations: for each, its C template and the definitions that it
;;; needs.  Where Guile would raise an error or return a complex number, the C sets
;;; `trouble', which makes the row bail out.

(define-module (reprise internal compiler native operations)
  #:export (call-definition
            box-definition
            operations))

;; As rp_call, in the engine's native/kernel.h.
(define call-definition "\
typedef union {
  long long whole; double real; float f32; int i32; unsigned char flag;
} cell;
struct call {
  const void *const *in;
  void *const *out;
  const cell *arguments;
  long long has, *random;
  long long (*random_below)(long long *state, long long limit);
  double (*random_unit)(long long *state);
  void *host;
  long long (*lookup)(void *host, long long entity, cell *fields);
  long (*search)(void *host, long long filter, int round, const double *area,
                 long long *found, long room);
};")

(define box-definition "\
enum { BOOL, ENTITY, SYMBOL, INTEGER, FLOAT, RATIO, LIST, OTHER };
typedef struct { long long kind, whole; double real; } box;")

(define (libm name)
  (string-append "__attribute__((const)) double " name "(double);"))

(define (partial name domain)
  (string-append (libm name) "\n#define real_" name "(x) "
                 "({ double x_ = x; trouble |= !(" domain "); " name "(x_); })"))

(define divisor
  "#define divisor(n) ({ long long n_ = n; trouble |= n_ == 0; n_ ? n_ : 1; })")

;; A list is the index of its first entity in `found'.  Those of a row follow one another.
(define search "\
#define search(filter, round, ...) ({ const long start_ = used; \\
  const long count_ = call->search(call->host, filter, round, (double[]){__VA_ARGS__}, \\
                                   found + used, ROOM - used - 1); \\
  if (count_ < 0) return row; \\
  used += count_; found[used++] = 0; start_; })")

;; Each is (NAME TEMPLATE DEFINITION ...), with a ~a in TEMPLATE for each operand.
(define operations
  `((f+ "(~a + ~a)") (f- "(~a - ~a)") (f* "(~a * ~a)") (f/ "(~a / ~a)")
    (i+ "(~a + ~a)") (i- "(~a - ~a)") (i* "(~a * ~a)")
    (f< "(~a < ~a)") (f<= "(~a <= ~a)") (f= "(~a == ~a)")
    (i< "(~a < ~a)") (i<= "(~a <= ~a)") (i= "(~a == ~a)")
    (iand "(~a & ~a)") (ior "(~a | ~a)") (ixor "(~a ^ ~a)") (ishift "(~a >> ~a)")
    (not "(!~a)")
    (true? "(~a != 0)")
    (fneg "(- ~a)")
    (->float "((double)~a)")
    (f32 "(float)~a")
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
  trouble |= !ok_; ok_ ? (int)x_ : 0; })")
    (narrow "narrow(~a, ~a)" "#define narrow(x, bound) ({ long long x_ = x; \\
  int ok_ = x_ >= -bound && x_ <= bound; trouble |= !ok_; ok_ ? x_ : 0; })")

    (box-whole "((box){~a, ~a, 0})" ,box-definition)
    (box-real "((box){~a, 0, ~a})" ,box-definition)
    (box-of? "(~a == ~a.kind)")
    (box-true? "is_true(~a)" ,box-definition
               "static int is_true(box b) { return b.kind > SYMBOL || b.whole; }")
    (unbox-whole "~a.whole")
    (unbox-real "~a.real")

    (self "self")
    (has? "((has & ~a) != 0)")
    (other-has? "((~a.has & ~a) != 0)")
    (random-unit "call->random_unit(&random)")
    (random-below "random_below(~a)" "#define random_below(n) ({ long long n_ = n; \\
  if (n_ < 1 || n_ > 1LL << 60) return row; \\
  call->random_below(&random, n_); })")
    (entities-near "search(~a, 1, ~a, ~a, ~a)" ,search)
    (entities-in "search(~a, 0, ~a, ~a, ~a, ~a)" ,search)
    (car "found[~a]")
    (cdr "(~a + 1)")))
