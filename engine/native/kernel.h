/* Kernels: what the engine and a compiled system agree on.
 *
 * The compiler writes its own copy of these declarations into each kernel, which then
 * needs no headers. */
#ifndef RP_KERNEL_H
#define RP_KERNEL_H

#include "world/cell.h"
#include "world/random.h"

#include <stdint.h>

/* A kernel's components are a list of its own. Of a set of them, bit 1 + i stands for
 * component i, and bit 0 for being alive. */
typedef uint64_t rp_component_set;
enum { RP_MOST_TESTED_COMPONENTS = 60 };

typedef struct {
    const void *const *in; /* the entities, and then the cells of each field */
    void *const *out;      /* in the same order, where those that are written go */
    const rp_cell *arguments;
    rp_component_set has; /* in all of these rows */

    rp_random *random;
    uint64_t (*random_below)(rp_random *random, uint64_t bound);
    double (*random_unit)(rp_random *random);

    void *host;
    /* Sets FIELDS[i] for each field i that is sighted, if ENTITY has it. */
    rp_component_set (*lookup)(void *host, rp_entity entity, rp_cell *fields);
    /* Fills FOUND with what is in AREA: x, y, and a radius if it is ROUND or else a width
     * and a height. Returns their number, or -1 for an error or more than ROOM. */
    long (*search)(void *host, const void *filter, int round, const double *area,
                   rp_entity *found, long room);
} rp_call;

/* Computes the rows from FIRST up to END. Returns the first that it cannot, or END. Only
 * the rows before that count: in what it has written, and in what it has drawn. */
typedef long rp_kernel(long first, long end, const rp_call *call);

#endif
