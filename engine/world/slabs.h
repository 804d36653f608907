/* Slabs: memory for the many small atoms that events make and drop.
 *
 * A slab has blocks of one size. A bit says whether each is taken, and a sweep goes
 * through them in the order of their memory to clear those that have no references. */
#ifndef RP_SLABS_H
#define RP_SLABS_H

#include "world/atom.h"

enum { RP_SLAB_GRAIN = 16, RP_SLAB_SIZES = 20 };

/* The most that a block can hold, with the atom's header. */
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

/* An atom with no references, and room for SIZE bytes, which are the caller's to fill. */
rp_atom *rp_slabs_take(rp_slabs *slabs, size_t size);

/* Takes back the atoms that have no references, and returns the sum of their
 * rp_atom_bytes(). A slab that has been empty since the sweep before is freed. */
size_t rp_slabs_sweep(rp_slabs *slabs);

void rp_slabs_free(rp_slabs *slabs);

#endif
