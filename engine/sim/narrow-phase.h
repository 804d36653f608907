/* The narrow phase for shapes of any kind: tests between two, a convex piece at a time.
 *
 * Those of shape.h are quicker where neither has a compound. A mover is never a tile map.
 */
#ifndef RP_NARROW_PHASE_H
#define RP_NARROW_PHASE_H

#include "sim/shape.h"

/* Whether some piece of MOVER is more than DEPTH inside one of SHAPE. */
bool rp_pieces_overlap(const rp_shape *mover, const rp_shape *shape, double depth);

/* This alone takes the quicker way when it can. */
static inline bool rp_shapes_overlap(const rp_shape *mover, const rp_shape *shape) {
    return mover->compound || shape->compound ? rp_pieces_overlap(mover, shape, RP_SKIN)
                                              : rp_shape_overlaps(shape, mover->box, NULL);
}

bool rp_pieces_within(const rp_shape *shape, rp_vector point, double radius);

/* How far MOVER must go along the unit vector DIRECTION to leave the pieces of SHAPE that
 * it overlaps now; or zero if there are none. */
double rp_pieces_way_out(const rp_shape *mover, const rp_shape *shape, rp_vector direction);

typedef struct {
    rp_impact impact;

    /* Of several, the lowest is first. A face comes before a corner that is met at the same
     * time, which may be only the seam between that face and the next. */
    double rank;

    /* If the mover is of one piece and the normal lies along an axis, the face that its
     * bounds lie against. Otherwise the sign is zero. */
    rp_hit face;
} rp_collision;

/* Whether MOVER comes up against SHAPE from outside, on its way by MOTION; and if so sets
 * *FIRST. With RP_ALL_FACES, those that are inside SHAPE do not count, so what starts there
 * can get out. With RP_TOP or RP_BOTTOM, those count that are at most 60 degrees from
 * level. */
bool rp_pieces_sweep_hit(const rp_shape *mover, rp_vector motion, const rp_shape *shape,
                         unsigned faces, rp_collision *first);

/* Whether MOVER overlaps SHAPE on its way by MOTION. If so, sets *NORMAL to that of the
 * face that it came through, or to zero if it did from the start. */
bool rp_pieces_sweep_overlap(const rp_shape *mover, rp_vector motion, const rp_shape *shape,
                             rp_vector *normal);

#endif
