#include "world/entity.h"

#include "world/dependents.h"
#include "world/flush.h"

#include <stdlib.h>

static inline bool locate_living(const rp_world *world, rp_entity entity,
                                 rp_lookup *where) {
    return rp_deferred_locate(world, entity, where) &&
           !(where->record && where->record->dead);
}

static rp_table *table_for(rp_world *world, const rp_spawn_layout *layout) {
    return rp_world_table_for(world, layout->archetype, layout->schemas,
                              layout->schema_count);
}

static rp_location add_row(rp_world *world, rp_entity entity,
                           const rp_spawn_layout *layout) {
    rp_table *table = table_for(world, layout);
    rp_column_push(&table->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = entity});
    for (uint32_t i = 0; i < layout->field_count; i++)
        rp_column_push(&table->columns[RP_FIRST_FIELD_COLUMN + i], layout->fields[i].cell);
    return (rp_location){layout->archetype, rp_table_rows(table) - 1};
}

static void index_owners(rp_world *world, rp_entity entity, const rp_spawn_layout *layout) {
    for (uint32_t i = 0; layout->has_owners && i < layout->field_count; i++)
        if (rp_field_is_owning(layout->fields[i].id))
            rp_dependents_add(world, layout->fields[i].cell.entity, entity);
}

void rp_spawn(rp_world *world, rp_entity entity, const rp_spawn_layout *layout) {
    rp_entity_index_put(&world->entity_index, entity, add_row(world, entity, layout));
    rp_entity_index_set_origin(&world->entity_index, entity, layout->origin);
    index_owners(world, entity, layout);
}

rp_entity rp_spawn_next(rp_world *world, const rp_spawn_layout *layout) {
    const rp_entity entity = rp_entity_index_next(world->entity_index);
    rp_entity_index_put_next(&world->entity_index, add_row(world, entity, layout),
                             layout->origin);
    index_owners(world, entity, layout);
    return entity;
}

void rp_spawn_many(rp_world *world, const rp_spawn_layout *layout, uint32_t count,
                   rp_entity *made) {
    if (count == 0)
        return;
    rp_table *table = table_for(world, layout);
    for (uint32_t i = 0; i < count; i++) {
        made[i] = rp_entity_index_next(world->entity_index);
        rp_entity_index_put_next(&world->entity_index,
                                 (rp_location){layout->archetype, rp_table_rows(table)},
                                 layout->origin);
        rp_column_push(&table->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = made[i]});
    }
    for (uint32_t i = 0; i < layout->field_count; i++)
        rp_column_fill(&table->columns[RP_FIRST_FIELD_COLUMN + i], layout->fields[i].cell,
                       count);
    for (uint32_t i = 0; layout->has_owners && i < count; i++)
        index_owners(world, made[i], layout);
}

static inline void set_tombstone(rp_world *world, rp_deferred_record *record, bool dead) {
    record->dead = dead;
    rp_table *table = rp_world_writable_table(world, record->location.archetype);
    *RP_WRITABLE_CELL(rp_entity, &table->columns[RP_ENTITY_COLUMN], record->location.row) =
        record->entity | (dead ? RP_TOMBSTONE : 0);
}

/* Returns whether ENTITY was alive. */
static inline bool despawn_one(rp_world *world, rp_entity entity, bool revivable) {
    rp_lookup where;
    if (!locate_living(world, entity, &where))
        return false;
    rp_deferred_record *record = rp_deferred_record_for(world, entity, where);
    record->revivable = revivable;
    set_tombstone(world, record, true);
    if (!world->open_queries)
        rp_flush(world);
    return true;
}

static void despawn_dependents(rp_world *world, rp_entity owner, bool revivable) {
    rp_entity_list doomed = {0};
    rp_dependents_find(world, owner, NULL, &doomed);
    for (size_t i = 0; i < doomed.count; i++)
        if (despawn_one(world, doomed.items[i], revivable))
            rp_dependents_find(world, doomed.items[i], NULL, &doomed);
    free(doomed.items);
}

void rp_despawn(rp_world *world, rp_entity entity, bool revivable) {
    if (despawn_one(world, entity, revivable) &&
        rp_dependents_may_have(world->dependents, entity))
        despawn_dependents(world, entity, revivable);
}

void rp_list_dependents(rp_world *world, rp_entity owner, const rp_schema *schema,
                        rp_entity_list *list) {
    rp_dependents_find(world, owner, schema, list);
}

bool rp_cancel_despawn(rp_world *world, rp_entity entity) {
    rp_lookup where;
    if (!rp_deferred_locate(world, entity, &where) || !where.record || !where.record->dead)
        return false;
    set_tombstone(world, where.record, false);
    return true;
}

rp_location rp_row_of(const rp_world *world, rp_entity entity) {
    rp_lookup where;
    rp_deferred_locate(world, entity, &where);
    return where.location;
}

bool rp_alive(const rp_world *world, rp_entity entity) {
    rp_lookup where;
    return locate_living(world, entity, &where);
}

static inline bool has_at(const rp_world *world, rp_lookup where, const rp_schema *schema) {
    const rp_deferred_change *change =
        rp_deferred_change_to(&world->deferred, where.record, schema);
    return change ? change->present
                  : rp_table_find(world->tables[where.location.archetype], schema) != 0;
}

bool rp_has(const rp_world *world, rp_entity entity, const rp_schema *schema) {
    rp_lookup where;
    return locate_living(world, entity, &where) && has_at(world, where, schema);
}

uint32_t rp_components(const rp_world *world, rp_entity entity, const rp_schema **schemas) {
    rp_lookup where;
    return locate_living(world, entity, &where) ? rp_deferred_schemas(world, where, schemas)
                                                : 0;
}

/* Whether the entity at WHERE would have too many components with the COUNT SCHEMAS. */
static bool would_overflow(const rp_world *world, rp_lookup where,
                           const rp_schema *const *schemas, uint32_t count) {
    if (!where.record &&
        world->tables[where.location.archetype]->schema_count + count <= RP_MAX_COMPONENTS)
        return false;
    const rp_schema *present[RP_MAX_COMPONENTS];
    uint32_t total = rp_deferred_schemas(world, where, present);
    for (uint32_t i = 0; i < count; i++)
        total += !has_at(world, where, schemas[i]);
    return total > RP_MAX_COMPONENTS;
}

static rp_status change_all(rp_world *world, rp_entity entity,
                            const rp_schema *const *schemas, uint32_t count, bool present) {
    rp_lookup where;
    if (!locate_living(world, entity, &where))
        return RP_DEAD;
    if (present && would_overflow(world, where, schemas, count))
        return RP_TOO_MANY_COMPONENTS;
    for (uint32_t i = 0; i < count; i++)
        if (has_at(world, where, schemas[i]) != present) {
            where.record = rp_deferred_record_for(world, entity, where);
            rp_deferred_set_component(world, where.record, schemas[i], present);
        }
    if (!world->open_queries)
        rp_flush(world);
    return RP_OK;
}

rp_status rp_attach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count) {
    return change_all(world, entity, schemas, count, true);
}

rp_status rp_attach_layout(rp_world *world, rp_entity entity,
                           const rp_spawn_layout *layout) {
    const rp_status status =
        rp_attach(world, entity, layout->schemas, layout->schema_count);
    for (uint32_t i = 0; status == RP_OK && i < layout->field_count; i++)
        if (layout->fields[i].given)
            rp_set(world, entity, layout->fields[i].id, RP_PRESENT, layout->fields[i].cell);
    return status;
}

rp_status rp_detach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count) {
    return change_all(world, entity, schemas, count, false);
}

/* Where a field's value is: in a deferred change, or else in a table. */
typedef struct {
    rp_cell *deferred_cell;
    rp_location location;
    uint32_t column;
} field_site;

static rp_status find_site(const rp_world *world, rp_entity entity, rp_field_id field,
                           rp_visibility visibility, field_site *found) {
    rp_lookup where = {.location = {field.schema->archetype, 0}};
    if (!field.schema->resource &&
        !(visibility == RP_INCLUDING_REMOVED ? rp_deferred_locate(world, entity, &where)
                                             : locate_living(world, entity, &where)))
        return RP_DEAD;

    const rp_deferred_change *change =
        rp_deferred_change_to(&world->deferred, where.record, field.schema);
    if (change && !change->present && visibility != RP_INCLUDING_REMOVED)
        return RP_MISSING_COMPONENT;
    if (change && change->cells) {
        *found = (field_site){.deferred_cell = rp_deferred_cells(&world->deferred, change) +
                                               field.index};
        return RP_OK;
    }
    const rp_table *table = rp_world_table(world, where.location.archetype);
    const uint32_t first = table ? rp_table_find(table, field.schema) : 0;
    *found = (field_site){.location = where.location, .column = first + field.index};
    return first ? RP_OK : RP_MISSING_COMPONENT;
}

static const rp_column *column_at(const rp_world *world, field_site at) {
    return &world->tables[at.location.archetype]->columns[at.column];
}

rp_status rp_get(const rp_world *world, rp_entity entity, rp_field_id field,
                 rp_visibility visibility, rp_cell *cell) {
    field_site at;
    const rp_status status = find_site(world, entity, field, visibility, &at);
    if (status != RP_OK)
        return status;
    *cell = at.deferred_cell ? *at.deferred_cell
                             : rp_column_get(column_at(world, at), at.location.row);
    return RP_OK;
}

rp_status rp_set(rp_world *world, rp_entity entity, rp_field_id field,
                 rp_visibility visibility, rp_cell cell) {
    field_site at;
    const rp_status status = find_site(world, entity, field, visibility, &at);
    if (status != RP_OK)
        return status;
    if (at.deferred_cell) {
        if (rp_type_is_atom(rp_field_type(field))) {
            rp_atom_retain(cell.atom);
            rp_atom_release(at.deferred_cell->atom);
        }
        *at.deferred_cell = cell;
    } else {
        rp_table *table = rp_world_writable_table(world, at.location.archetype);
        rp_column_set(&table->columns[at.column], at.location.row, cell);
    }
    if (rp_field_is_owning(field))
        rp_dependents_add(world, cell.entity, entity);
    return RP_OK;
}

rp_status rp_get_fields(const rp_world *world, rp_entity entity, rp_field_id first,
                        uint32_t count, rp_cell *cells) {
    field_site at;
    const rp_status status = find_site(world, entity, first, RP_PRESENT, &at);
    for (uint32_t i = 0; status == RP_OK && i < count; i++)
        cells[i] = at.deferred_cell
                       ? at.deferred_cell[i]
                       : rp_column_get(column_at(world, at) + i, at.location.row);
    return status;
}

rp_status rp_set_fields(rp_world *world, rp_entity entity, rp_field_id first,
                        uint32_t count, const rp_cell *cells) {
    field_site at;
    const rp_status status = find_site(world, entity, first, RP_PRESENT, &at);
    if (status != RP_OK)
        return status;
    if (at.deferred_cell) {
        memcpy(at.deferred_cell, cells, count * sizeof *cells);
        return RP_OK;
    }
    rp_table *table = rp_world_writable_table(world, at.location.archetype);
    for (uint32_t i = 0; i < count; i++)
        rp_column_set(&table->columns[at.column + i], at.location.row, cells[i]);
    return RP_OK;
}

static rp_entity owner_of(const rp_world *world, rp_entity entity, rp_field_id field) {
    rp_cell owner = {0};
    rp_get(world, entity, field, RP_PRESENT, &owner);
    return owner.entity;
}

/* This climbs from OWNER, and a cycle must be as long as the climb. So it also counts what
 * ENTITY owns, and stops when that runs out: it costs the smaller of the two. */
bool rp_would_own_itself(rp_world *world, rp_entity entity, rp_field_id field,
                         rp_entity owner) {
    rp_entity_list owned = {0};
    rp_entity_list_add(&owned, entity);
    for (size_t i = 0; owner && owner != entity && i < owned.count; i++) {
        owner = owner_of(world, owner, field);
        if (i == 0 || owned.items[i] != entity) /* as in a damaged recording's cycle */
            rp_dependents_find(world, owned.items[i], field.schema, &owned);
    }
    free(owned.items);
    return owner == entity;
}
