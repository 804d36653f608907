/* Deferring changes of structure while a query is open. For the files of this folder alone.
 *
 * While a query is open no row moves. An entity that is despawned, or whose components
 * change, keeps its row and gets a deferred record. The entity index then gives RP_DEFERRED
 * for its archetype, and the record's number for its row. Closing the outermost query
 * flushes the records (flush.h). A change outside a query is flushed at once. */
#ifndef RP_DEFERRED_H
#define RP_DEFERRED_H

#include "world/memory.h"
#include "world/private.h"

#define RP_DEFERRED (UINT32_MAX - 1)

/* Set in the entity column of a row that was despawned but is not yet removed. */
#define RP_TOMBSTONE (UINT64_C(1) << 63)

/* An entity's row, and its record if it has one. */
typedef struct {
    rp_location location;
    rp_deferred_record *record;
} rp_lookup;

/* Finds ENTITY if it is alive, or was despawned since the outermost query opened. */
static inline bool rp_deferred_locate(const rp_world *world, rp_entity entity,
                                      rp_lookup *where) {
    *where = (rp_lookup){0};
    if (!rp_entity_index_find(world->entity_index, entity, &where->location))
        return false;
    if (where->location.archetype == RP_DEFERRED) {
        where->record = &world->deferred.records[where->location.row];
        where->location = where->record->location;
    }
    return true;
}

/* The record of ENTITY, which is at WHERE, made if need be. */
static inline rp_deferred_record *rp_deferred_record_for(rp_world *world, rp_entity entity,
                                                         rp_lookup where) {
    if (where.record)
        return where.record;
    rp_deferred *deferred = &world->deferred;
    rp_entity_index_move(&world->entity_index, entity,
                         (rp_location){RP_DEFERRED, (uint32_t)deferred->count});
    deferred->records = rp_reserve(deferred->records, &deferred->capacity,
                                   deferred->count + 1, sizeof(rp_deferred_record));
    rp_deferred_record *record = &deferred->records[deferred->count++];
    *record = (rp_deferred_record){.entity = entity, .location = where.location};
    return record;
}

/* The change with NUMBER, such as a record's first or a change's next; or NULL. */
static inline rp_deferred_change *rp_deferred_change_at(const rp_deferred *deferred,
                                                        uint32_t number) {
    return number ? &deferred->changes[number - 1] : NULL;
}

/* RECORD's change to SCHEMA, or NULL. RECORD may be NULL. */
static inline rp_deferred_change *rp_deferred_change_to(const rp_deferred *deferred,
                                                        const rp_deferred_record *record,
                                                        const rp_schema *schema) {
    rp_deferred_change *change =
        rp_deferred_change_at(deferred, record ? record->changes : 0);
    while (change && change->schema != schema)
        change = rp_deferred_change_at(deferred, change->next);
    return change;
}

static inline rp_cell *rp_deferred_cells(const rp_deferred *deferred,
                                         const rp_deferred_change *change) {
    return deferred->cells + change->cells - 1;
}

/* Whether any record has a change to SCHEMA. */
bool rp_deferred_involves(const rp_deferred *deferred, const rp_schema *schema);

/* Fills SCHEMAS with the components that the entity at WHERE has now, and counts them. */
uint32_t rp_deferred_schemas(const rp_world *world, rp_lookup where,
                             const rp_schema **schemas);

/* Records that RECORD's entity has gained SCHEMA, with initial values, or lost it. */
void rp_deferred_set_component(rp_world *world, rp_deferred_record *record,
                               const rp_schema *schema, bool present);

/* A deep copy of DEFERRED. */
rp_deferred rp_deferred_copy(const rp_deferred *deferred);

/* Forgets the records. The first keeps their memory for the next. */
void rp_deferred_clear(rp_deferred *deferred);
void rp_deferred_free(rp_deferred *deferred);

#endif
