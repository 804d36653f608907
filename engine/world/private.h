/* The fields of a world, and copying its tables on write. For the files of this folder
 * alone. */
#ifndef RP_WORLD_PRIVATE_H
#define RP_WORLD_PRIVATE_H

#include "world/agenda.h"
#include "world/clock.h"
#include "world/entity-index.h"
#include "world/entity-list.h"
#include "world/ledger.h"
#include "world/random.h"
#include "world/store.h"
#include "world/table.h"
#include "world/undo-log.h"

typedef struct rp_world rp_world;
typedef struct rp_dependents rp_dependents;

/* These three hold the changes that deferred.h describes. */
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
    rp_dependents *dependents;
    rp_deferred deferred;
    rp_ledger *ledgers[RP_LEDGER_COUNT];
    rp_agenda *agendas[RP_AGENDA_COUNT];
    rp_version *version;
    rp_random random;
    uint64_t tick;
    rp_clock clock;
};

/* The table of ARCHETYPE, which must exist, ready to be written. */
rp_table *rp_world_writable_table(rp_world *world, uint32_t archetype);

/* The same for the ARCHETYPE of COUNT SCHEMAS, in any order. The table is made if need be,
 * and must then be given a row. */
rp_table *rp_world_table_for(rp_world *world, uint32_t archetype,
                             const rp_schema *const *schemas, uint32_t count);

#endif
