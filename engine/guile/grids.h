/* The grid of an entity's tile map. grids.c has the primitives that read and place its
 * tiles. */
#ifndef RP_GUILE_GRIDS_H
#define RP_GUILE_GRIDS_H

#include "world/grid.h"

#include <libguile.h>

/* The field `grid' of ENTITY's component SCHEMA. */
rp_grid *rp_to_grid(SCM entity, SCM schema);

#endif
