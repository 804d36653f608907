/* Scheme's values as native code sees them, and what it does to them by itself.
 *
 * The compiler puts this text at the head of all the C that it writes, which cannot include
 * libguile. runtime.c checks that the two agree. An operation takes the types that
 * compiler/primitives.scm says, and does not check them. */
#ifndef RP_GUILE_WORDS_H
#define RP_GUILE_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define RP_INLINE static inline __attribute__((always_inline, unused))

/* The bits of an SCM. */
typedef intptr_t rp_word;

typedef struct {
    double x, y;
} rp_vec;

/* Any value. A flonum is in X, a complex number in X and Y, and a fraction is X over Y;
 * TAG is then one of the three marks. Otherwise it is the value's word. */
typedef struct {
    rp_word tag;
    double x, y;
} rp_any;

enum {
    RP_FALSE = 0x4,
    RP_NIL = 0x104,
    RP_NULL = 0x304,
    RP_TRUE = 0x404,
    RP_UNSPECIFIED = 0x804,
    RP_UNDEFINED = 0x904,
    RP_FLONUM_MARK = 0x4004,
    RP_COMPLEX_MARK = 0x4104,
    RP_RATIO_MARK = 0x4204
};

/* The first word of an object. */
enum {
    RP_SYMBOL_TAG = 0x05,
    RP_VARIABLE_TAG = 0x07,
    RP_VECTOR_TAG = 0x0d,
    RP_STRING_TAG = 0x15,
    RP_VALUES_TAG = 0x3f,
    RP_PROGRAM_TAG = 0x45,
    RP_BYTEVECTOR_TAG = 0x4d,
    RP_BIGNUM_TAG = 0x117,
    RP_FLONUM_TAG = 0x217,
    RP_COMPLEX_TAG = 0x317,
    RP_FRACTION_TAG = 0x417,
    RP_IMMUTABLE_VECTOR = 0x80,
    RP_IMMUTABLE_BYTEVECTOR = 0x200 << 7
};

/* Slots of a vtable. */
enum { RP_VTABLE_SIZE = 6, RP_VTABLE_UNBOXED = 7 };

/* NOLINTBEGIN(performance-no-int-to-ptr) */
RP_INLINE rp_word *rp_slots(rp_word object) { return (rp_word *)object; }
/* NOLINTEND(performance-no-int-to-ptr) */
RP_INLINE rp_word rp_slot(rp_word object, long index) { return rp_slots(object)[index]; }

RP_INLINE rp_word rp_set_slot(rp_word object, long index, rp_word value) {
    rp_slots(object)[index] = value;
    return RP_UNSPECIFIED;
}

RP_INLINE rp_word rp_null(void) { return RP_NULL; }
RP_INLINE rp_word rp_unspecified(void) { return RP_UNSPECIFIED; }
RP_INLINE rp_word rp_undefined(void) { return RP_UNDEFINED; }
RP_INLINE rp_word rp_bool(bool truth) { return truth ? RP_TRUE : RP_FALSE; }
RP_INLINE rp_word rp_fixnum(long number) { return (rp_word)((uintptr_t)number << 2 | 2); }
RP_INLINE long rp_fixnum_value(rp_word word) { return word >> 2; }

/* Kinds. */

RP_INLINE bool rp_is_object(rp_word word) { return !(word & 6); }

RP_INLINE bool rp_has_tag(rp_word word, rp_word mask, rp_word tag) {
    return rp_is_object(word) && (rp_slot(word, 0) & mask) == tag;
}

RP_INLINE bool rp_is_false(rp_word word) { return (word | 0x100) == RP_NIL; }
RP_INLINE bool rp_is_null(rp_word word) { return (word | 0x200) == RP_NULL; }
RP_INLINE bool rp_is_true(rp_word word) { return word == RP_TRUE; }
RP_INLINE bool rp_is_fixnum(rp_word word) { return word & 2; }
RP_INLINE bool rp_is_pair(rp_word word) { return rp_has_tag(word, 1, 0); }
RP_INLINE bool rp_is_struct(rp_word word) { return rp_has_tag(word, 7, 1); }
RP_INLINE bool rp_is_symbol(rp_word word) { return rp_has_tag(word, 0x7f, RP_SYMBOL_TAG); }
RP_INLINE bool rp_is_vector(rp_word word) { return rp_has_tag(word, 0x7f, RP_VECTOR_TAG); }
RP_INLINE bool rp_is_string(rp_word word) { return rp_has_tag(word, 0x7f, RP_STRING_TAG); }
RP_INLINE bool rp_is_bound_variable(rp_word word) {
    return rp_has_tag(word, 0x7f, RP_VARIABLE_TAG) && rp_slot(word, 1) != RP_UNDEFINED;
}
RP_INLINE bool rp_has_code(rp_word word, rp_word address) {
    return rp_has_tag(word, 0x7f, RP_PROGRAM_TAG) &&
           rp_slot(word, 1) == rp_fixnum_value(address);
}
RP_INLINE bool rp_is_bignum(rp_word w) { return rp_has_tag(w, 0xffff, RP_BIGNUM_TAG); }
RP_INLINE bool rp_is_flonum(rp_word w) { return rp_has_tag(w, 0xffff, RP_FLONUM_TAG); }
RP_INLINE bool rp_is_complex(rp_word w) { return rp_has_tag(w, 0xffff, RP_COMPLEX_TAG); }

RP_INLINE bool rp_is_exact(rp_word word) {
    return rp_is_bignum(word) || rp_has_tag(word, 0xffff, RP_FRACTION_TAG);
}

/* Numbers, in and out of boxes. */

RP_INLINE double rp_x(rp_vec z) { return z.x; }
RP_INLINE double rp_y(rp_vec z) { return z.y; }
RP_INLINE rp_vec rp_make_vec(double x, double y) { return (rp_vec){x, y}; }
RP_INLINE double rp_double(long number) { return (double)number; }

RP_INLINE double rp_number_at(rp_word word, int index) {
    const void *numbers = rp_slots(word);
    return ((const double *)numbers)[index];
}

RP_INLINE double rp_flonum_value(rp_word word) { return rp_number_at(word, 1); }

RP_INLINE rp_vec rp_complex_value(rp_word word) {
    return (rp_vec){rp_number_at(word, 1), rp_number_at(word, 2)};
}

RP_INLINE rp_any rp_any_word(rp_word word) { return (rp_any){word, 0, 0}; }
RP_INLINE rp_any rp_any_flonum(double x) { return (rp_any){RP_FLONUM_MARK, x, 0}; }
RP_INLINE rp_any rp_any_vec(rp_vec z) { return (rp_any){RP_COMPLEX_MARK, z.x, z.y}; }

RP_INLINE rp_any rp_unbox(rp_word word) {
    return rp_is_flonum(word)    ? rp_any_flonum(rp_flonum_value(word))
           : rp_is_complex(word) ? rp_any_vec(rp_complex_value(word))
                                 : rp_any_word(word);
}

RP_INLINE rp_word rp_tag(rp_any any) { return any.tag; }
RP_INLINE bool rp_holds_flonum(rp_any any) { return any.tag == RP_FLONUM_MARK; }
RP_INLINE bool rp_holds_complex(rp_any any) { return any.tag == RP_COMPLEX_MARK; }
RP_INLINE bool rp_holds_ratio(rp_any any) { return any.tag == RP_RATIO_MARK; }
RP_INLINE double rp_held_flonum(rp_any any) { return any.x; }
RP_INLINE rp_vec rp_held_vec(rp_any any) { return (rp_vec){any.x, any.y}; }

RP_INLINE double rp_real_value(rp_any any) {
    return rp_holds_flonum(any)  ? any.x
           : rp_holds_ratio(any) ? any.x / any.y
                                 : rp_double(rp_fixnum_value(any.tag));
}

/* Integers. Their operands are fixnums, so a sum cannot overflow a long. */

RP_INLINE bool rp_fits(long n) { return n >= -(1L << 61) && n < 1L << 61; }
RP_INLINE bool rp_is_small(long n) { return n >= -(1L << 53) && n <= 1L << 53; }
RP_INLINE bool rp_is_i32(long n) { return n == (int32_t)n; }
RP_INLINE long rp_lesser(long a, long b) { return a < b ? a : b; }
RP_INLINE long rp_greater(long a, long b) { return a > b ? a : b; }

RP_INLINE bool rp_product_fits(long a, long b) {
    long product;
    return !__builtin_mul_overflow(a * 4, b, &product);
}

RP_INLINE bool rp_rounds_up(long a, long b) { return a % b && (a % b < 0) != (b < 0); }
RP_INLINE long rp_modulo(long a, long b) { return rp_rounds_up(a, b) ? a % b + b : a % b; }
RP_INLINE long rp_floor_quotient(long a, long b) { return a / b - rp_rounds_up(a, b); }
RP_INLINE long rp_ceiling_quotient(long a, long b) { return -rp_floor_quotient(-a, b); }

RP_INLINE bool rp_shift_fits(long n, long by) {
    return by > -60 && by < 60 && (by <= 0 || rp_product_fits(n, 1L << by));
}

RP_INLINE long rp_shift(long n, long by) { return by < 0 ? n >> -by : n * (1L << by); }

RP_INLINE rp_any rp_divide(long a, long b) {
    return a % b ? (rp_any){RP_RATIO_MARK, rp_double(a), rp_double(b)}
                 : rp_any_word(rp_fixnum(a / b));
}

/* Floats. Each of these is as libguile's numbers.c has it. */

#ifdef RP_GENERATED
#define RP_CONST __attribute__((const)) double
RP_CONST sin(double), cos(double), tan(double), asin(double), acos(double), atan(double),
    exp(double), log(double), atan2(double, double), pow(double, double),
    hypot(double, double), scm_c_round(double);
void sincos(double, double *, double *);
#else
#include <math.h>
#endif

/* Scaling by a power of two is exact, and keeps the squares in range. */
RP_INLINE double rp_portable_hypot(double x, double y) {
    const double size = __builtin_fabs(x) + __builtin_fabs(y);
    const double scale = size > 0x1p500 ? 0x1p-600 : size < 0x1p-500 ? 0x1p600 : 1;
    const double back = size > 0x1p500 ? 0x1p600 : size < 0x1p-500 ? 0x1p-600 : 1;
    return __builtin_sqrt(x * scale * (x * scale) + y * scale * (y * scale)) * back;
}

RP_INLINE double rp_hypot(bool system_math, double x, double y) {
    return system_math ? hypot(x, y) : rp_portable_hypot(x, y);
}

RP_INLINE bool rp_is_whole(double x, double bound) {
    return __builtin_fabs(x) <= bound && x == __builtin_trunc(x);
}

RP_INLINE bool rp_is_whole_i32(double x) {
    return x >= INT32_MIN && x <= INT32_MAX && x == __builtin_trunc(x);
}

/* Without the + 0, GCC would go on with the -0.0 that it found equal to 0. */
RP_INLINE long rp_whole(double x) { return (long)(x + 0); }
RP_INLINE long rp_whole_i32(double x) { return (int32_t)(x + 0); }
RP_INLINE double rp_to_f32(double x) { return (float)x; }

RP_INLINE double rp_least(double a, double b) {
    return a < b ? a : b < a ? b : a != b ? a + b : a == 0 ? -(-a - b) : a;
}

RP_INLINE double rp_most(double a, double b) {
    return a > b ? a : b > a ? b : a != b || a == 0 ? a + b : a;
}

RP_INLINE bool rp_same_flonum(double a, double b) {
    return a == b ? !__builtin_signbit(a) == !__builtin_signbit(b) : a != a && b != b;
}

RP_INLINE rp_vec rp_scale(rp_vec z, double by) { return (rp_vec){z.x * by, z.y * by}; }

RP_INLINE rp_vec rp_vec_product(rp_vec a, rp_vec b) {
    return (rp_vec){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

RP_INLINE rp_vec rp_polar(double length, double angle) {
    double sine, cosine;
    sincos(angle, &sine, &cosine);
    return sine != sine && length == 0 ? (rp_vec){0, 0}
                                       : (rp_vec){length * cosine, length * sine};
}

/* Lists, vectors and structs. */

/* Negative unless LIST is a proper one. */
static inline __attribute__((pure, unused)) long rp_length(rp_word list) {
    long length = 0;
    for (rp_word behind = list; rp_is_pair(list); length++) {
        list = rp_slot(list, 1);
        behind = length & 1 ? rp_slot(behind, 1) : behind;
        if (list == behind)
            return -1;
    }
    return rp_is_null(list) ? length : -1;
}

/* LIST is a proper one, that nothing else has. */
static inline __attribute__((unused)) rp_word rp_reverse_own(rp_word list) {
    rp_word done = RP_NULL;
    for (rp_word rest; list != RP_NULL; list = rest) {
        rest = rp_slot(list, 1);
        rp_set_slot(list, 1, done);
        done = list;
    }
    return done;
}

RP_INLINE long rp_vector_length(rp_word vector) { return rp_slot(vector, 0) >> 8; }

RP_INLINE bool rp_has_element(rp_word vector, long index) {
    return rp_is_vector(vector) && (uintptr_t)index < (uintptr_t)rp_vector_length(vector);
}

RP_INLINE bool rp_has_mutable_element(rp_word vector, long index) {
    return rp_has_element(vector, index) && !(rp_slot(vector, 0) & RP_IMMUTABLE_VECTOR);
}

RP_INLINE rp_word rp_vtable(rp_word object) { return rp_slot(object, 0) - 1; }

RP_INLINE bool rp_has_field(rp_word object, long index) {
    if (!rp_is_struct(object))
        return false;
    const rp_word vtable = rp_vtable(object);
    const uint32_t *unboxed =
        (const uint32_t *)rp_slots(rp_slot(vtable, RP_VTABLE_UNBOXED));
    return (uintptr_t)index < (uintptr_t)rp_slot(vtable, RP_VTABLE_SIZE) &&
           !(unboxed[index >> 5] >> (index & 31) & 1);
}

/* Bytevectors. */

RP_INLINE bool rp_has_bytes(rp_word bytes, long index, long size) {
    return rp_has_tag(bytes, 0x7f, RP_BYTEVECTOR_TAG) && index >= 0 &&
           index + size <= rp_slot(bytes, 1);
}

RP_INLINE bool rp_has_mutable_bytes(rp_word bytes, long index, long size) {
    return rp_has_bytes(bytes, index, size) &&
           !(rp_slot(bytes, 0) & RP_IMMUTABLE_BYTEVECTOR);
}

#define RP_ELEMENTS(name, type, wide)                                                      \
    RP_INLINE wide rp_load_##name(rp_word bytes, long index) {                             \
        type element;                                                                      \
        __builtin_memcpy(&element, (char *)rp_slots(rp_slot(bytes, 2)) + index,            \
                         sizeof element);                                                  \
        return element;                                                                    \
    }                                                                                      \
    RP_INLINE rp_word rp_store_##name(rp_word bytes, long index, wide value) {             \
        const type element = (type)value;                                                  \
        __builtin_memcpy((char *)rp_slots(rp_slot(bytes, 2)) + index, &element,            \
                         sizeof element);                                                  \
        return RP_UNSPECIFIED;                                                             \
    }

RP_ELEMENTS(u8, uint8_t, long)
RP_ELEMENTS(s32, int32_t, long)
RP_ELEMENTS(f32, float, double)
RP_ELEMENTS(f64, double, double)

/* Entities, which in a cell are 0 for #f. */

RP_INLINE bool rp_is_entity(rp_word word) {
    return rp_is_false(word) || rp_fixnum_value(word) > 0;
}

RP_INLINE rp_word rp_entity_word(long cell) { return cell ? rp_fixnum(cell) : RP_FALSE; }
RP_INLINE long rp_word_entity(rp_word w) { return rp_is_false(w) ? 0 : rp_fixnum_value(w); }

#endif
