/* The physics update, which moves everything that has a position, a shape and a velocity.
 *
 * Kinematic entities, which are those without a body, move first, and the solid ones push
 * and carry bodies. Then the bodies slide, one at a time. Triggers are tested last, against
 * the trajectories of all this. */
#ifndef RP_MOTION_H
#define RP_MOTION_H

#include "sim/collider.h"
#include "sim/physics-result.h"

/* Moves WORLD, which has no open query, on by DT, at most a second. BEFORE is the overlaps
 * of the last update. On an error, the world is unchanged and *RESULT is empty. */
rp_physics_error rp_move_bodies(rp_world *world, const rp_stock_schemas *stock, double dt,
                                rp_overlaps before, rp_physics_result *result);

#endif
