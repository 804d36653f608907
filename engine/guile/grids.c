#include "guile/grids.h"

#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/grid-data.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/symbols.h"
#include "guile/world.h"

static SCM grid_field;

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
    if (!rp_is_tile_coordinate(column) || !rp_is_tile_coordinate(row))
        return rp_from_tile(0);
    return rp_from_tile(
        rp_grid_get(grid, (rp_tile_coord){scm_to_int32(column), scm_to_int32(row)}));
}

static SCM place_tiles(SCM entity, SCM schema, SCM runs) {
    rp_world *world = rp_world_to_write();
    rp_grid *grid = rp_to_grid(entity, schema);
    if (!rp_try_runs(runs, &grid)) {
        rp_raise_if_bad_tile(runs);
        rp_raise("cannot place ~s: a column or a row is within ~a of "
                 "zero, and a grid has tiles in at most ~a squares of ~a by ~a",
                 scm_list_5(runs, scm_from_int(RP_GRID_LIMIT), scm_from_int(RP_MAX_BLOCKS),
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
    grid_field = rp_symbol("grid");
    rp_define_primitives((const rp_primitive[]){{"%tile-ref", 4, tile_ref},
                                                {"%place-tiles!", 3, place_tiles},
                                                {"%tile-bounds", 2, tile_bounds},
                                                {0}});
}
