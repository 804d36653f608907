/* Interpolation: moving things part of the way back to where they were a tick ago, so that
 * a frame can show a moment between two ticks.
 *
 * Nothing in a world says which changes are teleports. A change counts as motion if it goes
 * on from one in the tick before, and is not many times as large. That holds in any unit,
 * and leaves alone what is new, and what steps from cell to cell now and then. */
#ifndef RP_INTERPOLATION_H
#define RP_INTERPOLATION_H

#include "world/world.h"

enum { RP_MAX_AXES = 3 };

/* Float fields of one component or resource that move together, such as x, y and z. */
typedef struct {
    const rp_schema *schema;
    uint32_t fields[RP_MAX_AXES];
    uint32_t count;
    bool is_angle; /* whether a change of about a whole turn is a small one */
} rp_track;

/* Takes back LAG, from 0 to 1, of the motion that TRACK has made in WORLD since the world
 * BEFORE, which came after EARLIER. What is at rest stays shared. */
void rp_interpolate(rp_world *world, const rp_world *before, const rp_world *earlier,
                    const rp_track *track, double lag);

#endif
