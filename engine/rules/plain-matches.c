#include "rules/plain-matches.h"

#include "rules/recall.h"

static const rp_pattern *absence_of(const rp_matcher *matcher) {
    return rp_pattern_at(matcher, matcher->network->first_awaited);
}

typedef enum { NOT_PLAIN, WHOLE_KEY, OTHER_KEY } plainness;

/* Of an event's CONTENT. With WHOLE_KEY, its FIELD has the integer KEY. */
static inline plainness plainness_of(const rp_atom *content, rp_operand field,
                                     int64_t *key) {
    const rp_datum duration = rp_datum_car(rp_datum_in(content));
    if (content->object_count || !rp_datum_is(duration, RP_TAG_FIXNUM) ||
        rp_datum_fixnum(duration))
        return NOT_PLAIN;
    const rp_datum value =
        rp_datum_lookup(rp_datum_cdr(rp_datum_after(duration)), field.name);
    if (field.vector || !field.name.text || !rp_datum_is(value, RP_TAG_FIXNUM))
        return OTHER_KEY;
    *key = rp_datum_fixnum(value);
    return *key >= -RP_GREATEST_OWN_KEY && *key <= RP_GREATEST_OWN_KEY ? WHOLE_KEY
                                                                       : OTHER_KEY;
}

static bool is_same_field(rp_operand a, rp_operand b) {
    return a.slot == b.slot && !a.vector && !b.vector && a.name.size == b.name.size &&
           a.name.text && b.name.text && !memcmp(a.name.text, b.name.text, a.name.size);
}

/* Whether all that the absence asks of an event, but for its time, is to have the key. */
static bool goes_by_key(const rp_matcher *matcher) {
    const rp_pattern *absence = absence_of(matcher);
    if (!absence->only_equalities || absence->equality_count != 1)
        return false;
    const rp_operand own = absence->indexes[0], other = absence->lookups->key;
    const rp_equality *equality = absence->equalities;
    return (is_same_field(equality->a, own) && is_same_field(equality->b, other)) ||
           (is_same_field(equality->b, own) && is_same_field(equality->a, other));
}

static bool awaits_one(const rp_network *network) {
    int count = 0;
    for (int slot = 0; slot < network->pattern_count; slot++)
        count += network->patterns[slot].awaited;
    return count == 1;
}

static int64_t first_serial(const rp_matcher *matcher) {
    return matcher->now.tick << RP_SERIAL_BITS;
}

/* Starting to wait. */

void rp_offer_model(rp_matcher *matcher, const rp_log_item *match) {
    const rp_event *seed = &matcher->slots[matcher->seed].event;
    if (matcher->client->tracing || matcher->network->consumes ||
        rp_pattern_at(matcher, matcher->seed)->lookup_count || rp_event_is_timed(seed))
        return;
    rp_atom *content =
        rp_ledger_entry(matcher->events, seed->serial - first_serial(matcher)).value;
    if (plainness_of(content, absence_of(matcher)->lookups->key, &(int64_t){0}) ==
            NOT_PLAIN ||
        !rp_has_no_event(matcher, matcher->network->first_awaited, match->key))
        return;
    const rp_datum entry = rp_datum_in(match->value);
    const rp_datum hole =
        rp_datum_element(rp_datum_element(entry, RP_MATCH_SLOTS), matcher->seed);
    matcher->model = (rp_log_item){.due = match->due,
                                   .value = content,
                                   .frame = match->value,
                                   .hole = (uint32_t)(hole.bytes - entry.bytes)};
}

void rp_wait_plainly(rp_matcher *matcher) {
    if (!matcher->model.frame)
        return;
    const int absence = matcher->network->first_awaited;
    const rp_operand field = absence_of(matcher)->lookups->key;
    rp_keyed_log **log = rp_log_to_write(matcher, rp_main_group(matcher));
    const rp_keyed_log *kept = rp_log_to_read(matcher, absence);
    const rp_log_view events = rp_ledger_view(matcher->events);
    rp_log_item match = matcher->model;
    const plainness kind = plainness_of(match.value, field, &match.key);
    size_t *number = &matcher->slots[matcher->seed].next_seed;
    for (; *number; *number = events.next_alike[*number - 1]) {
        match.value = events.entries[*number - 1].value;
        if (plainness_of(match.value, field, &match.key) != kind)
            return;
        if (kind == OTHER_KEY) {
            rp_load_new_event(matcher, matcher->seed, *number);
            match.key = rp_operand_key(matcher, field);
        }
        if (rp_may_be_passing(&matcher->slots[absence], match.key) ||
            (kept && rp_keyed_log_next(kept, match.key, 0)))
            return;
        match.order = first_serial(matcher) + ++matcher->waits_begun;
        match.number = first_serial(matcher) + (int64_t)*number - 1;
        rp_keyed_log_add(log, &match);
    }
}

/* Cancelling. */

void rp_note_cancelled(rp_matcher *matcher, const rp_log_item *match) {
    const rp_event *event = &matcher->slots[matcher->network->first_awaited].event;
    if (match->frame && !event->start.earlier && !matcher->client->tracing &&
        awaits_one(matcher->network) && goes_by_key(matcher) &&
        plainness_of(match->value, absence_of(matcher)->lookups->key, &(int64_t){0}) ==
            WHOLE_KEY)
        matcher->cancelled = match->frame;
}

size_t rp_cancel_plainly(rp_matcher *matcher, size_t number) {
    if (!matcher->cancelled)
        return number;
    const rp_key_set keys = matcher->slots[matcher->network->first_awaited].new_keys;
    const rp_operand field = absence_of(matcher)->indexes[0];
    rp_keyed_log **log = rp_log_to_write(matcher, rp_main_group(matcher));
    const rp_log_view events = rp_ledger_view(matcher->events);
    for (int64_t key = 0;
         number &&
         plainness_of(events.entries[number - 1].value, field, &key) == WHOLE_KEY &&
         rp_keyed_log_remove_framed(log, key, matcher->cancelled);
         number = events.next_alike[number - 1])
        rp_key_set_add(keys, key);
    return number;
}
