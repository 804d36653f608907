/* Primitives that find paths and flow fields over a tile map. Costs come as data, so no
 * Scheme runs in a search. */
#include "guile/entities.h"
#include "guile/grids.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "sim/path.h"

enum { MOST_FLOWS = RP_MAX_SEARCHED_BLOCKS * RP_BLOCK_SIDE * RP_BLOCK_SIDE };

/* Returns a number that stands for the map's tiles, for a cache: grids are interned. */
static SCM grid_key(SCM entity, SCM schema) {
    const rp_grid *grid = rp_to_grid(entity, schema);
    return grid ? scm_from_uint64(grid->hash >> 36 << 32 | grid->serial) : SCM_BOOL_F;
}

/* Returns #f, for no tile, and then the frames that the map has. */
static SCM tile_frames(SCM entity, SCM schema) {
    scm_dynwind_begin(0);
    size_t count;
    int32_t *frames = rp_grid_frames(rp_to_grid(entity, schema), &count);
    scm_dynwind_free(frames);
    SCM list = SCM_EOL;
    while (count > 1)
        list = scm_cons(scm_from_int32(frames[--count]), list);
    scm_dynwind_end();
    return scm_cons(SCM_BOOL_F, list);
}

static int32_t to_coordinate(SCM number) {
    return scm_is_signed_integer(number, -RP_GRID_LIMIT, RP_GRID_LIMIT)
               ? scm_to_int32(number)
               : RP_GRID_LIMIT;
}

static rp_tile_coord to_tile_coord(SCM coord) {
    return (rp_tile_coord){to_coordinate(scm_car(coord)), to_coordinate(scm_cadr(coord))};
}

/* ALIST has the costs of the frames that can be entered, in the order of %tile-frames. */
static rp_terrain to_terrain(SCM entity, SCM schema, SCM alist, SCM diagonal) {
    const size_t count = scm_to_size_t(scm_length(alist));
    rp_tile_cost *costs = scm_gc_malloc_pointerless((count + 1) * sizeof *costs, "costs");
    for (size_t i = 0; i < count; i++, alist = SCM_CDR(alist)) {
        SCM frame = scm_caar(alist);
        costs[i] = (rp_tile_cost){scm_is_true(frame) ? scm_to_int32(frame) : -1,
                                  scm_to_double(scm_cdar(alist))};
    }
    return (rp_terrain){rp_to_grid(entity, schema), costs, count, scm_is_true(diagonal)};
}

static SCM find_path(SCM entity, SCM schema, SCM from, SCM to, SCM alist, SCM diagonal) {
    const rp_path_request request = {to_terrain(entity, schema, alist, diagonal),
                                     to_tile_coord(from), to_tile_coord(to)};
    rp_path path;
    const rp_path_status status = rp_find_path(request, &path);
    if (status == RP_SEARCH_TOO_WIDE)
        rp_raise("the search from ~a to ~a spread over more than ~a squares of ~a by ~a; "
                 "have #:cost give #f where there is no tile, or take a nearer goal",
                 scm_list_5(from, to, scm_from_int(RP_MAX_SEARCHED_BLOCKS),
                            scm_from_int(RP_BLOCK_SIDE), scm_from_int(RP_BLOCK_SIDE)));
    scm_dynwind_begin(0);
    scm_dynwind_free(path.steps);
    SCM list = status == RP_PATH_FOUND ? SCM_EOL : SCM_BOOL_F;
    while (path.count > 0) {
        const rp_tile_coord step = path.steps[--path.count];
        list = scm_cons(scm_list_2(scm_from_int32(step.column), scm_from_int32(step.row)),
                        list);
    }
    scm_dynwind_end();
    return list;
}

/* Returns a bytevector of rp_flow, which flows.c reads. GOALS is a list of (column row). */
static SCM find_flows(SCM entity, SCM schema, SCM goals, SCM alist, SCM diagonal) {
    const rp_terrain terrain = to_terrain(entity, schema, alist, diagonal);
    const rp_tile_region bounds = rp_grid_bounds(terrain.grid);
    const int32_t columns = bounds.right - bounds.left, rows = bounds.bottom - bounds.top;
    if ((int64_t)columns * rows > MOST_FLOWS)
        rp_raise("the tiles of entity ~a spread over ~a by ~a cells, and a flow field "
                 "covers at most ~a; use `find-path', or a smaller map",
                 scm_list_4(rp_entity_label(entity), scm_from_int32(columns),
                            scm_from_int32(rows), scm_from_int(MOST_FLOWS)));
    const uint32_t count = scm_to_uint32(scm_length(goals));
    rp_tile_coord *coords =
        scm_gc_malloc_pointerless((count + 1) * sizeof *coords, "goals");
    for (uint32_t i = 0; i < count; i++, goals = SCM_CDR(goals))
        coords[i] = to_tile_coord(SCM_CAR(goals));
    SCM flows = scm_c_make_bytevector((size_t)columns * rows * sizeof(rp_flow));
    rp_find_flows(terrain, coords, count, (rp_flow *)SCM_BYTEVECTOR_CONTENTS(flows));
    return flows;
}

void rp_init_paths(void) {
    rp_define_primitives((const rp_primitive[]){{"%grid-key", 2, grid_key},
                                                {"%tile-frames", 2, tile_frames},
                                                {"%find-path", 6, find_path},
                                                {"%find-flows", 5, find_flows},
                                                {0}});
}
