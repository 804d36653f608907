#include "sim/collider.h"

#include "world/entity.h"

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
    [RP_VELOCITY_X] = {"x", RP_VELOCITY, RP_F64},
    [RP_VELOCITY_Y] = {"y", RP_VELOCITY, RP_F64},
    [RP_BODY_GROUND] = {"ground", RP_BODY, RP_ENTITY},
    [RP_BODY_CEILING] = {"ceiling", RP_BODY, RP_ENTITY},
    [RP_BODY_WALL] = {"wall", RP_BODY, RP_ENTITY},
    [RP_BODY_SIDE] = {"side", RP_BODY, RP_I32},
    [RP_BODY_DROPPING] = {"dropping?", RP_BODY, RP_BOOL},
    [RP_SOLID_ONE_WAY] = {"one-way?", RP_SOLID, RP_BOOL},
};

static bool makes_collider(const bool *has) {
    return has[RP_TILEMAP] ? has[RP_SOLID] || has[RP_TRIGGER]
                           : has[RP_POSITION] && has[RP_HITBOX];
}

bool rp_view_table(const rp_stock *stock, const rp_table *table, rp_view *view) {
    if (!table)
        return false;
    *view = (rp_view){.stock = stock, .table = table};
    bool has[RP_STOCK_COMPONENTS];
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++) {
        view->starts[i] = stock->schemas[i] ? rp_table_find(table, stock->schemas[i]) : 0;
        has[i] = view->starts[i];
    }
    return makes_collider(has);
}

void rp_record_of_row(const rp_view *view, uint32_t row, int field_count,
                      rp_record *record) {
    record->entity = rp_column_get(&view->table->columns[RP_ENTITY_COLUMN], row).entity;
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        record->has[i] = view->starts[i];
    for (int i = 0; i < field_count; i++) {
        const rp_column *column = rp_view_column(view, i);
        record->cells[i] = column ? rp_column_get(column, row) : (rp_cell){0};
    }
}

bool rp_record_of_entity(const rp_world *world, const rp_stock *stock, rp_entity entity,
                         rp_record *record) {
    *record = (rp_record){.entity = entity};
    for (int i = 0; i < RP_STOCK_COMPONENTS; i++)
        record->has[i] = stock->schemas[i] && rp_has(world, entity, stock->schemas[i]);
    for (int i = 0; i < RP_COLLIDER_FIELDS; i++)
        if (record->has[rp_field_specs[i].component])
            rp_get(world, entity, rp_stock_id(stock, i), RP_PRESENT, &record->cells[i]);
    return makes_collider(record->has);
}

rp_vector rp_read_vector(const rp_record *record, rp_stock_field x, rp_flaw *flaw) {
    rp_vector vector;
    for (int axis = RP_X; axis < RP_AXES; axis++) {
        const rp_cell cell = record->cells[x + axis];
        vector.on[axis] = rp_field_specs[x].type == RP_F32 ? cell.f32 : cell.f64;
        if (!(fabs(vector.on[axis]) <= RP_FARTHEST))
            *flaw = (rp_flaw){RP_OUT_OF_RANGE, x + axis, record->entity};
    }
    return vector;
}

static rp_vector read_size(const rp_record *record, rp_stock_field width, rp_flaw *flaw) {
    const rp_vector size = rp_read_vector(record, width, flaw);
    for (int axis = RP_X; axis < RP_AXES; axis++)
        if (size.on[axis] < RP_SMALLEST)
            *flaw = (rp_flaw){RP_TOO_SMALL, width + axis, record->entity};
    return size;
}

static bool read_tiles(const rp_record *record, rp_shape *shape, rp_flaw *flaw) {
    const rp_vector size = read_size(record, RP_TILEMAP_WIDTH, flaw);
    const rp_grid *grid = record->cells[RP_TILEMAP_GRID].atom;
    if (record->cells[RP_TILEMAP_ISOMETRIC].flag)
        *flaw = (rp_flaw){RP_ISOMETRIC, RP_TILEMAP_ISOMETRIC, record->entity};
    if (flaw->kind || !grid)
        return false;
    *shape = rp_tiled_shape(grid, shape->origin, size);
    for (int axis = RP_X; axis < RP_AXES; axis++)
        if (rp_most(-shape->box.low.on[axis], shape->box.high.on[axis]) > 2 * RP_FARTHEST)
            *flaw = (rp_flaw){RP_OUT_OF_RANGE, RP_TILEMAP_WIDTH + axis, record->entity};
    return !flaw->kind;
}

bool rp_read_collider(const rp_record *record, rp_collider *collider, rp_flaw *flaw) {
    *collider = (rp_collider){record->entity, .groups = UINT32_MAX, .mask = UINT32_MAX};
    rp_shape *shape = &collider->shape;
    shape->origin = rp_read_vector(record, RP_POSITION_X, flaw);
    if (record->has[RP_HITBOX]) {
        collider->groups = record->cells[RP_HITBOX_GROUPS].i32;
        collider->mask = record->cells[RP_HITBOX_MASK].i32;
    }
    if (record->has[RP_TILEMAP])
        return read_tiles(record, shape, flaw);
    shape->box.low = rp_plus(shape->origin, rp_read_vector(record, RP_HITBOX_X, flaw));
    shape->box.high = rp_plus(shape->box.low, read_size(record, RP_HITBOX_WIDTH, flaw));
    return !flaw->kind;
}
