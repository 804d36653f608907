/* Tile grids as plain Scheme data, and back.
 *
 * As data, a grid is a list of runs: (column row tile ...), going right. Later runs cover
 * earlier ones. A tile is a frame, _ for none, or (frame flag ...). */
#ifndef RP_GUILE_GRID_DATA_H
#define RP_GUILE_GRID_DATA_H

#include "world/grid.h"

#include <libguile.h>

/* Whether NUMBER, which may be anything, is a column or a row that a grid can have. */
bool rp_is_tile_coordinate(SCM number);

bool rp_try_tile(SCM datum, rp_tile *tile);

/* Replaces *GRID with one that has RUNS placed on it. RUNS may be anything. */
bool rp_try_runs(SCM runs, rp_grid **grid);

/* For when rp_try_runs() has failed: raises if the reason is a malformed tile. */
void rp_raise_if_bad_tile(SCM runs);

SCM rp_from_tile(rp_tile tile);
SCM rp_from_grid(const rp_grid *grid);

#endif
