/* Keyed logs: items in the order that they were added, which are found by a key, and are
 * removed one by one or when they are due. Rules keep their events and timers in them.
 *
 * A log is copied on write, and yet adding, finding and removing take constant time. Its
 * copies share one array of items, which only grows, with a hash table over it. Each copy
 * has just its own length and a bit for each item that it still has. The items that remain
 * are moved to a new array when that is full, or when two copies both go on from one
 * length. NULL is the empty log. */
#ifndef RP_KEYED_LOG_H
#define RP_KEYED_LOG_H

#include "world/atom.h"

#include <stdbool.h>

typedef struct rp_keyed_log rp_keyed_log;

#define RP_NEVER UINT64_MAX

typedef struct {
    int64_t key;
    int64_t order; /* such as an event's serial number */
    rp_atom *value;
    uint64_t due; /* a tick, or RP_NEVER */

    /* Items that differ in one pair share a FRAME, which is the whole value of one of them.
     * Each stands for that, with (NUMBER . VALUE) in the place of the pair at the offset
     * HOLE. Neither atom holds objects. */
    rp_atom *frame; /* or NULL */
    int64_t number;
    uint32_t hole;
} rp_log_item;

/* The value that ITEM stands for. */
rp_atom *rp_whole_value(const rp_log_item *item, rp_atoms *atoms);

/* Where an item is, counting from 1. Zero is none. It is good until an item is added. */
typedef uint32_t rp_log_place;

rp_keyed_log *rp_keyed_log_retain(rp_keyed_log *log);
void rp_keyed_log_release(rp_keyed_log *log);

uint32_t rp_keyed_log_count(const rp_keyed_log *log);

/* No item is beyond this. */
rp_log_place rp_keyed_log_end(const rp_keyed_log *log);

/* Nothing is due before this. */
uint64_t rp_keyed_log_earliest(const rp_keyed_log *log);

/* When the last item is due, of those that ever are; or zero. */
uint64_t rp_keyed_log_latest(const rp_keyed_log *log);

const rp_log_item *rp_keyed_log_item(const rp_keyed_log *log, rp_log_place place);

/* The item with KEY that comes after PLACE, or before it. From zero, that is the first or
 * the last. */
rp_log_place rp_keyed_log_next(const rp_keyed_log *log, int64_t key, rp_log_place place);
rp_log_place rp_keyed_log_previous(const rp_keyed_log *log, int64_t key,
                                   rp_log_place place);

/* The next item after PLACE, of any key, that is due by TICK. */
rp_log_place rp_keyed_log_next_due(const rp_keyed_log *log, uint64_t tick,
                                   rp_log_place place);

/* These first replace a shared *LOG with a copy. */
void rp_keyed_log_add(rp_keyed_log **log, const rp_log_item *item);
void rp_keyed_log_remove(rp_keyed_log **log, rp_log_place place);
void rp_keyed_log_expire(rp_keyed_log **log, uint64_t tick);

/* Removes the items with KEY, for as long as they have FRAME. Returns whether none is left.
 */
bool rp_keyed_log_remove_framed(rp_keyed_log **log, int64_t key, const rp_atom *frame);

/* Works out rp_keyed_log_earliest() again, which removing an item does not. */
void rp_keyed_log_update_earliest(rp_keyed_log *log);

/* The memory that LOG does not share with OTHER. */
size_t rp_keyed_log_bytes(const rp_keyed_log *log, const rp_keyed_log *other);

#endif
