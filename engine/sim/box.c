#include "sim/box.h"

/* The face of OBSTACLE that MOVER heads for on AXIS, and the GAP up to it. */
static rp_hit face_ahead(rp_moving_box mover, rp_box obstacle, int axis, double *gap) {
    const bool forward = mover.motion.on[axis] > 0;
    const double plane = forward ? obstacle.low.on[axis] : obstacle.high.on[axis];
    *gap = forward ? plane - mover.box.high.on[axis] : mover.box.low.on[axis] - plane;
    return (rp_hit){.axis = axis, .sign = forward ? -1 : 1, .plane = plane};
}

static bool overlap_on_axis(rp_box a, rp_box b, int axis, double depth) {
    return a.high.on[axis] - b.low.on[axis] > depth &&
           b.high.on[axis] - a.low.on[axis] > depth;
}

bool rp_sweep_overlap(rp_moving_box mover, rp_box obstacle, rp_hit *hit) {
    rp_hit entry = {0};
    double exit = INFINITY;
    for (int axis = RP_X; axis < RP_AXES; axis++) {
        const double speed = fabs(mover.motion.on[axis]);
        if (speed == 0) {
            if (!overlap_on_axis(mover.box, obstacle, axis, RP_SKIN))
                return false;
            continue;
        }
        double gap;
        rp_hit face = face_ahead(mover, obstacle, axis, &gap);
        const double passage = (obstacle.high.on[axis] - obstacle.low.on[axis]) +
                               (mover.box.high.on[axis] - mover.box.low.on[axis]);
        face.time = (gap + RP_SKIN) / speed;
        exit = rp_min(exit, (gap + passage - RP_SKIN) / speed);
        if (face.time >= entry.time)
            entry = face;
    }
    if (entry.time >= exit || entry.time > hit->time)
        return false;
    *hit = entry;
    return true;
}

static bool hit_face(rp_moving_box mover, rp_box obstacle, int axis, unsigned faces,
                     rp_hit *hit) {
    const double speed = fabs(mover.motion.on[axis]);
    double gap;
    rp_hit face = face_ahead(mover, obstacle, axis, &gap);
    if (speed == 0 || gap < -2 * RP_SKIN || !(faces & rp_face(axis, face.sign)))
        return false;
    face.time = gap > RP_SKIN ? gap / speed : 0;
    const bool ray = mover.box.low.x == mover.box.high.x;
    if (face.time > hit->time ||
        !overlap_on_axis(rp_shifted(mover.box, rp_times(mover.motion, face.time)), obstacle,
                         !axis, ray ? -RP_SKIN : RP_SKIN))
        return false;
    *hit = face;
    return true;
}

/* A box that goes corner into corner meets neither face. It is stopped a skin deep,
 * which is late enough for a neighbour's face to stop it first. */
static bool hit_corner(rp_moving_box mover, rp_box obstacle, unsigned faces, rp_hit *hit) {
    rp_hit entry = *hit;
    if (!rp_sweep_overlap(mover, obstacle, &entry) || !entry.sign ||
        !(faces & rp_face(entry.axis, entry.sign)))
        return false;
    *hit = entry;
    return true;
}

bool rp_sweep_hit(rp_moving_box mover, rp_box obstacle, unsigned faces, rp_hit *hit) {
    const bool side = hit_face(mover, obstacle, RP_X, faces, hit);
    return hit_face(mover, obstacle, RP_Y, faces, hit) || side ||
           hit_corner(mover, obstacle, faces, hit);
}
