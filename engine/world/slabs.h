/* Slabs: memory for many small blocks that are made together and go together, as the atoms
 * of a tick's events do.
 *
 * Blocks are laid end to end in pages, and references are counted for a whole page. So
 * letting go of old blocks, and sweeping them up, reads none of their memory. */
#ifndef RP_SLABS_H
#define RP_SLABS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RP_SLAB_PAGE_BYTES = 1024,
    RP_SLAB_PAGES = 64,
    RP_LARGEST_BLOCK = RP_SLAB_PAGE_BYTES / 3
};

/* A block is told from what malloc() gives by its address, which is this much past a
 * multiple of RP_BLOCK_GRAIN. */
enum { RP_BLOCK_GRAIN = 16, RP_BLOCK_MARK = 8 };

/* This is in the first page of a slab, which is aligned to its own size. */
typedef struct rp_slab {
    uint64_t references[RP_SLAB_PAGES];
    uint64_t taken; /* a bit for each page */
    struct rp_slab *next;
} rp_slab;

/* Zero has none. */
typedef struct {
    rp_slab *all;
    rp_slab *open;             /* those before it in ALL are full */
    unsigned char *room, *end; /* of the page that is being filled */
    size_t pages;              /* that are taken */
} rp_slabs;

void rp_slabs_turn_page(rp_slabs *slabs);

/* A block of SIZE bytes, which are not initialised. */
static inline void *rp_slabs_take(rp_slabs *slabs, size_t size) {
    if ((size_t)(slabs->end - slabs->room) < size)
        rp_slabs_turn_page(slabs);
    void *block = slabs->room;
    slabs->room += (size + RP_BLOCK_GRAIN - 1) / RP_BLOCK_GRAIN * RP_BLOCK_GRAIN;
    return block;
}

static inline bool rp_is_block(const void *address) {
    return (uintptr_t)address & RP_BLOCK_MARK;
}

/* The count of references to the page of BLOCK. */
static inline uint64_t *rp_page_references(void *block) {
    const size_t offset = (uintptr_t)block % ((size_t)RP_SLAB_PAGES * RP_SLAB_PAGE_BYTES);
    return &((rp_slab *)((unsigned char *)block - offset))
                ->references[offset / RP_SLAB_PAGE_BYTES];
}

/* Takes back the pages that have no references. A slab that has been empty since the sweep
 * before is freed. */
void rp_slabs_sweep(rp_slabs *slabs);

void rp_slabs_free(rp_slabs *slabs);

#endif
