#include "sim/bodies.h"

#include "world/memory.h"

#include <stdlib.h>

/* How many bodies in a row a platform can push, or in a pile carry. */
enum { LONGEST_CHAIN = 256 };

/* The role of an actor in an index is whether it is solid. */
static void index_actor(const rp_scene *scene, rp_spatial_hash *index,
                        const rp_actor *actor) {
    rp_spatial_hash_put(index, actor - scene->actors, rp_box_of(actor),
                        rp_category_of(&actor->collider, actor->solid));
}

static bool may_block(rp_category other, const void *context) {
    const rp_actor *actor = context;
    return (actor->solid || other.role) && rp_masks_agree(&actor->collider, other);
}

/* Adds to the scene's stack those of INDEX in AREA that may stop ACTOR, or it them. */
static void find_for(rp_scene *scene, const rp_actor *actor, const rp_spatial_hash *index,
                     rp_box area) {
    rp_spatial_hash_find(index, area, (rp_category_filter){may_block, actor},
                         &scene->found);
}

static void set_position(rp_scene *scene, rp_actor *actor, rp_vector position) {
    rp_shape *shape = &actor->collider.shape;
    shape->origin = position;
    shape->box.low = rp_plus(position, actor->offset);
    shape->box.high = rp_plus(shape->box.low, actor->size);
    if (actor->solid)
        index_actor(scene, scene->solids, actor);
    if (actor->body && scene->bodies)
        index_actor(scene, scene->bodies, actor);
}

/* The position, on its axis, at which ACTOR lies against FACE. */
static double position_against(const rp_actor *actor, rp_hit face) {
    const double low = face.plane - (face.sign < 0 ? actor->size.on[face.axis] : 0);
    return low - actor->offset.on[face.axis];
}

/* The faces of SOLID that stop BODY, given that their masks agree. */
static unsigned faces_for(const rp_actor *body, const rp_actor *solid) {
    if (!body->body || !solid->solid || body == solid)
        return 0;
    return !solid->one_way ? RP_ALL_FACES : body->dropping ? 0 : RP_TOP;
}

/* The same, but a solid BODY is also stopped by the bodies that it would stop. */
static unsigned faces_between(const rp_actor *body, const rp_actor *other) {
    const unsigned own = faces_for(other, body);
    return faces_for(body, other) | (own == RP_TOP ? RP_BOTTOM : own);
}

/* What stops BODY first on its way by MOTION, or NULL. */
static const rp_actor *obstacle(rp_scene *scene, const rp_actor *body, rp_vector motion,
                                rp_hit *first) {
    const rp_moving_box swept = {rp_box_of(body), motion};
    const size_t base = scene->found.count;
    find_for(scene, body, scene->solids, rp_swept_bounds(swept, 1));
    if (body->solid)
        find_for(scene, body, scene->bodies, rp_swept_bounds(swept, 1));

    const rp_actor *nearest = NULL;
    *first = (rp_hit){.time = 1};
    while (scene->found.count > base) {
        const rp_actor *other = &scene->actors[scene->found.items[--scene->found.count]];
        const unsigned faces = faces_between(body, other);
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
        position.on[hit->axis] = position_against(body, *hit);
    set_position(scene, body, position);
    return stop;
}

/* What CONTACTS have on the side where FACE would be. */
static rp_entity contact(rp_contacts contacts, rp_hit face) {
    if (face.axis == RP_X)
        return contacts.side == -face.sign ? contacts.wall : 0;
    return face.sign < 0 ? contacts.ground : contacts.ceiling;
}

static void set_contact(rp_contacts *contacts, rp_hit face, rp_entity entity) {
    if (face.axis == RP_X) {
        contacts->wall = entity;
        contacts->side = -face.sign;
    } else {
        *(face.sign < 0 ? &contacts->ground : &contacts->ceiling) = entity;
    }
}

static void record_contact(rp_scene *scene, rp_actor *body, const rp_actor *other,
                           rp_hit face, double speed) {
    const rp_entity entity = other->collider.entity;
    if (contact(body->touched, face) != entity && contact(body->touching, face) != entity)
        rp_scene_add_event(scene, RP_COLLIDED, body->collider.entity, entity, face, speed);
    set_contact(&body->touching, face, entity);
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
    double lead; /* how far ahead the body is, along the heading */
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

/* The bodies that MOVER would meet on its way by MOTION, those that are farthest in the
 * direction of HEADING first. */
static encounters bodies_met(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                             rp_vector heading) {
    if (!mover->solid && !mover->body)
        return (encounters){0};
    const size_t base = scene->found.count;
    find_for(scene, mover, scene->bodies,
             rp_swept_bounds((rp_moving_box){rp_box_of(mover), motion}, 1));
    encounters met = {rp_allocate(scene->found.count - base, sizeof(encounter)), 0};
    while (scene->found.count > base) {
        rp_actor *body = &scene->actors[scene->found.items[--scene->found.count]];
        const rp_box box = rp_box_of(body);
        rp_hit face = {.time = 1};
        if (rp_sweep_hit((rp_moving_box){box, rp_times(motion, -1)}, rp_box_of(mover),
                         faces_between(body, mover), &face))
            met.items[met.count++] =
                (encounter){body, face, box.low.x * heading.x + box.low.y * heading.y};
    }
    qsort(met.items, met.count, sizeof(encounter), compare_encounters);
    return met;
}

/* Several things may push side by side, so a push is reported only on a side that was
 * free. */
static void record_push(rp_scene *scene, rp_actor *body, const rp_actor *mover, rp_hit face,
                        double speed) {
    if (!contact(body->touched, face) && !contact(body->touching, face))
        rp_scene_add_event(scene, RP_COLLIDED, body->collider.entity,
                           mover->collider.entity, face, speed);
    set_contact(&body->touching, face, mover->collider.entity);
}

/* Pushes bodies out of the way that MOVER is about to go, by MOTION, for a platform that
 * goes at VELOCITY. */
static void push_bodies(rp_scene *scene, const rp_actor *mover, rp_vector motion,
                        rp_vector velocity, int depth) {
    const encounters met = bodies_met(scene, mover, motion, motion);
    for (size_t i = 0; i < met.count; i++) {
        rp_actor *body = met.items[i].body;
        rp_hit face = met.items[i].face, hit;
        face.plane += motion.on[face.axis];
        const double goal = position_against(body, face);
        const double distance = goal - rp_position_of(body).on[face.axis];
        const double speed = closing_speed(body, velocity, face);
        if (speed > 0)
            record_push(scene, body, mover, face, speed);
        if (distance * face.sign <= 0)
            continue;
        /* Trying again for one that is stuck would take exponential time in a heap. */
        if (!body->crushed && depth < LONGEST_CHAIN)
            push_bodies(scene, body, rp_along(face.axis, distance), velocity, depth + 1);
        advance(scene, body, rp_along(face.axis, distance), &hit);
        if (fabs(goal - rp_position_of(body).on[face.axis]) <= RP_SKIN || body->crushed)
            continue;
        body->crushed = true;
        if (!mover->one_way)
            rp_scene_add_event(scene, RP_CRUSHED, body->collider.entity,
                               mover->collider.entity, face, fabs(velocity.on[face.axis]));
    }
    free(met.items);
}

static encounters riders_of(rp_scene *scene, const rp_actor *actor, rp_vector heading) {
    return bodies_met(scene, actor, rp_along(RP_Y, -RP_SKIN), heading);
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
        advance(scene, body, motion, &(rp_hit){0});
        if (depth < LONGEST_CHAIN)
            carry(scene, pile, axis, rp_position_of(body).on[axis] - from, depth + 1);
        free(pile.items);
    }
}

/* Riders go up by being pushed. */
static void move_kinematic(rp_scene *scene, rp_actor *actor) {
    const rp_vector motion = rp_times(actor->velocity, scene->dt);
    const encounters riders = riders_of(scene, actor, motion);
    push_bodies(scene, actor, motion, actor->velocity, 0);
    set_position(scene, actor, rp_plus(rp_position_of(actor), motion));
    carry(scene, riders, RP_X, motion.x, 0);
    carry(scene, riders, RP_Y, rp_max(motion.y, 0), 0);
    free(riders.items);
}

/* Bodies. */

/* Whether BOX, as BODY's, is in a solid. If so, sets AROUND to hold some of those. */
static bool is_stuck(rp_scene *scene, const rp_actor *body, rp_box box, rp_box *around) {
    const size_t base = scene->found.count;
    find_for(scene, body, scene->solids, box);
    bool stuck = false;
    while (scene->found.count > base) {
        const rp_actor *solid = &scene->actors[scene->found.items[--scene->found.count]];
        rp_box part;
        if (faces_for(body, solid) == RP_ALL_FACES &&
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
        way->time = fabs(position_against(body, *way) - rp_position_of(body).on[axis]);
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
            position.on[way.axis] = position_against(body, way);
        }
    }
    set_position(scene, body, position);
}

static void add_waypoint(rp_actor *actor, double time, rp_vector position) {
    actor->trajectory.points[actor->trajectory.count].time = time;
    actor->trajectory.points[actor->trajectory.count++].position = position;
}

static void slide(rp_scene *scene, rp_actor *body) {
    /* In its trajectory, what platforms have done to it is spread over the update. */
    const rp_vector shift =
        rp_minus(rp_position_of(body), body->trajectory.points[0].position);
    depenetrate(scene, body);
    body->trajectory.points[0].position = rp_minus(rp_position_of(body), shift);

    /* Each stop takes away an axis, so there are at most two. */
    rp_hit hit;
    const rp_actor *stop;
    double left = 1;
    while (
        (stop = advance(scene, body, rp_times(body->velocity, scene->dt * left), &hit))) {
        record_contact(scene, body, stop, hit,
                       rp_max(0, closing_speed(body, stop->velocity, hit)));
        body->velocity.on[hit.axis] = 0;
        left *= 1 - hit.time;
        add_waypoint(body, 1 - left, rp_minus(rp_position_of(body), rp_times(shift, left)));
    }
    if (!body->touching.ground && body->velocity.y == 0 &&
        (stop = obstacle(scene, body, rp_along(RP_Y, RP_SKIN), &hit)))
        body->touching.ground = stop->collider.entity;
}

static void index_actors(rp_scene *scene) {
    scene->solids = rp_spatial_hash_new();
    for (uint32_t i = 0; i < scene->count; i++) {
        const rp_actor *actor = &scene->actors[i];
        if (actor->solid)
            index_actor(scene, scene->solids, actor);
        /* Only a solid that moves ever looks for bodies. */
        if (actor->solid && (actor->moves || actor->body) && !scene->bodies)
            scene->bodies = rp_spatial_hash_new();
    }
    for (uint32_t i = 0; i < scene->count && scene->bodies; i++)
        if (scene->actors[i].body)
            index_actor(scene, scene->bodies, &scene->actors[i]);
}

void rp_move_actors(rp_scene *scene) {
    rp_actor *const actors = scene->actors;
    index_actors(scene);
    for (uint32_t i = 0; i < scene->count; i++)
        add_waypoint(&actors[i], 0, rp_position_of(&actors[i]));
    for (uint32_t i = 0; i < scene->count; i++)
        if (!actors[i].body && !rp_is_zero(actors[i].velocity))
            move_kinematic(scene, &actors[i]);
    for (uint32_t i = 0; i < scene->count; i++) {
        if (actors[i].body)
            slide(scene, &actors[i]);
        add_waypoint(&actors[i], 1, rp_position_of(&actors[i]));
    }
    rp_spatial_hash_free(scene->solids);
    if (scene->bodies)
        rp_spatial_hash_free(scene->bodies);
}
