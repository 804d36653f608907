/* What the compiler asks of C, and loading the libraries that it makes. */
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/script-routine.h" /* these two, so that this is built again when they change */
#include "native/kernel.h"
#include "world/math-choice.h"

#include <dlfcn.h>

/* The headers that native code is compiled with, as text. Their symbols are global, since
 * the linker's optimizer may put the code that uses them in another file. */
#define EMBED(name, file)                                                                  \
    __asm__(".globl " #name "\n.hidden " #name "\n.pushsection .rodata\n" #name            \
            ": .incbin \"" RP_ENGINE_SOURCE "/" file "\"\n"                                \
            ".byte 0\n.popsection");                                                       \
    extern __attribute__((visibility("hidden"))) const char name[] /* NOLINT */

EMBED(words_text, "guile/words.h");
EMBED(kernel_text, "native/kernel.h");
EMBED(random_text, "world/random.h");
EMBED(view_text, "world/view.h");
EMBED(routine_text, "guile/routine.h");
EMBED(cell_text, "world/script-cell.h");
EMBED(script_text, "guile/script-routine.h");

static SCM native_headers(SCM kernel) {
    return scm_is_true(kernel)
               ? scm_list_2(rp_from_text(words_text), rp_from_text(kernel_text))
               : scm_list_n(rp_from_text(words_text), rp_from_text(random_text),
                            rp_from_text(view_text), rp_from_text(routine_text),
                            rp_from_text(cell_text), rp_from_text(script_text),
                            SCM_UNDEFINED);
}

/* The address of PROCEDURE's C function, or #f if it is no primitive. */
static SCM subr_function(SCM procedure) {
    return SCM_PRIMITIVE_P(procedure)
               ? scm_from_intptr_t((intptr_t)scm_subr_function(procedure))
               : SCM_BOOL_F;
}

/* Whether GOOPS has made any of PROCEDURES generic. */
static SCM has_methods(SCM procedures) {
    for (; scm_is_pair(procedures); procedures = SCM_CDR(procedures))
        if (SCM_PRIMITIVE_GENERIC_P(SCM_CAR(procedures)) &&
            SCM_UNPACK(*SCM_SUBR_GENERIC(SCM_CAR(procedures))))
            return SCM_BOOL_T;
    return SCM_BOOL_F;
}

static void close_library(void *library) { dlclose(library); }

/* Loads FILE, which defines "entry", and returns a pair of pointers to the two. Any thread
 * may call it. */
static SCM open_library(SCM file) {
    scm_dynwind_begin(0);
    void *library = dlopen(rp_dynwind_text(file), RTLD_NOW | RTLD_LOCAL);
    scm_dynwind_end();
    SCM opened = library ? scm_from_pointer(library, close_library) : SCM_BOOL_F;
    void *entry = library ? dlsym(library, "entry") : NULL;
    if (!entry)
        rp_raise("cannot load the compiled system: ~a",
                 scm_list_1(scm_from_locale_string(dlerror())));
    return scm_cons(opened, scm_from_pointer(entry, NULL));
}

/* A variable for the compiler, with what the last tick has used. */
static SCM system_math;

/* Has this thread use the C library's functions if WANTED, and returns whether it did
 * before. FOR-TICK says that this is the choice of a tick. */
static SCM use_system_math(SCM wanted, SCM for_tick) {
    SCM before = scm_from_bool(rp_system_math);
    rp_system_math = scm_is_true(wanted);
    if (scm_is_true(for_tick))
        SCM_VARIABLE_SET(system_math,
                         scm_from_bool(rp_system_math || !rp_has_portable_math));
    return before;
}

void rp_init_native(void) {
    system_math = scm_make_variable(scm_from_bool(!rp_has_portable_math));
    scm_c_define("%system-math", system_math);
    scm_c_define("%portable-math?", scm_from_bool(rp_has_portable_math));
    scm_c_export("%system-math", "%portable-math?", NULL);
    rp_define_primitives((const rp_primitive[]){{"%native-headers", 1, native_headers},
                                                {"%subr-function", 1, subr_function},
                                                {"%has-methods?", 1, has_methods},
                                                {"%use-system-math!", 2, use_system_math},
                                                {"%open-library", 1, open_library},
                                                {0}});
}
