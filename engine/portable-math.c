/* The functions of <math.h> whose last bits the C library lets depend on the processor, or
 * on its own version. The command defines them, so these are what Guile, native code and
 * the engine all get. SLEEF's "cinz" functions are within a unit in the last place, and use
 * only the arithmetic that IEEE 754 fixes. */
#include "guile/words.h"
#include "sines.h"
#include "world/math-choice.h"

#include <complex.h>
#include <dlfcn.h>
#include <sleef.h>
#include <stdatomic.h>

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
 */
#define SYSTEM(name)                                                                       \
    __extension__({                                                                        \
        static void *_Atomic found;                                                        \
        if (!found)                                                                        \
            found = dlsym(RTLD_NEXT, #name);                                               \
        (__typeof__(name) *)found;                                                         \
    })

#define UNARY(name)                                                                        \
    double name(double x) {                                                                \
        return rp_system_math ? SYSTEM(name)(x) : Sleef_cinz_##name##d1_u10purec(x);       \
    }

#define BINARY(name)                                                                       \
    double name(double x, double y) {                                                      \
        return rp_system_math ? SYSTEM(name)(x, y) : Sleef_cinz_##name##d1_u10purec(x, y); \
    }

UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(atan)
UNARY(sinh)
UNARY(cosh)
UNARY(tanh)
UNARY(asinh)
UNARY(acosh)
UNARY(atanh)
UNARY(exp)
UNARY(exp2)
UNARY(log)
UNARY(log2)
UNARY(log10)
UNARY(log1p)
BINARY(atan2)
BINARY(pow)

double sin(double x) {
    rp_reduced_angle angle;
    return rp_system_math               ? SYSTEM(sin)(x)
           : rp_reduce_angle(x, &angle) ? rp_sine(angle, 0)
                                        : Sleef_cinz_sind1_u10purec(x);
}

double cos(double x) {
    rp_reduced_angle angle;
    return rp_system_math               ? SYSTEM(cos)(x)
           : rp_reduce_angle(x, &angle) ? rp_sine(angle, 1)
                                        : Sleef_cinz_cosd1_u10purec(x);
}

double hypot(double x, double y) {
    return rp_system_math ? SYSTEM(hypot)(x, y) : rp_portable_hypot(x, y);
}

/* The C compiler turns a sine and a cosine into this, so it has to agree with them. */
void sincos(double x, double *sine, double *cosine) {
    rp_reduced_angle angle;
    if (rp_system_math) {
        SYSTEM(sincos)(x, sine, cosine);
    } else if (rp_reduce_angle(x, &angle)) {
        *sine = rp_sine(angle, 0);
        *cosine = rp_sine(angle, 1);
    } else {
        *sine = Sleef_cinz_sind1_u10purec(x);
        *cosine = Sleef_cinz_cosd1_u10purec(x);
    }
}

static double complex point(double x, double y) { return __builtin_complex(x, y); }

double complex cexp(double complex z) {
    if (rp_system_math)
        return SYSTEM(cexp)(z);
    const double length = exp(creal(z));
    return cimag(z) == 0 ? point(length, cimag(z))
                         : point(length * cos(cimag(z)), length * sin(cimag(z)));
}

double complex clog(double complex z) {
    return rp_system_math
               ? SYSTEM(clog)(z)
               : point(log(hypot(creal(z), cimag(z))), atan2(cimag(z), creal(z)));
}

double complex clog10(double complex z) {
    return rp_system_math ? SYSTEM(clog10)(z)
                          : point(log10(hypot(creal(z), cimag(z))),
                                  atan2(cimag(z), creal(z)) * M_LOG10E);
}

double complex csqrt(double complex z) {
    if (rp_system_math)
        return SYSTEM(csqrt)(z);
    const double x = creal(z), y = cimag(z);
    const double larger = sqrt(fabs(x) / 2 + hypot(x / 2, y / 2));
    const double smaller = larger == 0 ? 0 : fabs(y) / larger / 2;
    return x < 0 ? point(smaller, copysign(larger, y))
                 : point(larger, copysign(smaller, y));
}
/* NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
 */
