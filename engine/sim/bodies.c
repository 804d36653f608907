#include "sim/bodies.h"

#include "sim/narrow-phase.h"
#include "sim/sliding.h"
#include "world/memory.h"

#include <stdlib.h>

/* How many bodies in a row a platform can push, or in a pile carry. */
enum { LONGEST_CHAIN = 256 };

/* Whether BODY is a box, and has only boxes within MARGIN of its way by MOTION. */
static inline bool is_among_boxes(rp_scene *scene, const rp_actor *body, rp_vector motion,
                                  double margin) {
    return !scene->beyond_boxes ||
           !rp_meets_compound(scene, body, rp_grown(rp_reach_of(body, motion), margin));
}

/* What stops BODY first on its way by MOTION, or NULL. */
static const rp_actor *obstacle(rp_scene *scene, const rp_actor *body, rp_vector motion,
                                rp_hit *first) {
    const rp_moving_box swept = {rp_box_of(body), motion};
    const size_t base = scene->found.count;
    rp_find_obstacles(scene, body, rp_reach_of(body, motion));

    const rp_actor *nearest = NULL;
    *first = (rp_hit){.time = 1};
    while (scene->found.count > base) {
        const rp_actor *other = rp_pop_actor(scene);
        const unsigned faces = rp_faces_between(body, other);
        rp_hit hit = *first;
        if (faces && rp_shape_sweep_hit(&other->collider.shape, swept, faces, &hit) &&
            (!nearest || hit.time < first->time ||
             other->collider.entity < nearest->collider.entity)) {
            nearest = other;
            *first = hit;
        }
    }
    return nearest;
}

/* Moves BODY by MOTION, or up to what stops it, which is returned. */
static const rp_actor *advance(rp_scene *scene, rp_actor *body, rp_vector motion,
                               rp_hit *hit) {
    if (rp_is_zero(motion))
        return NULL;
    const rp_actor *stop = obstacle(scene, body, motion, hit);
    rp_vector position = rp_plus(rp_position_of(body), rp_times(motion, hit->time));
    if (stop)
        position.on[hit->axis] = rp_position_against(body, *hit);
    rp_set_position(scene, body, position);
    return stop;
}

/* How fast BODY closes on the FACE of something that goes at VELOCITY. */
static double closing_speed(const rp_actor *body, rp_vector velocity, rp_hit face) {
    return face.sign * (velocity.on[face.axis] - body->velocity.on[face.axis]);
}

/* Kinematic actors, such as moving platforms. */

/* A body that a mover would meet, and the mover's face that it would meet. */
typedef struct {
    rp_actor *body;
    rp_hit face;
    rp_vector normal;
    double lead;   /* how far ahead the body is, along the heading */
    double height; /* the y of its position when it was found */
} encounter;

/* Release the items with free(). */
typedef struct {
    encounter *items;
    size_t count;
} encounters;

static int compare_encounters(const void *first, const void *second) {
    const encounter *a = first, *b = second;
    if (a->lead != b->lead)
        return a->lead > b->lead ? -1 : 1;
    return a->body->collider.entity < b->body->collider.entity ? -1 : 1;
}

static bool are_boxes(const rp_actor *a, const rp_actor *b) {
    return !rp_shape_of(a)->compound && !rp_shape_of(b)->compound;
}

/* Whether MOVER would meet the body of MET on its way by MOTION. If so, sets the face. */
static bool would_meet(const rp_actor *mover, rp_vector motion, encounter *met) {
    const rp_actor *body = met->body;
    const unsigned faces = rp_faces_between(body, mover);
    const rp_vector back = rp_times(motion, -1);
    if (are_boxes(body, mover)) {
        met->face = (rp_hit){.time = 1};
        const bool hit = rp_sweep_hit((rp_moving_box){rp_box_of(body), back},
                                      rp_box_of(mover), faces, &met->face);
        met->normal = rp_normal_of(met->face);
        return hit;
    }
    rp_collision first;
    if (!faces ||
        !rp_pieces_sweep_hit(rp_shape_of(body), back, rp_shape_of(mover), faces, &first))
        return false;
    met->normal = first.impact.normal;
    met->face = rp_face_like(body, met->normal);
    met->face.time = first.impact.time;
    return true;
}

/* The bodies that MOVER would meet on its way by MOTION, those that are farthest in the
 * direction of HEADING first. */
static encounters bodies_met(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                             rp_vector heading) {
    if (!mover->solid && !mover->body)
        return (encounters){0};
    const size_t base = scene->found.count;
    rp_find_blockers(scene, mover, scene->bodies, rp_reach_of(mover, motion));
    encounters met = {rp_allocate(scene->found.count - base, sizeof(encounter)), 0};
    while (scene->found.count > base) {
        rp_actor *body = rp_pop_actor(scene);
        met.items[met.count] =
            (encounter){body, .lead = rp_dot(rp_box_of(body).low, heading),
                        .height = rp_position_of(body).y};
        met.count += would_meet(mover, motion, &met.items[met.count]);
    }
    qsort(met.items, met.count, sizeof(encounter), compare_encounters);
    return met;
}

static void push_bodies(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                        rp_vector velocity, int depth);

/* How the body of MET has to move to make way for MOVER, which comes by MOTION. */
static rp_vector way_to_give(const rp_actor *mover, rp_vector motion,
                             const encounter *met) {
    if (!are_boxes(met->body, mover))
        return rp_way_round(met->body, mover, motion);
    rp_hit face = met->face;
    face.plane += motion.on[face.axis];
    const double distance =
        rp_position_against(met->body, face) - rp_position_of(met->body).on[face.axis];
    return rp_along(face.axis, distance * face.sign > 0 ? distance : 0);
}

/* Moves BODY by WAY, or as good as, and returns whether there was room. */
static bool give_way(rp_scene *scene, rp_actor *body, const rp_actor *mover,
                     rp_vector way) {
    if ((way.x != 0 && way.y != 0) || !is_among_boxes(scene, body, way, 0))
        return rp_shove_shape(scene, body, mover, way);
    const rp_vector goal = rp_plus(rp_position_of(body), way);
    advance(scene, body, way, &(rp_hit){0});
    const rp_vector left = rp_minus(goal, rp_position_of(body));
    return fabs(left.x + left.y) <= RP_SKIN;
}

static void push_body(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                      rp_vector velocity, const encounter *met, int depth) {
    rp_actor *body = met->body;
    const rp_vector way = way_to_give(mover, motion, met);
    const double speed = rp_dot(rp_minus(velocity, body->velocity), met->normal);
    if (speed > 0) {
        rp_record_push(scene, body, mover, met->face, met->normal, speed);
        rp_rebound(body, met->normal, velocity);
    }
    if (rp_is_zero(way))
        return;
    /* Trying again for one that is stuck would take exponential time in a heap. */
    if (!body->crushed && depth < LONGEST_CHAIN)
        push_bodies(scene, body, way, velocity, depth + 1);
    if (give_way(scene, body, mover, way) || body->crushed)
        return;
    body->crushed = true;
    if (!mover->one_way)
        rp_scene_add_event(scene, RP_CRUSHED, body->collider.entity, mover->collider.entity,
                           met->normal, fabs(rp_dot(velocity, met->normal)));
}

/* Pushes bodies out of the way that MOVER is about to go, by MOTION, for a platform that
 * goes at VELOCITY. */
static void push_bodies(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                        rp_vector velocity, int depth) {
    const encounters met = bodies_met(scene, mover, motion, motion);
    for (size_t i = 0; i < met.count; i++)
        push_body(scene, mover, motion, velocity, &met.items[i], depth);
    free(met.items);
}

/* A slope carries only what keeps its footing there. */
static encounters riders_of(rp_scene *scene, const rp_actor *actor, rp_vector heading) {
    encounters riders = bodies_met(scene, actor, rp_along(RP_Y, -RP_SKIN), heading);
    size_t kept = 0;
    for (size_t i = 0; i < riders.count; i++) {
        const encounter *at = &riders.items[i];
        if (at->normal.x == 0 || (at->body->footing && at->face.axis == RP_Y))
            riders.items[kept++] = *at;
    }
    riders.count = kept;
    return riders;
}

static void take_along(rp_scene *scene, rp_actor *body, rp_vector motion) {
    if (is_among_boxes(scene, body, motion, 0))
        advance(scene, body, motion, &(rp_hit){0});
    else
        rp_advance_shape(scene, body, motion);
}

/* Takes RIDERS along with what has gone DISTANCE on AXIS under them. One that stands on
 * two things goes sideways only once. */
static void carry(rp_scene *scene, encounters riders, int axis, double distance,
                  int depth) {
    for (size_t i = 0; i < riders.count && distance != 0; i++) {
        rp_actor *body = riders.items[i].body;
        if (axis == RP_X && body->carried)
            continue;
        body->carried |= axis == RP_X;
        const rp_vector motion = rp_along(axis, distance);
        const double from = rp_position_of(body).on[axis];
        const encounters pile = riders_of(scene, body, motion);
        take_along(scene, body, motion);
        if (depth < LONGEST_CHAIN)
            carry(scene, pile, axis, rp_position_of(body).on[axis] - from, depth + 1);
        free(pile.items);
    }
}

/* A slope that moves sideways pushes its RIDERS up by too much or too little. This moves
 * them, if that is in the direction of SIGN, to DROP below where they were. */
static void level_riders(rp_scene *scene, encounters riders, double drop, int sign) {
    for (size_t i = 0; i < riders.count; i++) {
        const encounter *at = &riders.items[i];
        const double distance = at->height + drop - rp_position_of(at->body).y;
        if (at->normal.x != 0 && distance * sign > 0)
            take_along(scene, at->body, rp_along(RP_Y, distance));
    }
}

/* Riders go up by being pushed. */
static void move_kinematic(rp_scene *scene, rp_actor *actor) {
    const rp_vector motion = rp_times(actor->velocity, scene->dt);
    const encounters riders = riders_of(scene, actor, motion);
    push_bodies(scene, actor, motion, actor->velocity, 0);
    rp_set_position(scene, actor, rp_plus(rp_position_of(actor), motion));
    level_riders(scene, riders, motion.y, -1);
    carry(scene, riders, RP_X, motion.x, 0);
    carry(scene, riders, RP_Y, rp_max(motion.y, 0), 0);
    level_riders(scene, riders, motion.y, 1);
    free(riders.items);
}

/* Bodies. */

/* Whether BOX, as BODY's, is in a solid. If so, sets AROUND to hold some of those. */
static bool is_stuck(rp_scene *scene, const rp_actor *body, rp_box box, rp_box *around) {
    const size_t base = scene->found.count;
    rp_find_blockers(scene, body, scene->solids, box);
    bool stuck = false;
    while (scene->found.count > base) {
        const rp_actor *solid = rp_pop_actor(scene);
        rp_box part;
        if (rp_faces_for(body, solid) == RP_ALL_FACES &&
            rp_shape_overlaps(&solid->collider.shape, box, &part)) {
            *around = stuck ? rp_box_union(*around, part) : part;
            stuck = true;
        }
    }
    return stuck;
}

/* Finds the nearest place that is free for BODY, in the direction of WAY's normal and
 * less far than LIMIT. Sets WAY's plane to lie against, and its time to the distance. */
static bool find_way_out(rp_scene *scene, const rp_actor *body, double limit, rp_hit *way) {
    const int axis = way->axis;
    rp_box solids;
    for (int tries = 0; is_stuck(
             scene, body,
             rp_shifted(rp_box_of(body), rp_along(axis, way->sign * way->time)), &solids);
         tries++) {
        way->plane = way->sign < 0 ? solids.low.on[axis] : solids.high.on[axis];
        way->time = fabs(rp_position_against(body, *way) - rp_position_of(body).on[axis]);
        if (way->time >= limit || tries == LONGEST_CHAIN)
            return false;
    }
    return true;
}

/* Lifts BODY out of solids by the shortest way. That is no longer than the body, or it
 * could lead through a wall. */
static void depenetrate(rp_scene *scene, rp_actor *body) {
    static const rp_hit ways[] = {{.axis = RP_Y, .sign = -1},
                                  {.axis = RP_X, .sign = -1},
                                  {.axis = RP_X, .sign = 1},
                                  {.axis = RP_Y, .sign = 1}};
    if (!is_stuck(scene, body, rp_box_of(body), &(rp_box){0}))
        return;
    rp_vector position = rp_position_of(body);
    double shortest = INFINITY;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        rp_hit way = ways[i];
        const double limit = rp_min(shortest, body->size.on[way.axis] + RP_SKIN);
        if (find_way_out(scene, body, limit, &way)) {
            shortest = way.time;
            position = rp_position_of(body);
            position.on[way.axis] = rp_position_against(body, way);
        }
    }
    if (shortest == INFINITY)
        rp_lift_out_of_corner(scene, body);
    else
        rp_set_position(scene, body, position);
}

static void slide(rp_scene *scene, rp_actor *body, rp_vector shift) {
    rp_hit hit;
    const rp_actor *stop;
    double left = 1;
    while (
        (stop = advance(scene, body, rp_times(body->velocity, scene->dt * left), &hit))) {
        rp_record_contact(scene, body, stop, hit, rp_normal_of(hit),
                          rp_max(0, closing_speed(body, stop->velocity, hit)));
        body->velocity.on[hit.axis] = 0;
        left *= 1 - hit.time;
        rp_add_waypoint(body, 1 - left,
                        rp_minus(rp_position_of(body), rp_times(shift, left)));
    }
    if (!body->touching.ground && body->velocity.y == 0 &&
        (stop = obstacle(scene, body, rp_along(RP_Y, RP_SKIN), &hit)))
        body->touching.ground = stop->collider.entity;
}

static void move_body(rp_scene *scene, rp_actor *body) {
    /* In its trajectory, what platforms have done to it is spread over the update. */
    const rp_vector shift =
        rp_minus(rp_position_of(body), body->trajectory.points[0].position);
    if (is_among_boxes(scene, body, (rp_vector){0}, rp_max(body->size.x, body->size.y)))
        depenetrate(scene, body);
    else
        rp_depenetrate_shape(scene, body);
    body->trajectory.points[0].position = rp_minus(rp_position_of(body), shift);
    if (!body->footing && body->restitution == 0 &&
        is_among_boxes(scene, body, rp_times(body->velocity, scene->dt), 0))
        slide(scene, body, shift);
    else
        rp_slide_shape(scene, body, shift);
}

static void start_trajectories(rp_scene *scene) {
    const size_t room = 2 + (scene->beyond_boxes ? RP_MOST_BENDS : RP_MOST_BOX_BENDS);
    size_t total = 0;
    for (uint32_t i = 0; i < scene->count; i++)
        total += scene->actors[i].body ? room : 2;
    rp_waypoint *next = scene->waypoints = rp_resize(NULL, total + 1, sizeof *next);
    for (uint32_t i = 0; i < scene->count; i++) {
        rp_actor *actor = &scene->actors[i];
        actor->trajectory.points = next;
        next += actor->body ? room : 2;
        rp_add_waypoint(actor, 0, rp_position_of(actor));
    }
}

void rp_move_actors(rp_scene *scene) {
    rp_actor *const actors = scene->actors;
    rp_index_actors(scene);
    start_trajectories(scene);
    for (uint32_t i = 0; i < scene->count; i++)
        if (!actors[i].body && !rp_is_zero(actors[i].velocity))
            move_kinematic(scene, &actors[i]);
    for (uint32_t i = 0; i < scene->count; i++) {
        if (actors[i].body)
            move_body(scene, &actors[i]);
        rp_add_waypoint(&actors[i], 1, rp_position_of(&actors[i]));
    }
    rp_spatial_hash_free(scene->solids);
    if (scene->bodies)
        rp_spatial_hash_free(scene->bodies);
}
