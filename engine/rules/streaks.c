#include "rules/streaks.h"

#include "world/hash.h"

const rp_keyed_log *rp_streaks(const rp_matcher *matcher) {
    return rp_rule_memory_log(*matcher->memory,
                              (rp_log_name){matcher->network->rule, RP_STREAKS, false});
}

static int64_t key_of_chosen(rp_matcher *matcher) {
    rp_datum_buffer *out = &matcher->buffer;
    for (int slot = 0; slot < matcher->network->pattern_count; slot++)
        if (matcher->slots[slot].chosen && matcher->slots[slot].entity) {
            rp_put_tag(out, RP_TAG_PAIR);
            rp_put_fixnum(out, (int64_t)matcher->slots[slot].entity);
        }
    rp_put_tag(out, RP_TAG_EMPTY);
    const uint64_t hash = XXH3_64bits(out->bytes, out->size);
    out->size = 0;
    return (int64_t)(hash >> 4);
}

static bool have_passed(const rp_matcher *matcher, double ticks, rp_datum instant) {
    if (rp_datum_is(instant, RP_TAG_PAIR))
        instant = matcher->real_time ? rp_datum_car(instant) : rp_datum_cdr(instant);
    return rp_is_reached(rp_datum_real(instant) + ticks, matcher->now.time);
}

bool rp_note_streak(rp_matcher *matcher, double delay, double period) {
    const rp_keyed_log *log = rp_streaks(matcher);
    const rp_log_place place = rp_keyed_log_next(log, key_of_chosen(matcher), 0);
    if (!place)
        return true;
    if (!matcher->held)
        matcher->held = rp_allocate(rp_keyed_log_end(log) + 1, sizeof(bool));
    matcher->held[place] = true;
    const rp_datum streak = rp_datum_in(rp_keyed_log_item(log, place)->value);
    const rp_datum since = rp_datum_car(streak), fired = rp_datum_car(rp_datum_cdr(streak));
    if (rp_datum_is(since, RP_TAG_FALSE))
        return true;
    if (rp_datum_is(fired, RP_TAG_FALSE))
        return have_passed(matcher, delay, since);
    return !rp_datum_is(fired, RP_TAG_SYMBOL) && have_passed(matcher, period, fired);
}

rp_log_place rp_next_unnoted_streak(const rp_matcher *matcher, rp_log_place place) {
    const rp_keyed_log *log = rp_streaks(matcher);
    do
        place = rp_keyed_log_next_due(log, RP_NEVER, place);
    while (place && matcher->held && matcher->held[place]);
    return place;
}
