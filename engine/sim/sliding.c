#include "sim/sliding.h"

#include "sim/narrow-phase.h"

/* How many solids in a row a body is lifted past; and a shove slides along. */
enum { MOST_LIFTS = 256, MOST_SHOVES = 4 };

/* Angles that differ by less are taken to be the same. */
#define SAME_ANGLE 1e-9

/* Finding obstacles. */

bool rp_meets_compound(rp_scene *scene, const rp_actor *body, rp_box area) {
    const size_t base = scene->found.count;
    bool found = rp_shape_of(body)->compound;
    if (!found)
        rp_find_obstacles(scene, body, area);
    while (scene->found.count > base)
        found |= rp_shape_of(rp_pop_actor(scene))->compound != NULL;
    return found;
}

/* What stops BODY first on its way by MOTION, or NULL. */
static const rp_actor *obstacle(rp_scene *scene, const rp_actor *body, rp_vector motion,
                                rp_collision *first) {
    const size_t base = scene->found.count;
    if (!rp_is_zero(motion))
        rp_find_obstacles(scene, body, rp_reach_of(body, motion));
    const rp_actor *nearest = NULL;
    *first = (rp_collision){.impact.time = 1};
    while (scene->found.count > base) {
        const rp_actor *other = rp_pop_actor(scene);
        const unsigned faces = rp_faces_between(body, other);
        rp_collision next;
        if (faces && other != scene->pusher &&
            rp_pieces_sweep_hit(rp_shape_of(body), motion, rp_shape_of(other), faces,
                                &next) &&
            (!nearest || next.rank < first->rank ||
             (next.rank == first->rank &&
              other->collider.entity < nearest->collider.entity))) {
            nearest = other;
            *first = next;
        }
    }
    return nearest;
}

/* The part of VECTOR that is along a face. However small that is, it has the right
 * direction, which taking away the other part would leave to rounding. */
static rp_vector along_face(rp_vector vector, rp_vector normal) {
    const rp_vector tangent = rp_tangent_of(normal);
    return rp_times(tangent, rp_dot(vector, tangent));
}

static bool is_ground(const rp_actor *body, rp_vector normal) {
    const double steepest = body->footing ? body->steepest : 1;
    return normal.y < 0 && fabs(normal.x) <= -normal.y * steepest + SAME_ANGLE;
}

static bool leads_into(rp_vector vector, rp_vector normal) {
    return rp_dot(rp_unit(vector), normal) < -SAME_ANGLE;
}

/* If it cannot, sets *BLOCK. */
static bool can_slide(rp_scene *scene, const rp_actor *body, rp_vector motion,
                      rp_vector normal, rp_collision *block) {
    return !obstacle(scene, body, rp_times(rp_unit(along_face(motion, normal)), RP_SKIN),
                     block);
}

/* Chooses a face at the corner that BODY has met. That may be on a seam, where its own
 * faces lead straight into a neighbour, and only the neighbour's is really there. */
static rp_vector normal_at_corner(rp_scene *scene, const rp_actor *body, rp_vector motion,
                                  rp_impact corner) {
    if (body->footing && is_ground(body, corner.normal) != is_ground(body, corner.other))
        return is_ground(body, corner.other) ? corner.other : corner.normal;
    rp_vector faces[6] = {corner.normal, corner.other};
    for (int i = 0; i < 6; i++) {
        rp_collision block = {0};
        if (leads_into(motion, faces[i]) &&
            can_slide(scene, body, motion, faces[i], &block))
            return faces[i];
        if (i < 2) {
            faces[2 + 2 * i] = block.impact.normal;
            faces[3 + 2 * i] = block.impact.other;
        }
    }
    return corner.normal;
}

/* Moves BODY by MOTION, or up to what stops it, which is returned. */
static const rp_actor *advance(rp_scene *scene, rp_actor *body, rp_vector motion,
                               rp_impact *impact) {
    rp_collision first;
    const rp_actor *stop = obstacle(scene, body, motion, &first);
    rp_vector position = rp_plus(rp_position_of(body), rp_times(motion, first.impact.time));
    if (first.face.sign && rp_is_zero(first.impact.other))
        position.on[first.face.axis] = rp_position_against(body, first.face);
    rp_set_position(scene, body, position);
    *impact = first.impact;
    if (!rp_is_zero(impact->other))
        impact->normal = normal_at_corner(scene, body, motion, *impact);
    return stop;
}

void rp_advance_shape(rp_scene *scene, rp_actor *body, rp_vector motion) {
    advance(scene, body, motion, &(rp_impact){0});
}

/* Being pushed. */

/* What goes on the ground with NORMAL, and as far across as VECTOR does. */
static rp_vector along_ground(rp_vector vector, rp_vector normal) {
    return (rp_vector){{vector.x, -vector.x * normal.x / normal.y}};
}

/* As the mover sees it, the body slides by the opposite motion. */
rp_vector rp_way_round(const rp_actor *body, const rp_actor *mover, rp_vector motion) {
    rp_shape moved = *rp_shape_of(body);
    rp_vector rest = rp_times(motion, -1), way = {0}, last_normal = {0};
    rp_collision hit;
    for (int bends = 1; rp_pieces_sweep_hit(&moved, rest, rp_shape_of(mover),
                                            rp_faces_between(body, mover), &hit);
         bends++) {
        const rp_vector normal = hit.impact.normal, gone = rp_times(rest, hit.impact.time);
        const rp_vector blocked = rp_minus(rest, gone);
        moved = rp_shifted_shape(&moved, gone);
        rest = body->footing && is_ground(body, normal) ? along_ground(blocked, normal)
                                                        : along_face(blocked, normal);
        if (bends == RP_MOST_BENDS ||
            (rp_magnitude(gone) <= RP_SKIN && leads_into(rest, last_normal)))
            rest = (rp_vector){0};
        way = rp_plus(way, rp_minus(rest, blocked));
        last_normal = normal;
    }
    return way;
}

static bool shove(rp_scene *scene, rp_actor *body, rp_vector motion) {
    const rp_vector from = rp_position_of(body), direction = rp_unit(motion);
    const double distance = rp_magnitude(motion);
    for (int i = 0; i < MOST_SHOVES; i++) {
        rp_impact impact;
        if (!advance(scene, body, motion, &impact))
            return true;
        const double left =
            distance - rp_dot(rp_minus(rp_position_of(body), from), direction);
        const rp_vector aside = along_face(direction, impact.normal);
        const double gain = rp_dot(aside, direction);
        /* It would shoot out of a gap between two faces that are nearly parallel. */
        if (left <= RP_SKIN || gain < 0.01)
            return left <= RP_SKIN;
        motion = rp_times(aside, left / gain);
    }
    return false;
}

bool rp_shove_shape(rp_scene *scene, rp_actor *body, const rp_actor *pusher,
                    rp_vector motion) {
    scene->pusher = pusher;
    const bool done = shove(scene, body, motion);
    scene->pusher = NULL;
    return done;
}

/* Getting out of solids. */

/* How far MOVED, as BODY's shape, must go along DIRECTION to leave the solids it is in. */
static double depth_along(rp_scene *scene, const rp_actor *body, const rp_shape *moved,
                          rp_vector direction) {
    const size_t base = scene->found.count;
    rp_find_blockers(scene, body, scene->solids, moved->box);
    double depth = 0;
    while (scene->found.count > base) {
        const rp_actor *solid = rp_pop_actor(scene);
        if (rp_faces_for(body, solid) == RP_ALL_FACES)
            depth = rp_max(depth, rp_pieces_way_out(moved, rp_shape_of(solid), direction));
    }
    return depth;
}

/* How far along DIRECTION the nearest free place is, or else at least LIMIT. */
static double way_out(rp_scene *scene, const rp_actor *body, rp_vector direction,
                      double limit) {
    double distance = 0;
    for (int i = 0; i < MOST_LIFTS && distance < limit; i++) {
        const rp_shape moved =
            rp_shifted_shape(rp_shape_of(body), rp_times(direction, distance));
        const double depth = depth_along(scene, body, &moved, direction);
        if (depth == 0)
            return distance;
        distance += depth;
    }
    return limit;
}

void rp_lift_out_of_corner(rp_scene *scene, rp_actor *body) {
    static const rp_vector ways[] = {{{-M_SQRT1_2, -M_SQRT1_2}},
                                     {{M_SQRT1_2, -M_SQRT1_2}},
                                     {{-M_SQRT1_2, M_SQRT1_2}},
                                     {{M_SQRT1_2, M_SQRT1_2}}};
    rp_vector lift = {0};
    double shortest = rp_min(body->size.x, body->size.y) / 2;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const double distance = way_out(scene, body, ways[i], shortest);
        if (distance < shortest) {
            shortest = distance;
            lift = rp_times(ways[i], distance);
        }
    }
    if (!rp_is_zero(lift))
        rp_set_position(scene, body, rp_plus(rp_position_of(body), lift));
}

void rp_depenetrate_shape(rp_scene *scene, rp_actor *body) {
    static const rp_vector ways[] = {{{0, -1}}, {{-1, 0}}, {{1, 0}}, {{0, 1}}};
    rp_vector lift = {0};
    double shortest = INFINITY;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        const double limit =
            rp_min(shortest - RP_SKIN, fabs(rp_dot(body->size, ways[i])) + RP_SKIN);
        const double distance = way_out(scene, body, ways[i], limit);
        if (distance < limit) {
            shortest = distance;
            lift = rp_times(ways[i], distance);
        }
    }
    if (shortest == INFINITY)
        rp_lift_out_of_corner(scene, body);
    else if (!rp_is_zero(lift))
        rp_set_position(scene, body, rp_plus(rp_position_of(body), lift));
}

/* Responses. Each changes a body's velocity for the face that it has met. */

rp_hit rp_face_like(const rp_actor *body, rp_vector normal) {
    const bool level = is_ground(body, normal) || fabs(normal.x) <= normal.y + SAME_ANGLE;
    const int axis = level ? RP_Y : RP_X;
    return (rp_hit){.axis = axis, .sign = normal.on[axis] < 0 ? -1 : 1};
}

bool rp_rebound(rp_actor *body, rp_vector normal, rp_vector velocity) {
    const double speed = rp_dot(rp_minus(velocity, body->velocity), normal);
    if (!body->moves || body->restitution == 0 || speed <= body->threshold)
        return false;
    body->velocity =
        rp_plus(body->velocity, rp_times(normal, speed * (1 + body->restitution)));
    body->deflected = true;
    return true;
}

/* Returns the velocity at which it goes on. On the ground that is not its own, which stays
 * level, so that it neither slips down a slope nor flies off the top. */
static rp_vector keep_footing(rp_actor *body, rp_vector normal) {
    rp_vector *velocity = &body->velocity;
    if (is_ground(body, normal)) {
        velocity->y = rp_min(velocity->y, 0);
        return along_ground(*velocity, normal);
    }
    const int axis = rp_face_like(body, normal).axis;
    if (velocity->on[axis] * normal.on[axis] < 0)
        velocity->on[axis] = 0;
    return rp_dot(*velocity, normal) < 0 ? along_face(*velocity, normal) : *velocity;
}

/* Walking. */

/* Takes BODY over something low that is in its way by DISTANCE, if it can stand on that.
 * Returns the part of the distance that it has gone. */
static double step_up(rp_scene *scene, rp_actor *body, double distance) {
    const rp_vector from = rp_position_of(body);
    rp_impact across, down;
    rp_advance_shape(scene, body, rp_along(RP_Y, -body->step));
    advance(scene, body, rp_along(RP_X, distance), &across);
    const rp_actor *top =
        advance(scene, body, rp_along(RP_Y, from.y - rp_position_of(body).y), &down);
    if (fabs(distance) * across.time > RP_SKIN && (!top || is_ground(body, down.normal)))
        return across.time;
    rp_set_position(scene, body, from);
    return 0;
}

static void record_contact(rp_scene *scene, rp_actor *body, const rp_actor *other,
                           rp_vector normal) {
    rp_record_contact(scene, body, other, rp_face_like(body, normal), normal,
                      rp_max(0, rp_dot(rp_minus(other->velocity, body->velocity), normal)));
}

/* Puts BODY, which has walked FROM somewhere, back on ground that has fallen away. */
static void snap_to_ground(rp_scene *scene, rp_actor *body, rp_vector from) {
    const rp_vector to = rp_position_of(body);
    const double reach = rp_max(0, from.y - to.y) + fabs(to.x - from.x) * body->steepest +
                         body->step + RP_SKIN;
    rp_impact impact;
    const rp_actor *ground = advance(scene, body, rp_along(RP_Y, reach), &impact);
    if (ground && is_ground(body, impact.normal)) {
        record_contact(scene, body, ground, impact.normal);
        body->velocity.y = 0;
    } else {
        rp_set_position(scene, body, to);
    }
}

static bool is_walking(const rp_actor *body) {
    return body->footing && (body->touched.ground || body->touching.ground) &&
           body->velocity.y >= 0;
}

/* Sliding. */

/* What is left of a body's move. */
typedef struct {
    double time;
    rp_vector velocity;
    rp_vector normal; /* of the face that it is on, or zero */
} remainder_of_move;

static void deflect(rp_scene *scene, rp_actor *body, const rp_actor *other,
                    rp_vector normal, remainder_of_move *rest) {
    record_contact(scene, body, other, normal);
    body->deflected = true;
    const rp_vector before = rest->normal;
    rest->normal = normal;

    /* Bodies have no mass, so one gives nothing to another. */
    if (rp_rebound(body, normal, rp_times(other->velocity, other->body ? 0 : 1))) {
        rest->velocity = rp_dot(body->velocity, normal) < 0
                             ? along_face(body->velocity, normal)
                             : body->velocity;
        return;
    }
    if (body->footing)
        rest->velocity = keep_footing(body, normal);
    else
        rest->velocity = body->velocity = along_face(body->velocity, normal);

    /* It is wedged between two faces, and if they hold it up they are its ground. */
    if (leads_into(rest->velocity, before)) {
        rest->velocity = body->velocity = (rp_vector){0};
        if (!body->touching.ground && normal.x * before.x < 0 && normal.y + before.y < 0)
            body->touching.ground = other->collider.entity;
    }
}

void rp_slide_shape(rp_scene *scene, rp_actor *body, rp_vector shift) {
    const rp_vector from = rp_position_of(body);
    remainder_of_move rest = {1, .velocity = body->velocity};
    for (int bends = 0; bends < RP_MOST_BENDS; bends++) {
        const rp_vector motion = rp_times(rest.velocity, scene->dt * rest.time);
        rp_impact impact;
        const rp_actor *stop = advance(scene, body, motion, &impact);
        if (!stop)
            break;
        rest.time *= 1 - impact.time;
        if (rp_magnitude(motion) * impact.time > RP_SKIN)
            rest.normal = (rp_vector){0};
        const bool at_step = is_walking(body) && body->velocity.x * impact.normal.x < 0 &&
                             rp_face_like(body, impact.normal).axis == RP_X;
        const double stepped =
            at_step ? step_up(scene, body, body->velocity.x * scene->dt * rest.time) : 0;
        if (stepped > 0)
            rest = (remainder_of_move){rest.time * (1 - stepped),
                                       .velocity = rp_along(RP_X, body->velocity.x)};
        else
            deflect(scene, body, stop, impact.normal, &rest);
        rp_add_waypoint(body, 1 - rest.time,
                        rp_minus(rp_position_of(body), rp_times(shift, rest.time)));
    }
    if (is_walking(body)) {
        snap_to_ground(scene, body, from);
    } else if (!body->touching.ground && body->velocity.y == 0) {
        rp_collision below;
        const rp_actor *ground = obstacle(scene, body, rp_along(RP_Y, RP_SKIN), &below);
        if (ground && is_ground(body, below.impact.normal))
            body->touching.ground = ground->collider.entity;
    }
}
