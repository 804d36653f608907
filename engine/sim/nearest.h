/* Nearest neighbours: the entities that match a query, by their distance from a point.
 *
 * A search goes through the positions a chunk at a time. A chunk that has been scanned many
 * times gets a k-d tree, which holds a reference to it. A write then makes a new chunk, so
 * comparing addresses shows whether the tree is still good, in any world of the store. No
 * result depends on which chunks have trees. */
#ifndef RP_NEAREST_H
#define RP_NEAREST_H

#include "sim/box.h"
#include "world/world.h"

typedef struct rp_nearest_cache rp_nearest_cache;

/* STORE must outlive it. */
rp_nearest_cache *rp_nearest_cache_new(rp_store *store);
void rp_nearest_cache_free(rp_nearest_cache *cache);

typedef struct {
    const rp_world *world;
    const rp_query *filter;      /* which requires the component of the fields */
    rp_field_id fields[RP_AXES]; /* of one component, and each a number */
    rp_vector from;              /* finite */
    double radius;               /* may be infinite */
    rp_entity except;            /* or zero */
    size_t most;                 /* at least one */
} rp_nearest_query;

typedef struct {
    double square; /* of its distance */
    rp_entity entity;
} rp_neighbour;

typedef struct {
    const rp_neighbour *neighbours; /* until the next search */
    size_t count;
    size_t examined; /* positions, as a measure of the work */
} rp_nearest_result;

/* The nearest is first, and of equals the lowest entity. Those whose position is not finite
 * are left out. Changes that are still deferred count. */
rp_nearest_result rp_find_nearest(rp_nearest_cache *cache, rp_nearest_query query);

#endif
