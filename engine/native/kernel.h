/* The calling convention of kernels. A kernel is a system's body, compiled through C to a
 * native loop over rows.
 *
 * The compiler writes its own copy of these declarations into each kernel, which then needs
 * no headers. A change here must also be made to that copy: `call-definition', in the
 * Scheme compiler's native back end. */
#ifndef RP_KERNEL_H
#define RP_KERNEL_H

#include "world/cell.h"
#include "world/random.h"

#include <stdint.h>

/* A set of the components that a kernel tests for. Bit 1 + i stands for components[i] of
 * its rp_native_system, and bit 0 for being alive. */
typedef uint64_t rp_component_set;
enum { RP_MAX_TESTED_COMPONENTS = 60 };

typedef struct {
    const void *const *in; /* the entities, and then the cells of each field */
    void *const *out;      /* in the same order, where those that are written go */
    const rp_cell *arguments;
    rp_component_set has; /* in all of these rows */

    rp_random *random;
    uint64_t (*random_below)(rp_random *random, uint64_t bound);
    double (*random_unit)(rp_random *random);

    void *host;
    /* Reads another ENTITY: sets FIELDS[i] for each field i that the system looks up, if
     * ENTITY has it. Returns its components. */
    rp_component_set (*lookup)(void *host, rp_entity entity, rp_cell *fields);
    /* Fills FOUND with what is in AREA: x, y, and a radius if it is ROUND or else a width
     * and a height. Returns their number, or -1 for an error or more than ROOM. */
    long (*search)(void *host, const void *filter, int round, const double *area,
                   rp_entity *found, long room);
} rp_call;

/* Computes the rows from FIRST up to END. Returns END, or the first row that it cannot
 * compute, where it bails out. Only the rows before that count, both in what it has written
 * and in the random numbers that it has drawn. */
typedef long rp_kernel(long first, long end, const rp_call *call);

#endif
