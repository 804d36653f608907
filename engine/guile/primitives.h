/* What every binding uses: defining primitives, and raising errors.
 *
 * A primitive is a C function that Scheme imports from (reprise internal base primitives),
 * under a name that starts with %. To add one, write it in the file of this folder that
 * wraps its subject, and list it in that file's rp_init_ function.
 *
 * Primitives check their arguments and raise; the folders that they wrap do neither.
 * Raising unwinds the C stack, so whatever needs releasing is in a dynwind. Throughout this
 * folder, rp_to_X() converts a Scheme value or raises, rp_try_X() returns false instead,
 * rp_from_X() makes a Scheme value, and the result of rp_dynwind_X() lasts until the
 * current dynwind ends. */
#ifndef RP_GUILE_PRIMITIVES_H
#define RP_GUILE_PRIMITIVES_H

#include <libguile.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    int arity;
    scm_t_subr procedure;
} rp_primitive;

/* Defines and exports PRIMITIVES, up to one with no name. */
void rp_define_primitives(const rp_primitive *primitives);
void rp_define_constant(const char *name, int value);

/* Raises a &reprise-error. FORMAT and ARGUMENTS are as for simple-format. */
_Noreturn void rp_raise(const char *format, SCM arguments);

/* NUMBER, which must be from zero to below COUNT. */
static inline size_t rp_to_index(SCM number, size_t count) {
    return SCM_I_INUMP(number) && (size_t)SCM_I_INUM(number) < count
               ? (size_t)SCM_I_INUM(number)
               : scm_to_unsigned_integer(number, 0, count - 1);
}

/* STRING in UTF-8, until the current dynwind ends. */
const char *rp_dynwind_text(SCM string);

/* TEXT as a string, with a question mark for what is not UTF-8. */
SCM rp_from_text(const char *text);

/* A new bytevector with a copy of BYTES. */
SCM rp_from_bytes(const void *bytes, size_t size);

#endif
