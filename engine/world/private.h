/* The inside of a world, for the files of this folder alone. */
#ifndef RP_WORLD_PRIVATE_H
#define RP_WORLD_PRIVATE_H

#include "world/world.h"

/* While a query is open no row moves. An entity that is despawned, or whose components
 * change, keeps its row and gets a record in the backlog; the directory then gives
 * RP_DEFERRED for its archetype and the record's number for its row. */
#define RP_DEFERRED (UINT32_MAX - 1)

/* Set in the entity column of a row that was despawned but is not yet removed. */
#define RP_TOMBSTONE (UINT64_C(1) << 63)

typedef struct {
    const rp_schema *schema;
    bool present;
    rp_cell *cells; /* its fields, if the entity's table has no columns for them */
} rp_deferred_change;

typedef struct {
    rp_entity entity;
    rp_location location;
    bool dead;
    bool revivable; /* if dead */
    uint32_t change_count;
    rp_deferred_change *changes;
} rp_deferred_record;

typedef struct {
    rp_deferred_record *records;
    size_t count;
    size_t capacity;
    size_t changed;            /* how many records have changes */
    const rp_schema **schemas; /* those that the changes are to, once each */
    size_t schema_count;
} rp_deferred;

struct rp_world {
    rp_store *store;
    rp_table **tables; /* by archetype; NULL where there are no rows */
    uint32_t table_count;
    uint32_t open_queries;
    rp_entity_index *entity_index;
    rp_deferred deferred;
    rp_ledger *ledgers[RP_LEDGER_COUNT];
    rp_agenda *agendas[RP_AGENDA_COUNT];
    rp_random random;
    uint64_t tick;
};

/* The table of ARCHETYPE, which must exist, ready to be written. */
rp_table *rp_world_own_table(rp_world *world, uint32_t archetype);

/* The same for the ARCHETYPE of COUNT SCHEMAS, in any order. The table is made if need be,
 * and must then be given a row. */
rp_table *rp_world_table_for(rp_world *world, uint32_t archetype,
                             const rp_schema *const *schemas, uint32_t count);

/* Removes the row at LOCATION, and tells the entity that takes its place. */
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

/* Notes that RECORD's entity has gained SCHEMA, with initial values, or lost it. */
void rp_deferred_note(rp_world *world, rp_deferred_record *record, const rp_schema *schema,
                      bool present);

/* Gives COPY, a copy of a world, its own version of that world's DEFERRED. */
void rp_deferred_copy(rp_world *copy, const rp_deferred *deferred);

/* Carries out every record, in the order in which they were made. */
void rp_deferred_flush(rp_world *world);

#endif
