#include "guile/grid-data.h"

#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/symbols.h"
#include "guile/world.h"

/* A longer stretch of nothing ends a run. */
enum { LONGEST_GAP = 6 };

enum { FLAG_COUNT = 5 };
static struct {
    const char *name;
    rp_tile bit;
    SCM symbol;
} flags[FLAG_COUNT] = {{.name = "flip-x", .bit = RP_TILE_FLIP_X},
                       {.name = "flip-y", .bit = RP_TILE_FLIP_Y},
                       {.name = "transpose", .bit = RP_TILE_TRANSPOSE},
                       {.name = "turn-60", .bit = RP_TILE_TURN_60},
                       {.name = "turn-120", .bit = RP_TILE_TURN_120}};

static SCM no_tile;

static rp_tile flag_named(SCM name) {
    for (int i = 0; i < FLAG_COUNT; i++)
        if (scm_is_eq(name, flags[i].symbol))
            return flags[i].bit;
    return 0;
}

bool rp_try_tile(SCM datum, rp_tile *tile) {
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

SCM rp_from_tile(rp_tile tile) {
    SCM names = SCM_EOL;
    for (int i = FLAG_COUNT; i-- > 0;)
        if (tile & flags[i].bit)
            names = scm_cons(flags[i].symbol, names);
    SCM frame = tile ? scm_from_int32(rp_tile_frame(tile)) : no_tile;
    return scm_is_null(names) ? frame : scm_cons(frame, names);
}

bool rp_is_tile_coordinate(SCM number) {
    return scm_is_signed_integer(number, -RP_GRID_LIMIT, RP_GRID_LIMIT - 1);
}

/* Adds RUN to PLACEMENTS. Returns the end of those, or NULL if it is no run. */
static rp_placement *add_run(rp_placement *placements, SCM run) {
    if (!rp_is_tile_coordinate(SCM_CAR(run)) || !rp_is_tile_coordinate(SCM_CADR(run)))
        return NULL;
    rp_tile_coord coord = {scm_to_int32(SCM_CAR(run)), scm_to_int32(SCM_CADR(run))};
    for (SCM rest = SCM_CDDR(run); scm_is_pair(rest);
         rest = SCM_CDR(rest), coord.column++) {
        placements->coord = coord;
        if (!rp_try_tile(SCM_CAR(rest), &placements++->tile))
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

void rp_raise_if_bad_tile(SCM runs) {
    for (long left = scm_ilength(runs); left-- > 0; runs = SCM_CDR(runs)) {
        SCM run = SCM_CAR(runs);
        if (scm_ilength(run) < 2 || !rp_is_tile_coordinate(SCM_CAR(run)))
            return;
        long column = scm_to_int32(SCM_CAR(run));
        rp_tile tile;
        for (SCM rest = SCM_CDDR(run); scm_is_pair(rest); rest = SCM_CDR(rest), column++)
            if (!rp_try_tile(SCM_CAR(rest), &tile))
                rp_raise("cannot put ~s in column ~a, row ~s: a tile is a frame or #f, or "
                         "a list of a frame and any of flip-x, flip-y, transpose, turn-60 "
                         "and turn-120; a frame is an exact integer from 0 to ~a",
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
                                    scm_cons(rp_from_tile(tile), tiles)),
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

/* Prepends to RUNS one for each tile in the blocks of SOME that differs in BEFORE and
 * AFTER, unless it is in SEEN too. */
static SCM prepend_changes(SCM runs, const rp_grid *some, const rp_grid *seen,
                           const rp_grid *before, const rp_grid *after) {
    for (uint32_t i = rp_grid_block_count(some); i-- > 0;) {
        const rp_block block = rp_grid_block(some, i);
        for (int y = RP_BLOCK_SIDE; y-- > 0;)
            for (int x = RP_BLOCK_SIDE; x-- > 0;) {
                const rp_tile_coord at = {block.corner.column + x, block.corner.row + y};
                const rp_tile tile = rp_grid_get(after, at);
                if (block.rows[y][x] && !rp_grid_get(seen, at) &&
                    tile != rp_grid_get(before, at))
                    runs = scm_cons(scm_list_3(scm_from_int32(at.column),
                                               scm_from_int32(at.row), rp_from_tile(tile)),
                                    runs);
            }
    }
    return runs;
}

/* Returns the runs that change a grid of the runs OLD to one of NEW. */
static SCM changed_tiles(SCM old, SCM new) {
    rp_grid *before = NULL, *after = NULL;
    if (!rp_try_runs(old, &before) || !rp_try_runs(new, &after))
        rp_raise("expected the runs of two grids", SCM_EOL);
    /* Tiles are taken away first, since there is a limit to their blocks. */
    return prepend_changes(prepend_changes(SCM_EOL, after, NULL, before, after), before,
                           after, before, after);
}

void rp_init_grid_data(void) {
    for (int i = 0; i < FLAG_COUNT; i++)
        flags[i].symbol = rp_symbol(flags[i].name);
    no_tile = rp_symbol("_");
    rp_define_primitives((const rp_primitive[]){{"%changed-tiles", 2, changed_tiles}, {0}});
}
