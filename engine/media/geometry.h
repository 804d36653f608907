/* Points, boxes and affine transforms of the plane, with y down; and colours. */
#ifndef RP_GEOMETRY_H
#define RP_GEOMETRY_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double x, y;
} rp_point;

typedef struct {
    double x, y, width, height;
} rp_rectangle;

typedef struct {
    uint8_t red, green, blue, alpha;
} rp_color;

/* Where the two unit vectors and the origin go. */
typedef struct {
    rp_point across, down, origin;
} rp_transform;

static inline rp_point rp_apply(rp_transform t, rp_point p) {
    return (rp_point){t.across.x * p.x + t.down.x * p.y + t.origin.x,
                      t.across.y * p.x + t.down.y * p.y + t.origin.y};
}

/* INNER, and then OUTER. */
static inline rp_transform rp_compose(rp_transform outer, rp_transform inner) {
    const rp_transform linear = {outer.across, outer.down, {0, 0}};
    return (rp_transform){rp_apply(linear, inner.across), rp_apply(linear, inner.down),
                          rp_apply(outer, inner.origin)};
}

/* The area that a unit square comes to: negative if it is mirrored. */
static inline double rp_determinant(rp_transform t) {
    return t.across.x * t.down.y - t.across.y * t.down.x;
}

static inline rp_transform rp_invert(rp_transform t) {
    const double scale = 1 / rp_determinant(t);
    rp_transform inverse = {{t.down.y * scale, -t.across.y * scale},
                            {-t.down.x * scale, t.across.x * scale},
                            {0, 0}};
    inverse.origin = rp_apply(inverse, (rp_point){-t.origin.x, -t.origin.y});
    return inverse;
}

/* Takes the unit square to BOX. */
static inline rp_transform rp_box_transform(rp_rectangle box) {
    return (rp_transform){{box.width, 0}, {0, box.height}, {box.x, box.y}};
}

/* Scales, turns clockwise by ANGLE, and moves to AT. Quarter turns are exact. */
static inline rp_transform rp_pose(rp_point at, double angle, rp_point scale) {
    if (angle == 0)
        return (rp_transform){{scale.x, 0}, {0, scale.y}, at};
    double sine = sin(angle), cosine = cos(angle);
    if (fabs(sine * cosine) < 1e-6) {
        sine = round(sine);
        cosine = round(cosine);
    }
    return (rp_transform){
        {cosine * scale.x, sine * scale.x}, {-sine * scale.y, cosine * scale.y}, at};
}

/* The smallest box that holds what T makes of the unit square. */
static inline rp_rectangle rp_bounds_of(rp_transform t) {
    const double width = fabs(t.across.x) + fabs(t.down.x);
    const double height = fabs(t.across.y) + fabs(t.down.y);
    const rp_point centre = rp_apply(t, (rp_point){0.5, 0.5});
    return (rp_rectangle){centre.x - width / 2, centre.y - height / 2, width, height};
}

/* False if either has a NaN. */
static inline bool rp_rectangles_meet(rp_rectangle a, rp_rectangle b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

/* ALPHA is brought within 0 to 1. */
static inline rp_color rp_color_of(uint32_t rgb, double alpha) {
    const double opacity = alpha > 1 ? 1 : alpha > 0 ? alpha : 0;
    return (rp_color){rgb >> 16, rgb >> 8, rgb, (uint8_t)(opacity * UINT8_MAX + 0.5)};
}

#endif
