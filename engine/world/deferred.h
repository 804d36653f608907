/* Moving entities between tables, and deferring that while a query is open. For the files
 * of this folder alone.
 *
 * While a query is open no row moves. An entity that is despawned, or whose components
 * change, keeps its row and gets a deferred record. The entity index then gives RP_DEFERRED
 * for its archetype, and the record's number for its row. Closing the outermost query
 * flushes the records. */
#ifndef RP_DEFERRED_H
#define RP_DEFERRED_H

#include "world/private.h"

#define RP_DEFERRED (UINT32_MAX - 1)

/* Set in the entity column of a row that was despawned but is not yet removed. */
#define RP_TOMBSTONE (UINT64_C(1) << 63)

/* Removes the row at LOCATION, and updates the location of the entity that takes its
 * place. */
void rp_world_remove_row(rp_world *world, rp_location location);

/* Lets the id of ENTITY, whose row is gone, be used as rp_despawn() says. */
void rp_world_release_id(rp_world *world, rp_entity entity, bool revivable);

/* An entity's row, and its record if it has one. */
typedef struct {
    rp_location location;
    rp_deferred_record *record;
} rp_lookup;

/* Moves ENTITY from WHERE to the table of COUNT distinct SCHEMAS. */
void rp_world_move_row(rp_world *world, rp_entity entity, rp_lookup where,
                       const rp_schema *const *schemas, uint32_t count);

/* Finds ENTITY if it is alive, or was despawned since the outermost query opened. */
bool rp_deferred_locate(const rp_world *world, rp_entity entity, rp_lookup *where);

/* The record of an ENTITY that can be located, made if need be. */
rp_deferred_record *rp_deferred_record_for(rp_world *world, rp_entity entity);

/* RECORD's change to SCHEMA, or NULL. RECORD may be NULL. */
rp_deferred_change *rp_deferred_change_to(const rp_deferred_record *record,
                                          const rp_schema *schema);

/* Whether any record has a change to SCHEMA. */
bool rp_deferred_involves(const rp_deferred *deferred, const rp_schema *schema);

/* Fills SCHEMAS with the components that the entity at WHERE has now, and counts them. */
uint32_t rp_deferred_schemas(const rp_world *world, rp_lookup where,
                             const rp_schema **schemas);

/* Records that RECORD's entity has gained SCHEMA, with initial values, or lost it. */
void rp_deferred_set_component(rp_world *world, rp_deferred_record *record,
                               const rp_schema *schema, bool present);

/* Gives COPY, a copy of a world, its own version of that world's DEFERRED. */
void rp_deferred_copy(rp_world *copy, const rp_deferred *deferred);

/* Carries out every record, in the order in which they were made. */
void rp_deferred_flush(rp_world *world);

#endif
