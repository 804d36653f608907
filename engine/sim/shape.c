#include "sim/shape.h"

static double edge(const rp_shape *shape, int axis, int32_t line) {
    return shape->origin.on[axis] + line * shape->tile_size.on[axis];
}

static rp_box box_of(const rp_shape *shape, rp_tile_region region) {
    return (rp_box){{{edge(shape, RP_X, region.left), edge(shape, RP_Y, region.top)}},
                    {{edge(shape, RP_X, region.right), edge(shape, RP_Y, region.bottom)}}};
}

/* How far out of its cell the pieces of a tile may reach, however it is turned. */
static double overhang(const rp_shape *shape) {
    const rp_box bounds = shape->compound->bounds;
    const rp_vector size = shape->tile_size, beyond = rp_minus(bounds.high, size);
    return rp_max(rp_max(0, -rp_min(bounds.low.x, bounds.low.y)),
                  rp_max(beyond.x, beyond.y)) +
           fabs(size.x - size.y);
}

rp_shape rp_tiled_shape(const rp_grid *grid, const rp_compound *compound, rp_vector origin,
                        rp_vector tile_size) {
    rp_shape shape = {
        .grid = grid, .compound = compound, .origin = origin, .tile_size = tile_size};
    shape.box = box_of(&shape, rp_grid_extent(grid));
    if (compound)
        shape.box = rp_grown(shape.box, overhang(&shape));
    return shape;
}

/* Columns or rows, from FIRST to LAST. */
typedef struct {
    int32_t first, last;
} span;

static int32_t line_at(const rp_shape *shape, int axis, double coordinate) {
    const double line = (coordinate - shape->origin.on[axis]) / shape->tile_size.on[axis];
    return (int32_t)rp_floor(rp_max(-RP_GRID_LIMIT - 1, rp_min(line, RP_GRID_LIMIT)));
}

static span span_of(const rp_shape *shape, int axis, rp_box box) {
    return (span){line_at(shape, axis, box.low.on[axis]),
                  line_at(shape, axis, box.high.on[axis])};
}

static span in_block(span lines, int32_t corner) {
    const int32_t last = corner + RP_BLOCK_SIDE - 1;
    return (span){lines.first > corner ? lines.first : corner,
                  lines.last < last ? lines.last : last};
}

/* The columns that MOVER can touch while it is in ROWS, up to the time UNTIL. */
static span columns_in(const rp_shape *shape, rp_moving_box mover, double until,
                       span rows) {
    double from = 0;
    if (mover.motion.y != 0) {
        const rp_box box = rp_swept_bounds(mover, 0);
        const double a = (edge(shape, RP_Y, rows.first) - box.high.y) / mover.motion.y;
        const double b = (edge(shape, RP_Y, rows.last + 1) - box.low.y) / mover.motion.y;
        from = rp_min(until, rp_max(0, rp_min(a, b)));
        until = rp_min(until, rp_max(0, rp_max(a, b)));
    }
    mover.box = rp_shifted(mover.box, rp_times(mover.motion, from));
    return span_of(shape, RP_X, rp_swept_bounds(mover, until - from));
}

/* A search of the tiles along a sweep, up to the time of its hit. */
typedef struct search {
    const rp_shape *shape;
    rp_moving_box mover;
    bool (*test)(struct search *search, rp_tile_coord coord, rp_box tile);
    bool any; /* the first tile that passes will do */
    unsigned faces;
    rp_vector point;
    double radius;
    rp_hit hit;
    bool found;
    rp_box part;
    rp_piece_search *pieces;
} search;

/* ALL has the columns for all the ROWS, which are worth narrowing only if they are many. */
static void search_block(search *work, rp_block block, span rows, span all) {
    enum { FEW = 4 };
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const span columns = in_block(
            all.last - all.first < FEW
                ? all
                : columns_in(work->shape, work->mover, work->hit.time, (span){row, row}),
            block.corner.column);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            if (!block.rows[row - block.corner.row][column - block.corner.column])
                continue;
            work->part =
                box_of(work->shape, (rp_tile_region){column, row, column + 1, row + 1});
            work->found |= work->test(work, (rp_tile_coord){column, row}, work->part);
            if (work->found && work->any)
                return;
        }
    }
}

/* Goes through the rows of blocks, skipping to those in each that the sweep crosses. */
static bool search_tiles(search *work) {
    const rp_shape *shape = work->shape;
    const rp_grid *grid = shape->grid;
    const rp_box reach = rp_swept_bounds(work->mover, work->hit.time);
    const span rows = span_of(shape, RP_Y, reach);
    const int32_t left = line_at(shape, RP_X, reach.low.x);
    uint32_t index = rp_grid_first_block_from(grid, (rp_tile_coord){left, rows.first});
    while (index < rp_grid_block_count(grid) && !(work->found && work->any)) {
        const rp_block block = rp_grid_block(grid, index);
        const rp_tile_coord corner = block.corner;
        if (corner.row > rows.last)
            break;
        const span band = in_block(rows, corner.row);
        const span columns = columns_in(shape, work->mover, work->hit.time, band);
        if (corner.column + RP_BLOCK_SIDE <= columns.first) {
            index =
                rp_grid_first_block_from(grid, (rp_tile_coord){columns.first, corner.row});
        } else if (corner.column <= columns.last) {
            search_block(work, block, band, columns);
            index++;
        } else if (band.last < rows.last) {
            index = rp_grid_first_block_from(
                grid, (rp_tile_coord){left, corner.row + RP_BLOCK_SIDE});
        } else {
            break;
        }
    }
    return work->found;
}

static bool tile_overlaps(search *work, rp_tile_coord coord, rp_box tile) {
    (void)coord;
    return rp_overlap(work->mover.box, tile);
}

bool rp_shape_overlaps(const rp_shape *shape, rp_box box, rp_box *part) {
    if (!rp_overlap(shape->box, box))
        return false;
    search work = {shape, {.box = box}, tile_overlaps, .any = true, .part = shape->box};
    if (shape->grid && !search_tiles(&work))
        return false;
    if (part)
        *part = work.part;
    return true;
}

static bool tile_within(search *work, rp_tile_coord coord, rp_box tile) {
    (void)coord;
    return rp_distance(work->point, tile) <= work->radius;
}

bool rp_shape_within(const rp_shape *shape, rp_vector point, double radius) {
    if (!shape->grid)
        return rp_distance(point, shape->box) <= radius;
    const rp_moving_box square = {.box = rp_grown((rp_box){point, point}, radius)};
    return search_tiles(&(search){shape, square, tile_within, .any = true, .point = point,
                                  .radius = radius});
}

static bool is_covered(const rp_grid *grid, rp_tile_coord coord, rp_hit face) {
    *(face.axis == RP_X ? &coord.column : &coord.row) += face.sign;
    return rp_grid_get(grid, coord);
}

static bool hit_tile(search *work, rp_tile_coord coord, rp_box tile) {
    unsigned faces = work->faces;
    for (rp_hit hit = work->hit; rp_sweep_hit(work->mover, tile, faces, &hit);
         hit = work->hit) {
        if (work->faces != RP_ALL_FACES || !is_covered(work->shape->grid, coord, hit)) {
            work->hit = hit;
            return true;
        }
        faces &= ~rp_face(hit.axis, hit.sign);
    }
    return false;
}

bool rp_shape_sweep_hit(const rp_shape *shape, rp_moving_box mover, unsigned faces,
                        rp_hit *hit) {
    if (!shape->grid)
        return rp_sweep_hit(mover, shape->box, faces, hit);
    search work = {shape, mover, hit_tile, .faces = faces, .hit = *hit};
    search_tiles(&work);
    *hit = work.hit;
    return work.found;
}

static bool overlap_tile(search *work, rp_tile_coord coord, rp_box tile) {
    (void)coord;
    return rp_sweep_overlap(work->mover, tile, &work->hit);
}

bool rp_shape_sweep_overlap(const rp_shape *shape, rp_moving_box mover, rp_hit *hit) {
    if (!shape->grid)
        return rp_sweep_overlap(mover, shape->box, hit);
    search work = {shape, mover, overlap_tile, .hit = *hit};
    search_tiles(&work);
    *hit = work.hit;
    return work.found;
}

/* Convex pieces. */

static bool visit_piece(rp_piece_search *pieces, const rp_convex *piece) {
    return rp_overlap(rp_swept_bounds(pieces->mover, pieces->until),
                      rp_convex_bounds(piece)) &&
           pieces->visit(pieces, piece);
}

static bool visit_box(rp_piece_search *pieces, rp_box box) {
    rp_convex piece;
    rp_convex_of_box(box, &piece);
    return visit_piece(pieces, &piece);
}

/* Turns PIECE, of a frame of SIZE, as the FLAGS of a tile turn its picture. */
static void turn_piece(rp_convex *piece, rp_tile flags, rp_vector size) {
    const bool transposed = flags & RP_TILE_TRANSPOSE;
    const bool flip_x = flags & RP_TILE_FLIP_X, flip_y = flags & RP_TILE_FLIP_Y;
    const rp_vector turned = transposed ? (rp_vector){{size.y, size.x}} : size;
    piece->origin =
        rp_plus(piece->origin,
                (rp_vector){{flip_x ? turned.x : 0, flip_y ? size.y : size.y - turned.y}});
    rp_vector corners[RP_MAX_CORNERS];
    for (int i = 0; i < piece->count; i++) {
        const rp_vector old =
            piece->corners[transposed ^ flip_x ^ flip_y ? piece->count - 1 - i : i];
        corners[i] = (rp_vector){{(flip_x ? -1 : 1) * old.on[transposed],
                                  (flip_y ? -1 : 1) * old.on[!transposed]}};
    }
    for (int i = 0; i < piece->count; i++)
        piece->corners[i] = corners[i];
}

/* A tile has the pieces given for just that tile; or else those of its frame, turned; or
 * else its whole cell. */
static bool visit_tile(search *work, rp_tile_coord coord, rp_box cell) {
    const rp_compound *compound = work->shape->compound;
    const rp_tile tile = compound ? rp_grid_get(work->shape->grid, coord) : 0;
    const rp_piece *first = compound ? rp_first_piece_of(compound, tile) : NULL;
    if (compound && !first)
        first = rp_first_piece_of(compound, rp_tile_frame(tile) + 1);
    bool ended = !first && visit_box(work->pieces, cell);
    for (const rp_piece *at = first;
         first && !ended && at < compound->pieces + compound->count &&
         at->tile == first->tile;
         at++) {
        if (at->kind == RP_EMPTY)
            continue;
        rp_convex piece;
        rp_convex_of_piece(compound, at, cell.low, &piece);
        if (at->tile != tile)
            turn_piece(&piece, tile, work->shape->tile_size);
        ended = visit_piece(work->pieces, &piece);
    }
    work->hit.time = work->pieces->until;
    return ended;
}

bool rp_search_pieces(const rp_shape *shape, rp_piece_search *pieces) {
    const rp_compound *compound = shape->compound;
    if (shape->grid) {
        const rp_moving_box wider = {
            rp_grown(pieces->mover.box, compound ? overhang(shape) : 0),
            pieces->mover.motion};
        return search_tiles(&(search){shape, wider, visit_tile, .any = true,
                                      .hit.time = pieces->until, .pieces = pieces});
    }
    if (!compound)
        return visit_box(pieces, shape->box);
    const rp_box reach = rp_swept_bounds(pieces->mover, pieces->until);
    for (uint32_t i = 0; i < compound->count; i++) {
        if (!rp_overlap(reach, rp_shifted(compound->pieces[i].bounds, shape->origin)))
            continue;
        rp_convex piece;
        rp_convex_of_piece(compound, &compound->pieces[i], shape->origin, &piece);
        if (pieces->visit(pieces, &piece))
            return true;
    }
    return false;
}
