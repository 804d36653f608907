#include "world/slabs.h"

#include "world/memory.h"

#include <stdint.h>
#include <stdlib.h>

enum { BLOCKS = 64 }; /* in a slab, whose bits are one word */

struct rp_slab {
    rp_slab *next;
    uint64_t taken;
    _Alignas(RP_SLAB_GRAIN) unsigned char blocks[];
};

static void *block_at(rp_slab *slab, size_t grains, int index) {
    return slab->blocks + index * grains * RP_SLAB_GRAIN;
}

void *rp_slabs_take(rp_slabs *slabs, size_t size) {
    const size_t grains = (size + RP_SLAB_GRAIN - 1) / RP_SLAB_GRAIN;
    rp_slab_list *list = &slabs->lists[grains];
    while (!list->open || list->open->taken == UINT64_MAX) {
        rp_slab **next = list->open ? &list->open->next : &list->all;
        if (!*next) {
            *next = rp_resize(NULL, 1, sizeof(rp_slab) + BLOCKS * grains * RP_SLAB_GRAIN);
            **next = (rp_slab){0};
        }
        list->open = *next;
    }
    const int index = __builtin_ctzll(~list->open->taken);
    list->open->taken |= UINT64_C(1) << index;
    __builtin_prefetch(block_at(list->open, grains, (index + 4) % BLOCKS), 1);
    return block_at(list->open, grains, index);
}

void rp_slabs_sweep(rp_slabs *slabs, bool (*is_dead)(const void *block, void *context),
                    void *context) {
    for (size_t grains = 0; grains < RP_SLAB_SIZES; grains++) {
        rp_slab_list *list = &slabs->lists[grains];
        for (rp_slab **link = &list->all, *slab; (slab = *link);) {
            if (!slab->taken) {
                *link = slab->next;
                free(slab);
                continue;
            }
            for (uint64_t rest = slab->taken; rest; rest &= rest - 1)
                if (is_dead(block_at(slab, grains, __builtin_ctzll(rest)), context))
                    slab->taken &= ~(rest & -rest);
            link = &slab->next;
        }
        list->open = NULL;
    }
}

void rp_slabs_free(rp_slabs *slabs) {
    for (size_t grains = 0; grains < RP_SLAB_SIZES; grains++)
        for (rp_slab *slab; (slab = slabs->lists[grains].all); free(slab))
            slabs->lists[grains].all = slab->next;
}
