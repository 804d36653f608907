#include "rules/matcher.h"

#include <stdlib.h>

void rp_matcher_open(rp_matcher *matcher, const rp_network *network,
                     const rp_matcher_client *client, rp_world *world, bool real_time) {
    const rp_clock clock = *rp_world_clock(world);
    const uint64_t tick = rp_world_tick(world);
    const double game_time = rp_clock_time(clock, tick);
    *matcher = (rp_matcher){
        .network = network,
        .client = client,
        .world = world,
        .memory = rp_world_rule_memory(world, real_time && !rp_clock_is_unscaled(clock)),
        .events = rp_ledger_retain(*rp_world_ledger(world, RP_EVENTS)),
        .now = {(int64_t)tick, real_time ? (double)tick : game_time, 0},
        .game_time = game_time,
        .real_time = real_time,
        .scaled = !real_time && !rp_clock_is_unscaled(clock),
        .slots = rp_allocate(network->pattern_count, sizeof(rp_slot_state)),
        .seed = -1};
    for (int slot = 0; slot < network->pattern_count; slot++)
        matcher->slots[slot].event.fields = RP_FALSE_DATUM;
}

void rp_release_items(rp_matcher *matcher) {
    for (; matcher->item_count; matcher->item_count--) {
        rp_atom_release(matcher->items[matcher->item_count - 1].value);
        rp_atom_release(matcher->items[matcher->item_count - 1].frame);
    }
}

void rp_matcher_close(rp_matcher *matcher) {
    for (int slot = 0; slot < matcher->network->pattern_count; slot++) {
        rp_keyed_log **logs = matcher->slots[slot].passing_logs;
        for (int i = 0; logs && i < rp_pattern_at(matcher, slot)->index_count; i++)
            rp_keyed_log_release(logs[i]);
        free(logs);
        free(matcher->slots[slot].new_keys.tags);
    }
    rp_release_items(matcher);
    rp_ledger_release(matcher->events);
    rp_datum_buffer_free(&matcher->buffer);
    free(matcher->slots);
    free(matcher->items);
    free(matcher->held);
}

void rp_load_new_event(rp_matcher *matcher, int slot, size_t number) {
    rp_read_event(&matcher->slots[slot].event,
                  (matcher->now.tick << RP_SERIAL_BITS) + (int64_t)number - 1,
                  rp_datum_in(rp_ledger_entry(matcher->events, number - 1).value),
                  matcher->game_time, matcher->real_time);
}

void rp_load_event(rp_matcher *matcher, int slot, int64_t serial, rp_datum content) {
    rp_read_event(&matcher->slots[slot].event, serial, content,
                  (double)(serial >> RP_SERIAL_BITS), matcher->real_time);
}

void rp_clear_slots(rp_matcher *matcher) {
    for (int slot = 0; slot < matcher->network->pattern_count; slot++) {
        matcher->slots[slot].event.serial = 0;
        matcher->slots[slot].chosen = false;
    }
    matcher->waited = false;
}

bool rp_is_own_event(const rp_matcher *matcher, int slot) {
    for (int other = 0; other < matcher->network->pattern_count; other++)
        if (other != slot && rp_is_positive(rp_pattern_at(matcher, other)) &&
            matcher->slots[other].event.serial == matcher->slots[slot].event.serial)
            return true;
    return false;
}

bool rp_is_consumed(const rp_matcher *matcher, int slot) {
    const rp_log_name name = {matcher->network->rule, RP_CONSUMED, false};
    return matcher->network->consumes &&
           rp_keyed_log_next(rp_rule_memory_log(*matcher->memory, name),
                             matcher->slots[slot].event.serial, 0);
}

bool rp_any_consumed(const rp_matcher *matcher) {
    for (int slot = 0; slot < matcher->network->pattern_count; slot++)
        if (rp_is_positive(rp_pattern_at(matcher, slot)) && rp_is_consumed(matcher, slot))
            return true;
    return false;
}

rp_atom *rp_matcher_atom(rp_matcher *matcher) {
    return rp_take_atom(&matcher->buffer, rp_world_atoms(matcher->world),
                        matcher->client->allocator, false);
}
