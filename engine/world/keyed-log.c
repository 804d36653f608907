#include "world/keyed-log.h"

#include "world/encoding.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 64, /* items, whose bits are one word */
    LEAST_CAPACITY = 16,
    NEIGHBOURS = 16,
    GROWTH = 3 /* a new array has room for so many times its items */
};

typedef struct {
    rp_log_item item;
    rp_log_place previous, next; /* in its bucket */
} record;

typedef struct {
    rp_log_place first, last;
} bucket;

/* What the copies of a log share. */
typedef struct {
    rp_keyed_log *longest; /* the end of a list of them, by length */
    uint32_t length;
    uint32_t capacity; /* a power of two, and the number of buckets */
    size_t value_bytes;
    bucket *buckets;
    uint64_t *earliest; /* by block: none of its items is due sooner */
    record records[];
} array;

struct rp_keyed_log {
    size_t refcount;
    array *array;
    rp_keyed_log *shorter, *longer;
    uint32_t length, count;
    uint64_t earliest;
    uint64_t present[];
};

static size_t blocks_for(uint32_t items) { return (items + BLOCK - 1) / BLOCK; }

rp_atom *rp_whole_value(const rp_log_item *item, rp_atoms *atoms) {
    if (!item->frame)
        return item->value;
    const rp_datum frame = rp_datum_in(item->frame), value = rp_datum_in(item->value);
    const rp_datum hole = rp_datum_plus(frame, item->hole);
    const rp_datum rest = rp_datum_after(hole);
    rp_datum_buffer out = {0};
    rp_put_span(&out, frame, hole);
    rp_put_tag(&out, RP_TAG_PAIR);
    rp_put_fixnum(&out, item->number);
    rp_put_span(&out, value, rp_datum_plus(value, item->value->size));
    rp_put_span(&out, rest, rp_datum_plus(frame, item->frame->size));
    rp_atom *whole = rp_atom_uninterned(atoms, out.bytes, out.size);
    rp_datum_buffer_free(&out);
    return whole;
}

/* Arrays. */

static size_t array_size(uint32_t capacity) {
    return sizeof(array) + capacity * (sizeof(record) + sizeof(bucket)) +
           blocks_for(capacity) * sizeof(uint64_t);
}

static array *new_array(uint32_t capacity) {
    array *made = rp_resize(NULL, 1, array_size(capacity));
    *made = (array){.capacity = capacity, .buckets = (bucket *)&made->records[capacity]};
    made->earliest = (uint64_t *)&made->buckets[capacity];
    memset(made->buckets, 0, capacity * sizeof(bucket));
    return made;
}

/* Keys that follow each other, as new entities do, get buckets that do. */
static bucket *bucket_of(const array *shared, int64_t key) {
    const uint64_t mixed = (uint64_t)key / NEIGHBOURS * UINT64_C(0x9e3779b97f4a7c15);
    const uint64_t first = (mixed >> 32) * shared->capacity >> 32;
    return &shared->buckets[(first + (uint64_t)key % NEIGHBOURS) & (shared->capacity - 1)];
}

static size_t value_bytes(const rp_atom *value) {
    return rp_atom_bytes(value) + RP_BLOCK_OVERHEAD;
}

static inline void push(array *shared, const rp_log_item *item) {
    bucket *chain = bucket_of(shared, item->key);
    uint64_t *earliest = &shared->earliest[shared->length / BLOCK];
    if (shared->length % BLOCK == 0 || item->due < *earliest)
        *earliest = item->due;
    shared->records[shared->length++] = (record){*item, chain->last, 0};
    *(chain->last ? &shared->records[chain->last - 1].next : &chain->first) =
        shared->length;
    chain->last = shared->length;
    rp_atom_retain(item->frame);
    shared->value_bytes += value_bytes(rp_atom_retain(item->value));
}

static void release(const rp_log_item *item) {
    rp_atom_release(item->value);
    rp_atom_release(item->frame);
}

static void pop(array *shared) {
    const record *last = &shared->records[--shared->length];
    bucket *chain = bucket_of(shared, last->item.key);
    chain->last = last->previous;
    *(chain->last ? &shared->records[chain->last - 1].next : &chain->first) = 0;
    shared->value_bytes -= value_bytes(last->item.value);
    release(&last->item);
}

/* Copies. */

static size_t log_size(const array *shared) {
    return sizeof(rp_keyed_log) + blocks_for(shared->capacity) * sizeof(uint64_t);
}

static void link_after(rp_keyed_log *log, rp_keyed_log *shorter) {
    log->shorter = shorter;
    log->longer = shorter->longer;
    shorter->longer = log;
    *(log->longer ? &log->longer->shorter : &log->array->longest) = log;
}

static void unlink_log(const rp_keyed_log *log) {
    if (log->shorter)
        log->shorter->longer = log->longer;
    *(log->longer ? &log->longer->shorter : &log->array->longest) = log->shorter;
}

rp_keyed_log *rp_keyed_log_retain(rp_keyed_log *log) {
    if (log)
        log->refcount++;
    return log;
}

void rp_keyed_log_release(rp_keyed_log *log) {
    if (!log || --log->refcount)
        return;
    unlink_log(log);
    if (!log->array->longest) {
        for (uint32_t i = 0; i < log->array->length; i++)
            release(&log->array->records[i].item);
        free(log->array);
    }
    free(log);
}

static rp_keyed_log *unshare(rp_keyed_log **slot) {
    rp_keyed_log *shared = *slot;
    const size_t size = log_size(shared->array);
    rp_keyed_log *copy = memcpy(rp_resize(NULL, 1, size), shared, size);
    copy->refcount = 1;
    link_after(copy, shared);
    shared->refcount--;
    return *slot = copy;
}

static inline rp_keyed_log *make_writable(rp_keyed_log **slot) {
    return (*slot)->refcount == 1 ? *slot : unshare(slot);
}

/* Reading. */

uint32_t rp_keyed_log_count(const rp_keyed_log *log) { return log ? log->count : 0; }
rp_log_place rp_keyed_log_end(const rp_keyed_log *log) { return log ? log->length : 0; }

uint64_t rp_keyed_log_earliest(const rp_keyed_log *log) {
    return log ? log->earliest : RP_NEVER;
}

static const record *record_at(const rp_keyed_log *log, rp_log_place place) {
    return &log->array->records[place - 1];
}

const rp_log_item *rp_keyed_log_item(const rp_keyed_log *log, rp_log_place place) {
    return &record_at(log, place)->item;
}

static bool has(const rp_keyed_log *log, rp_log_place place, int64_t key) {
    return log->present[(place - 1) / BLOCK] >> (place - 1) % BLOCK & 1 &&
           record_at(log, place)->item.key == key;
}

inline rp_log_place rp_keyed_log_next(const rp_keyed_log *log, int64_t key,
                                      rp_log_place place) {
    if (!log)
        return 0;
    place = place ? record_at(log, place)->next : bucket_of(log->array, key)->first;
    while (place && !has(log, place, key))
        place = record_at(log, place)->next;
    return place;
}

rp_log_place rp_keyed_log_previous(const rp_keyed_log *log, int64_t key,
                                   rp_log_place place) {
    if (!log)
        return 0;
    place = place ? record_at(log, place)->previous : bucket_of(log->array, key)->last;
    while (place && !has(log, place, key))
        place = record_at(log, place)->previous;
    return place;
}

rp_log_place rp_keyed_log_next_due(const rp_keyed_log *log, uint64_t tick,
                                   rp_log_place place) {
    if (!log || log->earliest > tick)
        return 0;
    for (; place < log->length; place = (place / BLOCK + 1) * BLOCK) {
        uint64_t rest = log->present[place / BLOCK] >> place % BLOCK;
        if (!rest || log->array->earliest[place / BLOCK] > tick)
            continue;
        for (; rest; rest &= rest - 1) {
            const rp_log_place found = place + __builtin_ctzll(rest) + 1;
            if (record_at(log, found)->item.due <= tick)
                return found;
        }
    }
    return 0;
}

uint64_t rp_keyed_log_latest(const rp_keyed_log *log) {
    uint64_t latest = 0;
    for (rp_log_place at = 0; (at = rp_keyed_log_next_due(log, RP_NEVER - 1, at));)
        if (record_at(log, at)->item.due > latest)
            latest = record_at(log, at)->item.due;
    return latest;
}

/* Changing. */

static inline void append(rp_keyed_log *log, const rp_log_item *item) {
    push(log->array, item);
    log->present[log->length / BLOCK] |= UINT64_C(1) << log->length % BLOCK;
    log->length++;
    log->count++;
    if (item->due < log->earliest)
        log->earliest = item->due;
}

static rp_keyed_log *with_own_array(const rp_keyed_log *old) {
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < GROWTH * rp_keyed_log_count(old))
        capacity *= 2;
    array *own = new_array(capacity);
    rp_keyed_log *log = own->longest = rp_allocate(1, log_size(own));
    *log = (rp_keyed_log){.refcount = 1, .array = own, .earliest = RP_NEVER};
    for (rp_log_place at = 0; old && (at = rp_keyed_log_next_due(old, RP_NEVER, at));)
        append(log, &record_at(old, at)->item);
    return log;
}

/* Makes *SLOT the longest copy, of an array that ends where it does and has room. */
static void make_room(rp_keyed_log **slot) {
    rp_keyed_log *log = *slot;
    if (!log || log->length == log->array->capacity ||
        log->length < log->array->longest->length) {
        *slot = with_own_array(log);
        rp_keyed_log_release(log);
        return;
    }
    log = make_writable(slot);
    if (log->longer) {
        unlink_log(log);
        link_after(log, log->array->longest);
    }
    while (log->array->length > log->length) /* what copies that are gone had added */
        pop(log->array);
}

void rp_keyed_log_add(rp_keyed_log **log, const rp_log_item *item) {
    make_room(log);
    append(*log, item);
}

void rp_keyed_log_remove(rp_keyed_log **log, rp_log_place place) {
    rp_keyed_log *own = make_writable(log);
    own->present[(place - 1) / BLOCK] &= ~(UINT64_C(1) << (place - 1) % BLOCK);
    own->count--;
}

bool rp_keyed_log_remove_framed(rp_keyed_log **log, int64_t key, const rp_atom *frame) {
    for (rp_log_place at = 0; (at = rp_keyed_log_next(*log, key, at));) {
        if (record_at(*log, at)->item.frame != frame)
            return false;
        rp_keyed_log_remove(log, at);
    }
    return true;
}

void rp_keyed_log_update_earliest(rp_keyed_log *log) {
    log->earliest = RP_NEVER;
    for (size_t block = 0; block < blocks_for(log->length); block++)
        if (log->present[block] && log->array->earliest[block] < log->earliest)
            log->earliest = log->array->earliest[block];
}

void rp_keyed_log_expire(rp_keyed_log **log, uint64_t tick) {
    for (rp_log_place at = 0; (at = rp_keyed_log_next_due(*log, tick, at));)
        rp_keyed_log_remove(log, at);
    if (*log)
        rp_keyed_log_update_earliest(*log);
}

size_t rp_keyed_log_bytes(const rp_keyed_log *log, const rp_keyed_log *other) {
    if (!log || log == other)
        return 0;
    const size_t own = log_size(log->array) + RP_BLOCK_OVERHEAD;
    return other && other->array == log->array
               ? own
               : own + array_size(log->array->capacity) + log->array->value_bytes;
}
