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

/* How often a body can turn in an update. Among boxes, each stop takes away an axis. */
enum { RP_MOST_BOX_BENDS = 2, RP_MOST_BENDS = 16 };

typedef struct {
    double time;
    rp_vector position;
} rp_waypoint;

/* Where an actor was during the update. It went straight from each point to the next. */
typedef struct {
    int count;
    rp_waypoint *points; /* in the scene's array */
} rp_trajectory;

typedef struct {
    rp_collider collider;
    rp_vector offset, size; /* of its box */
    rp_vector velocity;
    double steepest, step, restitution, threshold; /* zero without their components */
    bool moves, body, solid, trigger, one_way, dropping, footing;
    bool deflected; /* its velocity may have changed, other than to zero */
    bool carried;   /* sideways, in this update */
    bool crushed;
    rp_contacts touched, touching; /* in the last update, and in this one */
    rp_trajectory trajectory;
} rp_actor;

typedef struct {
    rp_actor *actors;
    uint32_t count;
    double dt;
    bool beyond_boxes;      /* some actor has a compound, keeps its footing or bounces */
    const rp_actor *pusher; /* what is about to move, and so is not in the way; or NULL */
    rp_waypoint *waypoints;
    rp_spatial_hash *solids, *bodies;
    rp_id_list found; /* a scratch stack: whatever pushes on it pops that again */
    rp_physics_result result;
    size_t event_capacity;
} rp_scene;

static inline rp_vector rp_position_of(const rp_actor *actor) {
    return actor->collider.shape.origin;
}

static inline rp_box rp_box_of(const rp_actor *actor) { return actor->collider.shape.box; }

static inline const rp_shape *rp_shape_of(const rp_actor *actor) {
    return &actor->collider.shape;
}

/* The position, on its axis, at which ACTOR lies against FACE. */
static inline double rp_position_against(const rp_actor *actor, rp_hit face) {
    const double low = face.plane - (face.sign < 0 ? actor->size.on[face.axis] : 0);
    return low - actor->offset.on[face.axis];
}

/* The faces of SOLID that stop BODY, given that their masks agree. */
static inline unsigned rp_faces_for(const rp_actor *body, const rp_actor *solid) {
    if (!body->body || !solid->solid || body == solid)
        return 0;
    return !solid->one_way ? RP_ALL_FACES : body->dropping ? 0 : RP_TOP;
}

/* The same, but a solid BODY is also stopped by the bodies that it would stop. */
static inline unsigned rp_faces_between(const rp_actor *body, const rp_actor *other) {
    const unsigned own = rp_faces_for(other, body);
    return rp_faces_for(body, other) | (own == RP_TOP ? RP_BOTTOM : own);
}

static inline void rp_add_waypoint(rp_actor *actor, double time, rp_vector position) {
    actor->trajectory.points[actor->trajectory.count].time = time;
    actor->trajectory.points[actor->trajectory.count++].position = position;
}

/* The broad phase. */

/* Makes the scene's spatial hashes, which rp_set_position() keeps up to date. */
void rp_index_actors(rp_scene *scene);

void rp_set_position(rp_scene *scene, rp_actor *actor, rp_vector position);

/* Adds to the scene's stack those of INDEX in AREA that may stop ACTOR, or it them. */
void rp_find_blockers(rp_scene *scene, const rp_actor *actor, const rp_spatial_hash *index,
                      rp_box area);

/* Adds all in AREA that may stop BODY. */
static inline void rp_find_obstacles(rp_scene *scene, const rp_actor *body, rp_box area) {
    rp_find_blockers(scene, body, scene->solids, area);
    if (body->solid)
        rp_find_blockers(scene, body, scene->bodies, area);
}

/* A box around all that ACTOR can touch on its way by MOTION. */
static inline rp_box rp_reach_of(const rp_actor *actor, rp_vector motion) {
    return rp_swept_bounds((rp_moving_box){rp_box_of(actor), motion}, 1);
}

static inline rp_actor *rp_pop_actor(rp_scene *scene) {
    return &scene->actors[scene->found.items[--scene->found.count]];
}

/* Events. NORMAL is that of the face of WHAT, OTHER or MOVER that has been met, and FACE
 * says on which side of the body that counts as being. */

void rp_scene_add_event(rp_scene *scene, rp_physics_event_kind kind, rp_entity who,
                        rp_entity what, rp_vector normal, double speed);

/* These note a contact, and add a collision if it is new. */
void rp_record_contact(rp_scene *scene, rp_actor *body, const rp_actor *other, rp_hit face,
                       rp_vector normal, double speed);
void rp_record_push(rp_scene *scene, rp_actor *body, const rp_actor *mover, rp_hit face,
                    rp_vector normal, double speed);

#endif
