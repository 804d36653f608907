/* Regions: the pieces of memory outside a world, such as a variable or a page of a vector,
 * that ticks or drawing have written to. undo-log.h keeps their contents in past worlds.
 *
 * The memory belongs to a garbage collector. So whatever holds a copy of a pointer comes
 * from an allocator that the collector scans. */
#ifndef RP_REGIONS_H
#define RP_REGIONS_H

#include "world/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    void *object; /* that the memory is part of */
    void *address;
    uint32_t size;
    bool plain; /* true if it has no pointers */
} rp_extent;

typedef struct {
    rp_extent extent;
    bool of_world;   /* or else it is drawing's own, and is never logged */
    bool forgotten;  /* and about to be freed */
    void *site;      /* of the code that first wrote to it */
    uint64_t logged; /* these two are stamps of undo-log.c */
    uint64_t kept;
    _Alignas(void *) unsigned char initial[]; /* its contents before the first write */
} rp_region;

typedef struct {
    const void *address;
    rp_region *region;
} rp_region_slot;

/* A table by address. With its allocator set, a zeroed one is empty. */
typedef struct {
    rp_allocator allocator;
    rp_region_slot *slots; /* probed linearly; at most half are taken */
    size_t slot_count;     /* a power of two, or zero */
    size_t count;
} rp_regions;

/* The slot that has ADDRESS, or else the free one that it would take. There must be slots.
 */
static inline rp_region_slot *rp_regions_slot(const rp_regions *regions,
                                              const void *address) {
    for (size_t i = (uintptr_t)address * 0x9e3779b97f4a7c15U >> 32;; i++) {
        rp_region_slot *slot = &regions->slots[i & (regions->slot_count - 1)];
        if (slot->address == address || !slot->address)
            return slot;
    }
}

static inline rp_region *rp_regions_find(const rp_regions *regions, const void *address) {
    return regions->count ? rp_regions_slot(regions, address)->region : NULL;
}

/* EXTENT must overlap no other region's. */
rp_region *rp_regions_add(rp_regions *regions, rp_extent extent);

/* Frees those that are marked as forgotten. */
void rp_regions_sweep(rp_regions *regions);

void rp_regions_free(rp_regions *regions);

#endif
