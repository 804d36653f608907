/* The game's spatial cache. physics.c has the primitives that take a physics step and make
 * spatial queries. Each is passed the stock: the schemas of the built-in components, as
 * %physics-stock has checked them. */
#ifndef RP_GUILE_PHYSICS_H
#define RP_GUILE_PHYSICS_H

#include "sim/spatial-cache.h"

rp_spatial_cache *rp_the_spatial_cache(void);

#endif
