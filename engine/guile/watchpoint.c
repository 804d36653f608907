#include "guile/watchpoint.h"

#include "guile/init.h"
#include "guile/primitives.h"

bool rp_has_watchpoint;

static SCM watchpoint; /* a variable */

/* The thunk's own writes are not watched. */
void rp_call_watchpoint(void) {
    rp_has_watchpoint = false;
    scm_call_0(SCM_VARIABLE_REF(watchpoint));
    rp_has_watchpoint = true;
}

/* THUNK is #f for none. */
static SCM set_watchpoint(SCM thunk) {
    SCM_VARIABLE_SET(watchpoint, thunk);
    rp_has_watchpoint = scm_is_true(thunk);
    return SCM_UNSPECIFIED;
}

void rp_init_watchpoint(void) {
    watchpoint = scm_gc_protect_object(scm_make_variable(SCM_BOOL_F));
    rp_define_primitives(
        (const rp_primitive[]){{"%set-watchpoint!", 1, set_watchpoint}, {0}});
}
