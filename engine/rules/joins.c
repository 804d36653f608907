#include "rules/joins.h"

#include "rules/plain-matches.h"
#include "rules/recall.h"
#include "rules/waiting.h"

enum { STEPS_BETWEEN_POLLS = 4096 };

void rp_begin_joining(rp_matcher *matcher) {
    rp_remember(matcher);
    if (matcher->network->first_awaited >= 0)
        rp_check_waiting(matcher);
    for (int slot = 0; slot < matcher->network->pattern_count; slot++)
        if (rp_pattern_at(matcher, slot)->kind == RP_EVENT_PATTERN)
            matcher->slots[slot].next_seed = rp_first_new_event(matcher, slot);
}

/* The seed of a combination is its newest event. They are taken in order. */
static bool next_seed(rp_matcher *matcher) {
    size_t first = 0;
    for (int slot = 0; slot < matcher->network->pattern_count; slot++) {
        const size_t number = matcher->slots[slot].next_seed;
        if (number && (!first || number < first)) {
            first = number;
            matcher->seed = slot;
        }
    }
    if (!first)
        return false;
    matcher->slots[matcher->seed].next_seed = rp_next_new_event(matcher, first);
    rp_clear_slots(matcher);
    rp_load_new_event(matcher, matcher->seed, first);
    return true;
}

static void begin_lookup(rp_matcher *matcher, const rp_lookup *lookup) {
    if (matcher->client->tracing)
        rp_ask(matcher, RP_TELL_JOINING, lookup->slot);
    rp_event_search *search = rp_search_events(matcher, lookup->slot, lookup->index,
                                               rp_operand_key(matcher, lookup->key));
    search->last = matcher->slots[matcher->seed].event.serial - 1;
    search->backwards = rp_pattern_at(matcher, lookup->slot)->kind == RP_LATEST_PATTERN;
}

static bool next_joined(rp_matcher *matcher, int slot) {
    rp_slot_state *state = &matcher->slots[slot];
    const bool latest = state->search.backwards;
    if (latest && state->event.serial) { /* which has had its one */
        state->event.serial = 0;
        return false;
    }
    while (rp_next_event(matcher, slot))
        if (!rp_is_consumed(matcher, slot) &&
            (!latest || rp_ask(matcher, RP_ASK_GUARDS, slot) != 0))
            return true;
    return false;
}

/* Nested loops, of which DEPTH are open. */
static bool next_combination(rp_matcher *matcher) {
    for (;;) {
        if (++matcher->steps % STEPS_BETWEEN_POLLS == 0)
            rp_ask(matcher, RP_POLL, 0);
        if (!matcher->depth && !next_seed(matcher))
            return false;
        const rp_pattern *seed = rp_pattern_at(matcher, matcher->seed);
        if (matcher->depth && !next_joined(matcher, seed->lookups[matcher->depth - 1].slot))
            matcher->depth--;
        else if (matcher->depth < seed->lookup_count)
            begin_lookup(matcher, &seed->lookups[matcher->depth++]);
        else if (!matcher->network->consumes || !rp_any_consumed(matcher))
            return true;
    }
}

bool rp_next_match(rp_matcher *matcher) {
    if (rp_wake_next(matcher))
        return true;
    while (next_combination(matcher)) {
        if (!matcher->network->fixed_bounds || !rp_wait(matcher, NULL))
            return true;
        rp_wait_plainly(matcher);
    }
    return false;
}
