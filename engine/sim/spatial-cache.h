/* Surveys: which colliders are in an area, or on a ray.
 *
 * A survey is a cache that any world of its store may be put to, in any state. It shares
 * the columns that it last saw, so a write to one of their chunks makes a new chunk, and
 * comparing addresses shows where to look for changes. Only pinned chunks, which are
 * written in place, have to be read each time. Like a sweep, it does not see components
 * that were attached in a query that is still open. */
#ifndef RP_SPATIAL_CACHE_H
#define RP_SPATIAL_CACHE_H

#include "sim/collider.h"

typedef struct rp_spatial_cache rp_spatial_cache;

/* STORE must outlive it. */
rp_spatial_cache *rp_spatial_cache_new(const rp_store *store);
void rp_spatial_cache_free(rp_spatial_cache *cache);

/* A question is put to the colliders of WORLD that match FILTER. */
typedef struct {
    const rp_world *world;
    const rp_stock_schemas *stock;
    const rp_query *filter;
    bool
        unchanged; /* the world, its colliders and the stock are as for the last question */
} rp_spatial_query;

/* With a flaw, that of the lowest entity asked, the rest means nothing. */
typedef struct {
    rp_physics_error error;
    const rp_entity *entities; /* in rising order, until the next question */
    size_t count;
} rp_spatial_result;

/* Numbers are within RP_FARTHEST of zero. AREA may be a line or a point. */
rp_spatial_result rp_spatial_cache_area(rp_spatial_cache *cache, rp_spatial_query query,
                                        rp_box area);
rp_spatial_result rp_spatial_cache_circle(rp_spatial_cache *cache, rp_spatial_query query,
                                          rp_vector centre, double radius);

/* What overlaps ENTITY and can meet it. Tile maps do not overlap each other. */
rp_spatial_result rp_spatial_cache_overlaps(rp_spatial_cache *cache, rp_spatial_query query,
                                            rp_entity entity);

/* The first entity, if any, that the ray strikes; and sets *HIT. */
rp_spatial_result rp_spatial_cache_ray(rp_spatial_cache *cache, rp_spatial_query query,
                                       rp_vector from, rp_vector to, rp_hit *hit);

#endif
