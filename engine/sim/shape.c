#include "sim/shape.h"

static double edge(const rp_shape *shape, int axis, int32_t line) {
    return shape->origin.on[axis] + line * shape->tile_size.on[axis];
}

static rp_box box_of(const rp_shape *shape, rp_region region) {
    return (rp_box){{{edge(shape, RP_X, region.left), edge(shape, RP_Y, region.top)}},
                    {{edge(shape, RP_X, region.right), edge(shape, RP_Y, region.bottom)}}};
}

rp_shape rp_tiled_shape(const rp_grid *grid, rp_vector origin, rp_vector tile_size) {
    rp_shape shape = {.grid = grid, .origin = origin, .tile_size = tile_size};
    shape.box = box_of(&shape, rp_grid_extent(grid));
    return shape;
}

/* Columns or rows, from FIRST to LAST. */
typedef struct {
    int32_t first, last;
} span;

static int32_t line_at(const rp_shape *shape, int axis, double place) {
    const double line = (place - shape->origin.on[axis]) / shape->tile_size.on[axis];
    return (int32_t)floor(rp_most(-RP_GRID_REACH - 1, rp_least(line, RP_GRID_REACH)));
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

/* The columns that COURSE can touch while it is in ROWS, up to the time UNTIL. */
static span columns_in(const rp_shape *shape, rp_course course, double until, span rows) {
    double from = 0;
    if (course.motion.y != 0) {
        const rp_box box = rp_reach_of(course, 0);
        const double a = (edge(shape, RP_Y, rows.first) - box.high.y) / course.motion.y;
        const double b = (edge(shape, RP_Y, rows.last + 1) - box.low.y) / course.motion.y;
        from = rp_least(until, rp_most(0, rp_least(a, b)));
        until = rp_least(until, rp_most(0, rp_most(a, b)));
    }
    course.box = rp_shifted(course.box, rp_times(course.motion, from));
    return span_of(shape, RP_X, rp_reach_of(course, until - from));
}

static uint32_t first_block_from(const rp_grid *grid, int32_t row, int32_t column) {
    const rp_spot corner = {column & -RP_BLOCK_SIDE, row & -RP_BLOCK_SIDE};
    uint32_t low = 0;
    for (uint32_t high = rp_grid_block_count(grid); low < high;) {
        const uint32_t middle = (low + high) / 2;
        const rp_spot at = rp_grid_block(grid, middle).corner;
        if (at.row != corner.row ? at.row < corner.row : at.column < corner.column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A search of the tiles along a course, up to the time of its hit. */
typedef struct search {
    const rp_shape *shape;
    rp_course course;
    bool (*test)(struct search *search, rp_spot spot, rp_box tile);
    bool any; /* the first tile that passes will do */
    unsigned faces;
    rp_vector point;
    double radius;
    rp_hit hit;
    bool found;
    rp_box part;
} search;

static void search_block(search *work, rp_block block, span rows) {
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const span columns = in_block(
            columns_in(work->shape, work->course, work->hit.time, (span){row, row}),
            block.corner.column);
        for (int32_t column = columns.first; column <= columns.last; column++) {
            if (!block.rows[row - block.corner.row][column - block.corner.column])
                continue;
            work->part = box_of(work->shape, (rp_region){column, row, column + 1, row + 1});
            work->found |= work->test(work, (rp_spot){column, row}, work->part);
            if (work->found && work->any)
                return;
        }
    }
}

/* Goes through the bands of blocks, skipping to those in each that the course crosses. */
static bool search_tiles(search *work) {
    const rp_shape *shape = work->shape;
    const rp_grid *grid = shape->grid;
    const rp_box reach = rp_reach_of(work->course, work->hit.time);
    const span rows = span_of(shape, RP_Y, reach);
    const int32_t left = line_at(shape, RP_X, reach.low.x);
    uint32_t index = first_block_from(grid, rows.first, left);
    while (index < rp_grid_block_count(grid) && !(work->found && work->any)) {
        const rp_block block = rp_grid_block(grid, index);
        const rp_spot corner = block.corner;
        if (corner.row > rows.last)
            break;
        const span band = in_block(rows, corner.row);
        const span columns = columns_in(shape, work->course, work->hit.time, band);
        if (corner.column + RP_BLOCK_SIDE <= columns.first) {
            index = first_block_from(grid, corner.row, columns.first);
        } else if (corner.column <= columns.last) {
            search_block(work, block, band);
            index++;
        } else if (band.last < rows.last) {
            index = first_block_from(grid, corner.row + RP_BLOCK_SIDE, left);
        } else {
            break;
        }
    }
    return work->found;
}

static bool tile_overlaps(search *work, rp_spot spot, rp_box tile) {
    (void)spot;
    return rp_overlap(work->course.box, tile);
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

static bool tile_within(search *work, rp_spot spot, rp_box tile) {
    (void)spot;
    return rp_distance(work->point, tile) <= work->radius;
}

bool rp_shape_within(const rp_shape *shape, rp_vector point, double radius) {
    if (!shape->grid)
        return rp_distance(point, shape->box) <= radius;
    const rp_course square = {.box = rp_grown((rp_box){point, point}, radius)};
    return search_tiles(&(search){shape, square, tile_within, .any = true, .point = point,
                                  .radius = radius});
}

static bool is_covered(const rp_grid *grid, rp_spot spot, rp_hit face) {
    *(face.axis == RP_X ? &spot.column : &spot.row) += face.sign;
    return rp_grid_get(grid, spot);
}

static bool strike_tile(search *work, rp_spot spot, rp_box tile) {
    unsigned faces = work->faces;
    for (rp_hit hit = work->hit; rp_strike(work->course, tile, faces, &hit);
         hit = work->hit) {
        if (work->faces != RP_ALL_FACES || !is_covered(work->shape->grid, spot, hit)) {
            work->hit = hit;
            return true;
        }
        faces &= ~rp_face(hit.axis, hit.sign);
    }
    return false;
}

bool rp_shape_strike(const rp_shape *shape, rp_course course, unsigned faces, rp_hit *hit) {
    if (!shape->grid)
        return rp_strike(course, shape->box, faces, hit);
    search work = {shape, course, strike_tile, .faces = faces, .hit = *hit};
    search_tiles(&work);
    *hit = work.hit;
    return work.found;
}

static bool enter_tile(search *work, rp_spot spot, rp_box tile) {
    (void)spot;
    return rp_enter(work->course, tile, &work->hit);
}

bool rp_shape_enter(const rp_shape *shape, rp_course course, rp_hit *hit) {
    if (!shape->grid)
        return rp_enter(course, shape->box, hit);
    search work = {shape, course, enter_tile, .hit = *hit};
    search_tiles(&work);
    *hit = work.hit;
    return work.found;
}
