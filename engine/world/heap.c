#include "world/heap.h"

#include "world/memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <threads.h>

enum {
    SLAB_BYTES = 2 << 20,
    CACHE_LINE_BYTES = 64,
    MAX_SPARE_BYTES = 64 << 20,
    PREFETCH_DISTANCE = 16
};

/* The header of a slab, in its first cache line. Its blocks follow. */
typedef struct {
    uint32_t blocks;
    uint32_t seen; /* how many of them free_slabs() has found free */
} slab;

static slab *slab_of(void *block) {
    return (slab *)((unsigned char *)block - (uintptr_t)block % SLAB_BYTES);
}

static void push(rp_free_list *free_list, void *block) {
    if (free_list->count == free_list->capacity)
        free_list->blocks = rp_reserve(free_list->blocks, &free_list->capacity,
                                       free_list->count + 1, sizeof block);
    free_list->blocks[free_list->count++] = block;
}

static slab *new_slab(void) {
    slab *made = rp_allocate_aligned(SLAB_BYTES);
    madvise(made, SLAB_BYTES, MADV_HUGEPAGE); /* the kernel may well decline */
    return made;
}

/* This changes no contents, so it does not matter if the slab is in use by then. */
static int populate(void *memory) {
    return madvise(memory, SLAB_BYTES, MADV_POPULATE_WRITE);
}

/* The kernel takes as long as a few ticks to clear a slab. So while a list keeps growing, a
 * thread has it clear the next one. */
static slab *next_slab(rp_free_list *free_list) {
    slab *taken = free_list->next_slab ? free_list->next_slab : new_slab();
    free_list->next_slab = ++free_list->slabs_made > 1 ? new_slab() : NULL;
    thrd_t helper;
    if (free_list->next_slab &&
        thrd_create(&helper, populate, free_list->next_slab) == thrd_success)
        thrd_detach(helper);
    return taken;
}

static void add_slab(rp_free_list *free_list, size_t size) {
    const size_t stride =
        (size + CACHE_LINE_BYTES - 1) / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    slab *added = next_slab(free_list);
    *added = (slab){.blocks = (SLAB_BYTES - CACHE_LINE_BYTES) / stride};
    for (size_t i = added->blocks; i-- > 0;)
        push(free_list, (unsigned char *)added + CACHE_LINE_BYTES + i * stride);
}

/* Frees the slabs whose blocks are all spare. */
static void free_slabs(rp_free_list *free_list) {
    const size_t count = free_list->count;
    for (size_t i = 0; i < count; i++)
        slab_of(free_list->blocks[i])->seen = 0;
    for (size_t i = 0; i < count; i++)
        slab_of(free_list->blocks[i])->seen++;
    free_list->count = 0;
    for (size_t i = 0; i < count; i++) {
        slab *owner = slab_of(free_list->blocks[i]);
        if (owner->seen < owner->blocks) {
            push(free_list, free_list->blocks[i]);
        } else if (--owner->blocks == 0) { /* this was its last block in the list */
            free(owner);
        }
    }
    free_list->stranded = free_list->count;
}

void *rp_free_list_take(rp_free_list *free_list, size_t size) {
    if (free_list->count == 0)
        add_slab(free_list, size);
    if (free_list->count > PREFETCH_DISTANCE)
        __builtin_prefetch(free_list->blocks[free_list->count - PREFETCH_DISTANCE], 1);
    if (free_list->stranded == free_list->count)
        free_list->stranded--;
    return free_list->blocks[--free_list->count];
}

void rp_free_list_give(rp_free_list *free_list, void *block, size_t size) {
    if ((free_list->count - free_list->stranded) * size >= MAX_SPARE_BYTES)
        free_slabs(free_list);
    push(free_list, block);
}

void rp_heap_clear(rp_heap *heap) {
    for (size_t size = 0; size <= sizeof(rp_cell); size++) {
        free_slabs(&heap->free_lists[size]);
        free(heap->free_lists[size].blocks);
        free(heap->free_lists[size].next_slab);
        heap->free_lists[size] = (rp_free_list){0};
    }
}
