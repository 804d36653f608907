/* Ledgers: short lists of keys and values, copied on write.
 *
 * They hold what belongs to a world but to no entity, such as input and events. NULL is the
 * empty ledger. A ledger is either a log, which is only appended to, or a map, which is
 * kept sorted by key so that the order of its changes does not affect its hash. */
#ifndef RP_LEDGER_H
#define RP_LEDGER_H

#include "world/atom.h"

/* The ledgers that each world has. Scheme decides what is in them, and knows them by the
 * names in guile/ledgers.c. */
typedef enum {
    RP_QUEUED_INPUT, /* for the next tick */
    RP_KEYS_DOWN,
    RP_KEYS_PRESSED,
    RP_SWITCHES, /* what has been turned on or off */
    RP_EVENTS,
    RP_PAST_EVENTS, /* those of the last tick */
    RP_ASKED_REPAIRS,
    RP_WAITING_REPAIRS,
    RP_MOUSE,
    RP_LEVEL,
    RP_NAMES,    /* from the level's names to entities, and back */
    RP_OVERLAPS, /* what is in which trigger */
    RP_KEYS_RELEASED,
    RP_PASSING_INPUT, /* input that lasts one tick, such as text and the wheel */
    RP_PADS,
    RP_INPUT_SETTINGS,
    RP_CHANNELS, /* the music and the loops that are playing */
    RP_SOUND_SETTINGS,
    RP_KEPT_TICKS, /* the tick of each system's RP_KEPT_EVENTS */
    RP_TIME,       /* from here on, one that is empty leaves the world's hash as it is */
    RP_MODES,
    RP_VIOLATIONS, /* this and the rest are not in the world's hash */
    RP_NOTES,
    RP_PARTICLES,
    RP_ANSWERS,     /* journaled results of the game's reads of what is outside the world */
    RP_SYSTEMS_RUN, /* in the last tick */
    RP_STACK_MAPS,
    RP_LEDGER_COUNT
} rp_ledger_name;

typedef struct rp_ledger rp_ledger;

typedef struct {
    rp_atom *key;
    rp_atom *value;
} rp_entry;

/* One that is empty, for the caller to append to at once. */
rp_ledger *rp_ledger_with_room(size_t count);

rp_ledger *rp_ledger_retain(rp_ledger *ledger);
void rp_ledger_release(rp_ledger *ledger);

size_t rp_ledger_count(const rp_ledger *ledger);
rp_entry rp_ledger_entry(const rp_ledger *ledger, size_t index);

/* The value of KEY in a map, or NULL. */
rp_atom *rp_ledger_get(const rp_ledger *ledger, const rp_atom *key);

/* Going through a log's entries by key, which is known by its hash. Entries are counted
 * from 1, and zero is none. The last gives those that are the first with their keys. */
size_t rp_ledger_first_with(rp_ledger *log, uint64_t key);
size_t rp_ledger_next_alike(const rp_ledger *log, size_t number);
size_t rp_ledger_firsts(rp_ledger *log, const uint32_t **numbers);

/* What those go by, once the first or the last has been called. */
typedef struct {
    const rp_entry *entries;
    const uint32_t *next_alike;
} rp_log_view;

rp_log_view rp_ledger_view(const rp_ledger *log);

/* These three first replace a shared *LEDGER with a copy. Putting NULL removes a key. */
void rp_ledger_append(rp_ledger **slot, rp_entry entry);
void rp_ledger_put(rp_ledger **ledger, rp_entry entry);
void rp_ledger_remove(rp_ledger **ledger, size_t index);

uint64_t rp_ledger_hash(rp_ledger *ledger);

/* The memory that LEDGER does not share with OTHER. */
size_t rp_ledger_bytes(const rp_ledger *ledger, const rp_ledger *other);

#endif
