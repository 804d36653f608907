/* Axis-aligned boxes, and swept tests: when one that moves in a straight line meets one
 * that stands still.
 *
 * Rounding must not decide whether two boxes that touch overlap, so an overlap counts only
 * when it is deeper than RP_SKIN. That is what lets a box slide over the seam between two
 * tiles. */
#ifndef RP_BOX_H
#define RP_BOX_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define RP_SKIN 0x1p-20

/* No coordinate, size or speed is larger, so that no sum of them overflows. */
#define RP_MAX_COORDINATE 1e15

enum { RP_X, RP_Y, RP_AXES };

typedef union {
    struct {
        double x, y;
    };
    double on[RP_AXES];
} rp_vector;

typedef struct {
    rp_vector low, high;
} rp_box;

/* A box that goes by MOTION as time goes from zero to one. A ray's box is a point. */
typedef struct {
    rp_box box;
    rp_vector motion;
} rp_moving_box;

/* The faces of a box, as bits. */
enum { RP_LEFT = 1, RP_RIGHT = 2, RP_TOP = 4, RP_BOTTOM = 8, RP_ALL_FACES = 15 };

typedef struct {
    double time;
    int axis, sign; /* of the face's normal */
    double plane;   /* where the face is on that axis */
} rp_hit;

/* For a number that fits. Without SSE4.1, floor() would be a call. */
static inline int64_t rp_floor(double number) {
    return (int64_t)number - ((double)(int64_t)number > number);
}

static inline unsigned rp_face(int axis, int sign) { return 1U << (2 * axis + (sign > 0)); }

static inline double rp_min(double a, double b) { return a < b ? a : b; }
static inline double rp_max(double a, double b) { return a > b ? a : b; }

static inline rp_vector rp_along(int axis, double length) {
    return axis == RP_X ? (rp_vector){{length, 0}} : (rp_vector){{0, length}};
}

static inline rp_vector rp_plus(rp_vector a, rp_vector b) {
    return (rp_vector){{a.x + b.x, a.y + b.y}};
}

static inline rp_vector rp_minus(rp_vector a, rp_vector b) {
    return (rp_vector){{a.x - b.x, a.y - b.y}};
}

static inline rp_vector rp_times(rp_vector a, double factor) {
    return (rp_vector){{a.x * factor, a.y * factor}};
}

static inline double rp_dot(rp_vector a, rp_vector b) { return a.x * b.x + a.y * b.y; }
static inline double rp_cross(rp_vector a, rp_vector b) { return a.x * b.y - a.y * b.x; }
static inline double rp_magnitude(rp_vector a) { return sqrt(rp_dot(a, a)); }

/* Zero for what has no length. */
static inline rp_vector rp_unit(rp_vector a) {
    const double length = rp_magnitude(a);
    return length > 0 ? (rp_vector){{a.x / length, a.y / length}} : (rp_vector){0};
}

static inline rp_vector rp_normal_of(rp_hit face) { return rp_along(face.axis, face.sign); }

static inline bool rp_is_zero(rp_vector a) { return a.x == 0 && a.y == 0; }

static inline rp_box rp_shifted(rp_box box, rp_vector by) {
    return (rp_box){rp_plus(box.low, by), rp_plus(box.high, by)};
}

static inline rp_box rp_grown(rp_box box, double margin) {
    const rp_vector by = {{margin, margin}};
    return (rp_box){rp_minus(box.low, by), rp_plus(box.high, by)};
}

static inline rp_box rp_box_union(rp_box a, rp_box b) {
    return (rp_box){{{rp_min(a.low.x, b.low.x), rp_min(a.low.y, b.low.y)}},
                    {{rp_max(a.high.x, b.high.x), rp_max(a.high.y, b.high.y)}}};
}

/* A box around all that MOVER can touch up to TIME. */
static inline rp_box rp_swept_bounds(rp_moving_box mover, double time) {
    const rp_box end = rp_shifted(mover.box, rp_times(mover.motion, time));
    return rp_grown(rp_box_union(mover.box, end), 4 * RP_SKIN);
}

static inline bool rp_overlap(rp_box a, rp_box b) {
    return a.high.x - b.low.x > RP_SKIN && b.high.x - a.low.x > RP_SKIN &&
           a.high.y - b.low.y > RP_SKIN && b.high.y - a.low.y > RP_SKIN;
}

/* From POINT to the nearest point of BOX. */
static inline double rp_distance_squared(rp_vector point, rp_box box) {
    const double x = point.x - rp_min(rp_max(point.x, box.low.x), box.high.x);
    const double y = point.y - rp_min(rp_max(point.y, box.low.y), box.high.y);
    return x * x + y * y;
}

static inline double rp_distance(rp_vector point, rp_box box) {
    return sqrt(rp_distance_squared(point, box));
}

/* These two replace *HIT, and return true, if they find one that is no later. */

/* When MOVER comes up against one of the FACES of OBSTACLE from outside. A box passes
 * what it only grazes, and a ray does not. */
bool rp_sweep_hit(rp_moving_box mover, rp_box obstacle, unsigned faces, rp_hit *hit);

/* When MOVER first overlaps OBSTACLE. If it does from the start, the sign is zero. */
bool rp_sweep_overlap(rp_moving_box mover, rp_box obstacle, rp_hit *hit);

#endif
