/* Collision shapes: a box, a compound of convex pieces, or all the tiles of a grid.
 *
 * The tests here are those of box.h, for shapes with no compound. narrow-phase.h has the
 * rest. The work is bounded by the tiles that are there, however long a sweep is. */
#ifndef RP_SHAPE_H
#define RP_SHAPE_H

#include "sim/compound.h"

typedef struct {
    rp_box box;          /* with a grid or a compound, one that holds it */
    const rp_grid *grid; /* or NULL */
    const rp_compound
        *compound;    /* or NULL. With a grid, the pieces of some of its tiles. */
    rp_vector origin; /* of the compound, or of the tile in column 0 and row 0 */
    rp_vector tile_size;
} rp_shape;

/* GRID is not empty. */
rp_shape rp_tiled_shape(const rp_grid *grid, const rp_compound *compound, rp_vector origin,
                        rp_vector tile_size);

/* COMPOUND is not of tiles. */
static inline rp_shape rp_compound_shape(const rp_compound *compound, rp_vector origin) {
    return (rp_shape){rp_shifted(compound->bounds, origin), .compound = compound,
                      .origin = origin};
}

static inline rp_shape rp_shifted_shape(const rp_shape *shape, rp_vector by) {
    rp_shape shifted = *shape;
    shifted.box = rp_shifted(shape->box, by);
    shifted.origin = rp_plus(shape->origin, by);
    return shifted;
}

/* A search for the convex pieces that MOVER may touch up to the time UNTIL. A visitor may
 * lower that, or return true to end the search. */
typedef struct rp_piece_search rp_piece_search;
typedef bool rp_piece_visitor(rp_piece_search *search, const rp_convex *piece);
struct rp_piece_search {
    rp_moving_box mover;
    double until;
    rp_piece_visitor *visit;
};

/* SHAPE is of any kind. Returns whether a visitor ended the search. */
bool rp_search_pieces(const rp_shape *shape, rp_piece_search *pieces);

/* Whether BOX overlaps SHAPE. If so, sets PART, unless NULL, to a box or tile that does. */
bool rp_shape_overlaps(const rp_shape *shape, rp_box box, rp_box *part);

bool rp_shape_within(const rp_shape *shape, rp_vector point, double radius);

/* With RP_ALL_FACES, those between two tiles do not count: what is inside can get out. */
bool rp_shape_sweep_hit(const rp_shape *shape, rp_moving_box mover, unsigned faces,
                        rp_hit *hit);

bool rp_shape_sweep_overlap(const rp_shape *shape, rp_moving_box mover, rp_hit *hit);

#endif
