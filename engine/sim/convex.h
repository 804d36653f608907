/* Convex shapes, and exact tests between two of them.
 *
 * Each is a polygon with a radius round it, so a circle has one corner and a capsule two.
 * As in box.h, an overlap counts only when it is deeper than RP_SKIN. Only arithmetic and
 * square roots are used, so results are the same on every processor. */
#ifndef RP_CONVEX_H
#define RP_CONVEX_H

#include "sim/box.h"

enum { RP_MAX_CORNERS = 32 };

typedef struct {
    rp_vector origin;
    double radius;
    int count;
    rp_vector corners[RP_MAX_CORNERS]; /* from the origin; clockwise, when y is down */
} rp_convex;

/* The way along a face with NORMAL, going clockwise round its shape. */
static inline rp_vector rp_tangent_of(rp_vector normal) {
    return (rp_vector){{-normal.y, normal.x}};
}

/* BOX may be a line or a point. */
void rp_convex_of_box(rp_box box, rp_convex *convex);

rp_box rp_convex_bounds(const rp_convex *convex);

/* How far CONVEX reaches along the unit vector DIRECTION, from zero. */
double rp_convex_reach(const rp_convex *convex, rp_vector direction);

/* The gap between A and B; or if they overlap, minus the depth. */
double rp_convex_distance(const rp_convex *a, const rp_convex *b);

/* How far MOVER must go along the unit vector DIRECTION to be out of OBSTACLE, which it
 * overlaps. */
double rp_convex_way_out(const rp_convex *mover, const rp_convex *obstacle,
                         rp_vector direction);

typedef struct {
    double time;      /* when they touch */
    double deep_time; /* when they would overlap */
    rp_vector normal; /* out of the obstacle */

    /* Where corners meet, the faces on both sides have a claim. NORMAL is then that of the
     * one that would turn the mover less, and OTHER that of the second, or else zero. */
    bool at_corner;
    rp_vector other;
} rp_impact;

/* Whether MOVER comes up against OBSTACLE from outside, on its way by MOTION; and if so
 * sets *IMPACT. It passes what it only grazes, unless it is a point, which makes a ray. */
bool rp_convex_sweep(const rp_convex *mover, rp_vector motion, const rp_convex *obstacle,
                     rp_impact *impact);

/* A point just off the face of OBSTACLE that has NORMAL, where MOVER touches it. */
rp_vector rp_convex_outside_contact(const rp_convex *mover, const rp_convex *obstacle,
                                    rp_vector normal);

#endif
