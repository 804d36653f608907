#include "world/dependents.h"

#include "world/deferred.h"

#include <stdlib.h>

enum {
    FIRST_BITS = 6,
    NEAR_BITS = 10, /* ids that differ in no more than these are neighbours */
    SLACK = 256     /* stale entries that are never worth a rebuilding */
};

typedef struct {
    rp_entity owner, dependent;
    uint32_t next; /* in its bucket, counting from one; zero at the end */
} entry;

struct rp_dependents {
    uint32_t refcount;
    uint32_t bits;     /* there are 2^BITS buckets, and room for as many entries */
    uint32_t *buckets; /* the first entry of each; NULL while there are none */
    entry *entries;
    uint32_t count;
    size_t built; /* how many entries it began with */
    size_t waste; /* those added since, and the stale ones that look-ups have met */
};

rp_dependents *rp_dependents_new(void) {
    return rp_dependents_retain(rp_allocate(1, sizeof(rp_dependents)));
}

rp_dependents *rp_dependents_retain(rp_dependents *index) {
    index->refcount++;
    return index;
}

void rp_dependents_release(rp_dependents *index) {
    if (--index->refcount)
        return;
    free(index->buckets);
    free(index->entries);
    free(index);
}

static size_t capacity(const rp_dependents *index) {
    return index->buckets ? (size_t)1 << index->bits : 0;
}

size_t rp_dependents_bytes(const rp_dependents *index, const rp_dependents *other) {
    return index == other ? 0 : capacity(index) * (sizeof(entry) + sizeof(uint32_t));
}

/* Neighbouring slots get neighbouring buckets, which are likely to be in the cache. */
static uint32_t *bucket(const rp_dependents *index, rp_entity owner) {
    const uint64_t scatter = (owner >> NEAR_BITS) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    return &index->buckets[(owner + scatter) & (capacity(index) - 1)];
}

bool rp_dependents_may_have(const rp_dependents *index, rp_entity owner) {
    return index->count && *bucket(index, owner);
}

static void link_entry(rp_dependents *index, uint32_t number) {
    uint32_t *first = bucket(index, index->entries[number].owner);
    index->entries[number].next = *first;
    *first = number + 1;
}

static void grow(rp_dependents *index) {
    index->bits = index->buckets ? index->bits + 1 : FIRST_BITS;
    free(index->buckets);
    index->buckets = rp_allocate((size_t)1 << index->bits, sizeof(uint32_t));
    index->entries = rp_resize(index->entries, capacity(index), sizeof(entry));
    for (uint32_t i = 0; i < index->count; i++)
        link_entry(index, i);
}

static void insert(rp_dependents *index, rp_entity owner, rp_entity dependent) {
    if (!owner)
        return;
    if (index->count == capacity(index))
        grow(index);
    index->entries[index->count] = (entry){.owner = owner, .dependent = dependent};
    link_entry(index, index->count++);
}

static void insert_table(rp_dependents *index, const rp_table *table) {
    const rp_column *column = &table->columns[RP_FIRST_FIELD_COLUMN];
    for (uint32_t i = 0; i < table->schema_count; i++)
        for (uint32_t j = 0; j < table->schemas[i]->field_count; j++, column++)
            for (uint32_t row = 0;
                 table->schemas[i]->fields[j].owning && row < column->length; row++)
                insert(index, rp_column_get(column, row).entity,
                       rp_column_get(&table->columns[RP_ENTITY_COLUMN], row).entity &
                           ~RP_TOMBSTONE);
}

static void insert_record(rp_dependents *index, const rp_deferred *deferred,
                          const rp_deferred_record *record) {
    for (const rp_deferred_change *change =
             rp_deferred_change_at(deferred, record->changes);
         change; change = rp_deferred_change_at(deferred, change->next)) {
        for (uint32_t j = 0; change->cells && j < change->schema->field_count; j++)
            if (change->schema->fields[j].owning)
                insert(index, rp_deferred_cells(deferred, change)[j].entity,
                       record->entity);
    }
}

void rp_dependents_rebuild(rp_world *world) {
    rp_dependents_release(world->dependents);
    rp_dependents *index = world->dependents = rp_dependents_new();
    for (uint32_t i = 0; i < world->table_count; i++)
        if (world->tables[i])
            insert_table(index, world->tables[i]);
    for (size_t i = 0; i < world->deferred.count; i++)
        insert_record(index, &world->deferred, &world->deferred.records[i]);
    index->built = index->count;
}

static void add_waste(rp_world *world, size_t amount) {
    rp_dependents *index = world->dependents;
    index->waste += amount;
    if (index->waste > index->built + world->table_count + world->deferred.count + SLACK)
        rp_dependents_rebuild(world);
}

void rp_dependents_add(rp_world *world, rp_entity owner, rp_entity dependent) {
    insert(world->dependents, owner, dependent);
    add_waste(world, owner != 0);
}

static bool names_in(const rp_world *world, rp_lookup where, const rp_schema *schema,
                     rp_entity owner) {
    const rp_deferred_change *change =
        rp_deferred_change_to(&world->deferred, where.record, schema);
    const rp_table *table = world->tables[where.location.archetype];
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (!schema->fields[i].owning)
            continue;
        const rp_cell cell =
            change && change->cells
                ? rp_deferred_cells(&world->deferred, change)[i]
                : rp_column_get(&table->columns[rp_table_find(table, schema) + i],
                                where.location.row);
        if (cell.entity == owner)
            return true;
    }
    return false;
}

/* Whether CANDIDATE is alive and names OWNER, as for rp_dependents_find(). */
static bool names(const rp_world *world, rp_entity candidate, const rp_schema *schema,
                  rp_entity owner) {
    rp_lookup where;
    if (!rp_deferred_locate(world, candidate, &where) ||
        (where.record && where.record->dead))
        return false;
    if (schema && !where.record)
        return rp_table_find(world->tables[where.location.archetype], schema) &&
               names_in(world, where, schema, owner);
    const rp_schema *schemas[RP_MAX_COMPONENTS];
    for (uint32_t i = rp_deferred_schemas(world, where, schemas); i-- > 0;)
        if ((!schema || schemas[i] == schema) && names_in(world, where, schemas[i], owner))
            return true;
    return false;
}

void rp_dependents_find(rp_world *world, rp_entity owner, const rp_schema *schema,
                        rp_entity_list *list) {
    const rp_dependents *index = world->dependents;
    const size_t start = list->count;
    for (uint32_t at = index->count ? *bucket(index, owner) : 0; at;
         at = index->entries[at - 1].next)
        if (index->entries[at - 1].owner == owner)
            rp_entity_list_add(list, index->entries[at - 1].dependent);
    const size_t end = list->count;
    if (end == start)
        return;

    rp_entity_list_sort(list, start);
    const size_t distinct = list->count;
    list->count = start;
    for (size_t i = start; i < distinct; i++)
        if (names(world, list->items[i], schema, owner))
            list->items[list->count++] = list->items[i];
    add_waste(world, end - list->count);
}
