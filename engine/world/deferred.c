#include "world/deferred.h"

#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

bool rp_deferred_locate(const rp_world *world, rp_entity entity, rp_lookup *where) {
    where->record = NULL;
    if (!rp_entity_index_find(world->entity_index, entity, &where->location))
        return false;
    if (where->location.archetype == RP_DEFERRED) {
        where->record = &world->deferred.records[where->location.row];
        where->location = where->record->location;
    }
    return true;
}

static rp_deferred_record *add_record(rp_deferred *deferred, rp_entity entity,
                                      rp_location location) {
    deferred->records = rp_reserve(deferred->records, &deferred->capacity,
                                   deferred->count + 1, sizeof(rp_deferred_record));
    rp_deferred_record *record = &deferred->records[deferred->count++];
    *record = (rp_deferred_record){.entity = entity, .location = location};
    return record;
}

rp_deferred_record *rp_deferred_record_for(rp_world *world, rp_entity entity) {
    rp_lookup where;
    rp_deferred_locate(world, entity, &where);
    if (where.record)
        return where.record;
    const rp_location forward = {RP_DEFERRED, (uint32_t)world->deferred.count};
    rp_entity_index_move(&world->entity_index, entity, forward);
    return add_record(&world->deferred, entity, where.location);
}

rp_deferred_change *rp_deferred_change_to(const rp_deferred_record *record,
                                          const rp_schema *schema) {
    for (uint32_t i = 0; record && i < record->change_count; i++)
        if (record->changes[i].schema == schema)
            return &record->changes[i];
    return NULL;
}

bool rp_deferred_involves(const rp_deferred *deferred, const rp_schema *schema) {
    for (size_t i = 0; i < deferred->schema_count; i++)
        if (deferred->schemas[i] == schema)
            return true;
    return false;
}

static rp_deferred_change *add_change(rp_deferred *deferred, rp_deferred_record *record,
                                      const rp_schema *schema) {
    if (!rp_deferred_involves(deferred, schema)) {
        deferred->schemas =
            rp_resize(deferred->schemas, deferred->schema_count + 1, sizeof(rp_schema *));
        deferred->schemas[deferred->schema_count++] = schema;
    }
    deferred->changed += record->change_count == 0;
    record->changes =
        rp_resize(record->changes, record->change_count + 1, sizeof(rp_deferred_change));
    rp_deferred_change *change = &record->changes[record->change_count++];
    *change = (rp_deferred_change){.schema = schema};
    return change;
}

static void clear_cells(rp_deferred_change *change) {
    for (uint32_t i = 0; change->cells && i < change->schema->field_count; i++)
        if (rp_type_is_atom(change->schema->fields[i].type))
            rp_atom_release(change->cells[i].atom);
    free(change->cells);
    change->cells = NULL;
}

/* Gives CHANGE a copy of CELLS, or initial values if CELLS is NULL. */
static void fill_cells(rp_deferred_change *change, const rp_cell *cells) {
    const rp_schema *schema = change->schema;
    clear_cells(change);
    change->cells = rp_allocate(schema->field_count, sizeof(rp_cell));
    for (uint32_t i = 0; i < schema->field_count; i++) {
        change->cells[i] = cells ? cells[i] : schema->fields[i].initial;
        if (rp_type_is_atom(schema->fields[i].type))
            rp_atom_retain(change->cells[i].atom);
    }
}

void rp_deferred_set_component(rp_world *world, rp_deferred_record *record,
                               const rp_schema *schema, bool present) {
    rp_deferred_change *change = rp_deferred_change_to(record, schema);
    if (!change)
        change = add_change(&world->deferred, record, schema);
    change->present = present;
    if (!present)
        return;

    rp_table *table = rp_world_writable_table(world, record->location.archetype);
    const uint32_t first = rp_table_find(table, schema);
    if (!first)
        fill_cells(change, NULL);
    for (uint32_t i = 0; first && i < schema->field_count; i++)
        rp_column_set(&table->columns[first + i], record->location.row,
                      schema->fields[i].initial);
}

void rp_deferred_copy(rp_world *copy, const rp_deferred *deferred) {
    for (size_t i = 0; i < deferred->count; i++) {
        const rp_deferred_record *from = &deferred->records[i];
        rp_deferred_record *to = add_record(&copy->deferred, from->entity, from->location);
        to->dead = from->dead;
        to->revivable = from->revivable;
        for (uint32_t j = 0; j < from->change_count; j++) {
            rp_deferred_change *change =
                add_change(&copy->deferred, to, from->changes[j].schema);
            change->present = from->changes[j].present;
            if (from->changes[j].cells)
                fill_cells(change, from->changes[j].cells);
        }
    }
}

void rp_world_remove_row(rp_world *world, rp_location location) {
    rp_table *table = rp_world_writable_table(world, location.archetype);
    rp_table_remove(table, location.row);
    if (rp_table_rows(table) == 0) {
        rp_table_release(table);
        world->tables[location.archetype] = NULL;
    } else if (location.row < rp_table_rows(table)) {
        const rp_entity moved =
            rp_column_get(&table->columns[RP_ENTITY_COLUMN], location.row).entity &
            ~RP_TOMBSTONE;
        rp_lookup where;
        rp_deferred_locate(world, moved, &where);
        if (where.record)
            where.record->location = location;
        else
            rp_entity_index_move(&world->entity_index, moved, location);
    }
}

void rp_world_release_id(rp_world *world, rp_entity entity, bool revivable) {
    if (revivable)
        rp_entity_index_reserve(&world->entity_index, entity);
    else
        rp_entity_index_recycle(&world->entity_index, entity, (entity >> 32) + 1);
}

uint32_t rp_deferred_schemas(const rp_world *world, rp_lookup where,
                             const rp_schema **schemas) {
    const rp_table *table = world->tables[where.location.archetype];
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->schema_count; i++) {
        const rp_deferred_change *change =
            rp_deferred_change_to(where.record, table->schemas[i]);
        if (!change || change->present)
            schemas[count++] = table->schemas[i];
    }
    for (uint32_t i = 0; where.record && i < where.record->change_count; i++)
        if (where.record->changes[i].present && where.record->changes[i].cells)
            schemas[count++] = where.record->changes[i].schema;
    return count;
}

void rp_world_move_row(rp_world *world, rp_entity entity, rp_lookup where,
                       const rp_schema *const *schemas, uint32_t count) {
    const uint32_t archetype = rp_store_archetype(world->store, schemas, count);
    if (archetype == where.location.archetype) {
        rp_entity_index_move(&world->entity_index, entity, where.location);
        return;
    }
    const rp_table *from = world->tables[where.location.archetype];
    rp_table *to = rp_world_table_for(world, archetype, schemas, count);
    rp_entity_index_move(&world->entity_index, entity,
                         (rp_location){archetype, rp_table_rows(to)});
    rp_column_push(&to->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = entity});
    rp_column *column = &to->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < count; i++) {
        const rp_schema *schema = to->schemas[i];
        const uint32_t first = rp_table_find(from, schema);
        const rp_deferred_change *change = rp_deferred_change_to(where.record, schema);
        for (uint32_t j = 0; j < schema->field_count; j++)
            rp_column_push(column++, first    ? rp_column_get(&from->columns[first + j],
                                                              where.location.row)
                                     : change ? change->cells[j]
                                              : schema->fields[j].initial);
    }
    rp_world_remove_row(world, where.location);
}

/* Moves RECORD's entity to the table of the components that it has now. */
static void move_to_new_table(rp_world *world, rp_deferred_record *record) {
    const rp_lookup where = {record->location, record};
    const rp_schema *schemas[RP_MAX_COMPONENTS];
    rp_world_move_row(world, record->entity, where, schemas,
                      rp_deferred_schemas(world, where, schemas));
}

void rp_deferred_flush(rp_world *world) {
    for (size_t i = 0; i < world->deferred.count; i++) {
        rp_deferred_record *record = &world->deferred.records[i];
        if (record->dead) {
            rp_world_remove_row(world, record->location);
            rp_world_release_id(world, record->entity, record->revivable);
        } else {
            move_to_new_table(world, record);
        }
        for (uint32_t j = 0; j < record->change_count; j++)
            clear_cells(&record->changes[j]);
        free(record->changes);
    }
    free(world->deferred.schemas);
    world->deferred =
        (rp_deferred){world->deferred.records, .capacity = world->deferred.capacity};
}
