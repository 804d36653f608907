#include "world/rows.h"

#include "world/private.h"

static rp_rows rows_at(const rp_world *world, rp_location first) {
    const rp_column *entities = &world->tables[first.archetype]->columns[RP_ENTITY_COLUMN];
    const rp_chunk *chunk = rp_column_chunk(entities, first.row / RP_CHUNK_ROWS);
    return (rp_rows){first, chunk->count - first.row % RP_CHUNK_ROWS,
                     rp_column_address(entities, first.row)};
}

rp_rows rp_rows_from(const rp_world *world, rp_entity entity) {
    rp_location location;
    return rp_world_find(world, entity, &location) ? rows_at(world, location)
                                                   : (rp_rows){0};
}

rp_rows rp_resource_rows(const rp_world *world, const rp_schema *resource) {
    return rows_at(world, (rp_location){resource->archetype, 0});
}

void *rp_rows_cells(rp_world *world, rp_rows rows, rp_field_id field) {
    const uint32_t first = rp_table_find(world->tables[rows.first.archetype], field.schema);
    if (!first)
        return NULL;
    rp_column *column =
        &rp_world_writable_table(world, rows.first.archetype)->columns[first + field.index];
    rp_column_writable_chunk(column, rows.first.row + rows.count - 1);
    return rp_column_address(column, rows.first.row);
}
