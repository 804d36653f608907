/* Dropping from the undo log the objects that no world can reach any more, such as those
 * that a tick made, changed and threw away.
 *
 * The collector cannot do that, since the log itself holds them. What the log has kept of
 * an object counts only if the object can be reached in some other way, so this marks the
 * heap once more, as conservatively as the collector does. */
#include "guile/init.h"
#include "guile/primitives.h"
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

typedef struct {
    const void *object;
    uint32_t first_copy;
    bool marked;
} node;

typedef struct {
    node *nodes; /* a table by address, probed linearly; at most half are taken */
    size_t slot_count, node_count;
    copy *copies; /* the first is not used */
    size_t copy_count, copy_capacity;
    span *stack; /* still to be scanned */
    size_t depth, stack_capacity;
    size_t bytes; /* that have been marked */
} marker;

static node *slot_of(const marker *work, const void *object) {
    for (size_t i = (uintptr_t)object * 0x9e3779b97f4a7c15U >> 32;; i++) {
        node *at = &work->nodes[i & (work->slot_count - 1)];
        if (at->object == object || !at->object)
            return at;
    }
}

static void grow(marker *work) {
    const marker old = *work;
    work->slot_count = old.slot_count ? 2 * old.slot_count : 1 << 16;
    work->nodes = rp_allocate(work->slot_count, sizeof(node));
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.nodes[i].object)
            *slot_of(work, old.nodes[i].object) = old.nodes[i];
    free(old.nodes);
}

static node *node_of(marker *work, const void *object) {
    if (2 * work->node_count >= work->slot_count)
        grow(work);
    node *found = slot_of(work, object);
    work->node_count += !found->object;
    found->object = object;
    return found;
}

static void push(marker *work, span words) {
    work->stack =
        rp_reserve(work->stack, &work->stack_capacity, work->depth + 1, sizeof words);
    work->stack[work->depth++] = words;
}

static void mark(marker *work, void *word) {
    void *object = GC_base(word);
    if (!object)
        return;
    size_t size;
    const int kind = GC_get_kind_and_size(object, &size);
    if (kind == UNCOLLECTABLE) /* a stray word must not lead into the log */
        return;
    node *found = node_of(work, object);
    if (found->marked)
        return;
    found->marked = true;
    work->bytes += size;
    if (kind != GC_I_PTRFREE)
        push(work, (span){object, size / sizeof(void *)});
    for (size_t i = found->first_copy; i; i = work->copies[i].next)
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
    node *owner = object ? node_of(work, object) : NULL;
    if (!owner || owner->marked) {
        push(work, words);
        drain(work);
        return;
    }
    work->copies =
        rp_reserve(work->copies, &work->copy_capacity, work->copy_count + 1, sizeof(copy));
    work->copies[work->copy_count] = (copy){words, owner->first_copy};
    owner->first_copy = (uint32_t)work->copy_count++;
}

/* Forgets the objects that ROOTS lead to in no world. Returns the bytes of those that they
 * lead to only in other worlds than the present. */
static SCM prune(SCM roots) {
    rp_check_game_thread();
    rp_undo_log *log = rp_the_undo_log();
    const rp_regions *regions = &log->regions;
    marker work = {.copy_count = 1};
    GC_disable();
    mark(&work, SCM_UNPACK_POINTER(roots));
    for (size_t i = 0; i < regions->slot_count; i++) { /* a changed literal is a root too */
        const rp_region *region = regions->slots[i].region;
        if (region && !region->extent.plain && !GC_base(region->extent.object))
            push(&work,
                 (span){region->extent.address, region->extent.size / sizeof(void *)});
    }
    drain(&work);
    const size_t present_bytes = work.bytes;

    for (size_t i = 0; i < regions->slot_count; i++)
        if (regions->slots[i].region)
            add_copy(regions->slots[i].region, regions->slots[i].region->initial, &work);
    rp_undo_log_for_each(log, add_copy, &work);
    for (size_t i = 0; i < regions->slot_count; i++) {
        rp_region *region = regions->slots[i].region;
        const void *object = region ? GC_base(region->extent.object) : NULL;
        if (object)
            region->forgotten = !node_of(&work, object)->marked;
    }
    GC_enable();

    rp_undo_log_sweep(log);
    free(work.nodes);
    free(work.copies);
    free(work.stack);
    return scm_from_size_t(work.bytes - present_bytes);
}

static SCM region_count(void) { return scm_from_size_t(rp_the_undo_log()->regions.count); }

static SCM log_bytes(void) { return scm_from_size_t(rp_the_undo_log()->bytes); }

static SCM collection_count(void) { return scm_from_size_t(GC_get_gc_no()); }

void rp_init_reachability(void) {
    rp_define_primitives((const rp_primitive[]){{"%prune-undo-log!", 1, prune},
                                                {"%region-count", 0, region_count},
                                                {"%undo-log-bytes", 0, log_bytes},
                                                {"%collection-count", 0, collection_count},
                                                {0}});
}
