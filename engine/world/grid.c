#include "world/grid.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

typedef rp_tile block_rows[RP_BLOCK_SIDE][RP_BLOCK_SIDE];

/* A grid's own bytes are the corners of its blocks. */
static const rp_tile_coord *corners_of(const rp_grid *grid) {
    return grid ? (const rp_tile_coord *)grid->bytes : NULL;
}

uint32_t rp_grid_block_count(const rp_grid *grid) { return grid ? grid->child_count : 0; }

rp_block rp_grid_block(const rp_grid *grid, uint32_t index) {
    const rp_atom *block = rp_atom_children(grid)[index];
    return (rp_block){corners_of(grid)[index], block->hash,
                      (const rp_tile(*)[RP_BLOCK_SIDE])block->bytes};
}

static rp_tile_coord corner_for(rp_tile_coord coord) {
    return (rp_tile_coord){coord.column & -RP_BLOCK_SIDE, coord.row & -RP_BLOCK_SIDE};
}

/* Whether COUNT sorted CORNERS include CORNER. Sets INDEX to where it is, or would be. */
static bool find(const rp_tile_coord *corners, uint32_t count, rp_tile_coord corner,
                 uint32_t *index) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const rp_tile_coord at = corners[middle];
        if (at.row != corner.row ? at.row < corner.row : at.column < corner.column)
            low = middle + 1;
        else
            high = middle;
    }
    *index = low;
    return low < count && corners[low].row == corner.row &&
           corners[low].column == corner.column;
}

uint32_t rp_grid_first_block_from(const rp_grid *grid, rp_tile_coord coord) {
    uint32_t index;
    find(corners_of(grid), rp_grid_block_count(grid), corner_for(coord), &index);
    return index;
}

/* As find(), but quicker where the blocks fill a rectangle, as those of most maps do. */
static inline bool guess(const rp_tile_coord *corners, uint32_t count, rp_tile_coord corner,
                         uint32_t *index) {
    if (count) {
        const rp_tile_coord first = corners[0];
        const uint32_t width =
            (uint32_t)(corners[count - 1].column - first.column) / RP_BLOCK_SIDE + 1;
        *index = ((uint32_t)corner.row - (uint32_t)first.row) / RP_BLOCK_SIDE * width +
                 ((uint32_t)corner.column - (uint32_t)first.column) / RP_BLOCK_SIDE;
        if (*index < count && corners[*index].row == corner.row &&
            corners[*index].column == corner.column)
            return true;
    }
    return find(corners, count, corner, index);
}

rp_tile rp_grid_get(const rp_grid *grid, rp_tile_coord coord) {
    const rp_tile_coord corner = corner_for(coord);
    uint32_t index;
    if (!guess(corners_of(grid), rp_grid_block_count(grid), corner, &index))
        return 0;
    return rp_grid_block(grid, index)
        .rows[coord.row - corner.row][coord.column - corner.column];
}

/* A grid that is being changed. Each block is still an atom, or a copy to write in. */
typedef struct {
    uint32_t count;
    rp_tile_coord corners[RP_MAX_BLOCKS];
    struct {
        rp_atom *atom;
        block_rows *copy;
    } blocks[RP_MAX_BLOCKS];
} builder;

static bool in_range(int32_t coordinate) {
    return coordinate >= -RP_GRID_LIMIT && coordinate < RP_GRID_LIMIT;
}

static void insert_block(builder *work, uint32_t index, rp_tile_coord corner) {
    const uint32_t later = work->count++ - index;
    memmove(work->corners + index + 1, work->corners + index, later * sizeof corner);
    memmove(work->blocks + index + 1, work->blocks + index, later * sizeof *work->blocks);
    work->corners[index] = corner;
    work->blocks[index].atom = NULL;
    work->blocks[index].copy = NULL;
}

static bool place_tile(builder *work, rp_placement change) {
    const rp_tile_coord corner = corner_for(change.coord);
    uint32_t index;
    if (!find(work->corners, work->count, corner, &index)) {
        if (!change.tile)
            return true;
        if (!in_range(corner.column) || !in_range(corner.row) ||
            work->count == RP_MAX_BLOCKS)
            return false;
        insert_block(work, index, corner);
    }
    const rp_atom *atom = work->blocks[index].atom;
    block_rows **copy = &work->blocks[index].copy;
    if (!*copy) {
        *copy = rp_allocate(1, sizeof **copy);
        if (atom)
            memcpy(*copy, atom->bytes, sizeof **copy);
    }
    (**copy)[change.coord.row - corner.row][change.coord.column - corner.column] =
        change.tile;
    return true;
}

static rp_grid *finish(rp_atoms *atoms, builder *work) {
    static const block_rows empty;
    rp_atom *children[RP_MAX_BLOCKS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < work->count; i++) {
        block_rows *copy = work->blocks[i].copy;
        if (!copy || memcmp(copy, empty, sizeof empty) != 0) {
            children[count] =
                copy ? rp_intern(atoms, copy, sizeof *copy) : work->blocks[i].atom;
            work->corners[count++] = work->corners[i];
        }
    }
    return count ? rp_intern_with_children(atoms, work->corners,
                                           count * sizeof(rp_tile_coord), children, count)
                 : NULL;
}

bool rp_grid_place(rp_atoms *atoms, rp_grid **grid, const rp_placement *placements,
                   size_t count) {
    builder work;
    work.count = rp_grid_block_count(*grid);
    for (uint32_t i = 0; i < work.count; i++) {
        work.corners[i] = corners_of(*grid)[i];
        work.blocks[i].atom = rp_atom_children(*grid)[i];
        work.blocks[i].copy = NULL;
    }
    bool placed = true;
    for (size_t i = 0; placed && i < count; i++)
        placed = place_tile(&work, placements[i]);
    if (placed)
        *grid = finish(atoms, &work);
    for (uint32_t i = 0; i < work.count; i++)
        free(work.blocks[i].copy);
    return placed;
}

static const rp_tile_region inside_out = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

static void extend(rp_tile_region *region, rp_tile_coord corner, int32_t side) {
    if (corner.column < region->left)
        region->left = corner.column;
    if (corner.row < region->top)
        region->top = corner.row;
    if (corner.column + side > region->right)
        region->right = corner.column + side;
    if (corner.row + side > region->bottom)
        region->bottom = corner.row + side;
}

rp_tile_region rp_grid_extent(const rp_grid *grid) {
    rp_tile_region extent = grid ? inside_out : (rp_tile_region){0};
    for (uint32_t i = 0; i < rp_grid_block_count(grid); i++)
        extend(&extent, corners_of(grid)[i], RP_BLOCK_SIDE);
    return extent;
}

static bool on_border(rp_tile_region extent, rp_tile_coord corner) {
    return corner.column == extent.left || corner.row == extent.top ||
           corner.column + RP_BLOCK_SIDE == extent.right ||
           corner.row + RP_BLOCK_SIDE == extent.bottom;
}

rp_tile_region rp_grid_bounds(const rp_grid *grid) {
    const rp_tile_region extent = rp_grid_extent(grid);
    rp_tile_region bounds = grid ? inside_out : extent;
    for (uint32_t i = 0; i < rp_grid_block_count(grid); i++) {
        const rp_block block = rp_grid_block(grid, i);
        for (int y = 0; y < RP_BLOCK_SIDE && on_border(extent, block.corner); y++)
            for (int x = 0; x < RP_BLOCK_SIDE; x++)
                if (block.rows[y][x])
                    extend(&bounds,
                           (rp_tile_coord){block.corner.column + x, block.corner.row + y},
                           1);
    }
    return bounds;
}
