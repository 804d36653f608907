/* A rule's turn (rules/matcher.h), as Scheme and native code see it. */
#ifndef RP_GUILE_MATCHING_H
#define RP_GUILE_MATCHING_H

#include "rules/matcher.h"

#include <libguile.h>

typedef struct rp_rule_turn {
    rp_matcher matcher;
    rp_matcher_client client;
    SCM network, ask;
    SCM make_state, state; /* a thunk, and what it gave when `%turn' first asked, or #f */
    double delay, period;  /* of a condition; the first is NaN if every match is news */
    bool met_cause;        /* whether an aggregate has had an event that a repair led to */
    struct rp_rule_turn *outer;
} rp_rule_turn;

/* Makes TURN the innermost of this thread until the current dynwind ends. It has its
 * network, its ASK and its MAKE_STATE. */
void rp_dynwind_rule_turn(rp_rule_turn *turn, bool real_time, bool tracing);

/* The keys of the streaks that have not been noted in MATCHER's turn. */
SCM rp_unnoted_streaks(const rp_matcher *matcher);

#endif
