/* Worlds: all the state that decides a game's next tick, as one value. A world has
 * entities, ledgers, agendas, waiting scripts, the rules' memory, a random generator, the
 * number of its tick, a clock, and a version of the game's Scheme objects.
 *
 * Copying a world is cheap, and the copy is as good as the original: snapshots, undoing a
 * tick and restarting are all rp_world_copy(). See entity.h for what lives in a world,
 * query.h and iterator.h for loops over it, and migrate.h for new schemas. */
#ifndef RP_WORLD_H
#define RP_WORLD_H

#include "world/agenda.h"
#include "world/clock.h"
#include "world/entity-index.h"
#include "world/ledger.h"
#include "world/random.h"
#include "world/rule-memory.h"
#include "world/sleepers.h"
#include "world/store.h"
#include "world/table.h"
#include "world/undo-log.h"

typedef struct rp_world rp_world;

/* An empty world. */
rp_world *rp_world_new(rp_store *store, uint64_t seed, uint64_t tick);

/* A world equal to WORLD as it would be if its open queries ended now. */
rp_world *rp_world_copy(const rp_world *world);

/* WORLD must have no open query. */
void rp_world_free(rp_world *world);

/* Equal for equal worlds, whatever their stores have been through. It leaves out Scheme's
 * objects. */
uint64_t rp_world_hash(const rp_world *world);

/* Visits the objects that its hash leaves out, in an order that follows from the rest. */
void rp_world_visit_objects(const rp_world *world, rp_object_visitor *visit, void *context);

/* The memory that WORLD does not share with OTHER. */
size_t rp_world_bytes(const rp_world *world, const rp_world *other);

/* For a cache that shares some of a world's columns. While the world is as it was stamped,
 * none of those has changed, and it has no new table. */
typedef struct {
    const rp_world *world;
    uint64_t revision;
} rp_world_stamp;

rp_world_stamp rp_stamp_world(const rp_world *world);
bool rp_world_is_as_stamped(const rp_world *world, rp_world_stamp stamp);

const rp_store *rp_world_store(const rp_world *world);
rp_atoms *rp_world_atoms(rp_world *world);

uint64_t rp_world_tick(const rp_world *world);
void rp_world_advance(rp_world *world);

/* The game time that has passed since the end of TICK; or with REAL_TIME, the ticks. */
double rp_world_elapsed(const rp_world *world, double tick, bool real_time);

rp_clock *rp_world_clock(rp_world *world);
rp_random *rp_world_random(rp_world *world);
rp_sleepers **rp_world_sleepers(rp_world *world);
rp_version **rp_world_version(rp_world *world);
rp_ledger **rp_world_ledger(rp_world *world, rp_ledger_name name);
rp_agenda **rp_world_agenda(rp_world *world, rp_agenda_name name);

/* A memory goes by one time. So once game time has been scaled, the rules that are in real
 * time have another. */
rp_rule_memory **rp_world_rule_memory(rp_world *world, bool real_time);

/* As rp_entity_index_find(). An entity with a deferred change is in no table. */
bool rp_world_find(const rp_world *world, rp_entity entity, rp_location *location);

/* For reading a world out, and building one again. The table may be NULL. */
const rp_table *rp_world_table(const rp_world *world, uint32_t archetype);
rp_entity_index **rp_world_entity_index(rp_world *world);

#endif
