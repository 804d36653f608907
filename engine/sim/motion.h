/* Motion: one step of everything that has a position, a hitbox and a velocity.
 *
 * What is no body moves first, and if it is solid it pushes and carries bodies. Then the
 * bodies slide, one at a time. Triggers are tested last, against the tracks that all this
 * has left. */
#ifndef RP_MOTION_H
#define RP_MOTION_H

#include "sim/collider.h"
#include "sim/step-result.h"

/* Moves WORLD, which has no open query, on by DT, at most a second. With a flaw, the
 * world is unchanged and the outcome is empty. */
rp_physics_error rp_move(rp_world *world, const rp_stock_schemas *stock, double dt,
                         rp_overlaps before, rp_step_result *result);

#endif
