/* A census: the colliders that match one filter, packed for many questions of about one
 * size while none of them changes.
 *
 * It gives the answers that a survey would, several times as fast, but cannot follow the
 * world. So it is worth taking only where most of what it counts is about to ask. */
#ifndef RP_PACKED_INDEX_H
#define RP_PACKED_INDEX_H

#include "sim/spatial-cache.h"

typedef struct rp_packed_index rp_packed_index;

typedef struct {
    rp_entity entity;
    rp_location location; /* as the directory has it */
} rp_packed_entry;

/* For circles of about RADIUS. The colliders that it looks at come off *BUDGET. Returns
 * NULL if there are more, or any that has a flaw, has tiles, or is much larger than such a
 * circle. */
rp_packed_index *rp_packed_index_new(rp_spatial_query query, double radius, size_t *budget);

/* PACKED may be NULL. */
void rp_packed_index_free(rp_packed_index *packed);

/* Sets *FOUND, until the next question, to those that rp_spatial_cache_circle() would give,
 * and returns their number; or returns -1 if the circle is not one that the census is good
 * for.
 */
long rp_packed_index_circle(rp_packed_index *packed, rp_vector centre, double radius,
                            const rp_packed_entry **found);

#endif
