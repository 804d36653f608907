/* The host: the callbacks by which a kernel reads other entities and makes spatial queries,
 * and the caches that they keep during one run. */
#ifndef RP_HOST_H
#define RP_HOST_H

#include "native/system.h"
#include "sim/spatial-cache.h"

/* The colliders that a spatial query is among. */
typedef struct {
    rp_stock_schemas stock;
    rp_query filter;
} rp_search_filter;

typedef struct rp_host rp_host;

/* For a run of SYSTEM that is about to open. */
rp_host *rp_host_new(rp_world *world, const rp_native_system *system,
                     rp_spatial_cache *cache);

/* In these three, HOST may be NULL. */
void rp_host_free(rp_host *host);

/* Call the first after a write of the kernel's has replaced a table, and the second after
 * any other change to the world. */
void rp_host_invalidate_tables(rp_host *host);
void rp_host_invalidate(rp_host *host);

/* As in rp_call. DATA is the host. */
rp_component_set rp_host_lookup(void *data, rp_entity entity, rp_cell *fields);
long rp_host_search(void *data, const void *filter, int round, const double *area,
                    rp_entity *found, long room);

#endif
