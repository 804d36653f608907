/* Changes of structure that wait for the outermost query to end. See private.h. */
#include "world/memory.h"
#include "world/private.h"

#include <stdlib.h>
#include <string.h>

bool rp_backlog_locate(const rp_world *world, rp_entity entity, rp_whereabouts *where) {
    where->record = NULL;
    if (!rp_directory_find(world->directory, entity, &where->place))
        return false;
    if (where->place.archetype == RP_BACKLOGGED) {
        where->record = &world->backlog.records[where->place.row];
        where->place = where->record->place;
    }
    return true;
}

static rp_record *add_record(rp_backlog *backlog, rp_entity entity, rp_place place) {
    backlog->records = rp_reserve(backlog->records, &backlog->capacity, backlog->count + 1,
                                  sizeof(rp_record));
    rp_record *record = &backlog->records[backlog->count++];
    *record = (rp_record){.entity = entity, .place = place};
    return record;
}

rp_record *rp_backlog_record(rp_world *world, rp_entity entity) {
    rp_whereabouts where;
    rp_backlog_locate(world, entity, &where);
    if (where.record)
        return where.record;
    const rp_place forward = {RP_BACKLOGGED, (uint32_t)world->backlog.count};
    rp_directory_move(&world->directory, entity, forward);
    return add_record(&world->backlog, entity, where.place);
}

rp_change *rp_backlog_change(const rp_record *record, const rp_schema *schema) {
    for (uint32_t i = 0; record && i < record->change_count; i++)
        if (record->changes[i].schema == schema)
            return &record->changes[i];
    return NULL;
}

bool rp_backlog_involves(const rp_backlog *backlog, const rp_schema *schema) {
    for (size_t i = 0; i < backlog->schema_count; i++)
        if (backlog->schemas[i] == schema)
            return true;
    return false;
}

static rp_change *add_change(rp_backlog *backlog, rp_record *record,
                             const rp_schema *schema) {
    if (!rp_backlog_involves(backlog, schema)) {
        backlog->schemas =
            rp_resize(backlog->schemas, backlog->schema_count + 1, sizeof(rp_schema *));
        backlog->schemas[backlog->schema_count++] = schema;
    }
    backlog->changed += record->change_count == 0;
    record->changes =
        rp_resize(record->changes, record->change_count + 1, sizeof(rp_change));
    rp_change *change = &record->changes[record->change_count++];
    *change = (rp_change){.schema = schema};
    return change;
}

static void clear_cells(rp_change *change) {
    for (uint32_t i = 0; change->cells && i < change->schema->field_count; i++)
        if (rp_type_is_atom(change->schema->fields[i].type))
            rp_atom_drop(change->cells[i].atom);
    free(change->cells);
    change->cells = NULL;
}

/* Gives CHANGE a copy of CELLS, or initial values if CELLS is NULL. */
static void fill_cells(rp_change *change, const rp_cell *cells) {
    const rp_schema *schema = change->schema;
    clear_cells(change);
    change->cells = rp_allocate(schema->field_count, sizeof(rp_cell));
    for (uint32_t i = 0; i < schema->field_count; i++) {
        change->cells[i] = cells ? cells[i] : schema->fields[i].initial;
        if (rp_type_is_atom(schema->fields[i].type))
            rp_atom_hold(change->cells[i].atom);
    }
}

void rp_backlog_note(rp_world *world, rp_record *record, const rp_schema *schema,
                     bool present) {
    rp_change *change = rp_backlog_change(record, schema);
    if (!change)
        change = add_change(&world->backlog, record, schema);
    change->present = present;
    if (!present)
        return;

    rp_table *table = rp_world_own_table(world, record->place.archetype);
    const uint32_t first = rp_table_find(table, schema);
    if (!first)
        fill_cells(change, NULL);
    for (uint32_t i = 0; first && i < schema->field_count; i++)
        rp_column_set(&table->columns[first + i], record->place.row,
                      schema->fields[i].initial);
}

void rp_backlog_copy(rp_world *copy, const rp_backlog *backlog) {
    for (size_t i = 0; i < backlog->count; i++) {
        const rp_record *from = &backlog->records[i];
        rp_record *to = add_record(&copy->backlog, from->entity, from->place);
        to->dead = from->dead;
        to->revivable = from->revivable;
        for (uint32_t j = 0; j < from->change_count; j++) {
            rp_change *change = add_change(&copy->backlog, to, from->changes[j].schema);
            change->present = from->changes[j].present;
            if (from->changes[j].cells)
                fill_cells(change, from->changes[j].cells);
        }
    }
}

void rp_world_remove_row(rp_world *world, rp_place place) {
    rp_table *table = rp_world_own_table(world, place.archetype);
    rp_table_remove(table, place.row);
    if (rp_table_rows(table) == 0) {
        rp_table_drop(table);
        world->tables[place.archetype] = NULL;
    } else if (place.row < rp_table_rows(table)) {
        const rp_entity moved =
            rp_column_get(&table->columns[RP_ENTITY_COLUMN], place.row).entity &
            ~RP_TOMBSTONE;
        rp_whereabouts where;
        rp_backlog_locate(world, moved, &where);
        if (where.record)
            where.record->place = place;
        else
            rp_directory_move(&world->directory, moved, place);
    }
}

void rp_world_release_id(rp_world *world, rp_entity entity, bool revivable) {
    if (revivable)
        rp_directory_reserve(&world->directory, entity);
    else
        rp_directory_free(&world->directory, entity, (entity >> 32) + 1);
}

uint32_t rp_backlog_schemas(const rp_world *world, rp_whereabouts where,
                            const rp_schema **schemas) {
    const rp_table *table = world->tables[where.place.archetype];
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->schema_count; i++) {
        const rp_change *change = rp_backlog_change(where.record, table->schemas[i]);
        if (!change || change->present)
            schemas[count++] = table->schemas[i];
    }
    for (uint32_t i = 0; where.record && i < where.record->change_count; i++)
        if (where.record->changes[i].present && where.record->changes[i].cells)
            schemas[count++] = where.record->changes[i].schema;
    return count;
}

void rp_world_move_row(rp_world *world, rp_entity entity, rp_whereabouts where,
                       const rp_schema *const *schemas, uint32_t count) {
    const uint32_t archetype = rp_store_archetype(world->store, schemas, count);
    if (archetype == where.place.archetype) {
        rp_directory_move(&world->directory, entity, where.place);
        return;
    }
    const rp_table *from = world->tables[where.place.archetype];
    rp_table *to = rp_world_table_for(world, archetype, schemas, count);
    rp_directory_move(&world->directory, entity, (rp_place){archetype, rp_table_rows(to)});
    rp_column_push(&to->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = entity});
    rp_column *column = &to->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < count; i++) {
        const rp_schema *schema = to->schemas[i];
        const uint32_t first = rp_table_find(from, schema);
        const rp_change *change = rp_backlog_change(where.record, schema);
        for (uint32_t j = 0; j < schema->field_count; j++)
            rp_column_push(column++,
                           first ? rp_column_get(&from->columns[first + j], where.place.row)
                           : change ? change->cells[j]
                                    : schema->fields[j].initial);
    }
    rp_world_remove_row(world, where.place);
}

/* Moves RECORD's entity to the table of the components that it has now. */
static void rehouse(rp_world *world, rp_record *record) {
    const rp_whereabouts where = {record->place, record};
    const rp_schema *schemas[RP_MOST_COMPONENTS];
    rp_world_move_row(world, record->entity, where, schemas,
                      rp_backlog_schemas(world, where, schemas));
}

void rp_backlog_settle(rp_world *world) {
    for (size_t i = 0; i < world->backlog.count; i++) {
        rp_record *record = &world->backlog.records[i];
        if (record->dead) {
            rp_world_remove_row(world, record->place);
            rp_world_release_id(world, record->entity, record->revivable);
        } else {
            rehouse(world, record);
        }
        for (uint32_t j = 0; j < record->change_count; j++)
            clear_cells(&record->changes[j]);
        free(record->changes);
    }
    free(world->backlog.schemas);
    world->backlog =
        (rp_backlog){world->backlog.records, .capacity = world->backlog.capacity};
}
