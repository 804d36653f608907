#include "world/undo-log.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LARGEST_BLOCK = 16 << 10, COMPACTION_SLACK = 4 << 10 };

typedef struct {
    rp_region *region;
    _Alignas(void *) unsigned char contents[];
} entry;

typedef struct block {
    struct block *next;
    uint32_t used;
    uint32_t capacity;
    _Alignas(entry) unsigned char entries[];
} block;

/* A list of entries. If a region has several, the first is the one that counts. */
typedef struct {
    block *first;
    block *last;
    size_t bytes;
    size_t compact_bytes; /* about what it had when it was last free of repeats */
    uint64_t stamp;       /* the log's, when it was last added to */
    bool may_repeat;
} chain;

/* Contents without pointers have a chain of their own, which the collector need not scan.
 */
enum { POINTERS, PLAIN, CHAIN_COUNT };

struct rp_version {
    rp_undo_log *log;
    size_t refcount;
    rp_version *parent; /* on the way to the live one */
    rp_version *first_child;
    rp_version *next_sibling;
    chain chains[CHAIN_COUNT];
};

static size_t entry_size(const rp_region *region) {
    return sizeof(entry) + roundup(region->extent.size, sizeof(void *));
}

#define FOR_EACH_ENTRY(each, in)                                                           \
    for (block *block_ = (in).first; block_; block_ = block_->next)                        \
        for (entry * (each) = (entry *)block_->entries;                                    \
             (unsigned char *)(each) < block_->entries + block_->used;                     \
             (each) = (entry *)((unsigned char *)(each) + entry_size((each)->region)))

static void append(rp_undo_log *log, chain *to, rp_region *region, const void *contents) {
    const size_t size = entry_size(region);
    if (!to->last || to->last->used + size > to->last->capacity) {
        const size_t capacity = MAX(size, MIN(to->bytes / 2, LARGEST_BLOCK));
        const size_t bytes = sizeof(block) + capacity;
        block *added = region->extent.plain ? rp_resize(NULL, 1, bytes)
                                            : log->regions.allocator.allocate(bytes);
        *added = (block){.capacity = (uint32_t)capacity};
        *(to->last ? &to->last->next : &to->first) = added;
        to->last = added;
        to->bytes += bytes;
        log->bytes += bytes;
        log->scanned_bytes += region->extent.plain ? 0 : bytes;
    }
    entry *added = (entry *)(to->last->entries + to->last->used);
    added->region = region;
    memcpy(added->contents, contents, region->extent.size);
    to->last->used += (uint32_t)size;
}

static void free_chain(rp_undo_log *log, chain unwanted, int kind) {
    for (block *next; unwanted.first; unwanted.first = next) {
        next = unwanted.first->next;
        (kind == PLAIN ? free : log->regions.allocator.release)(unwanted.first);
    }
    log->bytes -= unwanted.bytes;
    log->scanned_bytes -= kind == PLAIN ? 0 : unwanted.bytes;
}

/* Leaves only the entries that count. */
static void compact(rp_version *version, int kind) {
    rp_undo_log *log = version->log;
    const uint64_t pass = ++log->compactions;
    chain kept = {0};
    FOR_EACH_ENTRY(each, version->chains[kind])
    if (each->region->kept != pass && !each->region->forgotten) {
        each->region->kept = pass;
        append(log, &kept, each->region, each->contents);
    }
    free_chain(log, version->chains[kind], kind);
    kept.compact_bytes = kept.bytes;
    version->chains[kind] = kept;
}

static void compact_if_doubled(rp_version *version, int kind) {
    const chain *grown = &version->chains[kind];
    if (grown->may_repeat && grown->bytes > 2 * grown->compact_bytes + COMPACTION_SLACK)
        compact(version, kind);
}

static void swap_bytes(unsigned char *a, unsigned char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

/* Another thread's collection may look at any moment, and must find each pointer whole. A
 * region may be in read-only memory, if the write to it was refused. */
static void swap_contents(const rp_region *region, void *other) {
    if (memcmp(region->extent.address, other, region->extent.size) == 0)
        return;
    if (region->extent.plain) {
        swap_bytes(region->extent.address, other, region->extent.size);
        return;
    }
    void **here = region->extent.address, **there = other;
    for (size_t i = 0; i < region->extent.size / sizeof(void *); i++) {
        void *word = here[i];
        here[i] = there[i];
        there[i] = word;
    }
}

static void link_to(rp_version *child, rp_version *parent) {
    child->parent = parent;
    child->next_sibling = parent->first_child;
    parent->first_child = child;
}

static void unlink_from_parent(rp_version *child) {
    rp_version **link = &child->parent->first_child;
    while (*link != child)
        link = &(*link)->next_sibling;
    *link = child->next_sibling;
    child->parent = child->next_sibling = NULL;
}

/* CHILD takes over the entries of its parent, which has no other, and its place. */
static void merge_parent_into(rp_version *child) {
    rp_version *parent = child->parent;
    for (int kind = 0; kind < CHAIN_COUNT; kind++) {
        chain *to = &child->chains[kind];
        const chain from = parent->chains[kind];
        parent->chains[kind] = (chain){0};
        if (!from.first)
            continue;
        *(to->last ? &to->last->next : &to->first) = from.first;
        *to = (chain){.first = to->first,
                      .last = from.last,
                      .bytes = to->bytes + from.bytes,
                      .compact_bytes = MAX(to->compact_bytes, from.compact_bytes),
                      .may_repeat = true};
        compact_if_doubled(child, kind);
    }
    unlink_from_parent(child);
    link_to(child, parent->parent);
}

/* Frees VERSION if no world has it and no branches part at it, and then likewise its
 * parent. */
static void simplify(rp_version *version) {
    while (version && !version->refcount) {
        rp_version *child = version->first_child, *parent = version->parent;
        if (child && (child->next_sibling || !parent))
            return;
        if (child)
            merge_parent_into(child);
        if (parent)
            unlink_from_parent(version);
        else
            version->log->live = NULL;
        for (int kind = 0; kind < CHAIN_COUNT; kind++)
            free_chain(version->log, version->chains[kind], kind);
        free(version);
        version = parent;
    }
}

static void new_stamp(rp_undo_log *log) {
    log->stamp++;
    if (log->on_stamp)
        log->on_stamp();
}

rp_version *rp_version_retain(rp_version *version) {
    if (version) {
        version->refcount++;
        if (!version->parent)
            new_stamp(version->log);
    }
    return version;
}

void rp_version_release(rp_version *version) {
    if (version && !--version->refcount)
        simplify(version);
}

size_t rp_version_bytes(const rp_version *version, const rp_version *other) {
    size_t bytes = 0;
    for (; version && other && version != other; version = version->parent)
        bytes += sizeof *version + RP_BLOCK_OVERHEAD + version->chains[POINTERS].bytes +
                 version->chains[PLAIN].bytes;
    return bytes;
}

/* Starts a new live version, which is so far like the last. */
static rp_version *branch(rp_undo_log *log) {
    rp_version *version = rp_allocate(1, sizeof *version);
    *version = (rp_version){.log = log, .refcount = 1};
    if (log->live)
        link_to(log->live, version);
    new_stamp(log);
    return log->live = version;
}

void rp_undo_log_add(rp_undo_log *log, rp_version **version, rp_region *region) {
    rp_version *old = *version;
    if (!old || old->refcount > 1 || (old->first_child && old->first_child->next_sibling)) {
        *version = branch(log);
        rp_version_release(old);
    }
    region->logged = log->stamp + 1;
    rp_version *before = (*version)->first_child;
    if (before) {
        const int kind = region->extent.plain ? PLAIN : POINTERS;
        chain *to = &before->chains[kind];
        to->may_repeat |= to->first && to->stamp != log->stamp;
        to->stamp = log->stamp;
        append(log, to, region, region->extent.address);
        compact_if_doubled(before, kind);
    }
}

/* Makes CHILD the live version, in place of its parent. */
static void move_to(rp_version *child) {
    rp_version *parent = child->parent;
    unlink_from_parent(child);
    link_to(parent, child);
    for (int kind = 0; kind < CHAIN_COUNT; kind++) {
        if (child->chains[kind].may_repeat)
            compact(child, kind);
        FOR_EACH_ENTRY(each, child->chains[kind])
        swap_contents(each->region, each->contents);
        parent->chains[kind] = child->chains[kind];
        child->chains[kind] = (chain){0};
    }
}

static rp_version *enter_initial(rp_undo_log *log) {
    rp_version *version = branch(log);
    for (size_t i = 0; i < log->regions.slot_count; i++) {
        rp_region *region = log->regions.slots[i].region;
        if (region && region->of_world &&
            memcmp(region->extent.address, region->initial, region->extent.size) != 0) {
            rp_undo_log_add(log, &version, region);
            memcpy(region->extent.address, region->initial, region->extent.size);
        }
    }
    return version;
}

void rp_undo_log_enter(rp_undo_log *log, rp_version **version) {
    rp_version *left = log->live;
    if (*version == left)
        return;
    if (!*version) {
        *version = enter_initial(log);
        return;
    }
    rp_version **path = NULL;
    size_t length = 0, capacity = 0;
    for (rp_version *on = *version; on != left; on = on->parent) {
        path = rp_reserve(path, &capacity, length + 1, sizeof(rp_version *));
        path[length++] = on;
    }
    while (length)
        move_to(path[--length]);
    free(path);
    log->live = *version;
    new_stamp(log);
}

/* The version after VERSION in a walk of the whole tree, or NULL. */
static rp_version *next_in_tree(const rp_version *version) {
    if (version->first_child)
        return version->first_child;
    while (version && !version->next_sibling)
        version = version->parent;
    return version ? version->next_sibling : NULL;
}

void rp_undo_log_for_each(const rp_undo_log *log,
                          void (*visit)(const rp_region *region, const void *contents,
                                        void *context),
                          void *context) {
    for (const rp_version *version = log->live; version; version = next_in_tree(version))
        for (int kind = 0; kind < CHAIN_COUNT; kind++)
            FOR_EACH_ENTRY(each, version->chains[kind])
    visit(each->region, each->contents, context);
}

static bool has_forgotten(chain entries) {
    FOR_EACH_ENTRY(each, entries)
    if (each->region->forgotten)
        return true;
    return false;
}

void rp_undo_log_sweep(rp_undo_log *log) {
    for (rp_version *version = log->live; version; version = next_in_tree(version))
        for (int kind = 0; kind < CHAIN_COUNT; kind++)
            if (has_forgotten(version->chains[kind]))
                compact(version, kind);
    rp_regions_sweep(&log->regions);
}
