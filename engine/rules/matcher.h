/* A matcher: one rule's turn in one tick. It keeps the tick's events (recall.h), joins them
 * (joins.h), has matches wait for absences (waiting.h), and follows the streaks of
 * conditions (streaks.h). It stops at each combination of events that may be a match, with
 * those in its slots, and the caller then tries the guards.
 *
 * The caller's procedures may leave by a jump. Closing the matcher still releases all. */
#ifndef RP_MATCHER_H
#define RP_MATCHER_H

#include "rules/event.h"
#include "rules/key-set.h"
#include "rules/network.h"
#include "world/world.h"

typedef struct rp_matcher rp_matcher;

/* An integer of no greater size is its own key. */
#define RP_GREATEST_OWN_KEY (INT64_C(1) << 60)

typedef enum {
    RP_ASK_GUARDS,    /* whether those of a slot's pattern hold of the event there */
    RP_ASK_RETENTION, /* for how many ticks to keep the event in a slot */
    RP_POLL,          /* nothing: a long join lets the caller stop it */
    RP_TELL_JOINING,  /* these three are only for tracing */
    RP_TELL_CANCELLED,
    RP_TELL_WAITING
} rp_question;

typedef struct {
    /* NUMBER is the deadline, for RP_TELL_WAITING. */
    double (*ask)(rp_matcher *matcher, rp_question question, int slot, double number);

    /* What is the same for values that any equality takes to be equal. */
    int64_t (*key_of)(rp_datum value);
    int64_t (*key_of_vector)(rp_datum x, rp_datum y);

    rp_allocator allocator; /* of atoms that hold objects */
    bool tracing;
} rp_matcher_client;

/* A search among the events that a pattern has, for those with one key. */
typedef struct {
    int index;
    int64_t key;
    int64_t first, last; /* serials */
    double greatest_age;
    bool backwards;
    bool second_log; /* of the memory's and that of the passing events */
    rp_log_place place;
    rp_datum deferred; /* the rest of a match's own list, which it goes through instead */
} rp_event_search;

typedef struct {
    rp_event event;
    rp_event_search search;
    size_t next_seed; /* its next event among the tick's, counting from 1 */

    /* By index: the tick's events, if no other tick needs them. They are made on demand. */
    bool passing;
    rp_keyed_log **passing_logs;

    rp_key_set new_keys; /* of an absence that is awaited, once those have been checked */
    rp_datum wait;       /* of an absence, in a match that has waited: see waiting.h */

    bool chosen;      /* whether a state pattern has been given its entity */
    rp_entity entity; /* which is zero if it has only resources */
} rp_slot_state;

struct rp_matcher {
    const rp_network *network;
    const rp_matcher_client *client;
    rp_world *world;
    rp_rule_memory **memory;
    rp_ledger *events; /* of this tick */
    rp_instant now;
    double game_time;
    bool real_time, scaled; /* the second is whether time may be other than the tick */
    rp_slot_state *slots;
    rp_datum_buffer buffer;

    /* joins.c */
    int seed, depth;
    unsigned steps;

    /* waiting.c */
    rp_log_item *items; /* copies, which hold their values */
    size_t item_count, item_capacity, next_item;
    int64_t waits_begun;
    bool waited; /* whether the slots have a match that has, or is waiting */

    /* plain-matches.c */
    rp_log_item model;        /* for matches that can share its frame, if it has one */
    const rp_atom *cancelled; /* the frame of one that a plain event has cancelled */

    /* streaks.c */
    bool *held; /* by place */
};

/* WORLD's memory changes, even where the rest of it is read-only. */
void rp_matcher_open(rp_matcher *matcher, const rp_network *network,
                     const rp_matcher_client *client, rp_world *world, bool real_time);
void rp_matcher_close(rp_matcher *matcher);

/* What the files of this folder share. */

static inline const rp_pattern *rp_pattern_at(const rp_matcher *matcher, int slot) {
    return &matcher->network->patterns[slot];
}

static inline rp_log_name rp_own_log(const rp_matcher *matcher, int64_t group) {
    const int first = matcher->network->first_awaited;
    return (rp_log_name){matcher->network->owner, group,
                         first >= 0 && group == rp_waiting_group(first)};
}

/* The parts of a match that waits: see waiting.h. */
enum { RP_MATCH_DEADLINE, RP_MATCH_SLOTS, RP_MATCH_WAITS };

/* The group that has those. */
static inline int64_t rp_main_group(const rp_matcher *matcher) {
    return rp_waiting_group(matcher->network->first_awaited);
}

static inline const rp_keyed_log *rp_log_to_read(const rp_matcher *matcher, int64_t group) {
    return rp_rule_memory_log(*matcher->memory, rp_own_log(matcher, group));
}

static inline rp_keyed_log **rp_log_to_write(const rp_matcher *matcher, int64_t group) {
    return rp_rule_memory_open(matcher->memory, rp_own_log(matcher, group));
}

static inline rp_datum rp_operand_value(const rp_matcher *matcher, rp_operand operand) {
    return rp_datum_lookup(matcher->slots[operand.slot].event.fields, operand.name);
}

static inline int64_t rp_operand_key(const rp_matcher *matcher, rp_operand operand) {
    const rp_datum fields = matcher->slots[operand.slot].event.fields;
    if (operand.vector)
        return matcher->client->key_of_vector(rp_datum_lookup(fields, (rp_name){"x", 1}),
                                              rp_datum_lookup(fields, (rp_name){"y", 1}));
    if (!operand.name.text)
        return 0;
    const rp_datum value = rp_datum_lookup(fields, operand.name);
    const int64_t most = RP_GREATEST_OWN_KEY;
    return rp_datum_is(value, RP_TAG_FIXNUM) && rp_datum_fixnum(value) >= -most &&
                   rp_datum_fixnum(value) <= most
               ? rp_datum_fixnum(value)
               : matcher->client->key_of(value);
}

static inline rp_instant rp_point(const rp_matcher *matcher, int point) {
    return rp_event_instant(&matcher->slots[point / 2].event, point % 2);
}

static inline double rp_ask(rp_matcher *matcher, rp_question question, int slot) {
    return matcher->client->ask(matcher, question, slot, 0);
}

/* The first of this tick's events of SLOT's type, and the next, counting from 1. */
static inline size_t rp_first_new_event(const rp_matcher *matcher, int slot) {
    return rp_ledger_first_with(matcher->events, rp_pattern_at(matcher, slot)->type);
}

static inline size_t rp_next_new_event(const rp_matcher *matcher, size_t number) {
    return rp_ledger_next_alike(matcher->events, number);
}

/* The number in (SERIAL . EVENT), or zero. */
static inline int64_t rp_packed_serial(rp_datum packed) {
    const rp_datum serial = rp_datum_car(packed);
    return rp_datum_is(serial, RP_TAG_FIXNUM) ? rp_datum_fixnum(serial) : 0;
}

/* Put an event in SLOT: one of this tick's, or one from the memory. */
void rp_load_new_event(rp_matcher *matcher, int slot, size_t number);
void rp_load_event(rp_matcher *matcher, int slot, int64_t serial, rp_datum content);

void rp_clear_slots(rp_matcher *matcher);
void rp_release_items(rp_matcher *matcher);

/* Whether the event in SLOT also fills another event pattern. */
bool rp_is_own_event(const rp_matcher *matcher, int slot);

/* Whether the event in SLOT has been used up; and whether any of the match's has. */
bool rp_is_consumed(const rp_matcher *matcher, int slot);
bool rp_any_consumed(const rp_matcher *matcher);

/* An atom of what has been written to the buffer. */
rp_atom *rp_matcher_atom(rp_matcher *matcher);

#endif
