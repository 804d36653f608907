/* Grids: the tiles of a tile map, stored sparsely.
 *
 * A grid is immutable: changing one makes another. It is an atom whose children are square
 * blocks of tiles, so two grids share all the blocks that they have in common. NULL is the
 * empty grid. */
#ifndef RP_GRID_H
#define RP_GRID_H

#include "world/atom.h"

#include <stdbool.h>

enum {
    RP_BLOCK_SIDE = 32,
    RP_MAX_BLOCKS = 1024,   /* as Scheme data, this many still fit in a recording */
    RP_GRID_LIMIT = 1 << 20 /* columns and rows are from minus this to below it */
};

typedef rp_atom rp_grid;

/* Zero for no tile; or a frame plus one, with any of the flags. A tile is transposed,
 * then flipped, and then turned clockwise about its middle, by degrees. */
typedef uint32_t rp_tile;

#define RP_TILE_FLIP_X (UINT32_C(1) << 31)
#define RP_TILE_FLIP_Y (UINT32_C(1) << 30)
#define RP_TILE_TRANSPOSE (UINT32_C(1) << 29)
#define RP_TILE_TURN_60 (UINT32_C(1) << 28)
#define RP_TILE_TURN_120 (UINT32_C(1) << 27)
enum { RP_LAST_FRAME = (1 << 24) - 2 };

/* Minus one for no tile. */
static inline int32_t rp_tile_frame(rp_tile tile) { return (int32_t)(tile & 0xffffff) - 1; }

typedef struct {
    int32_t column, row;
} rp_tile_coord;

/* The columns from LEFT to below RIGHT, in the rows from TOP to below BOTTOM. */
typedef struct {
    int32_t left, top, right, bottom;
} rp_tile_region;

typedef struct {
    rp_tile_coord coord;
    rp_tile tile;
} rp_placement;

/* COORD may be anywhere. */
rp_tile rp_grid_get(const rp_grid *grid, rp_tile_coord coord);

/* Replaces *GRID with one that has COUNT PLACEMENTS made, in order. Returns false, and
 * changes nothing, if one is beyond RP_GRID_LIMIT or they would take too many blocks. */
bool rp_grid_place(rp_atoms *atoms, rp_grid **grid, const rp_placement *placements,
                   size_t count);

/* The smallest region that holds every tile; all zero if there is none. */
rp_tile_region rp_grid_bounds(const rp_grid *grid);

/* The same in whole blocks, which is quicker to find. */
rp_tile_region rp_grid_extent(const rp_grid *grid);

typedef struct {
    rp_tile_coord corner;
    uint64_t hash; /* of its tiles */
    const rp_tile (*rows)[RP_BLOCK_SIDE];
} rp_block;

/* The blocks that are not empty, row by row. */
uint32_t rp_grid_block_count(const rp_grid *grid);
rp_block rp_grid_block(const rp_grid *grid, uint32_t index);

/* The index of the block that has COORD; or if that is empty, of the first after it. */
uint32_t rp_grid_first_block_from(const rp_grid *grid, rp_tile_coord coord);

#endif
