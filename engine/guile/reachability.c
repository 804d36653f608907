#include "guile/reachability.h"

#include "guile/world.h"
#include "world/memory.h"

#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdlib.h>

enum { UNCOLLECTABLE = 2 }; /* the collector's kind, after the two that it names */

typedef struct {
    void *const *words;
    size_t count;
} span;

/* Contents that the log has kept of an object. */
typedef struct {
    span span;
    size_t next; /* the index of another of that object's, or 0 */
} copy;

/* What is known of one address: as an object's, its copies; or as that of an area of the
 * heap, which of its objects are marked. */
typedef struct {
    uintptr_t key;
    union {
        size_t first_copy;
        uint64_t *marks;
    };
} node;

/* Probed linearly; at most half are taken. */
typedef struct {
    node *nodes;
    size_t slot_count, node_count;
} table;

enum { GRANULE = 16, AREA = 1 << 20 };

typedef struct {
    table areas, owners;
    copy *copies; /* the first is not used */
    size_t copy_count, copy_capacity;
    span *stack; /* still to be scanned */
    size_t depth, stack_capacity;
    size_t bytes; /* that have been marked, and of the atoms that hold them */
} marker;

static node *slot_of(const table *in, uintptr_t key) {
    for (size_t i = key * 0x9e3779b97f4a7c15U >> 32;; i++) {
        node *at = &in->nodes[i & (in->slot_count - 1)];
        if (at->key == key || !at->key)
            return at;
    }
}

static void grow(table *in) {
    const table old = *in;
    in->slot_count = old.slot_count ? 2 * old.slot_count : 1 << 10;
    in->nodes = rp_allocate(in->slot_count, sizeof(node));
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.nodes[i].key)
            *slot_of(in, old.nodes[i].key) = old.nodes[i];
    free(old.nodes);
}

static node *node_of(table *in, uintptr_t key) {
    if (2 * in->node_count >= in->slot_count)
        grow(in);
    node *found = slot_of(in, key);
    in->node_count += !found->key;
    found->key = key;
    return found;
}

typedef struct {
    uint64_t *word;
    uint64_t mask;
} mark_bit;

static mark_bit bit_of(marker *work, const void *object) {
    node *area = node_of(&work->areas, (uintptr_t)object / AREA + 1);
    if (!area->marks)
        area->marks = rp_allocate(AREA / GRANULE / 64, sizeof(uint64_t));
    const size_t index = (uintptr_t)object % AREA / GRANULE;
    return (mark_bit){&area->marks[index / 64], UINT64_C(1) << index % 64};
}

static bool is_marked(marker *work, const void *object) {
    const mark_bit bit = bit_of(work, object);
    return *bit.word & bit.mask;
}

static void free_marker(marker *work) {
    for (size_t i = 0; i < work->areas.slot_count; i++)
        free(work->areas.nodes[i].marks);
    free(work->areas.nodes);
    free(work->owners.nodes);
    free(work->copies);
    free(work->stack);
}

static void push(marker *work, span words) {
    work->stack =
        rp_reserve(work->stack, &work->stack_capacity, work->depth + 1, sizeof words);
    work->stack[work->depth++] = words;
}

static void mark(marker *work, void *word) {
    void *object = SCM_NIMP(SCM_PACK_POINTER(word)) ? GC_base(word) : NULL;
    if (!object)
        return;
    const mark_bit bit = bit_of(work, object);
    if (*bit.word & bit.mask)
        return;
    *bit.word |= bit.mask;
    size_t size;
    const int kind = GC_get_kind_and_size(object, &size);
    if (kind == UNCOLLECTABLE) /* a stray word must not lead into the log */
        return;
    work->bytes += size;
    if (kind != GC_I_PTRFREE)
        push(work, (span){object, size / sizeof(void *)});
    if (work->owners.node_count)
        for (size_t i = slot_of(&work->owners, (uintptr_t)object)->first_copy; i;
             i = work->copies[i].next)
            push(work, work->copies[i].span);
}

static void drain(marker *work) {
    while (work->depth) {
        const span next = work->stack[--work->depth];
        for (size_t i = 0; i < next.count; i++)
            mark(work, next.words[i]);
    }
}

/* Scans CONTENTS, which were REGION's, if and when its object is marked. */
static void add_copy(const rp_region *region, const void *contents, void *context) {
    marker *work = context;
    const span words = {contents, region->extent.size / sizeof(void *)};
    if (region->extent.plain)
        return;
    const void *object = GC_base(region->extent.object);
    if (!object || is_marked(work, object)) {
        push(work, words);
        drain(work);
        return;
    }
    node *owner = node_of(&work->owners, (uintptr_t)object);
    work->copies =
        rp_reserve(work->copies, &work->copy_capacity, work->copy_count + 1, sizeof(copy));
    work->copies[work->copy_count] = (copy){words, owner->first_copy};
    owner->first_copy = work->copy_count++;
}

static void mark_held(void *object, void *context) {
    marker *work = context;
    const size_t before = work->bytes;
    mark(work, object);
    work->bytes += work->bytes > before ? sizeof(rp_atom) + 2 * sizeof object : 0;
}

void rp_find_unreachable(SCM roots, rp_unreachable *found) {
    const rp_undo_log *log = rp_the_undo_log();
    const rp_regions *regions = &log->regions;
    const rp_atoms *atoms = rp_store_atoms(rp_the_store());
    marker work = {.copy_count = 1};
    GC_disable();
    mark(&work, SCM_UNPACK_POINTER(roots));
    for (size_t i = 0; i < regions->slot_count; i++) { /* a changed literal is a root too */
        const rp_region *region = regions->slots[i].region;
        if (region && !region->extent.plain && !GC_base(region->extent.object))
            push(&work,
                 (span){region->extent.address, region->extent.size / sizeof(void *)});
    }
    rp_world_visit_objects(rp_world_to_read(), mark_held, &work);
    drain(&work);
    const size_t present_bytes = work.bytes;
    rp_atoms_visit_objects(atoms, mark_held, &work);
    drain(&work);

    for (size_t i = 0; i < regions->slot_count; i++)
        if (regions->slots[i].region)
            add_copy(regions->slots[i].region, regions->slots[i].region->initial, &work);
    rp_undo_log_for_each(log, add_copy, &work);
    for (size_t i = 0; i < regions->slot_count; i++) {
        rp_region *region = regions->slots[i].region;
        const void *object = region ? GC_base(region->extent.object) : NULL;
        if (object && !is_marked(&work, object))
            found->regions[found->count++] = region;
    }
    GC_enable();
    found->old_bytes = work.bytes - present_bytes;
    free_marker(&work);
}
