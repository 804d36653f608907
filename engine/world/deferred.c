#include "world/deferred.h"

#include <stdlib.h>
#include <string.h>

bool rp_deferred_involves(const rp_deferred *deferred, const rp_schema *schema) {
    for (size_t i = 0; i < deferred->schema_count; i++)
        if (deferred->schemas[i] == schema)
            return true;
    return false;
}

static rp_deferred_change *add_change(rp_deferred *deferred, rp_deferred_record *record,
                                      const rp_schema *schema) {
    if (!rp_deferred_involves(deferred, schema)) {
        deferred->schemas = rp_reserve(deferred->schemas, &deferred->schema_capacity,
                                       deferred->schema_count + 1, sizeof(rp_schema *));
        deferred->schemas[deferred->schema_count++] = schema;
    }
    deferred->changed += !record->changes;
    deferred->changes = rp_reserve(deferred->changes, &deferred->change_capacity,
                                   deferred->change_count + 1, sizeof(rp_deferred_change));
    uint32_t *link = &record->changes;
    while (*link)
        link = &rp_deferred_change_at(deferred, *link)->next;
    *link = (uint32_t)++deferred->change_count;
    rp_deferred_change *change = rp_deferred_change_at(deferred, *link);
    *change = (rp_deferred_change){.schema = schema};
    return change;
}

static void give_initial_cells(rp_deferred *deferred, rp_deferred_change *change) {
    const rp_schema *schema = change->schema;
    const bool fresh = !change->cells;
    if (fresh) {
        change->cells = (uint32_t)deferred->cell_count + 1;
        deferred->cell_count += schema->field_count;
        deferred->cells = rp_reserve(deferred->cells, &deferred->cell_capacity,
                                     deferred->cell_count + 1, sizeof(rp_cell));
    }
    rp_cell *cells = rp_deferred_cells(deferred, change);
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (rp_type_is_atom(schema->fields[i].type)) {
            rp_atom_retain(schema->fields[i].initial.atom);
            rp_atom_release(fresh ? NULL : cells[i].atom);
        }
        cells[i] = schema->fields[i].initial;
    }
}

void rp_deferred_set_component(rp_world *world, rp_deferred_record *record,
                               const rp_schema *schema, bool present) {
    rp_deferred_change *change = rp_deferred_change_to(&world->deferred, record, schema);
    if (!change)
        change = add_change(&world->deferred, record, schema);
    change->present = present;
    if (!present)
        return;
    const uint32_t first = rp_table_find(world->tables[record->location.archetype], schema);
    if (!first) {
        give_initial_cells(&world->deferred, change);
        return;
    }
    rp_table *table = rp_world_writable_table(world, record->location.archetype);
    for (uint32_t i = 0; i < schema->field_count; i++)
        rp_column_set(&table->columns[first + i], record->location.row,
                      schema->fields[i].initial);
}

uint32_t rp_deferred_schemas(const rp_world *world, rp_lookup where,
                             const rp_schema **schemas) {
    const rp_deferred *deferred = &world->deferred;
    const rp_table *table = world->tables[where.location.archetype];
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->schema_count; i++) {
        const rp_deferred_change *change =
            rp_deferred_change_to(deferred, where.record, table->schemas[i]);
        if (!change || change->present)
            schemas[count++] = table->schemas[i];
    }
    for (const rp_deferred_change *change =
             rp_deferred_change_at(deferred, where.record ? where.record->changes : 0);
         change; change = rp_deferred_change_at(deferred, change->next))
        if (change->present && change->cells)
            schemas[count++] = change->schema;
    return count;
}

/* Adds STEP to the reference count of each atom in DEFERRED's cells. */
static void count_atoms(const rp_deferred *deferred, int step) {
    for (size_t i = 0; deferred->cell_count && i < deferred->change_count; i++) {
        const rp_deferred_change *change = &deferred->changes[i];
        for (uint32_t j = 0; change->cells && j < change->schema->field_count; j++) {
            const rp_cell cell = rp_deferred_cells(deferred, change)[j];
            if (rp_type_is_atom(change->schema->fields[j].type) && cell.atom)
                *rp_atom_references(cell.atom) += step;
        }
    }
}

static void *duplicate(const void *items, size_t count, size_t size) {
    return items ? memcpy(rp_resize(NULL, count + 1, size), items, count * size) : NULL;
}

rp_deferred rp_deferred_copy(const rp_deferred *deferred) {
    if (!deferred->count)
        return (rp_deferred){0};
    count_atoms(deferred, 1);
    return (rp_deferred){
        .records =
            duplicate(deferred->records, deferred->count, sizeof(rp_deferred_record)),
        .count = deferred->count,
        .changes = duplicate(deferred->changes, deferred->change_count,
                             sizeof(rp_deferred_change)),
        .change_count = deferred->change_count,
        .cells = duplicate(deferred->cells, deferred->cell_count, sizeof(rp_cell)),
        .cell_count = deferred->cell_count,
        .schemas =
            duplicate(deferred->schemas, deferred->schema_count, sizeof(rp_schema *)),
        .schema_count = deferred->schema_count,
        .changed = deferred->changed};
}

void rp_deferred_clear(rp_deferred *deferred) {
    count_atoms(deferred, -1);
    deferred->count = deferred->change_count = deferred->cell_count = 0;
    deferred->schema_count = deferred->changed = 0;
}

void rp_deferred_free(rp_deferred *deferred) {
    rp_deferred_clear(deferred);
    free(deferred->records);
    free(deferred->changes);
    free(deferred->cells);
    free((void *)deferred->schemas);
    *deferred = (rp_deferred){0};
}
