/* The scene: the copy of the colliders that a physics update works on, in which each is an
 * actor. For the files of this folder alone. */
#ifndef RP_SCENE_H
#define RP_SCENE_H

#include "sim/collider.h"
#include "sim/physics-result.h"
#include "sim/spatial-hash.h"

typedef struct {
    rp_entity ground, ceiling, wall;
    int32_t side;
} rp_contacts;

/* The start, two bends and the end. */
enum { RP_MAX_WAYPOINTS = 4 };

/* Where an actor was during the update. It went straight from each point to the next. */
typedef struct {
    int count;
    struct {
        double time;
        rp_vector position;
    } points[RP_MAX_WAYPOINTS];
} rp_trajectory;

typedef struct {
    rp_collider collider;
    rp_vector offset, size; /* of the hitbox */
    rp_vector velocity;
    bool moves, body, solid, trigger, one_way, dropping;
    bool carried; /* sideways, in this update */
    bool crushed;
    rp_contacts touched, touching; /* in the last update, and in this one */
    rp_trajectory trajectory;
} rp_actor;

typedef struct {
    rp_actor *actors;
    uint32_t count;
    double dt;
    rp_spatial_hash *solids, *bodies;
    rp_id_list found; /* a scratch stack: whatever pushes on it pops that again */
    rp_physics_result result;
    size_t event_capacity;
} rp_scene;

static inline rp_vector rp_position_of(const rp_actor *actor) {
    return actor->collider.shape.origin;
}

static inline rp_box rp_box_of(const rp_actor *actor) { return actor->collider.shape.box; }

/* Adds an event to the scene's result. FACE is the face of WHAT that WHO has met. */
void rp_scene_add_event(rp_scene *scene, rp_physics_event_kind kind, rp_entity who,
                        rp_entity what, rp_hit face, double speed);

#endif
