/* Collision shapes: a box, or all the tiles of a grid, with the tests of box.h for either.
 *
 * The work is bounded by the tiles that are there, however long a sweep is. */
#ifndef RP_SHAPE_H
#define RP_SHAPE_H

#include "sim/box.h"
#include "world/grid.h"

typedef struct {
    rp_box box;          /* with a grid, one that holds its tiles */
    const rp_grid *grid; /* or NULL */
    rp_vector origin;    /* of the tile in column 0 and row 0 */
    rp_vector tile_size;
} rp_shape;

/* GRID is not empty. */
rp_shape rp_tiled_shape(const rp_grid *grid, rp_vector origin, rp_vector tile_size);

/* Whether BOX overlaps SHAPE. If so, sets PART, unless NULL, to a box or tile that does. */
bool rp_shape_overlaps(const rp_shape *shape, rp_box box, rp_box *part);

bool rp_shape_within(const rp_shape *shape, rp_vector point, double radius);

/* With RP_ALL_FACES, those between two tiles do not count: what is inside can get out. */
bool rp_shape_sweep_hit(const rp_shape *shape, rp_moving_box mover, unsigned faces,
                        rp_hit *hit);

bool rp_shape_sweep_overlap(const rp_shape *shape, rp_moving_box mover, rp_hit *hit);

#endif
