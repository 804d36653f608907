/* Grids as plain data, and the tiles of a tile map one at a time.
 *
 * As data, a grid is a list of runs: (column row tile ...), going right. Later runs
 * cover earlier ones. A tile is a frame, _ for none, or (frame flag ...). */
#include "guile/bindings.h"

/* A longer stretch of nothing ends a run. */
enum { LONGEST_GAP = 6 };

enum { FLAG_COUNT = 3 };
static struct {
    const char *name;
    rp_tile bit;
    SCM symbol;
} flags[FLAG_COUNT] = {{.name = "flip-x", .bit = RP_TILE_FLIP_X},
                       {.name = "flip-y", .bit = RP_TILE_FLIP_Y},
                       {.name = "transpose", .bit = RP_TILE_TRANSPOSE}};

static SCM no_tile;
static SCM grid_field;

static rp_tile flag_named(SCM name) {
    for (int i = 0; i < FLAG_COUNT; i++)
        if (scm_is_eq(name, flags[i].symbol))
            return flags[i].bit;
    return 0;
}

static bool try_tile(SCM datum, rp_tile *tile) {
    *tile = 0;
    if (scm_is_false(datum) || scm_is_eq(datum, no_tile))
        return true;
    if (scm_ilength(datum) > 0) {
        for (SCM rest = SCM_CDR(datum); scm_is_pair(rest); rest = SCM_CDR(rest)) {
            if (!flag_named(SCM_CAR(rest)))
                return false;
            *tile |= flag_named(SCM_CAR(rest));
        }
        datum = SCM_CAR(datum);
    }
    if (!scm_is_unsigned_integer(datum, 0, RP_LAST_FRAME))
        return false;
    *tile |= scm_to_uint32(datum) + 1;
    return true;
}

static SCM from_tile(rp_tile tile) {
    SCM names = SCM_EOL;
    for (int i = FLAG_COUNT; i-- > 0;)
        if (tile & flags[i].bit)
            names = scm_cons(flags[i].symbol, names);
    SCM frame = tile ? scm_from_int32(rp_tile_frame(tile)) : no_tile;
    return scm_is_null(names) ? frame : scm_cons(frame, names);
}

static bool is_coordinate(SCM number) {
    return scm_is_signed_integer(number, -RP_GRID_LIMIT, RP_GRID_LIMIT - 1);
}

/* Adds RUN to PLACEMENTS. Returns the end of those, or NULL if it is no run. */
static rp_placement *add_run(rp_placement *placements, SCM run) {
    if (!is_coordinate(SCM_CAR(run)) || !is_coordinate(SCM_CADR(run)))
        return NULL;
    rp_tile_coord coord = {scm_to_int32(SCM_CAR(run)), scm_to_int32(SCM_CADR(run))};
    for (SCM rest = SCM_CDDR(run); scm_is_pair(rest);
         rest = SCM_CDR(rest), coord.column++) {
        placements->coord = coord;
        if (!try_tile(SCM_CAR(rest), &placements++->tile))
            return NULL;
    }
    return placements;
}

bool rp_try_runs(SCM runs, rp_grid **grid) {
    if (scm_ilength(runs) < 0)
        return false;
    size_t count = 0;
    for (SCM rest = runs; scm_is_pair(rest); rest = SCM_CDR(rest)) {
        const long length = scm_ilength(SCM_CAR(rest));
        if (length < 2)
            return false;
        count += length - 2;
    }
    rp_placement *placements =
        scm_gc_malloc_pointerless((count + 1) * sizeof *placements, "placements");
    rp_placement *end = placements;
    for (; end && scm_is_pair(runs); runs = SCM_CDR(runs))
        end = add_run(end, SCM_CAR(runs));
    return end && rp_grid_place(rp_store_atoms(rp_the_store()), grid, placements, count);
}

void rp_blame_tile(SCM runs) {
    for (long left = scm_ilength(runs); left-- > 0; runs = SCM_CDR(runs)) {
        SCM run = SCM_CAR(runs);
        if (scm_ilength(run) < 2 || !is_coordinate(SCM_CAR(run)))
            return;
        long column = scm_to_int32(SCM_CAR(run));
        rp_tile tile;
        for (SCM rest = SCM_CDDR(run); scm_is_pair(rest); rest = SCM_CDR(rest), column++)
            if (!try_tile(SCM_CAR(rest), &tile))
                rp_raise("cannot put ~s in column ~a, row ~s: a tile is a frame or #f, or "
                         "a list of a frame and any of flip-x, flip-y and transpose; a "
                         "frame is an exact integer from 0 to ~a",
                         scm_list_4(SCM_CAR(rest), scm_from_long(column), SCM_CADR(run),
                                    scm_from_uint32(RP_LAST_FRAME)));
    }
}

/* Runs, as they are built from the last tile of a grid to the first. */
typedef struct {
    SCM runs;
    rp_tile_coord start; /* of the first */
} run_list;

static void prepend_tile(run_list *list, rp_tile_coord coord, rp_tile tile) {
    SCM tiles = SCM_EOL;
    if (scm_is_pair(list->runs) && coord.row == list->start.row &&
        list->start.column - coord.column - 1 <= LONGEST_GAP) {
        tiles = SCM_CDDAR(list->runs);
        list->runs = SCM_CDR(list->runs);
        while (--list->start.column > coord.column)
            tiles = scm_cons(no_tile, tiles);
    }
    list->start = coord;
    list->runs = scm_cons(scm_cons2(scm_from_int32(coord.column), scm_from_int32(coord.row),
                                    scm_cons(from_tile(tile), tiles)),
                          list->runs);
}

/* Prepends the blocks from FIRST to below END, which are side by side. */
static void prepend_band(run_list *list, const rp_grid *grid, uint32_t first,
                         uint32_t end) {
    for (int y = RP_BLOCK_SIDE; y-- > 0;)
        for (uint32_t i = end; i-- > first;) {
            const rp_block block = rp_grid_block(grid, i);
            for (int x = RP_BLOCK_SIDE; x-- > 0;)
                if (block.rows[y][x])
                    prepend_tile(
                        list,
                        (rp_tile_coord){block.corner.column + x, block.corner.row + y},
                        block.rows[y][x]);
        }
}

SCM rp_from_grid(const rp_grid *grid) {
    run_list list = {.runs = SCM_EOL};
    uint32_t end = rp_grid_block_count(grid);
    for (uint32_t i = end; i-- > 0;)
        if (i == 0 ||
            rp_grid_block(grid, i - 1).corner.row != rp_grid_block(grid, i).corner.row) {
            prepend_band(&list, grid, i, end);
            end = i;
        }
    return list.runs;
}

rp_grid *rp_to_grid(SCM entity, SCM schema) {
    const rp_field_id field = rp_to_field(schema, grid_field);
    if (rp_field_type(field) != RP_GRID)
        rp_raise("the `grid' of `~a' must be of type grid",
                 scm_list_1(rp_from_atom(field.schema->name)));
    return rp_read_field(entity, field, RP_PRESENT).atom;
}

/* Returns the tile as a run has it. */
static SCM tile_ref(SCM entity, SCM schema, SCM column, SCM row) {
    const rp_grid *grid = rp_to_grid(entity, schema);
    if (!is_coordinate(column) || !is_coordinate(row))
        return no_tile;
    return from_tile(
        rp_grid_get(grid, (rp_tile_coord){scm_to_int32(column), scm_to_int32(row)}));
}

static SCM place_tiles(SCM entity, SCM schema, SCM runs) {
    rp_world *world = rp_world_to_write();
    rp_grid *grid = rp_to_grid(entity, schema);
    if (!rp_try_runs(runs, &grid)) {
        rp_blame_tile(runs);
        rp_raise("cannot place ~s: a column or a row is within ~a of "
                 "zero, and a grid has tiles in at most ~a squares of ~a by ~a",
                 scm_list_5(runs, scm_from_int(RP_GRID_LIMIT), scm_from_int(RP_MOST_BLOCKS),
                            scm_from_int(RP_BLOCK_SIDE), scm_from_int(RP_BLOCK_SIDE)));
    }
    rp_set(world, rp_to_entity(entity), rp_to_field(schema, grid_field), RP_PRESENT,
           (rp_cell){.atom = grid});
    return SCM_UNSPECIFIED;
}

/* Returns (column row columns rows). Games ask this of one map in every tick. */
static SCM tile_bounds(SCM entity, SCM schema) {
    static rp_grid *measured;
    static rp_tile_region bounds;
    rp_grid *grid = rp_to_grid(entity, schema);
    if (!grid || grid != measured) {
        rp_atom_release(measured);
        measured = rp_atom_retain(grid);
        bounds = rp_grid_bounds(grid);
    }
    return scm_list_4(scm_from_int32(bounds.left), scm_from_int32(bounds.top),
                      scm_from_int32(bounds.right - bounds.left),
                      scm_from_int32(bounds.bottom - bounds.top));
}

void rp_init_grids(void) {
    for (int i = 0; i < FLAG_COUNT; i++)
        flags[i].symbol = rp_symbol(flags[i].name);
    no_tile = rp_symbol("_");
    grid_field = rp_symbol("grid");
    rp_define_primitives((const rp_primitive[]){{"%tile-ref", 4, tile_ref},
                                                {"%place-tiles!", 3, place_tiles},
                                                {"%tile-bounds", 2, tile_bounds},
                                                {0}});
}
