/* Giving rules their turns one after another, without Scheme unless they match. */
#include "guile/init.h"
#include "guile/linked.h"
#include "guile/matching.h"
#include "guile/primitives.h"
#include "guile/world.h"
#include "rules/joins.h"
#include "rules/recall.h"

#include <math.h>

/* A shortcut is a vector of these, as rules/matching.scm makes it. */
enum { ACTIVITY, REAL_TIME, BOX, RUN, NETWORK, ASK, MAKE_STATE, DELAY, PERIOD, SETTLE };

static SCM part(SCM shortcut, size_t index) {
    return SCM_SIMPLE_VECTOR_REF(shortcut, index);
}

static void run_steps(rp_context *cx, SCM shortcut) {
    rp_linked *code = rp_settled_code(part(shortcut, BOX), rp_world_to_read());
    if (code)
        rp_run_system(cx, code);
    else
        scm_call_0(part(shortcut, RUN));
}

static void take_turn(rp_context *cx, SCM shortcut) {
    const bool real_time = scm_is_true(part(shortcut, REAL_TIME));
    const bool condition = scm_is_true(part(shortcut, SETTLE));
    SCM ended = SCM_EOL;
    rp_set_time(cx, real_time);
    rp_rule_turn turn = {.network = scm_call_0(part(shortcut, NETWORK)),
                         .ask = part(shortcut, ASK),
                         .make_state = part(shortcut, MAKE_STATE)};
    scm_dynwind_begin(0);
    rp_dynwind_rule_turn(&turn, real_time, false);
    if (condition) {
        SCM period = part(shortcut, PERIOD);
        turn.delay = scm_to_double(part(shortcut, DELAY));
        turn.period = scm_is_true(period) ? scm_to_double(period) : INFINITY;
        rp_remember(&turn.matcher);
        run_steps(cx, shortcut);
        ended = rp_unnoted_streaks(&turn.matcher);
    } else {
        rp_begin_joining(&turn.matcher);
        if (rp_next_match(&turn.matcher))
            run_steps(cx, shortcut);
    }
    scm_dynwind_end();
    if (condition && (scm_is_true(turn.state) || scm_is_pair(ended)))
        scm_call_2(part(shortcut, SETTLE), turn.state, ended);
}

/* The first field of each of ENTRIES is a shortcut, or #f. Each activity goes in the fluids
 * of the list FLUIDS, which the caller has bound. Returns the rest of ENTRIES, from the
 * first that has none. */
static SCM run_rules(SCM trace, SCM entries, SCM fluids) {
    rp_context cx;
    scm_dynwind_begin(0);
    rp_dynwind_context(&cx, trace);
    for (; scm_is_pair(entries); entries = SCM_CDR(entries)) {
        SCM shortcut = SCM_STRUCT_SLOT_REF(SCM_CAR(entries), 0);
        if (scm_is_false(shortcut))
            break;
        for (SCM rest = fluids; scm_is_pair(rest); rest = SCM_CDR(rest))
            scm_fluid_set_x(SCM_CAR(rest), part(shortcut, ACTIVITY));
        take_turn(&cx, shortcut);
    }
    scm_dynwind_end();
    return entries;
}

void rp_init_rule_schedule(void) {
    rp_define_primitives((const rp_primitive[]){{"%run-rules!", 3, run_rules}, {0}});
}
