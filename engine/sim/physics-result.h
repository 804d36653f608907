/* What a physics update gives back: its collision and trigger events, and the overlaps that
 * the next update compares its own with. */
#ifndef RP_PHYSICS_RESULT_H
#define RP_PHYSICS_RESULT_H

#include "sim/box.h"
#include "world/cell.h"

enum { RP_MAX_OVERLAPS = 100000 };

typedef struct {
    rp_entity trigger, who;
} rp_trigger_pair;

/* What is in which trigger, in order. The caller keeps it in the world between updates. */
typedef struct {
    rp_trigger_pair *pairs;
    size_t count;
} rp_overlaps;

typedef enum { RP_COLLIDED, RP_CRUSHED, RP_ENTERED, RP_EXITED } rp_physics_event_kind;

typedef struct {
    rp_physics_event_kind kind;
    rp_entity who, what;
    rp_vector normal; /* of WHAT's face; zero if WHO did not come through one */
    double speed;
} rp_physics_event;

/* Release both arrays with free(). */
typedef struct {
    rp_physics_event *events; /* in the order of their kinds, then of WHO, then of WHAT */
    size_t event_count;
    rp_overlaps overlaps;
} rp_physics_result;

#endif
