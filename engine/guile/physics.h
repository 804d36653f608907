/* physics.c has the primitives that run a physics update and make spatial queries. Each is
 * passed the stock: the schemas of the built-in components, as %physics-stock has checked
 * them. */
#ifndef RP_GUILE_PHYSICS_H
#define RP_GUILE_PHYSICS_H

#include "sim/spatial-cache.h"

#include <libguile.h>

/* What `entities-near' finds if it is ROUND, or else `entities-in'. FILTER is from
 * %make-search-filter, and AREA has their numbers. Raises their errors. */
rp_spatial_result rp_search_area(const rp_world *world, SCM filter, bool round,
                                 const double *area);

#endif
