/* A packed index: a uniform grid of the colliders that match one filter, built once for
 * many circle queries of about one radius, as in flocking.
 *
 * It gives the same results as the spatial cache, several times as fast, but is not updated
 * when the world changes. So it is worth building only where most of its colliders are
 * about to make a query. */
#ifndef RP_PACKED_INDEX_H
#define RP_PACKED_INDEX_H

#include "sim/spatial-cache.h"

enum { RP_RADIUS_RATIO = 4 };

typedef struct rp_packed_index rp_packed_index;

/* For circles of about RADIUS. Returns NULL if any collider has an error, has tiles, or is
 * much larger than both such a circle and the others. */
rp_packed_index *rp_packed_index_new(rp_spatial_query query, double radius);

/* Whether an index for BUILT_FOR is good for RADIUS. */
static inline bool rp_packed_index_suits(double built_for, double radius) {
    return radius <= RP_RADIUS_RATIO * built_for && built_for <= RP_RADIUS_RATIO * radius;
}

/* PACKED may be NULL. */
void rp_packed_index_free(rp_packed_index *packed);

/* Sets *RESULT as rp_spatial_cache_circle() would, unless it returns false, for a circle
 * that is too far out. It must suit RADIUS. */
bool rp_packed_index_circle(rp_packed_index *packed, rp_vector centre, double radius,
                            rp_spatial_result *result);

#endif
