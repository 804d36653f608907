#include "sim/narrow-phase.h"

/* A test of each piece of a mover against those of a shape that are near its way. */
typedef struct {
    rp_piece_search search; /* first, so that visitors can get from it to the rest */
    const rp_shape *mover, *shape;
    rp_convex piece; /* of the mover */
    bool found;

    double distance;
    rp_vector direction;
    unsigned faces;
    bool starts_inside;
    rp_collision first;
} pairing;

/* Returns whether VISIT ended it. */
static bool visit_pairs(pairing *work, rp_vector motion, double margin,
                        rp_piece_visitor *visit) {
    const rp_compound *compound = work->mover->compound;
    work->search = (rp_piece_search){.until = 1, .visit = visit};
    for (uint32_t i = 0; i < (compound ? compound->count : 1); i++) {
        if (compound)
            rp_convex_of_piece(compound, &compound->pieces[i], work->mover->origin,
                               &work->piece);
        else
            rp_convex_of_box(work->mover->box, &work->piece);
        work->search.mover =
            (rp_moving_box){rp_grown(rp_convex_bounds(&work->piece), margin), motion};
        if (rp_overlap(rp_swept_bounds(work->search.mover, 1), work->shape->box) &&
            rp_search_pieces(work->shape, &work->search))
            return true;
    }
    return false;
}

static bool is_near(rp_piece_search *search, const rp_convex *piece) {
    const pairing *work = (pairing *)search;
    return rp_convex_distance(&work->piece, piece) <= work->distance;
}

static bool are_within(const rp_shape *mover, const rp_shape *shape, double distance) {
    pairing work = {.mover = mover, .shape = shape, .distance = distance};
    return visit_pairs(&work, (rp_vector){0}, rp_max(distance, 0), is_near);
}

bool rp_pieces_overlap(const rp_shape *mover, const rp_shape *shape, double depth) {
    return are_within(mover, shape, -depth);
}

bool rp_pieces_within(const rp_shape *shape, rp_vector point, double radius) {
    return are_within(&(rp_shape){.box = {point, point}}, shape, radius);
}

static bool leave_piece(rp_piece_search *search, const rp_convex *piece) {
    pairing *work = (pairing *)search;
    if (rp_convex_distance(&work->piece, piece) <= -RP_SKIN)
        work->distance =
            rp_max(work->distance, rp_convex_way_out(&work->piece, piece, work->direction));
    return false;
}

double rp_pieces_way_out(const rp_shape *mover, const rp_shape *shape,
                         rp_vector direction) {
    pairing work = {.mover = mover, .shape = shape, .direction = direction};
    visit_pairs(&work, (rp_vector){0}, 0, leave_piece);
    return work.distance;
}

/* Sweeps. */

static bool is_among(rp_vector normal, unsigned faces) {
    return faces == RP_ALL_FACES ||
           (fabs(normal.y) >= 0.5 && (faces & rp_face(RP_Y, normal.y < 0 ? -1 : 1)));
}

/* Whether the face of PIECE that IMPACT is on lies inside the rest of its shape. */
static bool is_covered(const pairing *work, const rp_convex *piece, rp_impact impact) {
    rp_convex moved = work->piece;
    moved.origin = rp_plus(moved.origin, rp_times(work->search.mover.motion, impact.time));
    return rp_pieces_within(work->shape,
                            rp_convex_outside_contact(&moved, piece, impact.normal), 0);
}

static bool counts(const pairing *work, const rp_convex *piece, rp_impact impact) {
    return is_among(impact.normal, work->faces) &&
           !(work->starts_inside && is_covered(work, piece, impact));
}

static rp_hit level_face(const rp_shape *mover, const rp_convex *piece, rp_vector normal) {
    if ((normal.x != 0 && normal.y != 0) || (mover->compound && mover->compound->count > 1))
        return (rp_hit){0};
    const int axis = normal.x != 0 ? RP_X : RP_Y, sign = normal.on[axis] < 0 ? -1 : 1;
    return (rp_hit){
        .axis = axis, .sign = sign, .plane = sign * rp_convex_reach(piece, normal) + 0.0};
}

static bool hit_piece(rp_piece_search *search, const rp_convex *piece) {
    pairing *work = (pairing *)search;
    rp_impact impact;
    if (!rp_convex_sweep(&work->piece, search->mover.motion, piece, &impact))
        return false;
    const double rank =
        impact.time +
        (impact.at_corner ? RP_SKIN / 2 / rp_magnitude(search->mover.motion) : 0);
    if (work->found && rank >= work->first.rank)
        return false;
    if (!counts(work, piece, impact)) {
        impact.normal = impact.other;
        impact.other = (rp_vector){0};
        if (rp_is_zero(impact.normal) || !counts(work, piece, impact))
            return false;
    }
    if (!is_among(impact.other, work->faces))
        impact.other = (rp_vector){0};
    work->first =
        (rp_collision){impact, rank, level_face(work->mover, piece, impact.normal)};
    work->found = true;
    search->until = impact.time;
    return false;
}

static bool is_of_one_piece(const rp_shape *shape) {
    return !shape->grid && (!shape->compound || shape->compound->count == 1);
}

bool rp_pieces_sweep_hit(const rp_shape *mover, rp_vector motion, const rp_shape *shape,
                         unsigned faces, rp_collision *first) {
    pairing work = {.mover = mover, .shape = shape, .faces = faces};
    visit_pairs(&work, motion, 0, hit_piece);

    /* A ray that runs along the surface meets the faces inside, too. */
    const bool ray = mover->box.low.x == mover->box.high.x;
    if (work.found && faces == RP_ALL_FACES && !is_of_one_piece(shape) &&
        are_within(mover, shape, ray ? RP_SKIN : -3 * RP_SKIN)) {
        work.starts_inside = true;
        work.found = false;
        visit_pairs(&work, motion, 0, hit_piece);
    }
    *first = work.first;
    return work.found;
}

static bool enter_piece(rp_piece_search *search, const rp_convex *piece) {
    pairing *work = (pairing *)search;
    rp_impact impact;
    if (rp_convex_sweep(&work->piece, search->mover.motion, piece, &impact) &&
        impact.deep_time <= search->until) {
        search->until = impact.deep_time;
        work->first.impact = impact;
        work->found = true;
    }
    return false;
}

bool rp_pieces_sweep_overlap(const rp_shape *mover, rp_vector motion, const rp_shape *shape,
                             rp_vector *normal) {
    pairing work = {.mover = mover, .shape = shape};
    work.found = rp_pieces_overlap(mover, shape, RP_SKIN);
    if (!work.found)
        visit_pairs(&work, motion, 0, enter_piece);
    *normal = work.first.impact.normal;
    return work.found;
}
