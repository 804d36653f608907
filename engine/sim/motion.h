/* Motion: one step of everything that has a position, a hitbox and a velocity.
 *
 * What is no body moves first, and if it is solid it pushes and carries bodies. Then the
 * bodies slide, one at a time. Triggers are tested last, against the tracks that all this
 * has left. */
#ifndef RP_MOTION_H
#define RP_MOTION_H

#include "sim/collider.h"

enum { RP_MOST_OVERLAPS = 100000 };

typedef struct {
    rp_entity trigger, who;
} rp_trigger_pair;

/* What is in which trigger, in order. The caller keeps it in the world between steps. */
typedef struct {
    rp_trigger_pair *pairs;
    size_t count;
} rp_overlaps;

typedef enum { RP_COLLIDED, RP_CRUSHED, RP_ENTERED, RP_EXITED } rp_physics_event_kind;

typedef struct {
    rp_physics_event_kind kind;
    rp_entity who, what;
    int normal[RP_AXES]; /* of WHAT's face; zero if WHO did not come through one */
    double speed;
} rp_physics_event;

/* Release both arrays with free(). */
typedef struct {
    rp_physics_event *events; /* in the order of their kinds, then of WHO, then of WHAT */
    size_t event_count;
    rp_overlaps overlaps;
} rp_step_result;

/* Moves WORLD, which has no open query, on by DT, at most a second. With a flaw, the
 * world is unchanged and the outcome is empty. */
rp_physics_error rp_move(rp_store *store, rp_world *world, const rp_stock_schemas *stock,
                         double dt, rp_overlaps before, rp_step_result *result);

#endif
