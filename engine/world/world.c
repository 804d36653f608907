#include "world/world.h"

#include "world/dependents.h"
#include "world/flush.h"
#include "world/hash.h"
#include "world/memory.h"

#include <math.h>
#include <stdlib.h>

rp_world *rp_world_new(rp_store *store, uint64_t seed, uint64_t tick) {
    rp_world *world = rp_allocate(1, sizeof *world);
    world->store = store;
    world->entity_index = rp_entity_index_new(rp_store_heap(store));
    world->dependents = rp_dependents_new();
    world->random.state = seed;
    world->tick = tick;
    world->clock = RP_UNSCALED_CLOCK;
    return world;
}

rp_world *rp_world_copy(const rp_world *world) {
    rp_world *copy = rp_allocate(1, sizeof *copy);
    copy->store = world->store;
    copy->random = world->random;
    copy->tick = world->tick;
    copy->clock = world->clock;
    copy->sleepers = rp_sleepers_retain(world->sleepers);
    copy->version = rp_version_retain(world->version);
    copy->entity_index = rp_entity_index_retain(world->entity_index);
    copy->dependents = rp_dependents_retain(world->dependents);
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        if (world->ledgers[i]) /* few are */
            copy->ledgers[i] = rp_ledger_retain(world->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        copy->agendas[i] = rp_agenda_retain(world->agendas[i]);
    for (int i = 0; i < 2; i++)
        copy->rule_memories[i] = rp_rule_memory_retain(world->rule_memories[i]);

    copy->table_count = world->table_count;
    copy->tables = rp_allocate(world->table_count, sizeof(rp_table *));
    for (uint32_t i = 0; i < world->table_count; i++) {
        copy->tables[i] = world->tables[i];
        if (copy->tables[i])
            copy->tables[i]->refcount++;
    }
    if (world->deferred.count) {
        copy->deferred = rp_deferred_copy(&world->deferred);
        rp_flush(copy);
        rp_deferred_free(&copy->deferred);
    }
    return copy;
}

void rp_world_free(rp_world *world) {
    rp_store_heap(world->store)->revision++; /* another may get its address */
    for (uint32_t i = 0; i < world->table_count; i++)
        rp_table_release(world->tables[i]);
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        if (world->ledgers[i])
            rp_ledger_release(world->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        rp_agenda_release(world->agendas[i]);
    for (int i = 0; i < 2; i++)
        rp_rule_memory_release(world->rule_memories[i]);
    rp_entity_index_release(world->entity_index);
    rp_dependents_release(world->dependents);
    rp_sleepers_release(world->sleepers);
    rp_version_release(world->version);
    rp_deferred_free(&world->deferred);
    free(world->tables);
    free(world);
}

/* Adds to HASH what only some games use, if WORLD does. */
static uint64_t add_optional(uint64_t hash, const rp_world *world) {
    if (!rp_clock_is_unscaled(world->clock))
        hash = rp_hash_add(hash, XXH3_64bits(&world->clock, sizeof world->clock));
    const uint64_t parts[] = {
        rp_agenda_hash(world->agendas[RP_SCRIPTS]),
        rp_agenda_hash(world->agendas[RP_TWEENS]),
        rp_agenda_hash(world->agendas[RP_FROZEN_EVENTS]),
        rp_rule_memory_hash(world->rule_memories[true], rp_store_atoms(world->store)),
        rp_agenda_hash(world->agendas[RP_CLOCK_HISTORY])};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (parts[i])
            hash = rp_hash_add(hash + 2 + i, parts[i]);
    if (world->sleepers)
        hash = rp_hash_add(hash, rp_sleepers_hash(world->sleepers));
    for (int i = RP_TIME; i < RP_VIOLATIONS; i++)
        if (rp_ledger_count(world->ledgers[i]))
            hash = rp_hash_add(hash + i, rp_ledger_hash(world->ledgers[i]));
    return hash;
}

static uint64_t flushed_hash(const rp_world *world) {
    uint64_t hash = rp_hash_add(world->tick, world->random.state);
    hash = rp_hash_add(hash, rp_entity_index_hash(world->entity_index));
    hash = rp_hash_add(hash, rp_rule_memory_hash(world->rule_memories[false],
                                                 rp_store_atoms(world->store)));
    hash = rp_hash_add(hash, rp_agenda_hash(world->agendas[RP_KEPT_EVENTS]));
    for (int i = 0; i < RP_TIME; i++)
        hash = rp_hash_add(hash, rp_ledger_hash(world->ledgers[i]));
    hash = add_optional(hash, world);

    const rp_archetypes all = rp_store_all_archetypes(world->store);
    for (uint32_t i = 0; i < all.count; i++) {
        const rp_table *table = rp_world_table(world, all.numbers[i]);
        if (table)
            hash = rp_hash_add(hash, rp_table_hash(table));
    }
    return hash;
}

uint64_t rp_world_hash(const rp_world *world) {
    rp_world *flushed = rp_world_copy(world);
    const uint64_t hash = flushed_hash(flushed);
    rp_world_free(flushed);
    return hash;
}

typedef struct {
    rp_object_visitor *visit;
    void *context;
} visitor;

static void visit_item(const rp_agenda_item *item, void *context) {
    const visitor *to = context;
    rp_atom_visit_objects(item->value, to->visit, to->context);
}

static void visit_memory(const rp_rule_memory *memory, rp_atoms *atoms, visitor to) {
    rp_agenda *agenda = rp_rule_memory_to_agenda(memory, atoms);
    rp_agenda_visit_due(agenda, UINT64_MAX, visit_item, &to);
    rp_agenda_release(agenda);
}

static void visit_sleeper(const rp_sleeper *sleeper, void *context) {
    const visitor *to = context;
    for (uint32_t i = 0; i < sleeper->suspension->count; i++)
        rp_atom_visit_objects(sleeper->suspension->cells[i].atom, to->visit, to->context);
}

static void visit_table(const rp_table *table, visitor to) {
    for (uint32_t i = 0; table && i < table->column_count; i++) {
        const rp_column *column = &table->columns[i];
        for (uint32_t row = 0; column->type == RP_VALUE && row < column->length; row++)
            rp_atom_visit_objects(rp_column_get(column, row).atom, to.visit, to.context);
    }
}

void rp_world_visit_objects(const rp_world *world, rp_object_visitor *visit,
                            void *context) {
    rp_world *flushed = rp_world_copy(world);
    visitor to = {visit, context};
    visit_memory(flushed->rule_memories[false], rp_store_atoms(world->store), to);
    for (int i = 0; i < RP_CLOCK_HISTORY; i++)
        rp_agenda_visit_due(flushed->agendas[i], UINT64_MAX, visit_item, &to);
    visit_memory(flushed->rule_memories[true], rp_store_atoms(world->store), to);
    rp_sleepers_visit(flushed->sleepers, (double[]){INFINITY, INFINITY}, visit_sleeper,
                      &to);
    for (int i = 0; i < RP_VIOLATIONS; i++)
        for (size_t j = 0; j < rp_ledger_count(flushed->ledgers[i]); j++) {
            const rp_entry entry = rp_ledger_entry(flushed->ledgers[i], j);
            rp_atom_visit_objects(entry.key, visit, context);
            rp_atom_visit_objects(entry.value, visit, context);
        }
    const rp_archetypes all = rp_store_all_archetypes(world->store);
    for (uint32_t i = 0; i < all.count; i++)
        visit_table(rp_world_table(flushed, all.numbers[i]), to);
    rp_world_free(flushed);
}

size_t rp_world_bytes(const rp_world *world, const rp_world *other) {
    size_t bytes = sizeof *world + world->table_count * sizeof(rp_table *) +
                   (size_t)2 * RP_BLOCK_OVERHEAD +
                   rp_version_bytes(world->version, other->version) +
                   rp_sleepers_bytes(world->sleepers, other->sleepers) +
                   rp_dependents_bytes(world->dependents, other->dependents) +
                   rp_entity_index_bytes(world->entity_index, other->entity_index);
    for (uint32_t i = 0; i < world->table_count; i++)
        if (world->tables[i] != rp_world_table(other, i))
            bytes += rp_table_bytes(world->tables[i], rp_world_table(other, i));
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        if (world->ledgers[i] != other->ledgers[i])
            bytes += rp_ledger_bytes(world->ledgers[i], other->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        bytes += rp_agenda_bytes(world->agendas[i], other->agendas[i]);
    for (int i = 0; i < 2; i++)
        bytes += rp_rule_memory_bytes(world->rule_memories[i], other->rule_memories[i]);
    return bytes;
}

const rp_table *rp_world_table(const rp_world *world, uint32_t archetype) {
    return archetype < world->table_count ? world->tables[archetype] : NULL;
}

bool rp_world_find(const rp_world *world, rp_entity entity, rp_location *location) {
    return rp_entity_index_find(world->entity_index, entity, location);
}

rp_entity_index **rp_world_entity_index(rp_world *world) { return &world->entity_index; }

rp_world_stamp rp_stamp_world(const rp_world *world) {
    return (rp_world_stamp){world, rp_store_heap(world->store)->revision};
}

bool rp_world_is_as_stamped(const rp_world *world, rp_world_stamp stamp) {
    return stamp.world == world && stamp.revision == rp_store_heap(world->store)->revision;
}

const rp_store *rp_world_store(const rp_world *world) { return world->store; }

rp_atoms *rp_world_atoms(rp_world *world) { return rp_store_atoms(world->store); }

uint64_t rp_world_tick(const rp_world *world) { return world->tick; }

void rp_world_advance(rp_world *world) { world->tick++; }

double rp_world_elapsed(const rp_world *world, double tick, bool real_time) {
    if (real_time || rp_clock_is_unscaled(world->clock))
        return (double)world->tick - tick;
    return rp_clock_time(world->clock, world->tick) -
           rp_clock_time_at(world->clock, world->agendas[RP_CLOCK_HISTORY], tick);
}

rp_clock *rp_world_clock(rp_world *world) { return &world->clock; }

rp_random *rp_world_random(rp_world *world) { return &world->random; }

rp_sleepers **rp_world_sleepers(rp_world *world) { return &world->sleepers; }

rp_version **rp_world_version(rp_world *world) { return &world->version; }

rp_ledger **rp_world_ledger(rp_world *world, rp_ledger_name name) {
    return &world->ledgers[name];
}

rp_agenda **rp_world_agenda(rp_world *world, rp_agenda_name name) {
    return &world->agendas[name];
}

rp_rule_memory **rp_world_rule_memory(rp_world *world, bool real_time) {
    return &world->rule_memories[real_time];
}
