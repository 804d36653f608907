#include "rules/recall.h"

#include <math.h>

static int64_t group_of(const rp_matcher *matcher, int slot, int index) {
    return slot + (int64_t)index * matcher->network->pattern_count;
}

/* Keeping. */

/* For the event in SLOT, which is the tick's NUMBER. */
static rp_atom *kept_value(rp_matcher *matcher, int slot, size_t number) {
    if (!rp_event_is_timed(&matcher->slots[slot].event))
        return rp_ledger_entry(matcher->events, number - 1).value;
    rp_put_event(&matcher->buffer, &matcher->slots[slot].event);
    return rp_matcher_atom(matcher);
}

static int64_t key_in(const rp_matcher *matcher, int slot, int index) {
    return rp_operand_key(matcher, rp_pattern_at(matcher, slot)->indexes[index]);
}

static void keep(rp_matcher *matcher, int slot, size_t number) {
    const rp_pattern *pattern = rp_pattern_at(matcher, slot);
    rp_load_new_event(matcher, slot, number);
    const double ticks = isnan(pattern->retention) ? rp_ask(matcher, RP_ASK_RETENTION, slot)
                                                   : pattern->retention;
    const uint64_t last_tick = rp_tick_of(matcher->now.time + ticks);
    for (int index = 0; ticks >= 0 && index < pattern->index_count; index++) {
        const int64_t key = key_in(matcher, slot, index);
        rp_keyed_log_add(
            rp_log_to_write(matcher, group_of(matcher, slot, index)),
            &(rp_log_item){.key = key,
                           .order = matcher->slots[slot].event.serial,
                           .value = kept_value(matcher, slot, number),
                           .due = last_tick == RP_NEVER ? RP_NEVER : last_tick + 1});
    }
}

static void keep_only_last(const rp_matcher *matcher, int slot) {
    const double last = rp_pattern_at(matcher, slot)->last;
    for (rp_log_place at = 0; rp_keyed_log_count(rp_log_to_read(matcher, slot)) > last;) {
        rp_keyed_log **log = rp_log_to_write(matcher, slot);
        at = rp_keyed_log_next_due(*log, RP_NEVER, at);
        rp_keyed_log_remove(log, at);
    }
}

void rp_remember(rp_matcher *matcher) {
    for (int slot = 0; slot < matcher->network->pattern_count; slot++) {
        const rp_pattern *pattern = rp_pattern_at(matcher, slot);
        size_t number = pattern->index_count ? rp_first_new_event(matcher, slot) : 0;
        /* A condition is tried again after the repairs, and needs the events then. */
        matcher->slots[slot].passing =
            number && pattern->retention == 0 && matcher->network->has_events;
        if (!number || matcher->slots[slot].passing)
            continue;
        for (; number; number = rp_next_new_event(matcher, number))
            keep(matcher, slot, number);
        matcher->slots[slot].event.serial = 0;
        keep_only_last(matcher, slot);
    }
}

/* Finding. */

bool rp_has_no_event(const rp_matcher *matcher, int slot, int64_t key) {
    return !rp_may_be_passing(&matcher->slots[slot], key) &&
           !rp_keyed_log_next(rp_log_to_read(matcher, group_of(matcher, slot, 0)), key, 0);
}

static const rp_keyed_log *passing_log(rp_matcher *matcher, int slot, int index) {
    rp_slot_state *state = &matcher->slots[slot];
    if (!rp_may_be_passing(state, state->search.key))
        return NULL;
    if (!state->passing_logs)
        state->passing_logs =
            rp_allocate(rp_pattern_at(matcher, slot)->index_count, sizeof(rp_keyed_log *));
    rp_keyed_log **log = &state->passing_logs[index];
    for (size_t number = *log ? 0 : rp_first_new_event(matcher, slot); number;
         number = rp_next_new_event(matcher, number)) {
        rp_load_new_event(matcher, slot, number);
        const int64_t key = key_in(matcher, slot, index);
        rp_keyed_log_add(
            log, &(rp_log_item){.key = key, .order = state->event.serial, .due = RP_NEVER});
    }
    return *log;
}

rp_event_search *rp_search_events(rp_matcher *matcher, int slot, int index, int64_t key) {
    /* The memory expires by whole ticks of game time, and so may be late. */
    const double oldest =
        matcher->scaled ? rp_pattern_at(matcher, slot)->greatest_age : INFINITY;
    rp_event_search *search = &matcher->slots[slot].search;
    *search = (rp_event_search){
        .index = index, .key = key, .last = INT64_MAX, .greatest_age = oldest};
    return search;
}

static bool next_deferred(rp_matcher *matcher, int slot) {
    rp_datum *rest = &matcher->slots[slot].search.deferred;
    if (!rp_datum_is(*rest, RP_TAG_PAIR))
        return false;
    const rp_datum packed = rp_datum_car(*rest);
    *rest = rp_datum_cdr(*rest);
    rp_load_event(matcher, slot, rp_packed_serial(packed), rp_datum_cdr(packed));
    return true;
}

/* Forwards, a search goes through the memory and then the passing events. */
static bool next_kept(rp_matcher *matcher, int slot) {
    rp_event_search *search = &matcher->slots[slot].search;
    for (;;) {
        const bool passing = search->second_log != search->backwards;
        const rp_keyed_log *log =
            passing ? passing_log(matcher, slot, search->index)
                    : rp_log_to_read(matcher, group_of(matcher, slot, search->index));
        while ((search->place =
                    (search->backwards ? rp_keyed_log_previous : rp_keyed_log_next)(
                        log, search->key, search->place))) {
            const rp_log_item *item = rp_keyed_log_item(log, search->place);
            if (item->order < search->first || item->order > search->last)
                continue;
            if (passing)
                rp_load_new_event(matcher, slot,
                                  item->order - (matcher->now.tick << RP_SERIAL_BITS) + 1);
            else
                rp_load_event(matcher, slot, item->order, rp_datum_in(item->value));
            if (isinf(search->greatest_age) ||
                (double)rp_distance(matcher->now, rp_point(matcher, 2 * slot + 1)) <=
                    search->greatest_age)
                return true;
        }
        if (search->second_log)
            return false;
        search->second_log = true;
    }
}

bool rp_next_event(rp_matcher *matcher, int slot) {
    rp_slot_state *state = &matcher->slots[slot];
    const bool counts_own = rp_pattern_at(matcher, slot)->kind == RP_AGGREGATE;
    while (state->search.deferred.bytes ? next_deferred(matcher, slot)
                                        : next_kept(matcher, slot))
        if (counts_own || !rp_is_own_event(matcher, slot))
            return true;
    state->event.serial = 0;
    return false;
}

bool rp_limit_window(rp_matcher *matcher, int slot, double within, double last) {
    rp_event_search *search = &matcher->slots[slot].search;
    if (within - 1 < search->greatest_age)
        search->greatest_age = within - 1;
    if (isinf(last))
        return false;
    rp_event_search forwards = *search;
    search->backwards = true;
    forwards.first = INT64_MAX;
    int64_t found = 0;
    for (; (double)found < last && rp_next_event(matcher, slot); found++)
        forwards.first = matcher->slots[slot].event.serial;
    *search = forwards;
    return (double)found == last;
}
