#include "world/ledger.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

/* The entries of a log, by key. All of it is one block. */
typedef struct {
    uint32_t key_count;
    uint32_t *firsts; /* one for each key */
    uint32_t next[];  /* by entry */
} key_index;

struct rp_ledger {
    size_t refcount;
    size_t count;
    size_t capacity;
    rp_entry *entries;
    uint64_t hash;     /* or zero, until it is asked for */
    key_index *by_key; /* or NULL, likewise */
};

static inline rp_entry retain(rp_entry entry) {
    return (rp_entry){rp_atom_retain(entry.key), rp_atom_retain(entry.value)};
}

static void release(rp_entry entry) {
    rp_atom_release(entry.key);
    rp_atom_release(entry.value);
}

rp_ledger *rp_ledger_with_room(size_t count) {
    rp_ledger *ledger = rp_resize(NULL, 1, sizeof *ledger);
    *ledger = (rp_ledger){.refcount = 1, .capacity = count + count / 8 + 1};
    ledger->entries = rp_resize(NULL, ledger->capacity, sizeof(rp_entry));
    return ledger;
}

rp_ledger *rp_ledger_retain(rp_ledger *ledger) {
    if (ledger)
        ledger->refcount++;
    return ledger;
}

void rp_ledger_release(rp_ledger *ledger) {
    if (!ledger || --ledger->refcount)
        return;
    for (size_t i = 0; i < ledger->count; i++)
        release(ledger->entries[i]);
    free(ledger->entries);
    free(ledger->by_key);
    free(ledger);
}

size_t rp_ledger_count(const rp_ledger *ledger) { return ledger ? ledger->count : 0; }

rp_entry rp_ledger_entry(const rp_ledger *ledger, size_t index) {
    return ledger->entries[index];
}

/* Where a map has KEY, or would. */
static size_t index_of(const rp_ledger *map, const rp_atom *key) {
    size_t low = 0;
    for (size_t high = rp_ledger_count(map); low < high;) {
        const size_t middle = (low + high) / 2;
        if (rp_atom_compare(map->entries[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

rp_atom *rp_ledger_get(const rp_ledger *ledger, const rp_atom *key) {
    enum { FEW = 32 }; /* for which comparing addresses beats comparing bytes */
    if (rp_ledger_count(ledger) <= FEW) {
        for (size_t i = 0; i < rp_ledger_count(ledger); i++)
            if (ledger->entries[i].key == key)
                return ledger->entries[i].value;
        return NULL;
    }
    const size_t index = index_of(ledger, key);
    return index < rp_ledger_count(ledger) && ledger->entries[index].key == key
               ? ledger->entries[index].value
               : NULL;
}

static uint64_t key_hash(const rp_ledger *log, uint32_t number) {
    return rp_atom_hash(log->entries[number - 1].key);
}

/* Where KEY is among the firsts, which are sorted by it, or would be. */
static uint32_t rank_of(const rp_ledger *log, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = log->by_key->key_count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (key_hash(log, log->by_key->firsts[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void index_by_key(rp_ledger *log) {
    struct {
        const rp_atom *key;
        uint32_t *first;
    } known[8] = {0}; /* until the firsts move */
    key_index *index = log->by_key =
        rp_resize(NULL, 1, sizeof *index + 2 * log->count * sizeof(uint32_t));
    *index = (key_index){.firsts = index->next + log->count};
    for (uint32_t number = (uint32_t)log->count; number > 0; number--) {
        const rp_atom *key = log->entries[number - 1].key;
        const size_t place = rp_atom_hash(key) % (sizeof known / sizeof *known);
        if (known[place].key != key || !key) {
            uint32_t *first = &index->firsts[rank_of(log, rp_atom_hash(key))];
            const uint32_t *end = &index->firsts[index->key_count];
            if (first == end || key_hash(log, *first) != rp_atom_hash(key)) {
                memmove(first + 1, first, (size_t)(end - first) * sizeof *first);
                memset(known, 0, sizeof known);
                index->key_count++;
                *first = 0;
            }
            known[place].key = key;
            known[place].first = first;
        }
        index->next[number - 1] = *known[place].first;
        *known[place].first = number;
    }
}

size_t rp_ledger_firsts(rp_ledger *log, const uint32_t **numbers) {
    if (!rp_ledger_count(log))
        return 0;
    if (!log->by_key)
        index_by_key(log);
    *numbers = log->by_key->firsts;
    return log->by_key->key_count;
}

size_t rp_ledger_first_with(rp_ledger *log, uint64_t key) {
    const uint32_t *firsts = NULL;
    const size_t count = rp_ledger_firsts(log, &firsts);
    const uint32_t rank = count ? rank_of(log, key) : 0;
    return rank < count && key_hash(log, firsts[rank]) == key ? firsts[rank] : 0;
}

size_t rp_ledger_next_alike(const rp_ledger *log, size_t number) {
    return log->by_key->next[number - 1];
}

rp_log_view rp_ledger_view(const rp_ledger *log) {
    return (rp_log_view){log->entries, log->by_key->next};
}

static inline rp_ledger *make_writable(rp_ledger **slot) {
    rp_ledger *shared = *slot;
    if (shared && shared->refcount == 1) {
        shared->hash = 0;
        if (shared->by_key)
            free(shared->by_key);
        shared->by_key = NULL;
        return shared;
    }
    rp_ledger *copy = *slot = rp_ledger_with_room(rp_ledger_count(shared));
    copy->count = rp_ledger_count(shared);
    for (size_t i = 0; i < copy->count; i++)
        copy->entries[i] = retain(rp_ledger_entry(shared, i));
    rp_ledger_release(shared);
    return copy;
}

static void insert(rp_ledger **slot, size_t index, rp_entry entry) {
    rp_ledger *ledger = make_writable(slot);
    ledger->entries =
        rp_reserve(ledger->entries, &ledger->capacity, ledger->count + 1, sizeof entry);
    rp_entry *at = &ledger->entries[index];
    memmove(at + 1, at, (ledger->count++ - index) * sizeof entry);
    *at = retain(entry);
}

void rp_ledger_append(rp_ledger **slot, rp_entry entry) {
    rp_ledger *log = make_writable(slot);
    log->entries = rp_reserve(log->entries, &log->capacity, log->count + 1, sizeof entry);
    log->entries[log->count++] = retain(entry);
}

void rp_ledger_put(rp_ledger **ledger, rp_entry entry) {
    const rp_atom *old = rp_ledger_get(*ledger, entry.key);
    if (old == entry.value)
        return;
    const size_t index = index_of(*ledger, entry.key);
    if (old)
        rp_ledger_remove(ledger, index);
    if (entry.value)
        insert(ledger, index, entry);
}

void rp_ledger_remove(rp_ledger **ledger, size_t index) {
    rp_ledger *owned = make_writable(ledger);
    rp_entry *at = &owned->entries[index];
    release(*at);
    memmove(at, at + 1, (--owned->count - index) * sizeof *at);
}

uint64_t rp_ledger_hash(rp_ledger *ledger) {
    if (!ledger || ledger->hash)
        return ledger ? ledger->hash : 0;
    uint64_t hash = 0;
    for (size_t i = 0; i < rp_ledger_count(ledger); i++) {
        hash = rp_hash_add(hash, rp_atom_hash(ledger->entries[i].key));
        hash = rp_hash_add(hash, rp_atom_any_hash(ledger->entries[i].value));
    }
    return ledger->hash = hash;
}

size_t rp_ledger_bytes(const rp_ledger *ledger, const rp_ledger *other) {
    if (!ledger || ledger == other)
        return 0;
    size_t bytes = sizeof *ledger + ledger->capacity * sizeof(rp_entry) +
                   RP_BLOCK_OVERHEAD +
                   (ledger->by_key ? 2 * ledger->count * sizeof(uint32_t) : 0);
    for (size_t i = 0; i < ledger->count; i++)
        if (i >= rp_ledger_count(other) ||
            ledger->entries[i].value != other->entries[i].value)
            bytes += rp_atom_bytes(ledger->entries[i].value) + RP_BLOCK_OVERHEAD;
    return bytes;
}
