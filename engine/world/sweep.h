/* Sweeps: queries that hand out whole columns, a span of up to RP_CHUNK_ROWS rows at
 * a time, in the order of rp_query_list(). A sweep is an open query. Inside another
 * one it does not see changes of components that are still waiting, and sweeps that
 * pin may not nest. */
#ifndef RP_SWEEP_H
#define RP_SWEEP_H

#include "world/world.h"

enum { RP_MOST_SWEPT_FIELDS = 64 };

typedef struct rp_sweep rp_sweep;

typedef struct {
    rp_field_id field; /* of a component that the query requires */
    bool written;
} rp_access;

/* Computes ROWS rows. IN[0] is the entities; IN[1 + i] is the cells of the sweep's
 * field i, and OUT[1 + i] is where they go if it is written. Returns nonzero if it met
 * a value that it cannot compute. */
typedef int rp_kernel(long rows, const void *const *in, void *const *out,
                      const double *arguments);

/* ACCESSES are distinct, and none is of an atom. */
rp_sweep *rp_sweep_open(rp_world *world, const rp_query *query, const rp_access *accesses,
                        uint32_t count);
void rp_sweep_close(rp_sweep *sweep);

/* Moves to the next span and returns its number of rows: zero after the last. Rows
 * added since the sweep opened are in no span. */
uint32_t rp_sweep_next(rp_sweep *sweep);

/* The span's columns, laid out as a kernel's IN, until the world next changes. */
void rp_sweep_view(const rp_sweep *sweep, const void **columns);

/* The same, but writable, and valid until the next span whatever is done to the world or
 * its copies. An entity that has been despawned has its top bit set. */
void rp_sweep_pin(rp_sweep *sweep, void **columns);

/* Runs KERNEL from the span's chunks into new ones, so that copying on write costs
 * nothing more. If the kernel gives up, returns false with the world unchanged. */
bool rp_sweep_transform(rp_sweep *sweep, rp_kernel *kernel, const double *arguments);

#endif
