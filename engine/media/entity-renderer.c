#include "media/entity-renderer.h"

#include "media/tiles.h"

enum { X, Y, Z };
enum {
    IMAGE,
    FRAME,
    ANIMATION,
    SINCE,
    LAYER,
    ANGLE,
    SCALE_X,
    SCALE_Y,
    FLIP_X,
    FLIP_Y,
    TINT,
    ALPHA,
    HIDDEN
};
enum {
    MAP_IMAGE,
    GRID,
    TILE_WIDTH,
    TILE_HEIGHT,
    ISOMETRIC,
    ORDER,
    MAP_LAYER,
    MAP_TINT,
    MAP_ALPHA,
    MAP_HIDDEN
};
enum { PARALLAX_X, PARALLAX_Y, REPEAT_X, REPEAT_Y };
enum { STAGGER_COLUMNS, STAGGER_EVEN, STAGGER_SIDE };

enum { REMEMBERED_SHEETS = 64, MAX_REPEATS = 1024 /* each way */ };

typedef struct {
    const rp_entity_pass *pass;
    rp_batch *batch;
    rp_sprite_queue *queue;
    rp_rectangle visible;
    double seconds;                  /* since the start */
    const rp_atom *missed_animation; /* the last */
    struct {
        const rp_atom *name;
        rp_sheet *sheet;
    } sheets[REMEMBERED_SHEETS];
} job;

/* A row of a table. Each pointer is to a component's first column, or is NULL. */
typedef struct {
    const rp_column *entities, *position, *parallax, *offset, *stagger, *visual;
    uint32_t index;
} row;

#define CELL(type, at, component, field)                                                   \
    (((const type *)rp_column_chunk(&(at)->component[field], (at)->index / RP_CHUNK_ROWS)  \
          ->cells)[(at)->index % RP_CHUNK_ROWS])

typedef const rp_atom *name;

static const rp_column *columns_of(const rp_table *table, const rp_schema *schema) {
    const uint32_t first = table && schema ? rp_table_find(table, schema) : 0;
    return first ? &table->columns[first] : NULL;
}

static row first_row(const rp_entity_pass *pass, const rp_table *table,
                     const rp_schema *visual) {
    return (row){.entities = table ? &table->columns[RP_ENTITY_COLUMN] : NULL,
                 .position = columns_of(table, pass->position),
                 .parallax = columns_of(table, pass->parallax),
                 .offset = columns_of(table, pass->offset),
                 .stagger = columns_of(table, pass->stagger),
                 .visual = columns_of(table, visual)};
}

static row row_of(const rp_entity_pass *pass, rp_entity entity, const rp_schema *visual) {
    rp_location location = {0};
    const bool found = rp_world_find(pass->world, entity, &location);
    row at = first_row(pass, found ? rp_world_table(pass->world, location.archetype) : NULL,
                       visual);
    at.index = location.row;
    return at;
}

static rp_look sprite_look(const row *at) {
    return (rp_look){at->position && CELL(name, at, visual, IMAGE),
                     CELL(bool, at, visual, HIDDEN), at->parallax != NULL,
                     CELL(int32_t, at, visual, LAYER), CELL(float, at, visual, ALPHA)};
}

static rp_look look_of(const void *context, rp_entity entity) {
    const rp_entity_pass *pass = context;
    const row sprite = row_of(pass, entity, pass->sprite);
    const row map = row_of(pass, entity, pass->tilemap);
    rp_look look = sprite.visual
                       ? sprite_look(&sprite)
                       : (rp_look){.has_parallax = sprite.parallax != NULL, .alpha = 1};
    if (map.visual) {
        look.hidden |= CELL(bool, &map, visual, MAP_HIDDEN);
        look.alpha *= CELL(float, &map, visual, MAP_ALPHA);
    }
    return look;
}

void rp_find_inheritance(rp_entity_pass *pass, rp_world *world) {
    if (pass->offset)
        pass->inheritance = rp_inheritance_of(world, pass->offset, look_of, pass);
}

/* NULL for most entities. */
static const rp_inherited *inherited_by(const job *work, const row *at) {
    return at->offset ? rp_inheritance_find(work->pass->inheritance,
                                            CELL(rp_entity, at, entities, 0))
                      : NULL;
}

static rp_sheet *sheet_for(job *work, name image) {
    const size_t slot = image->serial % REMEMBERED_SHEETS;
    if (work->sheets[slot].name != image) {
        work->sheets[slot].sheet = work->pass->sheet_named(work->pass, image);
        work->sheets[slot].name = image;
    }
    return work->sheets[slot].sheet;
}

static bool among(rp_layers layers, int32_t layer) {
    return layers.first <= layer && layer <= layers.last;
}

static double seconds_since(const job *work, int32_t since) {
    const rp_entity_pass *pass = work->pass;
    const bool marked = since < RP_REAL_TIME_MARK / 2;
    return pass->tick_length * rp_world_elapsed(pass->world,
                                                marked ? since - RP_REAL_TIME_MARK : since,
                                                marked || pass->real_time);
}

/* KIN is what the entity has inherited, or NULL. */
static rp_point position_of(const job *work, const row *at, const rp_inherited *kin) {
    rp_point point = {CELL(double, at, position, X), CELL(double, at, position, Y)};
    row ancestor;
    if (kin && kin->parallax) {
        ancestor = row_of(work->pass, kin->parallax, NULL);
        at = &ancestor;
    }
    if (at->parallax) {
        const rp_point focus = rp_batch_state(work->batch)->focus;
        point.x += focus.x * (1 - CELL(float, at, parallax, PARALLAX_X));
        point.y += focus.y * (1 - CELL(float, at, parallax, PARALLAX_Y));
    }
    return point;
}

/* Rows move as entities come and go, so ties go by slot; and tiles go first. */
static rp_draw_order order_of(const row *at, int32_t layer, bool is_sprite) {
    const uint32_t slot = (uint32_t)CELL(rp_entity, at, entities, 0);
    const float z = (float)CELL(double, at, position, Z);
    return (rp_draw_order){.layer = layer,
                           .nearness = isnan(z) ? 0 : -z,
                           .tie = (uint64_t)is_sprite << 32 | slot};
}

/* POINT is where the sprite is drawn. */
static rp_draw_order sprite_order(const job *work, const row *at, const rp_inherited *kin,
                                  int32_t layer, rp_point point) {
    row leader;
    if (kin && kin->leader) {
        leader = row_of(work->pass, kin->leader, NULL);
        at = &leader;
        point = position_of(work, at, inherited_by(work, at));
    }
    rp_draw_order order = order_of(at, layer, true);
    order.sort_y = among(work->pass->sorted, layer) ? (float)point.y : 0;
    order.rank = kin ? kin->rank : 0;
    return order;
}

static const rp_frame *frame_of(job *work, const row *at, rp_sheet *sheet) {
    name wanted = CELL(name, at, visual, ANIMATION);
    const rp_animation *animation = wanted ? rp_sheet_animation(sheet, wanted->hash) : NULL;
    if (wanted && !animation && wanted != work->missed_animation) {
        work->missed_animation = wanted;
        work->pass->miss_animation(work->pass, CELL(name, at, visual, IMAGE), wanted);
    }
    if (!animation)
        return rp_sheet_frame(sheet, CELL(int32_t, at, visual, FRAME), work->seconds);
    const double seconds = seconds_since(work, CELL(int32_t, at, visual, SINCE));
    return rp_sheet_still(sheet, rp_animation_frame(animation, seconds));
}

/* Moves *START back to the first of the copies of a span that are seen, and counts them. */
static int repeat(double *start, double length, double seen_start, double seen_length) {
    *start += floor((seen_start - *start) / length) * length;
    const double count = ceil((seen_start + seen_length - *start) / length);
    return count > 0 ? (int)fmin(count, MAX_REPEATS) : 0;
}

static void add_copies(const job *work, const row *at, rp_draw_order order,
                       rp_queued_sprite sprite) {
    const rp_rectangle box = rp_bounds_of(sprite.transform);
    const rp_rectangle seen = work->visible;
    rp_point first = {box.x, box.y};
    const int columns = CELL(bool, at, parallax, REPEAT_X)
                            ? repeat(&first.x, box.width, seen.x, seen.width)
                            : 1;
    const int rows = CELL(bool, at, parallax, REPEAT_Y)
                         ? repeat(&first.y, box.height, seen.y, seen.height)
                         : 1;
    const rp_point origin = {sprite.transform.origin.x + first.x - box.x,
                             sprite.transform.origin.y + first.y - box.y};
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            sprite.transform.origin =
                (rp_point){origin.x + x * box.width, origin.y + y * box.height};
            rp_sprite_queue_add(work->queue, order, sprite);
        }
}

/* FRAME is NULL for a tile map. */
static void note_status(const job *work, const row *at, const rp_sheet *sheet,
                        const rp_frame *frame) {
    if (work->pass->note_status)
        work->pass->note_status(work->pass, CELL(rp_entity, at, entities, 0),
                                !sheet->picture_count          ? RP_MISSING_IMAGE
                                : frame == &sheet->placeholder ? RP_MISSING_FRAME
                                                               : RP_DRAWN);
}

static void add_sprite(job *work, const row *at) {
    name image = CELL(name, at, visual, IMAGE);
    const rp_inherited *kin = inherited_by(work, at);
    const int32_t layer = kin ? kin->layer : CELL(int32_t, at, visual, LAYER);
    if (!image || (kin ? kin->hidden : CELL(bool, at, visual, HIDDEN)) ||
        !among(work->pass->drawn, layer))
        return;
    rp_sheet *sheet = sheet_for(work, image);
    const rp_frame *frame = frame_of(work, at, sheet);
    const rp_point point = position_of(work, at, kin);
    const rp_transform transform =
        rp_frame_transform(frame,
                           rp_pose(point, CELL(float, at, visual, ANGLE),
                                   (rp_point){CELL(float, at, visual, SCALE_X),
                                              CELL(float, at, visual, SCALE_Y)}),
                           (CELL(bool, at, visual, FLIP_X) ? RP_TILE_FLIP_X : 0) |
                               (CELL(bool, at, visual, FLIP_Y) ? RP_TILE_FLIP_Y : 0));
    const bool culled = !at->parallax && !rp_batch_state(work->batch)->gl.is_3d;
    if (!isfinite(transform.origin.x + transform.origin.y))
        return;
    note_status(work, at, sheet, frame);
    if (culled && !rp_rectangles_meet(rp_bounds_of(transform), work->visible))
        return;

    const rp_draw_order order = sprite_order(work, at, kin, layer, point);
    const rp_queued_sprite sprite = {
        rp_frame_patch(sheet, frame, rp_batch_atlas(work->batch)), transform,
        (float)CELL(double, at, position, Z),
        rp_color_of(CELL(int32_t, at, visual, TINT),
                    kin ? kin->alpha : CELL(float, at, visual, ALPHA))};
    if (at->parallax)
        add_copies(work, at, order, sprite);
    else
        rp_sprite_queue_add(work->queue, order, sprite);
}

static bool mentions(name symbol, const char *word) {
    return symbol && memmem(symbol->bytes, symbol->size, word, strlen(word));
}

static void add_tilemap(job *work, const row *at) {
    name image = CELL(name, at, visual, MAP_IMAGE);
    const int32_t layer = CELL(int32_t, at, visual, MAP_LAYER);
    const rp_inherited *kin = inherited_by(work, at);
    const rp_point origin = position_of(work, at, kin);
    if (!image || (kin ? kin->hidden : CELL(bool, at, visual, MAP_HIDDEN)) ||
        !among(work->pass->drawn, layer))
        return;
    const bool staggered = at->stagger && CELL(bool, at, visual, ISOMETRIC);
    const rp_stagger stagger = staggered
                                   ? (rp_stagger){CELL(bool, at, stagger, STAGGER_COLUMNS),
                                                  CELL(bool, at, stagger, STAGGER_EVEN),
                                                  CELL(float, at, stagger, STAGGER_SIDE)}
                                   : (rp_stagger){0};
    const rp_tile_layer tiles = {
        .grid = CELL(name, at, visual, GRID),
        .sheet = sheet_for(work, image),
        .origin = origin,
        .cell = {CELL(float, at, visual, TILE_WIDTH), CELL(float, at, visual, TILE_HEIGHT)},
        .isometric = CELL(bool, at, visual, ISOMETRIC),
        .stagger = staggered ? &stagger : NULL,
        .leftward = mentions(CELL(name, at, visual, ORDER), "left"),
        .upward = mentions(CELL(name, at, visual, ORDER), "up"),
        .sorted = among(work->pass->sorted, layer),
        .order = order_of(at, layer, false),
        .z = (float)CELL(double, at, position, Z),
        .tint = rp_color_of(CELL(int32_t, at, visual, MAP_TINT),
                            kin ? kin->alpha : CELL(float, at, visual, MAP_ALPHA))};
    note_status(work, at, tiles.sheet, NULL);
    rp_queue_tiles(work->queue, work->batch, &tiles, work->seconds);
}

static void add_all(job *work, const rp_schema *visual, void (*add)(job *, const row *)) {
    const rp_entity_pass *pass = work->pass;
    for (uint32_t i = 0; i < pass->archetypes.count; i++) {
        const rp_table *table = rp_world_table(pass->world, pass->archetypes.numbers[i]);
        row at = first_row(pass, table, visual);
        if (!at.position || !at.visual)
            continue;
        for (; at.index < rp_table_rows(table); at.index++)
            add(work, &at);
    }
}

void rp_draw_entities(rp_batch *batch, rp_sprite_queue *queue, const rp_entity_pass *pass) {
    job work = {.pass = pass,
                .batch = batch,
                .queue = queue,
                .visible = rp_visible_area(rp_batch_state(batch))};
    work.seconds = seconds_since(&work, 0);
    rp_sprite_queue_clear(queue);
    add_all(&work, pass->tilemap, add_tilemap);
    add_all(&work, pass->sprite, add_sprite);
    rp_sprite_queue_draw(queue, batch);
}
