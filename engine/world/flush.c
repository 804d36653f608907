#include "world/flush.h"

#include <stdlib.h>

/* Records that follow each other, of the same table and with the same fate. */
typedef struct {
    const rp_deferred_record *records;
    uint32_t count;
} run;

static bool have_same_fate(const rp_deferred *deferred, const rp_deferred_record *a,
                           const rp_deferred_record *b) {
    if (a->location.archetype != b->location.archetype || a->dead != b->dead)
        return false;
    const rp_deferred_change *x = rp_deferred_change_at(deferred, a->dead ? 0 : a->changes);
    const rp_deferred_change *y = rp_deferred_change_at(deferred, b->dead ? 0 : b->changes);
    while (x && y && x->schema == y->schema && x->present == y->present) {
        x = rp_deferred_change_at(deferred, x->next);
        y = rp_deferred_change_at(deferred, y->next);
    }
    return !x && !y;
}

/* Removing rows. */

enum { FEW_ROWS = 64 };

#define GONE UINT32_MAX

/* Works out where the last rows of a table go, as many as GOING has, when those are removed
 * one by one and FIRST are left. Sets PLACES, by row from FIRST, to that or to GONE.
 * OCCUPANTS is as long, and is for the work. */
static void plan_removal(run going, uint32_t first, uint32_t *places, uint32_t *occupants) {
    for (uint32_t i = 0; i < going.count; i++)
        places[i] = occupants[i] = first + i;
    for (uint32_t i = 0; i < going.count; i++) {
        const uint32_t row = going.records[i].location.row;
        const uint32_t hole = row < first ? row : places[row - first];
        const uint32_t last = occupants[going.count - 1 - i];
        places[last - first] = hole;
        if (hole >= first)
            occupants[hole - first] = last;
        if (row >= first)
            places[row - first] = GONE;
    }
}

static void note_place(rp_world *world, rp_entity entity, rp_location place) {
    rp_lookup where;
    rp_deferred_locate(world, entity, &where);
    if (where.record)
        where.record->location = place;
    else
        rp_entity_index_move(&world->entity_index, entity, place);
}

static void fill_holes(rp_world *world, run going, uint32_t first, const uint32_t *places) {
    const uint32_t archetype = going.records->location.archetype;
    rp_table *table = rp_world_writable_table(world, archetype);
    for (uint32_t i = 0; i < going.count; i++)
        if (places[i] != GONE)
            note_place(world,
                       rp_column_get(&table->columns[RP_ENTITY_COLUMN], first + i).entity &
                           ~RP_TOMBSTONE,
                       (rp_location){archetype, places[i]});
    for (rp_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        for (uint32_t i = 0; i < going.count; i++)
            if (places[i] != GONE)
                rp_column_set(column, places[i], rp_column_get(column, first + i));
        rp_column_truncate(column, first);
    }
}

static void remove_rows(rp_world *world, run going) {
    rp_table **table = &world->tables[going.records->location.archetype];
    const uint32_t left = rp_table_rows(*table) - going.count;
    if (left == 0) {
        rp_table_release(*table);
        *table = NULL;
        return;
    }
    uint32_t few[2 * FEW_ROWS];
    uint32_t *places =
        going.count > FEW_ROWS ? rp_resize(NULL, going.count, 2 * sizeof *few) : few;
    plan_removal(going, left, places, places + going.count);
    fill_holes(world, going, left, places);
    if (places != few)
        free(places);
}

/* Despawning and moving. */

static void release_ids(rp_world *world, run dead) {
    for (const rp_deferred_record *it = dead.records; it < dead.records + dead.count; it++)
        if (it->revivable)
            rp_entity_index_reserve(&world->entity_index, it->entity);
        else
            rp_entity_index_recycle(&world->entity_index, it->entity,
                                    (it->entity >> 32) + 1);
}

static void copy_component(const rp_world *world, run moving, const rp_schema *schema,
                           rp_column *columns) {
    const rp_deferred *deferred = &world->deferred;
    const rp_table *from = world->tables[moving.records->location.archetype];
    const uint32_t first = rp_table_find(from, schema);
    const rp_deferred_record *end = moving.records + moving.count;
    for (uint32_t i = 0; i < schema->field_count; i++)
        for (const rp_deferred_record *it = moving.records; it < end; it++)
            rp_column_push(
                &columns[i],
                first ? rp_column_get(&from->columns[first + i], it->location.row)
                      : rp_deferred_cells(deferred,
                                          rp_deferred_change_to(deferred, it, schema))[i]);
}

/* Returns whether they have left their table. */
static bool add_new_rows(rp_world *world, run moving) {
    const rp_deferred_record *first = moving.records, *end = first + moving.count;
    const rp_schema *schemas[RP_MAX_COMPONENTS];
    const uint32_t count = rp_deferred_schemas(
        world, (rp_lookup){first->location, (rp_deferred_record *)first}, schemas);
    const uint32_t archetype = rp_store_archetype(world->store, schemas, count);
    if (archetype == first->location.archetype) {
        for (const rp_deferred_record *it = first; it < end; it++)
            rp_entity_index_move(&world->entity_index, it->entity, it->location);
        return false;
    }
    rp_table *to = rp_world_table_for(world, archetype, schemas, count);
    for (const rp_deferred_record *it = first; it < end; it++) {
        rp_entity_index_move(&world->entity_index, it->entity,
                             (rp_location){archetype, rp_table_rows(to)});
        rp_column_push(&to->columns[RP_ENTITY_COLUMN], (rp_cell){.entity = it->entity});
    }
    rp_column *columns = &to->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < count; columns += to->schemas[i++]->field_count)
        copy_component(world, moving, to->schemas[i], columns);
    return true;
}

void rp_flush(rp_world *world) {
    rp_deferred *deferred = &world->deferred;
    const rp_deferred_record *records = deferred->records;
    for (size_t first = 0, end = 0; first < deferred->count; first = end) {
        while (++end < deferred->count &&
               have_same_fate(deferred, &records[first], &records[end]))
            continue;
        const run alike = {&records[first], (uint32_t)(end - first)};
        if (alike.records->dead)
            release_ids(world, alike);
        if (alike.records->dead || add_new_rows(world, alike))
            remove_rows(world, alike);
    }
    rp_deferred_clear(deferred);
}
