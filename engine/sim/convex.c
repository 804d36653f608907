/* All the tests are made on the Minkowski difference of the two shapes: the set of the
 * moves that would take the first into the second. That is convex too, and the first shape
 * becomes a point at zero, or a ray from there. */
#include "sim/convex.h"

/* What is no deeper in than this is still stopped. */
#define SHALLOW (3 * RP_SKIN)

/* A motion runs along a face if the sine of the angle between them is less. */
#define PARALLEL 1e-12

void rp_convex_of_box(rp_box box, rp_convex *convex) {
    const bool wide = box.high.x > box.low.x, tall = box.high.y > box.low.y;
    convex->origin = (rp_vector){0};
    convex->radius = 0;
    convex->count = (1 + wide) * (1 + tall);
    convex->corners[0] = box.low;
    convex->corners[1] = wide && tall ? (rp_vector){{box.high.x, box.low.y}} : box.high;
    convex->corners[2] = box.high;
    convex->corners[3] = (rp_vector){{box.low.x, box.high.y}};
}

rp_box rp_convex_bounds(const rp_convex *convex) {
    rp_box box = {convex->corners[0], convex->corners[0]};
    for (int i = 1; i < convex->count; i++)
        box = rp_box_union(box, (rp_box){convex->corners[i], convex->corners[i]});
    return rp_shifted(rp_grown(box, convex->radius), convex->origin);
}

static double farthest_corner(const rp_convex *convex, rp_vector direction) {
    double most = -INFINITY;
    for (int i = 0; i < convex->count; i++)
        most = rp_max(most, rp_dot(convex->corners[i], direction));
    return most;
}

double rp_convex_reach(const rp_convex *convex, rp_vector direction) {
    return rp_dot(convex->origin, direction) +
           (farthest_corner(convex, direction) + convex->radius);
}

/* The Minkowski difference. */

typedef struct {
    rp_vector from, normal;
    double length;
    double gap; /* how far zero is outside its line */
} side;

/* That of two circles has one side, of no length. */
typedef struct {
    double radius;
    int count;
    side sides[2 * RP_MAX_CORNERS];
} difference;

/* Below zero if A is at a smaller angle from the x axis than B, going clockwise. */
static double compare_angles(rp_vector a, rp_vector b) {
    const bool a_late = a.y < 0 || (a.y == 0 && a.x < 0);
    const bool b_late = b.y < 0 || (b.y == 0 && b.x < 0);
    return a_late != b_late ? a_late - b_late : rp_cross(b, a);
}

/* A walk round a shape that is scaled by SIGN, along its edges in the order of angles. */
typedef struct {
    const rp_convex *convex;
    double sign;
    int corner, edges_left;
} walk;

static int next_corner(const walk *at) {
    return at->corner + 1 < at->convex->count ? at->corner + 1 : 0;
}

static rp_vector edge_ahead(const walk *at) {
    const rp_vector *corners = at->convex->corners;
    return rp_times(rp_minus(corners[next_corner(at)], corners[at->corner]), at->sign);
}

static walk start_walk(const rp_convex *convex, double sign) {
    walk first = {convex, sign, 0, convex->count > 1 ? convex->count : 0};
    for (walk at = first; ++at.corner < convex->count;)
        if (compare_angles(edge_ahead(&at), edge_ahead(&first)) < 0)
            first = at;
    return first;
}

static rp_vector take_edge(walk *at) {
    const rp_vector edge = edge_ahead(at);
    at->corner = next_corner(at);
    at->edges_left--;
    return edge;
}

static void subtract(const rp_convex *mover, const rp_convex *obstacle, difference *out) {
    const rp_vector apart = rp_minus(obstacle->origin, mover->origin);
    walk a = start_walk(mover, -1), b = start_walk(obstacle, 1);
    out->radius = mover->radius + obstacle->radius;
    out->count = 0;
    do {
        side *added = &out->sides[out->count++];
        *added = (side){.from = rp_plus(apart, rp_minus(obstacle->corners[b.corner],
                                                        mover->corners[a.corner]))};
        if (!a.edges_left && !b.edges_left)
            break;
        const double order = a.edges_left && b.edges_left
                                 ? compare_angles(edge_ahead(&a), edge_ahead(&b))
                                 : b.edges_left - a.edges_left;
        rp_vector edge = order <= 0 ? take_edge(&a) : take_edge(&b);
        if (order == 0)
            edge = rp_plus(edge, take_edge(&b));
        added->length = rp_magnitude(edge);
        added->normal = (rp_vector){{edge.y / added->length, -edge.x / added->length}};
        added->gap = -rp_dot(added->normal, added->from);
    } while (a.edges_left || b.edges_left);
}

/* Distances. */

static double widest_gap(const difference *shape) {
    double widest = -INFINITY;
    for (int i = 0; i < shape->count; i++)
        widest = rp_max(widest, shape->sides[i].gap);
    return widest;
}

/* A place on the outline, and how far away it is. */
typedef struct {
    double distance;
    rp_vector normal;
    bool at_corner;
} spot;

/* The nearest to zero, which is outside the polygon, though it may be within the radius. */
static spot nearest_spot(const difference *shape) {
    spot nearest = {.distance = INFINITY};
    for (int i = 0; i < shape->count; i++) {
        const side *edge = &shape->sides[i];
        const double along = -rp_dot(rp_tangent_of(edge->normal), edge->from);
        if (along > 0 && along < edge->length && edge->gap >= -RP_SKIN) {
            if (edge->gap < nearest.distance)
                nearest = (spot){edge->gap, edge->normal, false};
        } else if (rp_magnitude(edge->from) < nearest.distance) {
            nearest =
                (spot){rp_magnitude(edge->from), rp_unit(rp_times(edge->from, -1)), true};
        }
    }
    nearest.distance -= shape->radius;
    return nearest;
}

static bool holds_zero(const difference *shape) {
    return shape->count > 2 && widest_gap(shape) < -RP_SKIN / 16;
}

double rp_convex_distance(const rp_convex *a, const rp_convex *b) {
    difference shape;
    subtract(a, b, &shape);
    return holds_zero(&shape) ? widest_gap(&shape) - shape.radius
                              : nearest_spot(&shape).distance;
}

/* Lines, which go through zero along a unit vector. Distances behind zero are negative. */

/* Where the line enters the polygon with RADIUS round it; or infinitely far. */
static spot enter_round(const difference *shape, rp_vector direction, double radius) {
    spot first = {.distance = INFINITY};
    for (int i = 0; i < shape->count; i++) {
        const side *edge = &shape->sides[i];
        const double closing = -rp_dot(edge->normal, direction);
        if (closing > PARALLEL) {
            const double distance = (edge->gap - radius) / closing;
            const double along =
                rp_dot(rp_tangent_of(edge->normal),
                       rp_minus(rp_times(direction, distance), edge->from));
            if (along >= 0 && along <= edge->length)
                return (spot){distance, edge->normal, false};
        }
        const double aside = rp_cross(direction, edge->from);
        if (fabs(aside) >= radius)
            continue;
        const double half_chord = sqrt((radius - aside) * (radius + aside));
        const double distance = rp_dot(direction, edge->from) - half_chord;
        if (distance < first.distance)
            first = (spot){distance,
                           rp_unit(rp_minus(rp_times(rp_tangent_of(direction), -aside),
                                            rp_times(direction, half_chord))),
                           true};
    }
    return first;
}

typedef struct {
    double entry, exit;
} chord;

/* The part of the line that is more than DEPTH inside the polygon. */
static chord clip(const difference *shape, rp_vector direction, double depth) {
    chord part = {-INFINITY, INFINITY};
    for (int i = 0; i < shape->count; i++) {
        const double closing = -rp_dot(shape->sides[i].normal, direction);
        const double gap = shape->sides[i].gap + depth;
        if (closing > PARALLEL)
            part.entry = rp_max(part.entry, gap / closing);
        else if (closing < -PARALLEL)
            part.exit = rp_min(part.exit, gap / closing);
        else if (gap >= 0)
            part.exit = -INFINITY;
    }
    return part;
}

double rp_convex_way_out(const rp_convex *mover, const rp_convex *obstacle,
                         rp_vector direction) {
    difference shape;
    subtract(mover, obstacle, &shape);
    return shape.radius > 0
               ? -enter_round(&shape, rp_times(direction, -1), shape.radius).distance
               : clip(&shape, direction, 0).exit;
}

/* Sweeps. These two give distances for times, and count what gets DEPTH inside. */

static bool sweep_round(const difference *shape, rp_vector direction, double depth,
                        rp_impact *impact) {
    const spot deep = enter_round(shape, direction, shape->radius - depth);
    if (deep.distance == INFINITY || holds_zero(shape))
        return false;
    spot touch = nearest_spot(shape);
    if (touch.distance <= RP_SKIN) {
        if (touch.distance < -SHALLOW || -rp_dot(touch.normal, direction) <= PARALLEL)
            return false;
        touch.distance = 0;
    } else {
        if (deep.distance < 0)
            return false;
        touch = enter_round(shape, direction, shape->radius);
        if (touch.distance == INFINITY)
            touch = deep;
    }
    *impact = (rp_impact){touch.distance, deep.distance, touch.normal,
                          .at_corner = touch.at_corner};
    return true;
}

static bool sweep_sharp(const difference *shape, rp_vector direction, double depth,
                        rp_impact *impact) {
    const chord deep = clip(shape, direction, depth);
    if (rp_max(deep.entry, 0) >= deep.exit)
        return false;
    *impact = (rp_impact){.deep_time = deep.entry};
    for (int i = 0; i < shape->count; i++) {
        const double closing = -rp_dot(shape->sides[i].normal, direction);
        if (closing > PARALLEL && shape->sides[i].gap > RP_SKIN)
            impact->time = rp_max(impact->time, shape->sides[i].gap / closing);
    }
    int touched = 0;
    double least = INFINITY;
    for (int i = 0; i < shape->count; i++) {
        const side *edge = &shape->sides[i];
        const double closing = -rp_dot(edge->normal, direction);
        /* Rounding grows with the distance. */
        if (edge->gap - closing * impact->time < -SHALLOW - impact->time * 1e-15)
            continue;
        touched++;
        if (closing <= PARALLEL)
            continue;
        impact->other = closing < least ? impact->normal : edge->normal;
        impact->normal = closing < least ? edge->normal : impact->normal;
        least = rp_min(least, closing);
    }
    impact->at_corner = touched > 1;
    return least < INFINITY;
}

bool rp_convex_sweep(const rp_convex *mover, rp_vector motion, const rp_convex *obstacle,
                     rp_impact *impact) {
    const double length = rp_magnitude(motion);
    if (length == 0)
        return false;
    difference shape;
    subtract(mover, obstacle, &shape);
    const double depth = mover->count == 1 && mover->radius == 0 ? -RP_SKIN : RP_SKIN;
    if (!(shape.radius > 0 ? sweep_round : sweep_sharp)(&shape, rp_unit(motion), depth,
                                                        impact) ||
        impact->time > length)
        return false;
    impact->time /= length;
    impact->deep_time = rp_max(impact->deep_time, 0) / length;
    return true;
}

/* Contacts. */

/* From where to where, along TANGENT, the face or corner is that faces DIRECTION. */
static chord face_extent(const rp_convex *convex, rp_vector direction, rp_vector tangent) {
    const double reach = farthest_corner(convex, direction);
    chord face = {INFINITY, -INFINITY};
    for (int i = 0; i < convex->count; i++)
        if (rp_dot(convex->corners[i], direction) >= reach - RP_SKIN) {
            const double at = rp_dot(rp_plus(convex->origin, convex->corners[i]), tangent);
            face = (chord){rp_min(face.entry, at), rp_max(face.exit, at)};
        }
    return face;
}

rp_vector rp_convex_outside_contact(const rp_convex *mover, const rp_convex *obstacle,
                                    rp_vector normal) {
    const rp_vector tangent = rp_tangent_of(normal);
    const chord own = face_extent(mover, rp_times(normal, -1), tangent);
    const chord face = face_extent(obstacle, normal, tangent);
    const double middle = (rp_max(own.entry, face.entry) + rp_min(own.exit, face.exit)) / 2;
    /* It keeps away from the face's ends, which other shapes may share. */
    const double margin = rp_min(64 * RP_SKIN, (face.exit - face.entry) / 2);
    return rp_plus(
        rp_times(tangent, rp_max(face.entry + margin, rp_min(middle, face.exit - margin))),
        rp_times(normal, rp_convex_reach(obstacle, normal) + 4 * RP_SKIN));
}
