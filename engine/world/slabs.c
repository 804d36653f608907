#include "world/slabs.h"

#include <stdlib.h>

enum { BLOCKS = 64 }; /* in a slab, whose bits are one word */

struct rp_slab {
    rp_slab *next;
    uint64_t taken;
    _Alignas(RP_SLAB_GRAIN) unsigned char blocks[];
};

static rp_atom *block_at(rp_slab *slab, size_t grains, int index) {
    return (rp_atom *)(slab->blocks + index * grains * RP_SLAB_GRAIN);
}

rp_atom *rp_slabs_take(rp_slabs *slabs, size_t size) {
    const size_t grains = (sizeof(rp_atom) + size + RP_SLAB_GRAIN - 1) / RP_SLAB_GRAIN;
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
    rp_atom *atom = block_at(list->open, grains, index);
    __builtin_prefetch(block_at(list->open, grains, (index + 4) % BLOCKS), 1);
    *atom = (rp_atom){.size = (uint32_t)size};
    return atom;
}

static size_t sweep(rp_slab *slab, size_t grains) {
    size_t bytes = 0;
    for (uint64_t rest = slab->taken; rest; rest &= rest - 1) {
        const int index = __builtin_ctzll(rest);
        const rp_atom *atom = block_at(slab, grains, index);
        if (!atom->refcount) {
            bytes += rp_atom_bytes(atom);
            slab->taken &= ~(UINT64_C(1) << index);
        }
    }
    return bytes;
}

size_t rp_slabs_sweep(rp_slabs *slabs) {
    size_t bytes = 0;
    for (size_t grains = 0; grains < RP_SLAB_SIZES; grains++) {
        rp_slab_list *list = &slabs->lists[grains];
        for (rp_slab **link = &list->all, *slab; (slab = *link);)
            if (slab->taken) {
                bytes += sweep(slab, grains);
                link = &slab->next;
            } else {
                *link = slab->next;
                free(slab);
            }
        list->open = NULL;
    }
    return bytes;
}

void rp_slabs_free(rp_slabs *slabs) {
    for (size_t grains = 0; grains < RP_SLAB_SIZES; grains++)
        for (rp_slab *slab; (slab = slabs->lists[grains].all); free(slab))
            slabs->lists[grains].all = slab->next;
}
