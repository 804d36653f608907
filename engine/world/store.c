#include "world/store.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const rp_schema **schemas; /* of any version, sorted by name */
    uint32_t count;
} archetype;

/* Archetypes, in the order of their components' names. New ones are merged in together,
 * when the list is next asked for. */
typedef struct {
    uint32_t *numbers;
    size_t capacity;
    uint32_t count;
    uint32_t archetypes_seen;
} match_list;

/* Components, archetypes and queries are each numbered by interning a key in a pool
 * of their own, and taking the atom's serial. */
struct rp_store {
    rp_heap heap;
    rp_atoms *atoms;
    rp_atoms *component_keys;
    rp_atoms *archetype_keys;
    rp_atoms *query_keys;
    rp_schema **schemas;
    archetype *archetypes;
    size_t archetype_capacity;
    match_list *all;
    match_list *matches;
    uint32_t schema_count;
    uint32_t archetype_count;
    uint32_t query_count;
};

rp_store *rp_store_new(void) {
    rp_store *store = rp_allocate(1, sizeof *store);
    store->atoms = rp_atoms_new();
    store->component_keys = rp_atoms_new();
    store->archetype_keys = rp_atoms_new();
    store->query_keys = rp_atoms_new();
    store->all = rp_allocate(1, sizeof(match_list));
    return store;
}

void rp_store_free(rp_store *store) {
    for (uint32_t i = 0; i < store->schema_count; i++)
        free(store->schemas[i]);
    for (uint32_t i = 0; i < store->archetype_count; i++)
        free(store->archetypes[i].schemas);
    for (uint32_t i = 0; i < store->query_count; i++)
        free(store->matches[i].numbers);
    free(store->schemas);
    free(store->archetypes);
    free(store->all->numbers);
    free(store->all);
    free(store->matches);
    rp_atoms_free(store->atoms);
    rp_atoms_free(store->component_keys);
    rp_atoms_free(store->archetype_keys);
    rp_atoms_free(store->query_keys);
    rp_heap_clear(&store->heap);
    free(store);
}

rp_atoms *rp_store_atoms(rp_store *store) { return store->atoms; }

rp_heap *rp_store_heap(rp_store *store) { return &store->heap; }

size_t rp_store_bytes(const rp_store *store) {
    return store->heap.used_bytes + rp_atoms_bytes(store->atoms);
}

const rp_schema *rp_store_define(rp_store *store, rp_schema_spec spec) {
    rp_schema *schema =
        rp_allocate(1, sizeof *schema + spec.field_count * sizeof(rp_field));
    const uintptr_t key[] = {(uintptr_t)spec.name, spec.resource};
    schema->previous = spec.previous;
    schema->name = rp_atom_retain(spec.name);
    schema->hash = rp_hash_add(spec.name->hash, spec.resource);
    schema->id = rp_intern(store->component_keys, key, sizeof key)->serial;
    schema->resource = spec.resource;
    schema->field_count = spec.field_count;
    for (uint32_t i = 0; i < spec.field_count; i++) {
        const rp_field field = schema->fields[i] = spec.fields[i];
        rp_atom_retain(field.name);
        rp_atom_retain(field.was);
        if (rp_type_is_atom(field.type))
            rp_atom_retain(field.initial.atom);
        schema->hash = rp_hash_add(rp_hash_add(schema->hash, field.name->hash), field.type);
    }
    if (spec.resource)
        schema->archetype = rp_store_archetype(store, &(const rp_schema *){schema}, 1);

    store->schemas =
        rp_resize(store->schemas, store->schema_count + 1, sizeof(rp_schema *));
    store->schemas[store->schema_count++] = schema;
    return schema;
}

static int compare_schemas(const rp_schema *a, const rp_schema *b) {
    const int order = rp_atom_compare(a->name, b->name);
    return order ? order : a->resource - b->resource;
}

static int compare_schema_slots(const void *a, const void *b) {
    return compare_schemas(*(const rp_schema *const *)a, *(const rp_schema *const *)b);
}

static int compare_archetypes(const archetype *a, const archetype *b) {
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        const int order = compare_schemas(a->schemas[i], b->schemas[i]);
        if (order)
            return order;
    }
    return (int)a->count - (int)b->count;
}

static int compare_archetype_slots(const void *a, const void *b) {
    return compare_archetypes(*(const archetype *const *)a, *(const archetype *const *)b);
}

/* How many of the COUNT archetypes with NUMBERS, which are in order, come before SET. */
static uint32_t rank(const rp_store *store, const uint32_t *numbers, uint32_t count,
                     const archetype *set) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (compare_archetypes(&store->archetypes[numbers[middle]], set) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Merges the COUNT archetypes ADDED, which are in order, into LIST. */
static void merge(const rp_store *store, match_list *list, const archetype *const *added,
                  uint32_t count) {
    uint32_t end = list->count; /* of those that have yet to move */
    list->count += count;
    list->numbers =
        rp_reserve(list->numbers, &list->capacity, list->count, sizeof(uint32_t));
    for (uint32_t left = count; left > 0; left--) {
        const uint32_t at = rank(store, list->numbers, end, added[left - 1]);
        memmove(&list->numbers[at + left], &list->numbers[at],
                (end - at) * sizeof(uint32_t));
        list->numbers[at + left - 1] = (uint32_t)(added[left - 1] - store->archetypes);
        end = at;
    }
}

static void add_archetype(rp_store *store, const rp_schema *const *schemas,
                          uint32_t count) {
    store->archetypes = rp_reserve(store->archetypes, &store->archetype_capacity,
                                   store->archetype_count + 1, sizeof(archetype));
    archetype *added = &store->archetypes[store->archetype_count++];
    *added = (archetype){rp_allocate(count, sizeof(rp_schema *)), count};
    memcpy(added->schemas, schemas, count * sizeof(rp_schema *));
    rp_sort_schemas(added->schemas, count);
}

static void copy_ids(uint32_t *ids, const rp_schema *const *schemas, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ids[i] = schemas[i]->id;
}

void rp_sort_schemas(const rp_schema **schemas, uint32_t count) {
    qsort(schemas, count, sizeof(rp_schema *), compare_schema_slots);
}

uint32_t rp_store_archetype(rp_store *store, const rp_schema *const *schemas,
                            uint32_t count) {
    uint32_t key[1 + RP_MAX_COMPONENTS]; /* zero, and then the ids in order */
    key[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = i + 1;
        for (; key[at - 1] > schemas[i]->id; at--)
            key[at] = key[at - 1];
        key[at] = schemas[i]->id;
    }
    const rp_atom *atom = rp_intern(store->archetype_keys, key, (1 + count) * sizeof *key);
    if (atom->serial == store->archetype_count)
        add_archetype(store, schemas, count);
    return atom->serial;
}

/* How many of the COUNT SCHEMAS belong to SET. */
static uint32_t overlap(const archetype *set, const rp_schema *const *schemas,
                        uint32_t count) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < set->count; j++)
            found += set->schemas[j]->id == schemas[i]->id;
    return found;
}

bool rp_store_satisfies(const rp_store *store, uint32_t number, const rp_query *query) {
    const archetype *set = &store->archetypes[number];
    return !(set->count == 1 && set->schemas[0]->resource) &&
           overlap(set, query->with, query->with_count) == query->with_count &&
           overlap(set, query->without, query->without_count) == 0;
}

static match_list *cached_matches(rp_store *store, const rp_query *query) {
    uint32_t key[1 + 2 * RP_MAX_COMPONENTS];
    key[0] = query->with_count;
    copy_ids(key + 1, query->with, query->with_count);
    copy_ids(key + 1 + query->with_count, query->without, query->without_count);
    const size_t size = (1 + query->with_count + query->without_count) * sizeof *key;
    const uint32_t number = rp_intern(store->query_keys, key, size)->serial;
    if (number == store->query_count) {
        store->matches =
            rp_resize(store->matches, ++store->query_count, sizeof(match_list));
        store->matches[number] = (match_list){0};
    }
    return &store->matches[number];
}

/* Adds to LIST the archetypes that it has not seen, and that satisfy QUERY, if any. */
static void match_new(const rp_store *store, match_list *list, const rp_query *query) {
    const archetype **found =
        rp_allocate(store->archetype_count - list->archetypes_seen, sizeof(archetype *));
    uint32_t count = 0;
    for (; list->archetypes_seen < store->archetype_count; list->archetypes_seen++)
        if (!query || rp_store_satisfies(store, list->archetypes_seen, query))
            found[count++] = &store->archetypes[list->archetypes_seen];
    qsort(found, count, sizeof(archetype *), compare_archetype_slots);
    merge(store, list, found, count);
    free(found);
}

rp_archetypes rp_store_all_archetypes(const rp_store *store) {
    if (store->all->archetypes_seen != store->archetype_count)
        match_new(store, store->all, NULL);
    return (rp_archetypes){store->all->numbers, store->all->count};
}

/* Fills LIST afresh from that of all archetypes, which spares each query a sort of its own.
 */
static void match_all(const rp_store *store, match_list *list, const rp_query *query) {
    const rp_archetypes all = rp_store_all_archetypes(store);
    list->count = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (rp_store_satisfies(store, all.numbers[i], query)) {
            list->numbers = rp_reserve(list->numbers, &list->capacity, list->count + 1,
                                       sizeof(uint32_t));
            list->numbers[list->count++] = all.numbers[i];
        }
    list->archetypes_seen = all.count;
}

uint32_t rp_store_archetype_count(const rp_store *store) { return store->archetype_count; }

rp_archetypes rp_store_matches(rp_store *store, const rp_query *query) {
    match_list *list = cached_matches(store, query);
    if (list->archetypes_seen < store->archetype_count / 2)
        match_all(store, list, query);
    else if (list->archetypes_seen != store->archetype_count)
        match_new(store, list, query);
    return (rp_archetypes){list->numbers, list->count};
}
