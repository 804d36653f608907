#include "world/regions.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SLOTS = 64 };

/* Moves the regions to a table that is at most a quarter full. */
static void rebuild(rp_regions *regions) {
    const rp_regions old = *regions;
    for (regions->slot_count = FIRST_SLOTS; regions->slot_count < 4 * regions->count;)
        regions->slot_count *= 2;
    regions->slots = rp_allocate(regions->slot_count, sizeof(rp_region_slot));
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].region)
            *rp_regions_slot(regions, old.slots[i].address) = old.slots[i];
    free(old.slots);
}

rp_region *rp_regions_add(rp_regions *regions, rp_extent extent) {
    if (2 * regions->count >= regions->slot_count)
        rebuild(regions);
    rp_region *region = regions->allocator.allocate(sizeof *region + extent.size);
    *region = (rp_region){.extent = extent};
    memcpy(region->initial, extent.address, extent.size);
    *rp_regions_slot(regions, extent.address) = (rp_region_slot){extent.address, region};
    regions->count++;
    return region;
}

void rp_regions_sweep(rp_regions *regions) {
    for (size_t i = 0; i < regions->slot_count; i++) {
        rp_region_slot *slot = &regions->slots[i];
        if (slot->region && slot->region->forgotten) {
            regions->allocator.release(slot->region);
            *slot = (rp_region_slot){0};
            regions->count--;
        }
    }
    rebuild(regions);
}

void rp_regions_free(rp_regions *regions) {
    for (size_t i = 0; i < regions->slot_count; i++)
        if (regions->slots[i].region)
            regions->allocator.release(regions->slots[i].region);
    free(regions->slots);
}
