#include "collector.h"

#include "world/memory.h"

#include <gc/gc_mark.h>
#include <malloc.h>

/* A collection stops every thread, and a roomy heap makes them rare. The ceiling turns
 * one absurd allocation into an error, where the kernel would end the process. */
#define FIRST_HEAP ((size_t)64 << 20)
#define BETWEEN_COLLECTIONS ((size_t)96 << 20)
#define LARGEST_HEAP ((size_t)4 << 30)

/* Each frame frees about what the next one takes. Memory that went back to the kernel in
 * between would have to be cleared again. */
enum { KEPT_BY_MALLOC = 32 << 20 };

typedef struct {
    void *low;
    void *high;
} range;

/* Guarded by the collector's lock. */
static struct {
    range *ranges;
    size_t count;
    size_t capacity;
    GC_push_other_roots_proc push_stacks;
} roots;

/* GC_push_all() would take a slot of the mark stack for each range, and abort when it
 * ran out. Marking eagerly recovers from that. */
static void push_roots(void) {
    for (size_t i = 0; i < roots.count; i++)
        GC_push_all_eager(roots.ranges[i].low, roots.ranges[i].high);
    if (roots.push_stacks)
        roots.push_stacks();
}

static void *add_range(void *added) {
    if (roots.count == 0) {
        roots.push_stacks = GC_get_push_other_roots();
        GC_set_push_other_roots(push_roots);
    }
    roots.ranges =
        rp_reserve(roots.ranges, &roots.capacity, roots.count + 1, sizeof(range));
    roots.ranges[roots.count++] = *(const range *)added;
    return NULL;
}

void GC_add_roots(void *low, void *high_plus_1) {
    GC_call_with_alloc_lock(add_range, &(range){low, high_plus_1});
}

void rp_size_heap(void) {
    GC_expand_hp(FIRST_HEAP);
    GC_set_min_bytes_allocd(BETWEEN_COLLECTIONS);
    GC_set_max_heap_size(LARGEST_HEAP);
    mallopt(M_TRIM_THRESHOLD, KEPT_BY_MALLOC);
    mallopt(M_MMAP_THRESHOLD, KEPT_BY_MALLOC);
}
