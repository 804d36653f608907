/* Triggers: the part of a physics update that finds what has entered and left each trigger.
 * It tests whole trajectories, so it also sees what passes through a trigger within one
 * update. */
#ifndef RP_TRIGGERS_H
#define RP_TRIGGERS_H

#include "sim/scene.h"

/* Call after rp_move_actors(). Sets the overlaps of SCENE's result, and reports how they
 * differ from those BEFORE. */
rp_physics_error rp_test_triggers(rp_scene *scene, rp_overlaps before);

#endif
