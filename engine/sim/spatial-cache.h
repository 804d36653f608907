/* Spatial queries: which colliders are in an area, or in the way of a ray or a shape.
 *
 * The spatial cache is a spatial hash of the colliders, which each query first brings up to
 * date with the world that it is given. That may be any world of the cache's store, in any
 * state. The cache shares the columns that it last saw, so a write to one of their chunks
 * makes a new chunk, and comparing addresses shows where to look for changes. Like an
 * iterator, it does not see components that were attached in a query that is still open. */
#ifndef RP_SPATIAL_CACHE_H
#define RP_SPATIAL_CACHE_H

#include "sim/collider.h"
#include "sim/narrow-phase.h"

typedef struct rp_spatial_cache rp_spatial_cache;

/* STORE must outlive it. */
rp_spatial_cache *rp_spatial_cache_new(const rp_store *store);
void rp_spatial_cache_free(rp_spatial_cache *cache);

/* A query is among the colliders of WORLD that match FILTER. */
typedef struct {
    const rp_world *world;
    const rp_stock_schemas *stock;
    const rp_query *filter;
} rp_spatial_query;

/* ERROR is that of the lowest matching entity that has one. If it is set, the rest means
 * nothing. */
typedef struct {
    rp_physics_error error;
    const rp_entity *entities; /* in rising order, until the next query */
    size_t count;
} rp_spatial_result;

/* Numbers are within RP_MAX_COORDINATE of zero. AREA may be a line or a point. */
rp_spatial_result rp_spatial_cache_area(rp_spatial_cache *cache, rp_spatial_query query,
                                        rp_box area);
rp_spatial_result rp_spatial_cache_circle(rp_spatial_cache *cache, rp_spatial_query query,
                                          rp_vector centre, double radius);

/* What overlaps ENTITY and whose masks agree with its own. Tile maps do not overlap each
 * other. */
rp_spatial_result rp_spatial_cache_overlaps(rp_spatial_cache *cache, rp_spatial_query query,
                                            rp_entity entity);

/* The first entity, if any, that MOVER strikes on its way by MOTION; and sets *HIT. MOVER
 * is no tile map, and is a point for a ray. If it has an entity, that is left out and its
 * masks count. */
rp_spatial_result rp_spatial_cache_cast(rp_spatial_cache *cache, rp_spatial_query query,
                                        const rp_collider *mover, rp_vector motion,
                                        rp_collision *hit);

#endif
