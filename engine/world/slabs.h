/* Slabs: memory for many small blocks that are freed by a sweep, as the atoms of events
 * are.
 *
 * A slab has blocks of one size, and a bit for each that is taken. */
#ifndef RP_SLABS_H
#define RP_SLABS_H

#include <stdbool.h>
#include <stddef.h>

enum { RP_SLAB_GRAIN = 16, RP_SLAB_SIZES = 20 };

enum { RP_LARGEST_BLOCK = RP_SLAB_GRAIN * (RP_SLAB_SIZES - 1) };

typedef struct rp_slab rp_slab;

typedef struct {
    rp_slab *all;
    rp_slab *open; /* those before it in ALL are full */
} rp_slab_list;

/* Zero has none. */
typedef struct {
    rp_slab_list lists[RP_SLAB_SIZES];
} rp_slabs;

/* A block of SIZE bytes, which are not initialised. */
void *rp_slabs_take(rp_slabs *slabs, size_t size);

/* Takes back each block that IS_DEAD. A slab that has been empty since the sweep before is
 * freed. */
void rp_slabs_sweep(rp_slabs *slabs, bool (*is_dead)(const void *block, void *context),
                    void *context);

void rp_slabs_free(rp_slabs *slabs);

#endif
