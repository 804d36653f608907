/* What the simulation's tests share: the stock components, and seeded random numbers. */
#ifndef RP_TEST_STOCK_H
#define RP_TEST_STOCK_H

#include "sim/collider.h"
#include "support/fixture.h"

static rp_stock_schemas stock;

static inline void define_stock(void) {
    static const char *const names[] = {"position", "hitbox", "tilemap", "velocity",
                                        "body",     "solid",  "trigger", "collider",
                                        "footing",  "bounce"};
    for (rp_stock_component component = 0; component < RP_STOCK_COMPONENTS; component++) {
        rp_field fields[RP_STOCK_FIELDS];
        uint32_t count = 0;
        for (int i = 0; i < RP_STOCK_FIELDS; i++)
            if (rp_field_specs[i].component == component) {
                stock.fields[i] = count;
                fields[count++] = (rp_field){.name = atom(rp_field_specs[i].name),
                                             .type = rp_field_specs[i].type};
            }
        stock.schemas[component] = component == RP_POSITION
                                       ? position
                                       : define(names[component], NULL, fields, count);
    }
}

/* Often a multiple of GRAIN, so that things line up and meet corner to corner. */
static inline double between(double low, double high, double grain) {
    const double number = low + (high - low) * rp_random_unit(rp_world_random(world));
    return below(4) ? ceil(number / grain) * grain : number;
}

static inline void set(rp_entity entity, rp_stock_field field, rp_cell cell) {
    assert_int_equal(rp_set(world, entity, rp_stock_id(&stock, field), RP_PRESENT, cell),
                     RP_OK);
}

static inline rp_cell get(rp_entity entity, rp_stock_field field) {
    rp_cell cell = {0};
    assert_int_equal(rp_get(world, entity, rp_stock_id(&stock, field), RP_PRESENT, &cell),
                     RP_OK);
    return cell;
}

static inline void set_vector(rp_entity entity, rp_stock_field field, double x, double y) {
    set(entity, field, (rp_cell){.f64 = x});
    set(entity, field + 1, (rp_cell){.f64 = y});
}

static inline rp_entity with(rp_entity entity, rp_stock_component component) {
    rp_attach(world, entity, &stock.schemas[component], 1);
    return entity;
}

static inline rp_entity spawn_box(double x, double y, double width, double height) {
    const rp_entity entity =
        spawn_as(world, 0, (const rp_schema *[]){position, stock.schemas[RP_HITBOX]}, 2);
    set_vector(entity, RP_POSITION_X, x, y);
    set_vector(entity, RP_HITBOX_WIDTH, width, height);
    set(entity, RP_HITBOX_GROUPS, (rp_cell){.i32 = 1});
    set(entity, RP_HITBOX_MASK, (rp_cell){.i32 = -1});
    return entity;
}

/* A solid map at the origin. */
static inline rp_entity spawn_map(float side, const rp_placement *tiles, size_t count) {
    const rp_entity entity = with(spawn(world, stock.schemas[RP_TILEMAP]), RP_SOLID);
    rp_grid *grid = NULL;
    assert_true(rp_grid_place(rp_store_atoms(store), &grid, tiles, count));
    set(entity, RP_TILEMAP_GRID, (rp_cell){.atom = grid});
    set(entity, RP_TILEMAP_WIDTH, (rp_cell){.f32 = side});
    set(entity, RP_TILEMAP_HEIGHT, (rp_cell){.f32 = side});
    return entity;
}

static inline rp_box tile_box(rp_tile_coord coord, double side) {
    return (rp_box){{{coord.column * side, coord.row * side}},
                    {{(coord.column + 1) * side, (coord.row + 1) * side}}};
}

static inline rp_box box_of(rp_entity entity) {
    const rp_vector low = {{get(entity, RP_POSITION_X).f64 + get(entity, RP_HITBOX_X).f64,
                            get(entity, RP_POSITION_Y).f64 + get(entity, RP_HITBOX_Y).f64}};
    return (rp_box){low,
                    {{low.x + get(entity, RP_HITBOX_WIDTH).f64,
                      low.y + get(entity, RP_HITBOX_HEIGHT).f64}}};
}

#endif
