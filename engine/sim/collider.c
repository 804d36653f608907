#include "sim/collider.h"

#include "world/entity.h"
#include "world/query.h"

const rp_field_spec rp_field_specs[RP_STOCK_FIELDS] = {
    [RP_POSITION_X] = {"x", RP_POSITION, RP_F64},
    [RP_POSITION_Y] = {"y", RP_POSITION, RP_F64},
    [RP_HITBOX_X] = {"x", RP_HITBOX, RP_F64},
    [RP_HITBOX_Y] = {"y", RP_HITBOX, RP_F64},
    [RP_HITBOX_WIDTH] = {"width", RP_HITBOX, RP_F64},
    [RP_HITBOX_HEIGHT] = {"height", RP_HITBOX, RP_F64},
    [RP_HITBOX_GROUPS] = {"groups", RP_HITBOX, RP_I32},
    [RP_HITBOX_MASK] = {"mask", RP_HITBOX, RP_I32},
    [RP_TILEMAP_GRID] = {"grid", RP_TILEMAP, RP_GRID},
    [RP_TILEMAP_WIDTH] = {"tile-width", RP_TILEMAP, RP_F32},
    [RP_TILEMAP_HEIGHT] = {"tile-height", RP_TILEMAP, RP_F32},
    [RP_TILEMAP_ISOMETRIC] = {"isometric?", RP_TILEMAP, RP_BOOL},
    [RP_COLLIDER_SHAPE] = {"shape", RP_COLLIDER, RP_SHAPE},
    [RP_VELOCITY_X] = {"x", RP_VELOCITY, RP_F64},
    [RP_VELOCITY_Y] = {"y", RP_VELOCITY, RP_F64},
    [RP_BODY_GROUND] = {"ground", RP_BODY, RP_ENTITY},
    [RP_BODY_CEILING] = {"ceiling", RP_BODY, RP_ENTITY},
    [RP_BODY_WALL] = {"wall", RP_BODY, RP_ENTITY},
    [RP_BODY_SIDE] = {"side", RP_BODY, RP_I32},
    [RP_BODY_DROPPING] = {"dropping?", RP_BODY, RP_BOOL},
    [RP_SOLID_ONE_WAY] = {"one-way?", RP_SOLID, RP_BOOL},
    [RP_FOOTING_STEEPEST] = {"steepest", RP_FOOTING, RP_F64, 100},
    [RP_FOOTING_STEP] = {"step", RP_FOOTING, RP_F64, RP_MAX_COORDINATE},
    [RP_BOUNCE_RESTITUTION] = {"restitution", RP_BOUNCE, RP_F64, 1},
    [RP_BOUNCE_THRESHOLD] = {"threshold", RP_BOUNCE, RP_F64, RP_MAX_COORDINATE},
};

static bool makes_collider(const bool *has) {
    return has[RP_TILEMAP] ? has[RP_SOLID] || has[RP_TRIGGER]
                           : has[RP_POSITION] && (has[RP_HITBOX] || has[RP_COLLIDER]);
}

bool rp_find_stock_columns(const rp_stock_schemas *stock, const rp_table *table,
                           rp_stock_columns *columns) {
    if (!table)
        return false;
    *columns = (rp_stock_columns){.stock = stock, .table = table};
    bool has[RP_STOCK_COMPONENTS];
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++) {
        columns->starts[i] =
            stock->schemas[i] ? rp_table_find(table, stock->schemas[i]) : 0;
        has[i] = columns->starts[i];
    }
    return makes_collider(has);
}

void rp_find_box_columns(const rp_stock_columns *columns, const rp_column **numbers) {
    for (int i = 0; i < RP_BOX_NUMBERS; i++)
        numbers[i] = rp_stock_column(columns, i);
}

void rp_read_row(const rp_stock_columns *columns, uint32_t row, int field_count,
                 rp_stock_values *values) {
    values->entity = rp_column_get(&columns->table->columns[RP_ENTITY_COLUMN], row).entity;
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        values->has[i] = columns->starts[i];
    for (int i = 0; i < field_count; i++) {
        const rp_column *column = rp_stock_column(columns, i);
        values->cells[i] = column ? rp_column_get(column, row) : (rp_cell){0};
    }
}

bool rp_read_entity(const rp_world *world, const rp_stock_schemas *stock, rp_entity entity,
                    rp_stock_values *values) {
    *values = (rp_stock_values){.entity = entity};
    if (rp_query_is_flushed(world) && rp_alive(world, entity)) {
        const rp_location at = rp_row_of(world, entity);
        rp_stock_columns columns;
        if (!rp_find_stock_columns(stock, rp_world_table(world, at.archetype), &columns))
            return false;
        rp_read_row(&columns, at.row, RP_COLLIDER_FIELDS, values);
        return true;
    }
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        values->has[i] = stock->schemas[i] && rp_has(world, entity, stock->schemas[i]);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++)
        if (values->has[rp_field_specs[i].component])
            rp_get(world, entity, rp_stock_id(stock, i), RP_PRESENT, &values->cells[i]);
    return makes_collider(values->has);
}

bool rp_has_own_shape(const rp_world *world, const rp_stock_schemas *stock,
                      rp_entity entity) {
    const rp_schema *const *schemas = stock->schemas;
    return rp_has(world, entity, schemas[RP_POSITION]) &&
           (rp_has(world, entity, schemas[RP_HITBOX]) ||
            (schemas[RP_COLLIDER] && rp_has(world, entity, schemas[RP_COLLIDER])));
}

rp_vector rp_read_vector(const rp_stock_values *values, rp_stock_field x,
                         rp_physics_error *error) {
    rp_vector vector;
    for (int axis = RP_X; axis < RP_AXES; axis++) {
        const rp_cell cell = values->cells[x + axis];
        vector.on[axis] = rp_field_specs[x].type == RP_F32 ? cell.f32 : cell.f64;
        if (!(fabs(vector.on[axis]) <= RP_MAX_COORDINATE))
            *error = (rp_physics_error){RP_OUT_OF_RANGE, x + axis, values->entity};
    }
    return vector;
}

static rp_vector read_size(const rp_stock_values *values, rp_stock_field width,
                           rp_physics_error *error) {
    const rp_vector size = rp_read_vector(values, width, error);
    for (int axis = RP_X; axis < RP_AXES; axis++)
        if (size.on[axis] < RP_MIN_SIDE)
            *error = (rp_physics_error){RP_TOO_SMALL, width + axis, values->entity};
    return size;
}

static bool read_tiles(const rp_stock_values *values, rp_shape *shape,
                       rp_physics_error *error) {
    const rp_vector size = read_size(values, RP_TILEMAP_WIDTH, error);
    const rp_grid *grid = values->cells[RP_TILEMAP_GRID].atom;
    if (values->cells[RP_TILEMAP_ISOMETRIC].flag)
        *error = (rp_physics_error){RP_ISOMETRIC, RP_TILEMAP_ISOMETRIC, values->entity};
    if (error->kind || !grid)
        return false;
    *shape = rp_tiled_shape(grid, shape->compound, shape->origin, size);
    for (int axis = RP_X; axis < RP_AXES; axis++)
        if (rp_max(-shape->box.low.on[axis], shape->box.high.on[axis]) >
            2 * RP_MAX_COORDINATE)
            *error = (rp_physics_error){RP_OUT_OF_RANGE, RP_TILEMAP_WIDTH + axis,
                                        values->entity};
    return !error->kind;
}

bool rp_read_collider(const rp_stock_values *values, rp_collider *collider,
                      rp_physics_error *error) {
    *collider = (rp_collider){values->entity, .groups = UINT32_MAX, .mask = UINT32_MAX};
    rp_shape *shape = &collider->shape;
    shape->origin = rp_read_vector(values, RP_POSITION_X, error);
    if (values->has[RP_HITBOX]) {
        collider->groups = values->cells[RP_HITBOX_GROUPS].i32;
        collider->mask = values->cells[RP_HITBOX_MASK].i32;
    }
    shape->compound = rp_compound_in(values->cells[RP_COLLIDER_SHAPE].atom);
    if (shape->compound &&
        (shape->compound->kind == RP_TILE_PIECES) != values->has[RP_TILEMAP])
        *error = (rp_physics_error){RP_WRONG_SHAPE, RP_COLLIDER_SHAPE, values->entity};
    if (values->has[RP_TILEMAP])
        return read_tiles(values, shape, error);
    if (shape->compound)
        *shape = rp_compound_shape(shape->compound, shape->origin);
    if (shape->compound || !values->has[RP_HITBOX])
        return shape->compound && !error->kind;
    shape->box.low = rp_plus(shape->origin, rp_read_vector(values, RP_HITBOX_X, error));
    shape->box.high = rp_plus(shape->box.low, read_size(values, RP_HITBOX_WIDTH, error));
    return !error->kind;
}
