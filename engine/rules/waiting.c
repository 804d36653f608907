#include "rules/waiting.h"

#include "rules/intervals.h"
#include "rules/plain-matches.h"
#include "rules/recall.h"

#include <stdlib.h>

typedef enum { NO_EFFECT, DEFERRED, CANCELS } effect;

static int slot_count(const rp_matcher *matcher) { return matcher->network->pattern_count; }

static void tell(rp_matcher *matcher, rp_question what, int slot, double number) {
    if (matcher->client->tracing)
        matcher->client->ask(matcher, what, slot, number);
}

/* What an event does to a match. */

static bool surely_equal(const rp_matcher *matcher, const rp_equality *equality) {
    const rp_datum a = rp_operand_value(matcher, equality->a);
    const rp_datum b = rp_operand_value(matcher, equality->b);
    if (rp_datum_is(a, RP_TAG_FIXNUM))
        return rp_datum_is(b, RP_TAG_FIXNUM) && rp_datum_fixnum(a) == rp_datum_fixnum(b);
    return !equality->numeric && rp_datum_is(a, RP_TAG_SYMBOL) &&
           rp_datum_is(b, RP_TAG_SYMBOL) && rp_datum_count(a) == rp_datum_count(b) &&
           !memcmp(a.bytes, b.bytes, RP_COUNT_SIZE + rp_datum_count(a));
}

static bool guards_hold(rp_matcher *matcher, int slot) {
    const rp_pattern *absence = rp_pattern_at(matcher, slot);
    bool sure = absence->only_equalities;
    for (int i = 0; sure && i < absence->equality_count; i++)
        sure = surely_equal(matcher, &absence->equalities[i]);
    return sure || (absence->self_contained && rp_ask(matcher, RP_ASK_GUARDS, slot) != 0);
}

/* Of the event in SLOT, on the match in the others. */
static effect effect_of(rp_matcher *matcher, int slot, rp_datum interval) {
    const rp_pattern *absence = rp_pattern_at(matcher, slot);
    if (rp_is_own_event(matcher, slot) || !rp_is_in_interval(matcher, slot, interval))
        return NO_EFFECT;
    for (int i = 0; i < absence->sequence_count; i++)
        if (matcher->slots[absence->sequences[i].later].event.serial <=
            matcher->slots[absence->sequences[i].earlier].event.serial)
            return NO_EFFECT;
    if (!guards_hold(matcher, slot))
        return DEFERRED;
    tell(matcher, RP_TELL_CANCELLED, slot, 0);
    return CANCELS;
}

/* Matches as data. */

static void put_packed(rp_datum_buffer *out, const rp_event *event) {
    rp_put_tag(out, RP_TAG_PAIR);
    rp_put_fixnum(out, event->serial);
    rp_put_event(out, event);
}

static void put_slots(rp_datum_buffer *out, const rp_matcher *matcher) {
    rp_put_count(out, RP_TAG_VECTOR, slot_count(matcher));
    for (int slot = 0; slot < slot_count(matcher); slot++)
        if (rp_is_positive(rp_pattern_at(matcher, slot))) {
            put_packed(out, &matcher->slots[slot].event);
        } else if (matcher->slots[slot].chosen) {
            rp_put_tag(out, RP_TAG_PAIR);
            if (matcher->slots[slot].entity)
                rp_put_fixnum(out, (int64_t)matcher->slots[slot].entity);
            else
                rp_put_tag(out, RP_TAG_FALSE);
            rp_put_tag(out, RP_TAG_EMPTY);
        } else {
            rp_put_tag(out, RP_TAG_FALSE);
        }
}

static rp_datum entry_of(const rp_log_item *match) {
    return rp_datum_in(match->frame ? match->frame : match->value);
}

static double deadline_in(const rp_log_item *match) {
    return rp_datum_real(rp_datum_element(entry_of(match), RP_MATCH_DEADLINE));
}

/* Puts MATCH in the slots, and gives each absence its wait. Returns false if it is of
 * another shape, as in a damaged recording. */
static bool load_match(rp_matcher *matcher, const rp_log_item *match) {
    const rp_datum entry = entry_of(match);
    const rp_datum slots = rp_datum_element(entry, RP_MATCH_SLOTS);
    if (!rp_datum_is(slots, RP_TAG_VECTOR) || rp_datum_count(entry) <= RP_MATCH_WAITS ||
        rp_datum_count(slots) != (uint32_t)slot_count(matcher))
        return false;
    rp_datum at = rp_datum_element(slots, 0);
    for (int slot = 0; slot < slot_count(matcher); slot++, at = rp_datum_after(at))
        if (rp_is_positive(rp_pattern_at(matcher, slot))) {
            if (match->frame)
                rp_load_event(matcher, slot, match->number, rp_datum_in(match->value));
            else
                rp_load_event(matcher, slot, rp_packed_serial(at), rp_datum_cdr(at));
        } else {
            matcher->slots[slot].chosen = rp_datum_is(at, RP_TAG_PAIR);
            matcher->slots[slot].entity = (rp_entity)rp_packed_serial(at);
        }
    for (int slot = matcher->network->first_awaited, seen = 0; slot < slot_count(matcher);
         slot++)
        if (rp_pattern_at(matcher, slot)->awaited) {
            at = seen++ ? rp_datum_cdr(at) : at;
            matcher->slots[slot].wait = rp_datum_car(at);
        }
    return matcher->waited = true;
}

/* Starting to wait. */

static rp_bounds bounds_of(const rp_matcher *matcher, int slot, const rp_bounds *given) {
    return given ? given[slot] : rp_pattern_at(matcher, slot)->bounds;
}

static double deadline_of(const rp_matcher *matcher, const rp_bounds *bounds) {
    double deadline = 0, limit = matcher->now.time + matcher->network->keep;
    for (int slot = 0; slot < slot_count(matcher); slot++) {
        const rp_pattern *pattern = rp_pattern_at(matcher, slot);
        if (pattern->awaited) {
            const double end =
                rp_last_end(matcher, bounds_of(matcher, slot, bounds), pattern->longest);
            deadline = end > deadline ? end : deadline;
        } else if (rp_is_positive(pattern)) {
            const double end =
                matcher->slots[slot].event.start.time + matcher->network->keep;
            limit = end < limit ? end : limit;
        }
    }
    return limit < deadline ? limit : deadline;
}

static int64_t key_for(const rp_matcher *matcher, int slot) {
    return rp_operand_key(matcher, rp_pattern_at(matcher, slot)->lookups->key);
}

/* Writes the wait of the absence in SLOT, unless an event has broken it already. */
static bool put_wait(rp_matcher *matcher, int slot, int64_t key, rp_bounds bounds) {
    rp_datum_buffer *out = &matcher->buffer;
    rp_put_tag(out, RP_TAG_PAIR);
    const size_t interval = out->size;
    rp_put_interval(out, matcher, bounds);
    rp_search_events(matcher, slot, 0, key)->backwards = true;
    while (rp_next_event(matcher, slot)) {
        const effect result =
            effect_of(matcher, slot, (rp_datum){out->bytes + interval, NULL});
        if (result == CANCELS)
            return false;
        if (result == DEFERRED) {
            rp_put_tag(out, RP_TAG_PAIR);
            put_packed(out, &matcher->slots[slot].event);
        }
    }
    rp_put_tag(out, RP_TAG_EMPTY);
    return true;
}

static void start_waiting(rp_matcher *matcher, const rp_bounds *bounds, double deadline) {
    const int first = matcher->network->first_awaited;
    const int64_t serial = (matcher->now.tick << RP_SERIAL_BITS) + ++matcher->waits_begun;
    const int64_t key = key_for(matcher, first);
    rp_datum_buffer *out = &matcher->buffer;
    rp_put_count(out, RP_TAG_VECTOR, RP_MATCH_WAITS + 1);
    rp_put_time(out, deadline);
    put_slots(out, matcher);
    int last = first;
    for (int slot = first; slot < slot_count(matcher); slot++) {
        if (!rp_pattern_at(matcher, slot)->awaited)
            continue;
        last = slot;
        rp_put_tag(out, RP_TAG_PAIR);
        if (!put_wait(matcher, slot, slot == first ? key : key_for(matcher, slot),
                      bounds_of(matcher, slot, bounds))) {
            out->size = out->object_count = 0;
            matcher->slots[slot].event.serial = 0;
            return;
        }
    }
    rp_put_tag(out, RP_TAG_EMPTY);
    const uint64_t due = rp_tick_of(deadline);
    const rp_log_item match = {
        .key = key, .order = serial, .value = rp_matcher_atom(matcher), .due = due};
    rp_keyed_log_add(rp_log_to_write(matcher, rp_main_group(matcher)), &match);
    if (!bounds && last == first)
        rp_offer_model(matcher, &match);
    for (int slot = first + 1; slot <= last; slot++)
        if (rp_pattern_at(matcher, slot)->awaited) {
            const int64_t own_key = key_for(matcher, slot);
            rp_put_fixnum(out, key);
            rp_keyed_log_add(rp_log_to_write(matcher, rp_waiting_group(slot)),
                             &(rp_log_item){.key = own_key,
                                            .order = serial,
                                            .value = rp_matcher_atom(matcher),
                                            .due = due == RP_NEVER ? due : due + 1});
        }
    tell(matcher, RP_TELL_WAITING, last, deadline);
}

bool rp_wait(rp_matcher *matcher, const rp_bounds *bounds) {
    const double deadline = deadline_of(matcher, bounds);
    if (rp_is_reached(deadline, matcher->now.time))
        return false;
    matcher->waited = true;
    start_waiting(matcher, bounds, deadline);
    matcher->waited = false;
    return true;
}

/* Checking. Changing a match moves it, so those that are to be visited are copied first. */

static void hold_item(rp_matcher *matcher, const rp_log_item *item) {
    matcher->items = rp_reserve(matcher->items, &matcher->item_capacity,
                                matcher->item_count + 1, sizeof *item);
    matcher->items[matcher->item_count++] = *item;
    rp_atom_retain(item->value);
    rp_atom_retain(item->frame);
}

static rp_log_place place_of(const rp_keyed_log *log, int64_t key, int64_t serial) {
    rp_log_place at = 0;
    do
        at = rp_keyed_log_next(log, key, at);
    while (at && rp_keyed_log_item(log, at)->order != serial);
    return at;
}

static void remove_item(const rp_matcher *matcher, int64_t group, const rp_log_item *item) {
    rp_keyed_log **log = rp_log_to_write(matcher, group);
    const rp_log_place at = place_of(*log, item->key, item->order);
    if (at)
        rp_keyed_log_remove(log, at);
}

static void defer(rp_matcher *matcher, int slot, rp_log_item match) {
    match.value = rp_whole_value(&match, rp_world_atoms(matcher->world));
    match.frame = NULL;
    load_match(matcher, &match);
    const rp_datum entry = rp_datum_in(match.value);
    const rp_datum rest = rp_datum_cdr(matcher->slots[slot].wait);
    rp_put_span(&matcher->buffer, entry, rest);
    rp_put_tag(&matcher->buffer, RP_TAG_PAIR);
    put_packed(&matcher->buffer, &matcher->slots[slot].event);
    rp_put_span(&matcher->buffer, rest, rp_datum_after(entry));
    match.value = rp_matcher_atom(matcher);
    rp_keyed_log_add(rp_log_to_write(matcher, rp_main_group(matcher)), &match);
}

/* Cancels the match at PLACE if the event in SLOT rules it out, or defers that event if it
 * may.
 */
static void check_match(rp_matcher *matcher, int slot, const rp_keyed_log *log,
                        rp_log_place place) {
    const rp_log_item match = *rp_keyed_log_item(log, place);
    if (!rp_is_reached(matcher->now.time, deadline_in(&match)) ||
        !load_match(matcher, &match) ||
        !rp_datum_is(matcher->slots[slot].wait, RP_TAG_PAIR))
        return;
    const effect result = effect_of(matcher, slot, rp_datum_car(matcher->slots[slot].wait));
    if (result == CANCELS)
        rp_note_cancelled(matcher, &match);
    if (result != NO_EFFECT)
        rp_keyed_log_remove(rp_log_to_write(matcher, rp_main_group(matcher)), place);
    if (result == DEFERRED)
        defer(matcher, slot, match);
}

static void check_held(rp_matcher *matcher, int slot, const rp_log_item *match) {
    const rp_keyed_log *log = rp_log_to_read(matcher, rp_main_group(matcher));
    const rp_log_place at = place_of(log, match->key, match->order);
    if (at)
        check_match(matcher, slot, log, at);
}

static void follow_pointer(rp_matcher *matcher, int slot, const rp_log_item *pointer) {
    const rp_keyed_log *log = rp_log_to_read(matcher, rp_main_group(matcher));
    const rp_datum key = rp_datum_in(pointer->value);
    const rp_log_place at = rp_datum_is(key, RP_TAG_FIXNUM)
                                ? place_of(log, rp_datum_fixnum(key), pointer->order)
                                : 0;
    if (at)
        check_match(matcher, slot, log, at);
    else
        remove_item(matcher, rp_waiting_group(slot), pointer);
}

static void check_event(rp_matcher *matcher, int slot) {
    const int64_t key = rp_operand_key(matcher, rp_pattern_at(matcher, slot)->indexes[0]);
    const rp_keyed_log *log = rp_log_to_read(matcher, rp_waiting_group(slot));
    const rp_log_place first = rp_keyed_log_next(log, key, 0);
    rp_key_set_add(matcher->slots[slot].new_keys, key);
    if (first && slot == matcher->network->first_awaited &&
        !rp_keyed_log_next(log, key, first)) {
        check_match(matcher, slot, log, first);
        return;
    }
    for (rp_log_place at = first; at; at = rp_keyed_log_next(log, key, at))
        hold_item(matcher, rp_keyed_log_item(log, at));
    for (size_t i = 0; i < matcher->item_count; i++)
        if (slot == matcher->network->first_awaited)
            check_held(matcher, slot, &matcher->items[i]);
        else
            follow_pointer(matcher, slot, &matcher->items[i]);
    rp_release_items(matcher);
}

static int by_serial(const void *a, const void *b) {
    const int64_t x = ((const rp_log_item *)a)->order, y = ((const rp_log_item *)b)->order;
    return (x > y) - (x < y);
}

void rp_check_waiting(rp_matcher *matcher) {
    for (int slot = 0; slot < slot_count(matcher); slot++) {
        if (!rp_pattern_at(matcher, slot)->awaited || !rp_first_new_event(matcher, slot))
            continue;
        matcher->slots[slot].new_keys = rp_key_set_new(rp_ledger_count(matcher->events));
        for (size_t number = rp_first_new_event(matcher, slot); number;
             number = rp_cancel_plainly(matcher, rp_next_new_event(matcher, number))) {
            rp_load_new_event(matcher, slot, number);
            check_event(matcher, slot);
        }
        rp_clear_slots(matcher);
    }
    const rp_keyed_log *log = rp_log_to_read(matcher, rp_main_group(matcher));
    for (rp_log_place at = 0;
         (at = rp_keyed_log_next_due(log, (uint64_t)matcher->now.time, at));)
        hold_item(matcher, rp_keyed_log_item(log, at));
    if (matcher->item_count > 1)
        qsort(matcher->items, matcher->item_count, sizeof(rp_log_item), by_serial);
}

bool rp_wake_next(rp_matcher *matcher) {
    while (matcher->next_item < matcher->item_count) {
        const rp_log_item *match = &matcher->items[matcher->next_item++];
        if (!rp_is_reached(deadline_in(match), matcher->now.time))
            continue;
        remove_item(matcher, rp_main_group(matcher), match);
        rp_clear_slots(matcher);
        if (load_match(matcher, match) && !rp_any_consumed(matcher))
            return true;
    }
    return false;
}
