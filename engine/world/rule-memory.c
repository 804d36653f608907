#include "world/rule-memory.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    rp_log_name name;
    rp_keyed_log *log;
} entry;

struct rp_rule_memory {
    size_t refcount;
    size_t count;
    uint64_t hash;   /* or zero, until it is asked for */
    entry entries[]; /* sorted */
};

static size_t count_of(const rp_rule_memory *memory) { return memory ? memory->count : 0; }

static size_t size_for(size_t count) {
    return sizeof(rp_rule_memory) + count * sizeof(entry);
}

rp_rule_memory *rp_rule_memory_retain(rp_rule_memory *memory) {
    if (memory)
        memory->refcount++;
    return memory;
}

void rp_rule_memory_release(rp_rule_memory *memory) {
    if (!memory || --memory->refcount)
        return;
    for (size_t i = 0; i < memory->count; i++)
        rp_keyed_log_release(memory->entries[i].log);
    free(memory);
}

/* Sets *INDEX to where NAME is, or would be. */
static bool find(const rp_rule_memory *memory, rp_log_name name, size_t *index) {
    size_t low = 0;
    for (size_t high = count_of(memory); low < high;) {
        const size_t middle = (low + high) / 2;
        const rp_log_name *other = &memory->entries[middle].name;
        if (other->owner == name.owner && other->group == name.group) {
            *index = middle;
            return true;
        }
        if (other->owner == name.owner ? other->group < name.group
                                       : other->owner < name.owner)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return false;
}

const rp_keyed_log *rp_rule_memory_log(const rp_rule_memory *memory, rp_log_name name) {
    size_t index;
    return find(memory, name, &index) ? memory->entries[index].log : NULL;
}

static rp_rule_memory *make_writable(rp_rule_memory **slot) {
    rp_rule_memory *shared = *slot;
    if (!shared || shared->refcount > 1) {
        rp_rule_memory *copy = *slot = rp_resize(NULL, 1, size_for(count_of(shared)));
        *copy = (rp_rule_memory){.refcount = 1, .count = count_of(shared)};
        for (size_t i = 0; shared && i < copy->count; i++)
            copy->entries[i] = (entry){shared->entries[i].name,
                                       rp_keyed_log_retain(shared->entries[i].log)};
        rp_rule_memory_release(shared);
    }
    (*slot)->hash = 0;
    return *slot;
}

rp_keyed_log **rp_rule_memory_open(rp_rule_memory **memory, rp_log_name name) {
    rp_rule_memory *own = make_writable(memory);
    size_t index;
    if (!find(own, name, &index)) {
        own = *memory = rp_resize(own, 1, size_for(own->count + 1));
        entry *at = &own->entries[index];
        memmove(at + 1, at, (own->count++ - index) * sizeof *at);
        *at = (entry){name, NULL};
    }
    return &own->entries[index].log;
}

void rp_rule_memory_visit(const rp_rule_memory *memory, rp_log_visitor *visit,
                          void *context) {
    for (size_t i = 0; i < count_of(memory); i++)
        if (rp_keyed_log_count(memory->entries[i].log))
            visit(memory->entries[i].name, memory->entries[i].log, context);
}

/* *MEMORY is writable. */
static void drop_empty_logs(rp_rule_memory **memory) {
    rp_rule_memory *own = *memory;
    size_t kept = 0;
    for (size_t i = 0; i < own->count; i++)
        if (rp_keyed_log_count(own->entries[i].log))
            own->entries[kept++] = own->entries[i];
        else
            rp_keyed_log_release(own->entries[i].log);
    own->count = kept;
    if (!kept) {
        free(own);
        *memory = NULL;
    }
}

void rp_rule_memory_forget(rp_rule_memory **memory, uint64_t owner) {
    rp_rule_memory *own = make_writable(memory);
    for (entry *at = own->entries; at < own->entries + own->count; at++)
        if (at->name.owner == owner) {
            rp_keyed_log_release(at->log);
            at->log = NULL;
        }
    drop_empty_logs(memory);
}

void rp_rule_memory_expire(rp_rule_memory **memory, uint64_t now, uint64_t before) {
    bool changed = false;
    for (size_t i = 0; i < count_of(*memory); i++) {
        const entry at = (*memory)->entries[i];
        const uint64_t tick = at.name.group == RP_CONSUMED ? before : now;
        const bool empty = !rp_keyed_log_count(at.log);
        if (!empty && rp_keyed_log_earliest(at.log) > tick)
            continue;
        if (empty || !at.name.alarms) {
            rp_keyed_log_expire(&make_writable(memory)->entries[i].log, tick);
            changed = true;
        } else {
            rp_keyed_log_update_earliest(at.log);
        }
    }
    if (changed && *memory)
        drop_empty_logs(memory);
}

/* As an agenda. Streaks are there in group -1 and under key 0, with their keys for orders.
 * Nothing else in that group lasts for ever. */

typedef struct {
    rp_agenda *agenda;
    rp_atoms *atoms;
} export;

static void add_to_agenda(rp_log_name name, const rp_keyed_log *log, void *context) {
    export *out = context;
    for (rp_log_place at = 0; (at = rp_keyed_log_next_due(log, RP_NEVER, at));) {
        const rp_log_item *item = rp_keyed_log_item(log, at);
        const rp_sort_key key =
            name.group == RP_STREAKS
                ? (rp_sort_key){name.owner, -1, 0, item->key}
                : (rp_sort_key){name.owner, name.group, item->key, item->order};
        rp_agenda_put(&out->agenda, (rp_agenda_item){key, rp_whole_value(item, out->atoms),
                                                     item->due, name.alarms});
    }
}

rp_agenda *rp_rule_memory_to_agenda(const rp_rule_memory *memory, rp_atoms *atoms) {
    export out = {.atoms = atoms};
    rp_rule_memory_visit(memory, add_to_agenda, &out);
    return out.agenda;
}

void rp_rule_memory_add(rp_rule_memory **memory, rp_agenda_item item) {
    rp_sort_key key = item.sort_key;
    if (key.group == -1 && item.due == RP_NEVER && !item.alarm)
        key = (rp_sort_key){key.owner, RP_STREAKS, key.order, 0};
    rp_keyed_log_add(
        rp_rule_memory_open(memory, (rp_log_name){key.owner, key.group, item.alarm}),
        &(rp_log_item){
            .key = key.key, .order = key.order, .value = item.value, .due = item.due});
}

uint64_t rp_rule_memory_hash(rp_rule_memory *memory, rp_atoms *atoms) {
    if (memory && !memory->hash) {
        rp_agenda *agenda = rp_rule_memory_to_agenda(memory, atoms);
        memory->hash = rp_agenda_hash(agenda);
        rp_agenda_release(agenda);
    }
    return memory ? memory->hash : 0;
}

size_t rp_rule_memory_bytes(const rp_rule_memory *memory, const rp_rule_memory *other) {
    if (!memory || memory == other)
        return 0;
    size_t bytes = size_for(memory->count) + RP_BLOCK_OVERHEAD;
    for (const entry *at = memory->entries; at < memory->entries + memory->count; at++)
        bytes += rp_keyed_log_bytes(at->log, rp_rule_memory_log(other, at->name));
    return bytes;
}
