/* Keeping a tick's events for as long as a rule may need them, and finding them again.
 *
 * A pattern's events are kept once for each field that they are looked up by. Those that
 * matter only in their own tick are passing, and never go into the world. */
#ifndef RP_RECALL_H
#define RP_RECALL_H

#include "rules/matcher.h"

/* Keeps the events of this tick. */
void rp_remember(rp_matcher *matcher);

/* Begins a search for the events of SLOT that have KEY in the field of an INDEX. The
 * caller may then narrow the search that this returns. */
rp_event_search *rp_search_events(rp_matcher *matcher, int slot, int index, int64_t key);

/* Narrows the search of an aggregate to the last WITHIN ticks, and then to the LAST so many
 * events. Either may be infinite. Returns whether there are as many as that. */
bool rp_limit_window(rp_matcher *matcher, int slot, double within, double last);

/* Puts the next event of the search in SLOT, or empties that and returns false. */
bool rp_next_event(rp_matcher *matcher, int slot);

/* Whether a slot in STATE may have a passing event with KEY in its first index. */
static inline bool rp_may_be_passing(const rp_slot_state *state, int64_t key) {
    return state->passing &&
           (!state->new_keys.tags || rp_key_set_may_have(state->new_keys, key));
}

/* Whether SLOT is sure to have no event with KEY in its first index. */
bool rp_has_no_event(const rp_matcher *matcher, int slot, int64_t key);

#endif
