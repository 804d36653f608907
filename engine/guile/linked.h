/* Native code that has been linked to the definitions of the moment, and running it: a
 * kernel (native/kernel.h), whose rows that bail out go back to Scheme, or a routine
 * (routine.h).
 */
#ifndef RP_GUILE_LINKED_H
#define RP_GUILE_LINKED_H

#include "guile/runtime.h"

static inline rp_linked *rp_to_linked(SCM pointer) { return SCM_POINTER_VALUE(pointer); }

/* The code in BOX, a variable, if there is any and its assumptions hold; or else NULL. It
 * is then ready to run in WORLD. */
rp_linked *rp_ready_code(SCM box, const rp_world *world);

/* The same, but also NULL if Scheme should see whether to compile it otherwise. */
rp_linked *rp_settled_code(SCM box, const rp_world *world);

/* Makes CX for running native code until the current dynwind ends. TRACE must be the first
 * argument of the primitive, where base/places.scm looks for it. */
void rp_dynwind_context(rp_context *cx, SCM trace);

/* Has CX, and Scheme too, go by real time or by game time, in the present world. The
 * caller has bound Scheme's fluid for that. */
void rp_set_time(rp_context *cx, bool real_time);

static inline rp_any rp_run_routine(rp_context *cx, rp_linked *code,
                                    const rp_word *arguments) {
    const rp_linkage *outer = cx->linkage;
    rp_tally *tally = &code->tallies[code->site_count];
    cx->linkage = &code->linkage;
    rp_set_depth(cx, cx->depth + 1);
    cx->site[-1] = code->linkage.sites;
    cx->site[0] = RP_FALSE;
    const uint64_t start = rp_begin_tally(tally);
    const rp_any result = code->routine(cx, arguments);
    rp_end_tally(tally, start);
    rp_leave(cx);
    cx->linkage = outer;
    return result;
}

void rp_run_system(rp_context *cx, rp_linked *code);

#endif
