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
#include "world/rule-memory.h"
#include "world/sleepers.h"
#include "world/store.h"
#include "world/table.h"
#include "world/undo-log.h"

typedef struct rp_world rp_world;
typedef struct rp_dependents rp_dependents;

/* These three hold the changes that deferred.h describes. They refer to changes and to
 * cells by one more than their indexes, so that zero is none. */
typedef struct {
    const rp_schema *schema;
    uint32_t next; /* of the same record */
    uint32_t
        cells; /* the first of its fields, if the entity's table has no columns for them */
    bool present;
} rp_deferred_change;

typedef struct {
    rp_entity entity;
    rp_location location;
    uint32_t changes; /* the first */
    bool dead;
    bool revivable; /* if dead */
} rp_deferred_record;

typedef struct {
    rp_deferred_record *records;
    size_t count, capacity;
    rp_deferred_change *changes;
    size_t change_count, change_capacity;
    rp_cell *cells;
    size_t cell_count, cell_capacity;
    const rp_schema **schemas; /* those that the changes are to, once each */
    size_t schema_count, schema_capacity;
    size_t changed; /* how many records have changes */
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
    rp_rule_memory *rule_memories[2]; /* by game time, and by real time */
    rp_sleepers *sleepers;
    rp_version *version;
    rp_random random;
    uint64_t tick;
    rp_clock clock;
};

/* The table of ARCHETYPE, which must exist, ready to be written. */
static inline rp_table *rp_world_writable_table(rp_world *world, uint32_t archetype) {
    rp_table *table = world->tables[archetype];
    if (table->refcount > 1) {
        table->refcount--;
        table = world->tables[archetype] = rp_table_copy(table);
    }
    return table;
}

/* The same for the ARCHETYPE of COUNT SCHEMAS, in any order. The table is made if need be,
 * and must then be given a row. */
rp_table *rp_world_table_for(rp_world *world, uint32_t archetype,
                             const rp_schema *const *schemas, uint32_t count);

#endif
