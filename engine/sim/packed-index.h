/* A packed index: a uniform grid of the colliders that match one filter, built once for
 * many circle queries of about one radius, as in flocking.
 *
 * It gives the same results as the spatial cache, several times as fast, but is not updated
 * when the world changes. So it is worth building only where most of its colliders are
 * about to make a query. */
#ifndef RP_PACKED_INDEX_H
#define RP_PACKED_INDEX_H

#include "sim/spatial-cache.h"

typedef struct rp_packed_index rp_packed_index;

typedef struct {
    rp_entity entity;
    rp_location location; /* as the entity index has it */
} rp_packed_entry;

/* For circles of about RADIUS. The colliders that it looks at come off *BUDGET. Returns
 * NULL if there are more, or any that has an error, has tiles, or is much larger than such
 * a circle. */
rp_packed_index *rp_packed_index_new(rp_spatial_query query, double radius, size_t *budget);

/* PACKED may be NULL. */
void rp_packed_index_free(rp_packed_index *packed);

/* Sets *FOUND, until the next query, to those that rp_spatial_cache_circle() would give,
 * and returns their number; or returns -1 if the circle is not one that the index is good
 * for. */
long rp_packed_index_circle(rp_packed_index *packed, rp_vector centre, double radius,
                            const rp_packed_entry **found);

#endif
