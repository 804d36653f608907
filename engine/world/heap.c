#include "world/heap.h"

#include "world/memory.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SLAB_BYTES = 2 << 20, LINE_BYTES = 64, MOST_SPARE_BYTES = 64 << 20, AHEAD = 16 };

/* The first line of a slab. Its blocks follow. */
typedef struct {
    uint32_t blocks;
    uint32_t seen; /* by the count under way */
} slab;

static slab *slab_of(void *block) {
    return (slab *)((unsigned char *)block - (uintptr_t)block % SLAB_BYTES);
}

static void push(rp_spares *spares, void *block) {
    if (spares->count == spares->capacity)
        spares->blocks =
            rp_reserve(spares->blocks, &spares->capacity, spares->count + 1, sizeof block);
    spares->blocks[spares->count++] = block;
}

static void add_slab(rp_spares *spares, size_t size) {
    const size_t stride = (size + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    slab *added = rp_allocate_aligned(SLAB_BYTES);
    madvise(added, SLAB_BYTES, MADV_HUGEPAGE); /* the kernel may well decline */
    *added = (slab){.blocks = (SLAB_BYTES - LINE_BYTES) / stride};
    for (size_t i = added->blocks; i-- > 0;)
        push(spares, (unsigned char *)added + LINE_BYTES + i * stride);
}

/* Frees the slabs whose blocks are all spare. */
static void free_slabs(rp_spares *spares) {
    const size_t count = spares->count;
    for (size_t i = 0; i < count; i++)
        slab_of(spares->blocks[i])->seen = 0;
    for (size_t i = 0; i < count; i++)
        slab_of(spares->blocks[i])->seen++;
    spares->count = 0;
    for (size_t i = 0; i < count; i++) {
        slab *home = slab_of(spares->blocks[i]);
        if (home->seen < home->blocks) {
            push(spares, spares->blocks[i]);
        } else if (--home->blocks == 0) { /* this was the last that leads to it */
            free(home);
        }
    }
    spares->stranded = spares->count;
}

void *rp_spares_take(rp_spares *spares, size_t size) {
    if (spares->count == 0)
        add_slab(spares, size);
    if (spares->count > AHEAD)
        __builtin_prefetch(spares->blocks[spares->count - AHEAD], 1);
    if (spares->stranded == spares->count)
        spares->stranded--;
    return spares->blocks[--spares->count];
}

void rp_spares_give(rp_spares *spares, void *block, size_t size) {
    if ((spares->count - spares->stranded) * size >= MOST_SPARE_BYTES)
        free_slabs(spares);
    push(spares, block);
}

void rp_heap_clear(rp_heap *heap) {
    for (size_t size = 0; size <= sizeof(rp_cell); size++) {
        free_slabs(&heap->spares[size]);
        free(heap->spares[size].blocks);
        heap->spares[size] = (rp_spares){0};
    }
}
