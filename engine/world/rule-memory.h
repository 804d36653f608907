/* What the rules remember: the events that they may still need, the matches that wait for a
 * deadline, and the conditions that hold. It is copied on write. NULL is an empty one.
 *
 * Each rule is an owner, and has a keyed log for each of some groups. Those from zero up
 * have events, which engine/rules keys by a field. The rest are named below, or have what
 * waits for the absence in a slot. */
#ifndef RP_RULE_MEMORY_H
#define RP_RULE_MEMORY_H

#include "world/agenda.h"
#include "world/keyed-log.h"

typedef struct rp_rule_memory rp_rule_memory;

enum {
    RP_STREAKS = INT32_MIN, /* of a condition, by the hash of their entities */
    RP_CONSUMED             /* the serials of events that have been used up */
};

static inline int64_t rp_waiting_group(int slot) { return -1 - slot; }

typedef struct {
    uint64_t owner;
    int64_t group;
    bool alarms; /* whether its items are to be acted on when due, rather than forgotten */
} rp_log_name;

rp_rule_memory *rp_rule_memory_retain(rp_rule_memory *memory);
void rp_rule_memory_release(rp_rule_memory *memory);

/* The log NAME, whatever its ALARMS. */
const rp_keyed_log *rp_rule_memory_log(const rp_rule_memory *memory, rp_log_name name);

/* Its place, for changing it. That is good until MEMORY is copied or hashed, or this is
 * called for a log that it lacks. */
rp_keyed_log **rp_rule_memory_open(rp_rule_memory **memory, rp_log_name name);

typedef void rp_log_visitor(rp_log_name name, const rp_keyed_log *log, void *context);

/* Visits the logs that have items, by owner and group. */
void rp_rule_memory_visit(const rp_rule_memory *memory, rp_log_visitor *visit,
                          void *context);

void rp_rule_memory_forget(rp_rule_memory **memory, uint64_t owner);

/* Forgets what is due by NOW, except for alarms. Those have yet to be acted on, and may be
 * about events that were used up. So that is forgotten only if it was due by BEFORE, the
 * time of the last tick. */
void rp_rule_memory_expire(rp_rule_memory **memory, uint64_t now, uint64_t before);

/* Recordings have a memory as the items of an agenda, and its hash is that agenda's. */
rp_agenda *rp_rule_memory_to_agenda(const rp_rule_memory *memory, rp_atoms *atoms);
void rp_rule_memory_add(rp_rule_memory **memory, rp_agenda_item item);
uint64_t rp_rule_memory_hash(rp_rule_memory *memory, rp_atoms *atoms);

/* The memory that MEMORY does not share with OTHER. */
size_t rp_rule_memory_bytes(const rp_rule_memory *memory, const rp_rule_memory *other);

#endif
