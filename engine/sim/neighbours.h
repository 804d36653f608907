/* Circle queries, of which a crowd makes one for each of its members.
 *
 * Where one filter is asked about often while no collider changes, this builds a packed
 * index for it. Otherwise it asks the spatial cache. The results are the same. */
#ifndef RP_NEIGHBOURS_H
#define RP_NEIGHBOURS_H

#include "sim/spatial-cache.h"

typedef struct rp_neighbours rp_neighbours;

/* CACHE must outlive it. */
rp_neighbours *rp_neighbours_new(rp_spatial_cache *cache);
void rp_neighbours_free(rp_neighbours *neighbours);

/* As rp_spatial_cache_circle(). */
rp_spatial_result rp_find_neighbours(rp_neighbours *neighbours, rp_spatial_query query,
                                     rp_vector centre, double radius);

#endif
