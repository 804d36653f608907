/* Running the systems of a tick one after another, for as long as they are native. */
#include "guile/init.h"
#include "guile/linked.h"
#include "guile/primitives.h"
#include "guile/world.h"

static uint64_t switches_hash(void) {
    return rp_ledger_hash(*rp_world_ledger(rp_world_to_read(), RP_SWITCHES));
}

/* ENTRIES is a vector with a vector for each system: of the box for its code, its activity,
 * and whether it is in real time. Each activity goes in the fluids of the list FLUIDS,
 * which the caller has bound. Returns the index of the first from FIRST on that has not
 * been run: it needs Scheme, or follows one that has changed a switch. */
static SCM run_systems(SCM trace, SCM entries, SCM first, SCM fluids) {
    const uint64_t switches = switches_hash();
    const size_t count = scm_c_vector_length(entries);
    size_t next = scm_to_size_t(first);
    rp_context cx;
    scm_dynwind_begin(0);
    rp_dynwind_context(&cx, trace);
    for (; next < count && switches_hash() == switches; next++) {
        SCM entry = SCM_SIMPLE_VECTOR_REF(entries, next);
        rp_linked *code =
            rp_settled_code(SCM_SIMPLE_VECTOR_REF(entry, 0), rp_world_to_read());
        if (!code)
            break;
        for (SCM rest = fluids; scm_is_pair(rest); rest = SCM_CDR(rest))
            scm_fluid_set_x(SCM_CAR(rest), SCM_SIMPLE_VECTOR_REF(entry, 1));
        rp_set_time(&cx, scm_is_true(SCM_SIMPLE_VECTOR_REF(entry, 2)));
        rp_run_system(&cx, code);
    }
    scm_dynwind_end();
    return scm_from_size_t(next);
}

void rp_init_schedule(void) {
    rp_define_primitives((const rp_primitive[]){{"%run-systems!", 4, run_systems}, {0}});
}
