#include "native/host.h"

#include "sim/packed-index.h"
#include "world/entity.h"
#include "world/memory.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>

enum {
    KNOWN_TABLES = 8,
    MAX_PACKED_INDEXES = 4,
    MIN_SEARCHING = 32, /* for a packed index to be of use */
    BUDGET_PER_ROW = 8  /* colliders that may be packed, for each row */
};

/* Where a table keeps the fields that are looked up. */
typedef struct {
    uint32_t archetype;
    const rp_table *table; /* NULL if this is not in use */
    rp_component_set has;
    uint32_t count;
    uint8_t fields[RP_MAX_ITERATED_FIELDS];
    const rp_column *columns[RP_MAX_ITERATED_FIELDS];
} known_table;

struct rp_host {
    rp_world *world;
    const rp_native_system *system;
    known_table tables[KNOWN_TABLES];
    rp_spatial_cache *cache;
    bool cache_is_current; /* since colliders last changed */
    size_t budget;         /* how many more colliders may be packed */
    uint32_t packed_count;
    const rp_search_filter *filters[MAX_PACKED_INDEXES];
    rp_packed_index *packed[MAX_PACKED_INDEXES]; /* for each of those, or NULL */
    const rp_packed_entry *next, *end;           /* the packed results not yet looked up */
};

rp_host *rp_host_new(rp_world *world, const rp_native_system *system,
                     rp_spatial_cache *cache) {
    rp_host *host = rp_allocate(1, sizeof *host);
    host->world = world;
    host->system = system;
    host->cache = cache;
    const size_t rows =
        system->searches && !system->moves ? rp_query_count(world, &system->query) : 0;
    host->budget = rows < MIN_SEARCHING ? 0 : BUDGET_PER_ROW * rows;
    return host;
}

void rp_host_invalidate_tables(rp_host *host) {
    for (int i = 0; host && i < KNOWN_TABLES; i++)
        host->tables[i].table = NULL;
}

void rp_host_invalidate(rp_host *host) {
    if (!host)
        return;
    host->cache_is_current = false;
    host->next = host->end = NULL;
    rp_host_invalidate_tables(host);
    while (host->packed_count)
        rp_packed_index_free(host->packed[--host->packed_count]);
}

void rp_host_free(rp_host *host) {
    rp_host_invalidate(host);
    free(host);
}

/* Lookups. */

/* For an entity that has been despawned or has changed its components in this query. */
static rp_component_set lookup_deferred(const rp_host *host, rp_entity entity,
                                        rp_cell *fields) {
    const rp_native_system *system = host->system;
    rp_component_set has = rp_alive(host->world, entity);
    for (uint32_t i = 0; i < system->component_count; i++)
        if (rp_has(host->world, entity, system->components[i]))
            has |= UINT64_C(2) << i;
    for (uint32_t i = 0; i < system->field_count; i++)
        if (system->looked_up[i])
            rp_get(host->world, entity, system->fields[i].field, RP_PRESENT, &fields[i]);
    return has;
}

static void learn_table(const rp_native_system *system, known_table *known) {
    known->has = rp_tested_components(system, known->table);
    known->count = 0;
    for (uint32_t i = 0; i < system->field_count; i++) {
        const rp_field_id field = system->fields[i].field;
        const uint32_t first = rp_table_find(known->table, field.schema);
        if (first && system->looked_up[i]) {
            known->fields[known->count] = i;
            known->columns[known->count++] = &known->table->columns[first + field.index];
        }
    }
}

/* NULL if LOCATION is in no table. */
static inline const known_table *table_at(rp_host *host, rp_location location) {
    known_table *known = &host->tables[location.archetype % KNOWN_TABLES];
    if (!known->table || known->archetype != location.archetype) {
        known->archetype = location.archetype;
        known->table = rp_world_table(host->world, location.archetype);
        if (!known->table)
            return NULL;
        learn_table(host->system, known);
    }
    return known;
}

/* What a search has found is mostly looked up next, in that order. */
static bool locate(rp_host *host, rp_entity entity, rp_location *location) {
    while (host->next != host->end && host->next->entity < entity)
        host->next++;
    if (host->next == host->end || host->next->entity != entity)
        return rp_world_find(host->world, entity, location);
    *location = host->next->location;
    return true;
}

rp_component_set rp_host_lookup(void *data, rp_entity entity, rp_cell *fields) {
    rp_host *host = data;
    rp_location location;
    if (!locate(host, entity, &location))
        return 0;
    const known_table *known = table_at(host, location);
    if (!known)
        return lookup_deferred(host, entity, fields);
    for (uint32_t i = 0, count = known->count; i < count; i++)
        fields[known->fields[i]] = rp_column_get(known->columns[i], location.row);
    return known->has;
}

/* Searches. */

static rp_packed_index *packed_index_for(rp_host *host, const rp_search_filter *filter,
                                         rp_spatial_query query, double radius) {
    for (uint32_t i = 0; i < host->packed_count; i++)
        if (host->filters[i] == filter)
            return host->packed[i];
    if (!host->budget || host->packed_count == MAX_PACKED_INDEXES)
        return NULL;
    host->filters[host->packed_count] = filter;
    return host->packed[host->packed_count++] =
               rp_packed_index_new(query, radius, &host->budget);
}

static bool within(double number, double least) {
    return number >= least && number <= RP_MAX_COORDINATE;
}

long rp_host_search(void *data, const void *filter, int round, const double *area,
                    rp_entity *found, long room) {
    rp_host *host = data;
    const rp_search_filter *among = filter;
    if (!within(area[0], -RP_MAX_COORDINATE) || !within(area[1], -RP_MAX_COORDINATE) ||
        !within(area[2], 0) || !(round || within(area[3], 0)))
        return -1;

    const rp_spatial_query query = {host->world, &among->stock, &among->filter,
                                    .unchanged = host->cache_is_current};
    const rp_vector point = {{area[0], area[1]}};
    rp_packed_index *packed = round ? packed_index_for(host, among, query, area[2]) : NULL;
    const rp_packed_entry *entries;
    const long count =
        packed ? rp_packed_index_circle(packed, point, area[2], &entries) : -1;
    if (count >= 0) {
        host->next = entries;
        host->end = entries + count;
        for (long i = 0; i < count && i < room; i++)
            found[i] = entries[i].entity;
        return count <= room ? count : -1;
    }

    const rp_spatial_result result =
        round ? rp_spatial_cache_circle(host->cache, query, point, area[2])
              : rp_spatial_cache_area(
                    host->cache, query,
                    (rp_box){point, rp_plus(point, (rp_vector){{area[2], area[3]}})});
    host->cache_is_current = !host->system->moves;
    if (result.error.kind || (long)result.count > room)
        return -1;
    memcpy(found, result.entities, result.count * sizeof *found);
    return (long)result.count;
}
