#include "guile/primitives.h"

#include <stdlib.h>
#include <string.h>

void rp_define_primitives(const rp_primitive *primitives) {
    for (const rp_primitive *next = primitives; next->name; next++) {
        scm_c_define_gsubr(next->name, next->arity, 0, 0, next->procedure);
        scm_c_export(next->name, NULL);
    }
}

void rp_define_constant(const char *name, int value) {
    scm_c_define(name, scm_from_int(value));
    scm_c_export(name, NULL);
}

void rp_raise(const char *format, SCM arguments) {
    scm_apply_1(scm_c_public_ref("reprise internal base errors", "fail"),
                scm_from_utf8_string(format), arguments);
    abort(); /* fail does not return */
}

const char *rp_dynwind_text(SCM string) {
    char *text = scm_to_utf8_string(string);
    scm_dynwind_free(text);
    return text;
}

SCM rp_from_text(const char *text) {
    return scm_from_stringn(text, strlen(text), "UTF-8",
                            SCM_FAILED_CONVERSION_QUESTION_MARK);
}

SCM rp_from_bytes(const void *bytes, size_t size) {
    SCM copy = scm_c_make_bytevector(size);
    memcpy(SCM_BYTEVECTOR_CONTENTS(copy), bytes, size);
    return copy;
}
