/* Which sin(), exp() and their like a thread gets, in the reprise command: those of
 * portable-math.c, which give the same bits everywhere, or those of the C library, by which
 * recordings before format 4 were played. */
#ifndef RP_MATH_CHOICE_H
#define RP_MATH_CHOICE_H

#include <stdbool.h>

extern _Thread_local bool rp_system_math;

/* False in plain Guile, which has only the C library's. */
extern bool rp_has_portable_math;

#endif
