#include "world/slabs.h"

#include "world/memory.h"

#include <stdlib.h>

enum { SLAB_BYTES = RP_SLAB_PAGES * RP_SLAB_PAGE_BYTES, OWN_PAGE = 1, CACHE_LINE = 64 };

_Static_assert(sizeof(rp_slab) <= RP_SLAB_PAGE_BYTES,
               "a slab's counts fit in its first page");
_Static_assert(_Alignof(max_align_t) % RP_BLOCK_GRAIN == 0, "malloc() gives no blocks");

void rp_slabs_turn_page(rp_slabs *slabs) {
    while (!slabs->open || slabs->open->taken == UINT64_MAX) {
        rp_slab **next = slabs->open ? &slabs->open->next : &slabs->all;
        if (!*next) {
            *next = rp_allocate_aligned(SLAB_BYTES);
            **next = (rp_slab){.taken = OWN_PAGE};
        }
        slabs->open = *next;
    }
    const size_t page = __builtin_ctzll(~slabs->open->taken);
    slabs->open->taken |= UINT64_C(1) << page;
    slabs->pages++;
    slabs->room = (unsigned char *)slabs->open + page * RP_SLAB_PAGE_BYTES + RP_BLOCK_MARK;
    for (size_t line = 0; line < RP_SLAB_PAGE_BYTES; line += CACHE_LINE)
        __builtin_prefetch(slabs->room + line, 1);
    slabs->end = slabs->room + RP_SLAB_PAGE_BYTES - RP_BLOCK_GRAIN;
}

void rp_slabs_sweep(rp_slabs *slabs) {
    for (rp_slab **link = &slabs->all, *slab; (slab = *link);) {
        if (slab->taken == OWN_PAGE) {
            *link = slab->next;
            free(slab);
            continue;
        }
        for (uint64_t rest = slab->taken & ~(uint64_t)OWN_PAGE; rest; rest &= rest - 1)
            if (!slab->references[__builtin_ctzll(rest)]) {
                slab->taken &= ~(rest & -rest);
                slabs->pages--;
            }
        link = &slab->next;
    }
    *slabs = (rp_slabs){.all = slabs->all, .pages = slabs->pages};
}

void rp_slabs_free(rp_slabs *slabs) {
    for (rp_slab *slab; (slab = slabs->all); free(slab))
        slabs->all = slab->next;
}
