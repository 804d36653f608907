#include "world/query.h"

#include "world/entity.h"
#include "world/flush.h"
#include "world/memory.h"

#include <stdlib.h>

void rp_query_open(rp_world *world) { world->open_queries++; }

void rp_query_close(rp_world *world) {
    if (--world->open_queries == 0 && world->deferred.count)
        rp_flush(world);
}

bool rp_query_is_open(const rp_world *world) { return world->open_queries > 0; }

bool rp_query_is_flushed(const rp_world *world) { return world->deferred.count == 0; }

bool rp_query_is_affected(const rp_world *world, const rp_query *query) {
    for (uint32_t i = 0; world->deferred.changed && i < query->with_count; i++)
        if (rp_deferred_involves(&world->deferred, query->with[i]))
            return true;
    for (uint32_t i = 0; world->deferred.changed && i < query->without_count; i++)
        if (rp_deferred_involves(&world->deferred, query->without[i]))
            return true;
    return false;
}

bool rp_query_matches(const rp_world *world, const rp_query *query, rp_entity entity) {
    for (uint32_t i = 0; i < query->with_count; i++)
        if (!rp_has(world, entity, query->with[i]))
            return false;
    for (uint32_t i = 0; i < query->without_count; i++)
        if (rp_has(world, entity, query->without[i]))
            return false;
    return rp_alive(world, entity);
}

bool rp_query_may_match(const rp_world *world, const rp_query *query, uint32_t archetype) {
    const rp_table *table = world->tables[archetype];
    for (uint32_t i = 0; i < query->with_count; i++)
        if (!rp_table_find(table, query->with[i]) &&
            !rp_deferred_involves(&world->deferred, query->with[i]))
            return false;
    for (uint32_t i = 0; i < query->without_count; i++)
        if (rp_table_find(table, query->without[i]) &&
            !rp_deferred_involves(&world->deferred, query->without[i]))
            return false;
    return true;
}

rp_entity *rp_query_list(const rp_world *world, const rp_query *query, size_t *count) {
    const rp_archetypes matches = rp_store_matches(world->store, query);
    const rp_deferred *deferred = &world->deferred;
    size_t most = deferred->changed;
    for (uint32_t i = 0; i < matches.count; i++)
        most += rp_table_rows(rp_world_table(world, matches.numbers[i]));

    rp_entity *list = rp_resize(NULL, most, sizeof *list);
    *count = 0;
    for (uint32_t i = 0; i < matches.count; i++) {
        const rp_table *table = rp_world_table(world, matches.numbers[i]);
        for (uint32_t row = 0; row < rp_table_rows(table); row++) {
            const rp_entity entity =
                rp_column_get(&table->columns[RP_ENTITY_COLUMN], row).entity;
            if (!(entity & RP_TOMBSTONE) &&
                (!deferred->changed || rp_query_matches(world, query, entity)))
                list[(*count)++] = entity;
        }
    }
    for (size_t i = 0; deferred->changed && i < deferred->count; i++) {
        const rp_deferred_record *record = &deferred->records[i];
        if (record->changes &&
            !rp_store_satisfies(world->store, record->location.archetype, query) &&
            rp_query_matches(world, query, record->entity))
            list[(*count)++] = record->entity;
    }
    return list;
}

size_t rp_query_count(const rp_world *world, const rp_query *query) {
    size_t count = 0;
    const rp_archetypes matches = rp_store_matches(world->store, query);
    for (uint32_t i = 0; i < matches.count; i++)
        count += rp_table_rows(rp_world_table(world, matches.numbers[i]));
    for (size_t i = 0; i < world->deferred.count; i++) {
        const rp_deferred_record *record = &world->deferred.records[i];
        count += !record->dead && rp_query_matches(world, query, record->entity);
        count -= rp_store_satisfies(world->store, record->location.archetype, query);
    }
    return count;
}

void rp_query_slice(const rp_world *world, const rp_query *query, size_t start,
                    size_t count, rp_entity *slice) {
    if (rp_query_is_open(world)) {
        size_t length;
        rp_entity *list = rp_query_list(world, query, &length);
        for (size_t i = 0; i < count; i++)
            slice[i] = list[start + i];
        free(list);
        return;
    }
    const rp_archetypes matches = rp_store_matches(world->store, query);
    for (uint32_t i = 0; i < matches.count && count > 0; i++) {
        const rp_table *table = rp_world_table(world, matches.numbers[i]);
        const size_t rows = rp_table_rows(table);
        for (size_t row = start; row < rows && count > 0; row++, count--)
            *slice++ =
                rp_column_get(&table->columns[RP_ENTITY_COLUMN], (uint32_t)row).entity;
        start -= start < rows ? start : rows;
    }
}
