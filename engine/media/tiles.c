#include "media/tiles.h"

#include "world/hash.h"

enum { MIN_DOTS = 5 /* across a cell */, MAX_CELLS = 1 << 20 };

typedef struct {
    rp_sprite_queue *queue;
    rp_atlas *atlas;
    const rp_tile_layer *layer;
    rp_transform cells; /* from columns and rows to the world */
    rp_rectangle visible;
    double seconds;
} job;

/* From one cell to the next, each way. */
static rp_point staggered_steps(const rp_stagger *stagger, rp_point cell) {
    double *step = stagger->columns ? &cell.x : &cell.y;
    *step = (*step + fmin(fmax(stagger->side, 0), *step)) / 2;
    return cell;
}

static bool is_shifted(const rp_stagger *stagger, rp_tile_coord coord) {
    return ((stagger->columns ? coord.column : coord.row) % 2 == 0) == stagger->even;
}

/* On a staggered map, this leaves out the shifts. */
static rp_transform cell_transform(const rp_tile_layer *layer) {
    const rp_point cell =
        layer->stagger ? staggered_steps(layer->stagger, layer->cell) : layer->cell;
    if (layer->isometric && !layer->stagger)
        return (rp_transform){
            {cell.x / 2, cell.y / 2}, {-cell.x / 2, cell.y / 2}, layer->origin};
    return (rp_transform){{cell.x, 0}, {0, cell.y}, layer->origin};
}

static void add(const job *work, rp_patch patch, rp_transform transform, double sort_y) {
    const rp_tile_layer *layer = work->layer;
    rp_draw_order order = layer->order;
    order.sort_y = layer->sorted ? (float)sort_y : 0;
    rp_sprite_queue_add(work->queue, order,
                        (rp_queued_sprite){patch, transform, layer->z, layer->tint});
}

static rp_point middle_of(const job *work, rp_tile_coord coord) {
    const rp_stagger *stagger = work->layer->stagger;
    if (!stagger)
        return rp_apply(work->cells, (rp_point){coord.column + 0.5, coord.row + 0.5});
    const rp_point corner = rp_apply(work->cells, (rp_point){coord.column, coord.row});
    const rp_point cell = work->layer->cell;
    const bool shifted = is_shifted(stagger, coord);
    return (rp_point){corner.x + (shifted && !stagger->columns ? cell.x : cell.x / 2),
                      corner.y + (shifted && stagger->columns ? cell.y : cell.y / 2)};
}

/* Takes the unit square to BOX, turned as TILE is. */
static rp_transform turned_box(rp_rectangle box, rp_tile tile) {
    const int sixths = (tile & RP_TILE_TURN_60 ? 1 : 0) + (tile & RP_TILE_TURN_120 ? 2 : 0);
    const rp_point half = {box.width / 2, box.height / 2};
    return rp_compose(
        rp_pose((rp_point){box.x + half.x, box.y + half.y}, sixths * M_PI / 3,
                (rp_point){1, 1}),
        rp_box_transform((rp_rectangle){-half.x, -half.y, box.width, box.height}));
}

static void add_tile(const job *work, rp_tile_coord coord) {
    const rp_tile_layer *layer = work->layer;
    const rp_tile tile = rp_grid_get(layer->grid, coord);
    if (!tile)
        return;
    const rp_frame *frame =
        rp_sheet_frame(layer->sheet, rp_tile_frame(tile), work->seconds);
    const rp_point middle = middle_of(work, coord);
    rp_point size = frame == &layer->sheet->placeholder ? layer->cell : frame->size;
    if (tile & RP_TILE_TRANSPOSE)
        size = (rp_point){size.y, size.x};
    const rp_rectangle box = {middle.x - layer->cell.x / 2 + frame->offset.x,
                              middle.y + layer->cell.y / 2 + frame->offset.y - size.y,
                              size.x, size.y};
    const bool turned = tile & (RP_TILE_TURN_60 | RP_TILE_TURN_120);
    const rp_transform place = turned ? turned_box(box, tile) : rp_box_transform(box);
    if (rp_rectangles_meet(turned ? rp_bounds_of(place) : box, work->visible))
        add(work, rp_frame_patch(layer->sheet, frame, work->atlas),
            rp_compose(place, rp_flipping(tile)), middle.y);
}

static void add_rows(const job *work, rp_tile_region region) {
    const int32_t columns = region.right - region.left;
    for (int32_t y = 0; y < region.bottom - region.top; y++)
        for (int32_t x = 0; x < columns; x++)
            add_tile(work,
                     (rp_tile_coord){
                         work->layer->leftward ? region.right - 1 - x : region.left + x,
                         work->layer->upward ? region.bottom - 1 - y : region.top + y});
}

/* From the back, each from left to right. */
static void add_diagonals(const job *work, rp_tile_region region) {
    for (int32_t sum = region.left + region.top; sum < region.right + region.bottom; sum++)
        for (int32_t column = SDL_max(region.left, sum - region.bottom + 1);
             column < region.right && sum - column >= region.top; column++)
            add_tile(work, (rp_tile_coord){column, sum - column});
}

/* From the back: in each row, the cells that are shifted come after those that are not. */
static void add_staggered(const job *work, rp_tile_region region) {
    for (int32_t row = region.top; row < region.bottom; row++)
        for (int shifted = 0; shifted < 2; shifted++)
            for (rp_tile_coord at = {region.left, row}; at.column < region.right;
                 at.column++)
                if (is_shifted(work->layer->stagger, at) == shifted)
                    add_tile(work, at);
}

static rp_patch overview(const job *work, rp_block block) {
    rp_sheet *sheet = work->layer->sheet;
    const uint64_t key = rp_hash_add(sheet->serial, block.hash);
    const rp_atlas_entry *known = rp_atlas_find(work->atlas, key);
    if (known)
        return known->patch;
    rp_color pixels[RP_BLOCK_SIDE][RP_BLOCK_SIDE] = {0};
    for (int y = 0; y < RP_BLOCK_SIDE; y++)
        for (int x = 0; x < RP_BLOCK_SIDE; x++)
            if (block.rows[y][x])
                pixels[y][x] =
                    rp_sheet_still(sheet, rp_tile_frame(block.rows[y][x]))->average;
    const rp_picture picture = {pixels[0], {RP_BLOCK_SIDE, RP_BLOCK_SIDE}, RP_BLOCK_SIDE};
    return rp_atlas_add(work->atlas, key, picture, false, (rp_rectangle){0})->patch;
}

static void add_blocks(const job *work) {
    for (uint32_t i = 0; i < rp_grid_block_count(work->layer->grid); i++) {
        const rp_block block = rp_grid_block(work->layer->grid, i);
        const rp_transform transform = rp_compose(
            work->cells,
            rp_box_transform((rp_rectangle){block.corner.column, block.corner.row,
                                            RP_BLOCK_SIDE, RP_BLOCK_SIDE}));
        if (rp_rectangles_meet(rp_bounds_of(transform), work->visible))
            add(work, overview(work, block), transform, -INFINITY);
    }
}

static int32_t within(double coordinate, int32_t first, int32_t last) {
    return (int32_t)fmin(fmax(coordinate, first), last);
}

/* The cells whose tiles may show. */
static rp_tile_region near_view(const job *work) {
    const double reach = work->layer->sheet->reach;
    const rp_rectangle seen = work->visible;
    const rp_rectangle wide = {seen.x - reach, seen.y - reach, seen.width + 2 * reach,
                               seen.height + 2 * reach};
    const rp_rectangle box =
        rp_bounds_of(rp_compose(rp_invert(work->cells), rp_box_transform(wide)));
    const rp_tile_region all = rp_grid_extent(work->layer->grid);
    return (rp_tile_region){within(floor(box.x) - 1, all.left, all.right),
                            within(floor(box.y) - 1, all.top, all.bottom),
                            within(ceil(box.x + box.width) + 1, all.left, all.right),
                            within(ceil(box.y + box.height) + 1, all.top, all.bottom)};
}

void rp_queue_tiles(rp_sprite_queue *queue, const rp_batch *batch,
                    const rp_tile_layer *layer, double seconds) {
    if (!(layer->cell.x > 0 && layer->cell.y > 0))
        return;
    const rp_draw_state *state = rp_batch_state(batch);
    const job work = {
        queue,  rp_batch_atlas(batch), layer, cell_transform(layer), rp_visible_area(state),
        seconds};
    const rp_tile_region region = near_view(&work);
    const double scale = sqrt(fabs(rp_determinant(state->transform)));
    const bool tiny = !state->gl.is_3d && scale < 1 && layer->cell.x * scale < MIN_DOTS;
    if (tiny ||
        (int64_t)(region.right - region.left) * (region.bottom - region.top) > MAX_CELLS)
        add_blocks(&work);
    else if (layer->stagger)
        add_staggered(&work, region);
    else if (layer->isometric)
        add_diagonals(&work, region);
    else
        add_rows(&work, region);
}
