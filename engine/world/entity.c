#include "world/entity.h"

#include "world/private.h"
#include "world/query.h"

static bool locate_living(const rp_world *world, rp_entity entity, rp_whereabouts *where) {
    return rp_backlog_locate(world, entity, where) &&
           !(where->record && where->record->dead);
}

static rp_table *table_for(rp_world *world, const rp_mould *mould) {
    return rp_world_table_for(world, mould->archetype, mould->schemas, mould->schema_count);
}

static rp_place add_row(rp_world *world, rp_entity entity, const rp_mould *mould) {
    rp_table *table = table_for(world, mould);
    rp_column_push(&table->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = entity});
    for (uint32_t i = 0; i < mould->slot_count; i++)
        rp_column_push(&table->columns[RP_FIRST_FIELD_COLUMN + i], mould->slots[i].cell);
    return (rp_place){mould->archetype, rp_table_rows(table) - 1};
}

void rp_spawn(rp_world *world, rp_entity entity, const rp_mould *mould) {
    rp_directory_put(&world->directory, entity, add_row(world, entity, mould));
    rp_directory_set_origin(&world->directory, entity, mould->origin);
}

rp_entity rp_spawn_next(rp_world *world, const rp_mould *mould) {
    const rp_entity entity = rp_directory_next(world->directory);
    rp_directory_take(&world->directory, add_row(world, entity, mould), mould->origin);
    return entity;
}

void rp_spawn_many(rp_world *world, const rp_mould *mould, uint32_t count,
                   rp_entity *made) {
    if (count == 0)
        return;
    rp_table *table = table_for(world, mould);
    for (uint32_t i = 0; i < count; i++) {
        made[i] = rp_directory_next(world->directory);
        rp_directory_take(&world->directory,
                          (rp_place){mould->archetype, rp_table_rows(table)},
                          mould->origin);
        rp_column_push(&table->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = made[i]});
    }
    for (uint32_t i = 0; i < mould->slot_count; i++)
        rp_column_fill(&table->columns[RP_FIRST_FIELD_COLUMN + i], mould->slots[i].cell,
                       count);
}

static void mark(rp_world *world, rp_record *record, bool dead) {
    record->dead = dead;
    rp_table *table = rp_world_own_table(world, record->place.archetype);
    rp_column_set(&table->columns[RP_ENTITY_COLUMN], record->place.row,
                  (rp_cell){.entity = record->entity | (dead ? RP_TOMBSTONE : 0)});
}

void rp_despawn(rp_world *world, rp_entity entity, bool revivable) {
    rp_whereabouts where;
    if (!locate_living(world, entity, &where))
        return;
    if (rp_query_is_open(world)) {
        rp_record *record = rp_backlog_record(world, entity);
        record->revivable = revivable;
        mark(world, record, true);
    } else {
        rp_world_remove_row(world, where.place);
        rp_world_release_id(world, entity, revivable);
    }
}

bool rp_reprieve(rp_world *world, rp_entity entity) {
    rp_whereabouts where;
    if (!rp_backlog_locate(world, entity, &where) || !where.record || !where.record->dead)
        return false;
    mark(world, where.record, false);
    return true;
}

bool rp_alive(const rp_world *world, rp_entity entity) {
    rp_whereabouts where;
    return locate_living(world, entity, &where);
}

bool rp_has(const rp_world *world, rp_entity entity, const rp_schema *schema) {
    rp_whereabouts where;
    if (!locate_living(world, entity, &where))
        return false;
    const rp_change *change = rp_backlog_change(where.record, schema);
    return change ? change->present
                  : rp_table_find(world->tables[where.place.archetype], schema) != 0;
}

uint32_t rp_components(const rp_world *world, rp_entity entity, const rp_schema **schemas) {
    rp_whereabouts where;
    return locate_living(world, entity, &where) ? rp_backlog_schemas(world, where, schemas)
                                                : 0;
}

static uint32_t place_among(const rp_schema *const *schemas, uint32_t count,
                            const rp_schema *schema) {
    uint32_t place = 0;
    while (place < count && schemas[place] != schema)
        place++;
    return place;
}

static rp_status change_all(rp_world *world, rp_entity entity,
                            const rp_schema *const *schemas, uint32_t count, bool present) {
    rp_whereabouts where;
    if (!locate_living(world, entity, &where))
        return RP_DEAD;
    const rp_schema *after[RP_MOST_COMPONENTS], *changed[RP_MOST_COMPONENTS];
    uint32_t total = rp_backlog_schemas(world, where, after), changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = place_among(after, total, schemas[i]);
        if ((place < total) == present)
            continue;
        if (present && total == RP_MOST_COMPONENTS)
            return RP_FULL;
        changed[changes++] = schemas[i];
        if (present)
            after[total++] = schemas[i];
        else
            after[place] = after[--total];
    }
    if (rp_query_is_open(world))
        for (uint32_t i = 0; i < changes; i++)
            rp_backlog_note(world, rp_backlog_record(world, entity), changed[i], present);
    else if (changes)
        rp_world_move_row(world, entity, where, after, total);
    return RP_OK;
}

rp_status rp_attach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count) {
    return change_all(world, entity, schemas, count, true);
}

rp_status rp_imprint(rp_world *world, rp_entity entity, const rp_mould *mould) {
    const rp_status status = rp_attach(world, entity, mould->schemas, mould->schema_count);
    for (uint32_t i = 0; status == RP_OK && i < mould->slot_count; i++)
        if (mould->slots[i].given)
            rp_set(world, entity, mould->slots[i].field, RP_PRESENT, mould->slots[i].cell);
    return status;
}

rp_status rp_detach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count) {
    return change_all(world, entity, schemas, count, false);
}

/* Where a field's value is: in the backlog, or else in a table. */
typedef struct {
    rp_cell *waiting;
    rp_place place;
    uint32_t column;
} site;

static rp_status find_site(const rp_world *world, rp_entity entity, rp_field_id field,
                           rp_reach reach, site *found) {
    rp_whereabouts where = {.place = {field.schema->home, 0}};
    if (!field.schema->resource &&
        !(reach == RP_BOUND ? rp_backlog_locate(world, entity, &where)
                            : locate_living(world, entity, &where)))
        return RP_DEAD;

    const rp_change *change = rp_backlog_change(where.record, field.schema);
    if (change && !change->present && reach != RP_BOUND)
        return RP_LACKING;
    if (change && change->cells) {
        *found = (site){.waiting = &change->cells[field.index]};
        return RP_OK;
    }
    const rp_table *table = rp_world_table(world, where.place.archetype);
    const uint32_t first = table ? rp_table_find(table, field.schema) : 0;
    *found = (site){.place = where.place, .column = first + field.index};
    return first ? RP_OK : RP_LACKING;
}

rp_status rp_get(const rp_world *world, rp_entity entity, rp_field_id field, rp_reach reach,
                 rp_cell *cell) {
    site at;
    const rp_status status = find_site(world, entity, field, reach, &at);
    if (status != RP_OK)
        return status;
    *cell = at.waiting
                ? *at.waiting
                : rp_column_get(&world->tables[at.place.archetype]->columns[at.column],
                                at.place.row);
    return RP_OK;
}

rp_status rp_set(rp_world *world, rp_entity entity, rp_field_id field, rp_reach reach,
                 rp_cell cell) {
    site at;
    const rp_status status = find_site(world, entity, field, reach, &at);
    if (status != RP_OK)
        return status;
    if (!at.waiting) {
        rp_table *table = rp_world_own_table(world, at.place.archetype);
        rp_column_set(&table->columns[at.column], at.place.row, cell);
        return RP_OK;
    }
    if (rp_type_is_atom(rp_field_type(field))) {
        rp_atom_hold(cell.atom);
        rp_atom_drop(at.waiting->atom);
    }
    *at.waiting = cell;
    return RP_OK;
}
