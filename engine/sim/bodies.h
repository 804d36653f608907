/* Collision response: the part of a physics update that moves things, and stops bodies at
 * solids.
 *
 * Only one thing moves at a time, and it is swept against all the others, so nothing can
 * pass through anything. */
#ifndef RP_BODIES_H
#define RP_BODIES_H

#include "sim/scene.h"

/* Moves the actors of SCENE, records their trajectories, and reports collisions. */
void rp_move_actors(rp_scene *scene);

#endif
