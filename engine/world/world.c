#include "world/world.h"

#include "world/deferred.h"
#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>

rp_world *rp_world_new(rp_store *store, uint64_t seed, uint64_t tick) {
    rp_world *world = rp_allocate(1, sizeof *world);
    world->store = store;
    world->entity_index = rp_entity_index_new(rp_store_heap(store));
    world->random.state = seed;
    world->tick = tick;
    return world;
}

rp_world *rp_world_copy(const rp_world *world) {
    rp_world *copy = rp_allocate(1, sizeof *copy);
    copy->store = world->store;
    copy->random = world->random;
    copy->tick = world->tick;
    copy->version = rp_version_retain(world->version);
    copy->entity_index = rp_entity_index_retain(world->entity_index);
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        copy->ledgers[i] = rp_ledger_retain(world->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        copy->agendas[i] = rp_agenda_retain(world->agendas[i]);

    copy->table_count = world->table_count;
    copy->tables = rp_allocate(world->table_count, sizeof(rp_table *));
    for (uint32_t i = 0; i < world->table_count; i++) {
        rp_table *table = world->tables[i];
        if (table && world->open_queries) /* it may have pinned chunks */
            table = rp_table_copy(table);
        else if (table)
            table->refcount++;
        copy->tables[i] = table;
    }
    rp_deferred_copy(copy, &world->deferred);
    rp_deferred_flush(copy);
    return copy;
}

void rp_world_free(rp_world *world) {
    for (uint32_t i = 0; i < world->table_count; i++)
        rp_table_release(world->tables[i]);
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        rp_ledger_release(world->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        rp_agenda_release(world->agendas[i]);
    rp_entity_index_release(world->entity_index);
    rp_version_release(world->version);
    free(world->deferred.records);
    free(world->tables);
    free(world);
}

static uint64_t flushed_hash(const rp_world *world) {
    uint64_t hash = rp_hash_add(world->tick, world->random.state);
    hash = rp_hash_add(hash, rp_entity_index_hash(world->entity_index));
    for (int i = 0; i < RP_RECENT_ITEMS; i++)
        hash = rp_hash_add(hash, rp_agenda_hash(world->agendas[i]));
    for (int i = 0; i < RP_VIOLATIONS; i++)
        hash = rp_hash_add(hash, rp_ledger_hash(world->ledgers[i]));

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
    for (int i = 0; i < RP_RECENT_ITEMS; i++)
        rp_agenda_visit_due(flushed->agendas[i], UINT64_MAX, visit_item, &to);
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
                   rp_entity_index_bytes(world->entity_index, other->entity_index);
    for (uint32_t i = 0; i < world->table_count; i++)
        bytes += rp_table_bytes(world->tables[i], rp_world_table(other, i));
    for (int i = 0; i < RP_LEDGER_COUNT; i++)
        bytes += rp_ledger_bytes(world->ledgers[i], other->ledgers[i]);
    for (int i = 0; i < RP_AGENDA_COUNT; i++)
        bytes += rp_agenda_bytes(world->agendas[i], other->agendas[i]);
    return bytes;
}

const rp_table *rp_world_table(const rp_world *world, uint32_t archetype) {
    return archetype < world->table_count ? world->tables[archetype] : NULL;
}

bool rp_world_find(const rp_world *world, rp_entity entity, rp_location *location) {
    return rp_entity_index_find(world->entity_index, entity, location);
}

rp_entity_index **rp_world_entity_index(rp_world *world) { return &world->entity_index; }

const rp_store *rp_world_store(const rp_world *world) { return world->store; }

uint64_t rp_world_tick(const rp_world *world) { return world->tick; }

void rp_world_advance(rp_world *world) { world->tick++; }

rp_random *rp_world_random(rp_world *world) { return &world->random; }

rp_version **rp_world_version(rp_world *world) { return &world->version; }

rp_ledger **rp_world_ledger(rp_world *world, rp_ledger_name name) {
    return &world->ledgers[name];
}

rp_agenda **rp_world_agenda(rp_world *world, rp_agenda_name name) {
    return &world->agendas[name];
}
