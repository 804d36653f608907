#include "world/migrate.h"

#include "world/deferred.h"
#include "world/dependents.h"
#include "world/entity.h"
#include "world/query.h"

#include <stdlib.h>

/* The version of SCHEMA's component that TABLE has, or NULL. */
static const rp_schema *version_in(const rp_table *table, const rp_schema *schema) {
    for (uint32_t i = 0; table && i < table->schema_count; i++)
        if (table->schemas[i]->id == schema->id)
            return table->schemas[i];
    return NULL;
}

/* The version after OLD on the way to GOAL, or GOAL if it does not descend from OLD. */
static const rp_schema *next_version(const rp_schema *old, const rp_schema *goal) {
    const rp_schema *next = goal;
    while (next && next->previous != old)
        next = next->previous;
    return next ? next : goal;
}

static const rp_field *field_named(const rp_schema *schema, const rp_atom *name) {
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].name == name)
            return &schema->fields[i];
    return NULL;
}

/* The field of OLD whose values FIELD inherits, or NULL. A renaming happens once,
 * however long it stays in the definition. */
static const rp_field *source_of(const rp_field *field, const rp_schema *old) {
    const rp_field *namesake = field_named(old, field->name);
    const rp_field *former = field_named(old, field->was);
    return former && !(namesake && namesake->was == field->was) ? former : namesake;
}

typedef struct {
    rp_converter *convert;
    rp_conversion_loss loss;
} migration;

static rp_column migrate_column(migration *work, const rp_table *table,
                                const rp_schema *old, const rp_field *field) {
    const rp_field *source = source_of(field, old);
    const rp_column *entities = &table->columns[RP_ENTITY_COLUMN];
    const rp_column *from =
        source ? &table->columns[rp_table_find(table, old) + (source - old->fields)] : NULL;
    if (from && from->type == field->type)
        return rp_column_share(from);

    rp_column column = rp_column_empty(entities->heap, field->type);
    for (uint32_t row = 0; row < entities->length; row++) {
        const rp_cell before = from ? rp_column_get(from, row) : field->initial;
        rp_cell cell = before;
        if (from && !work->convert(&cell, from->type, field) && !work->loss.field)
            work->loss = (rp_conversion_loss){field, rp_column_get(entities, row).entity,
                                              from->type, before};
        rp_column_push(&column, cell);
    }
    return column;
}

static rp_table *migrate_table(migration *work, const rp_table *table, const rp_schema *old,
                               const rp_schema *next) {
    const rp_schema *schemas[RP_MAX_COMPONENTS] = {0};
    const uint32_t count = table->schema_count;
    for (uint32_t i = 0; i < count; i++)
        schemas[i] = table->schemas[i] == old ? next : table->schemas[i];

    rp_table *result = rp_table_new(table->columns[0].heap, schemas, count);
    for (uint32_t i = 0; i < RP_FIRST_FIELD_COLUMN; i++)
        result->columns[i] = rp_column_share(&table->columns[i]);
    rp_column *column = &result->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = rp_table_find(table, schemas[i]);
        for (uint32_t j = 0; j < schemas[i]->field_count; j++)
            *column++ = first ? rp_column_share(&table->columns[first + j])
                              : migrate_column(work, table, old, &next->fields[j]);
    }
    return result;
}

static bool has_owning_field(const rp_schema *schema) {
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (schema->fields[i].owning)
            return true;
    return false;
}

rp_conversion_loss rp_migrate(rp_world *world, const rp_schema *schema,
                              rp_converter *convert) {
    migration work = {.convert = convert};
    const uint32_t first = schema->resource ? schema->archetype : 0;
    const uint32_t end = schema->resource ? first + 1 : world->table_count;
    bool changed = false;
    for (uint32_t i = first; i < end; i++) {
        const rp_schema *old;
        while ((old = version_in(rp_world_table(world, i), schema)) && old != schema) {
            rp_table *table = world->tables[i];
            world->tables[i] = migrate_table(&work, table, old, next_version(old, schema));
            rp_table_release(table);
            changed = true;
        }
    }
    if (changed && has_owning_field(schema))
        rp_dependents_rebuild(world);
    if (schema->resource && !rp_world_table(world, schema->archetype))
        rp_table_add(rp_world_table_for(world, schema->archetype, &schema, 1), 0);
    return work.loss;
}

void rp_remove_component(rp_world *world, const rp_schema *schema) {
    if (schema->resource) {
        if (rp_world_table(world, schema->archetype)) {
            rp_table_release(world->tables[schema->archetype]);
            world->tables[schema->archetype] = NULL;
        }
        return;
    }
    size_t count;
    rp_entity *entities =
        rp_query_list(world, &(rp_query){.with = {schema}, .with_count = 1}, &count);
    for (size_t i = 0; i < count; i++) {
        rp_lookup where;
        rp_deferred_locate(world, entities[i], &where);
        const rp_schema *version =
            version_in(world->tables[where.location.archetype], schema);
        rp_detach(world, entities[i], &version, 1);
    }
    free(entities);
}
