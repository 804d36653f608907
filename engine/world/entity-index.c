#include "world/entity-index.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>

/* A range has a row for each slot. For levels the rows are a hash table instead, whose
 * KEYS are one more than their slots. */
enum { GENERATIONS, LOCATIONS, ORIGINS, FREE_SLOTS, KEYS, COLUMN_COUNT };
enum { FIRST_LEVEL_ROWS = 16 };

static const rp_type column_types[COLUMN_COUNT] = {RP_I32, RP_ENTITY, RP_VALUE, RP_I32,
                                                   RP_I32};

/* The locations of empty slots. */
static const rp_cell reserved = {.entity = UINT64_MAX - 1};
static const rp_cell vacant = {.entity = UINT64_MAX};

struct rp_entity_index {
    uint32_t refcount;
    uint32_t level_keys;
    rp_column ranges[RP_RANGE_COUNT][COLUMN_COUNT];
};

static rp_range range_of(rp_entity entity) {
    return ((uint32_t)entity - 1) % RP_RANGE_COUNT;
}
static uint32_t generation_of(rp_entity entity) { return entity >> 32; }

rp_entity_index *rp_entity_index_new(rp_heap *heap) {
    rp_entity_index *index = rp_allocate(1, sizeof *index);
    index->refcount = 1;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < COLUMN_COUNT; i++)
            index->ranges[range][i] = rp_column_empty(heap, column_types[i]);
    return index;
}

rp_entity_index *rp_entity_index_retain(rp_entity_index *index) {
    index->refcount++;
    return index;
}

void rp_entity_index_release(rp_entity_index *index) {
    if (--index->refcount)
        return;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < COLUMN_COUNT; i++)
            rp_column_clear(&index->ranges[range][i]);
    free(index);
}

/* The row of the hash table that has KEY, or would. */
static uint32_t probe(const rp_column *keys, int32_t key) {
    for (uint32_t row = key; keys->length; row++) {
        const int32_t found = rp_column_get(keys, row % keys->length).i32;
        if (found == key || found == 0)
            return row % keys->length;
    }
    return 0;
}

/* The row for ENTITY's slot, which may be past the last. */
static uint32_t row_of(const rp_entity_index *index, rp_entity entity) {
    const uint32_t slot = rp_entity_slot(entity);
    return range_of(entity) == RP_LEVELS
               ? probe(&index->ranges[RP_LEVELS][KEYS], (int32_t)slot + 1)
               : slot;
}

bool rp_entity_index_find(const rp_entity_index *index, rp_entity entity,
                          rp_location *location) {
    const rp_column *columns = index->ranges[range_of(entity)];
    const uint32_t row = row_of(index, entity);
    if (row >= columns[GENERATIONS].length ||
        (uint32_t)rp_column_get(&columns[GENERATIONS], row).i32 != generation_of(entity))
        return false;
    const uint64_t packed = rp_column_get(&columns[LOCATIONS], row).entity;
    *location = (rp_location){.archetype = packed >> 32, .row = (uint32_t)packed};
    return packed < reserved.entity;
}

uint32_t rp_entity_index_room(const rp_entity_index *index) {
    const rp_column *columns = index->ranges[RP_PLAY];
    return RP_MAX_SLOTS - columns[GENERATIONS].length + columns[FREE_SLOTS].length;
}

bool rp_entity_index_is_available(const rp_entity_index *index, rp_entity entity) {
    const rp_column *locations = &index->ranges[range_of(entity)][LOCATIONS];
    const uint32_t row = row_of(index, entity);
    return rp_entity_slot(entity) < rp_range_slots(range_of(entity)) &&
           generation_of(entity) <= RP_LAST_GENERATION &&
           (row >= locations->length ||
            rp_column_get(locations, row).entity == reserved.entity);
}

rp_atom *rp_entity_index_origin(const rp_entity_index *index, rp_entity entity) {
    return rp_column_get(&index->ranges[range_of(entity)][ORIGINS], row_of(index, entity))
        .atom;
}

const rp_column *rp_entity_index_generations(const rp_entity_index *index, rp_range range) {
    return &index->ranges[range][GENERATIONS];
}

const rp_column *rp_entity_index_free_slots(const rp_entity_index *index) {
    return &index->ranges[RP_PLAY][FREE_SLOTS];
}

/* The columns of RANGE, ready to be written. */
static rp_column *writable_range(rp_entity_index **index, rp_range range) {
    rp_entity_index *shared = *index;
    if (shared->refcount > 1) {
        shared->refcount--;
        *index = rp_allocate(1, sizeof **index);
        (*index)->refcount = 1;
        (*index)->level_keys = shared->level_keys;
        for (int r = 0; r < RP_RANGE_COUNT; r++)
            for (int i = 0; i < COLUMN_COUNT; i++)
                (*index)->ranges[r][i] = rp_column_share(&shared->ranges[r][i]);
    }
    return (*index)->ranges[range];
}

static void extend(rp_column *columns, uint32_t rows) {
    while (columns[LOCATIONS].length < rows) {
        rp_column_push(&columns[GENERATIONS], (rp_cell){0});
        rp_column_push(&columns[LOCATIONS], reserved);
        rp_column_push(&columns[ORIGINS], (rp_cell){0});
    }
}

static void double_table(rp_column *columns) {
    rp_column old[COLUMN_COUNT];
    for (int i = 0; i < COLUMN_COUNT; i++) {
        old[i] = columns[i];
        columns[i] = rp_column_empty(old[i].heap, old[i].type);
    }
    extend(columns, old[KEYS].length ? 2 * old[KEYS].length : FIRST_LEVEL_ROWS);
    while (columns[KEYS].length < columns[LOCATIONS].length)
        rp_column_push(&columns[KEYS], (rp_cell){0});
    for (uint32_t from = 0; from < old[KEYS].length; from++) {
        const int32_t key = rp_column_get(&old[KEYS], from).i32;
        const uint32_t to = probe(&columns[KEYS], key);
        for (int i = 0; key && i < COLUMN_COUNT; i++)
            if (i != FREE_SLOTS)
                rp_column_set(&columns[i], to, rp_column_get(&old[i], from));
    }
    for (int i = 0; i < COLUMN_COUNT; i++)
        rp_column_clear(&old[i]);
}

/* The row for ENTITY's slot in INDEX, which is not shared, made if need be. */
static uint32_t make_row(rp_entity_index *index, rp_entity entity) {
    rp_column *columns = index->ranges[range_of(entity)];
    if (range_of(entity) != RP_LEVELS) {
        extend(columns, rp_entity_slot(entity) + 1);
        return rp_entity_slot(entity);
    }
    if (2 * index->level_keys >= columns[KEYS].length)
        double_table(columns);
    const uint32_t row = row_of(index, entity);
    index->level_keys += rp_column_get(&columns[KEYS], row).i32 == 0;
    rp_column_set(&columns[KEYS], row,
                  (rp_cell){.i32 = (int32_t)rp_entity_slot(entity) + 1});
    return row;
}

static void write_slot(rp_entity_index **index, rp_entity entity, uint32_t generation,
                       rp_cell location) {
    rp_column *columns = writable_range(index, range_of(entity));
    const uint32_t row = make_row(*index, entity);
    rp_column_set(&columns[GENERATIONS], row, (rp_cell){.i32 = (int32_t)generation});
    rp_column_set(&columns[LOCATIONS], row, location);
    if (location.entity >= reserved.entity)
        rp_column_set(&columns[ORIGINS], row, (rp_cell){0});
}

static rp_cell pack(rp_location location) {
    return (rp_cell){.entity = (uint64_t)location.archetype << 32 | location.row};
}

rp_entity rp_entity_index_next(const rp_entity_index *index) {
    const rp_column *columns = index->ranges[RP_PLAY];
    const rp_column *free_slots = &columns[FREE_SLOTS];
    if (!free_slots->length)
        return rp_entity_at(RP_PLAY, columns[GENERATIONS].length, 0);
    const uint32_t slot = rp_column_get(free_slots, free_slots->length - 1).i32;
    return rp_entity_at(RP_PLAY, slot, rp_column_get(&columns[GENERATIONS], slot).i32);
}

void rp_entity_index_put_next(rp_entity_index **index, rp_location location,
                              rp_atom *origin) {
    rp_column *columns = writable_range(index, RP_PLAY);
    rp_column *free_slots = &columns[FREE_SLOTS];
    if (free_slots->length) {
        const uint32_t slot = rp_column_get(free_slots, free_slots->length - 1).i32;
        rp_column_pop(free_slots);
        rp_column_set(&columns[LOCATIONS], slot, pack(location));
        rp_column_set(&columns[ORIGINS], slot, (rp_cell){.atom = origin});
    } else {
        rp_column_push(&columns[GENERATIONS], (rp_cell){0});
        rp_column_push(&columns[LOCATIONS], pack(location));
        rp_column_push(&columns[ORIGINS], (rp_cell){.atom = origin});
    }
}

void rp_entity_index_put(rp_entity_index **index, rp_entity entity, rp_location location) {
    write_slot(index, entity, generation_of(entity), pack(location));
}

void rp_entity_index_move(rp_entity_index **index, rp_entity entity, rp_location location) {
    const uint32_t row = row_of(*index, entity);
    rp_column_set(&writable_range(index, range_of(entity))[LOCATIONS], row, pack(location));
}

void rp_entity_index_reserve(rp_entity_index **index, rp_entity entity) {
    write_slot(index, entity, generation_of(entity), reserved);
}

void rp_entity_index_recycle(rp_entity_index **index, rp_entity entity,
                             uint32_t generation) {
    if (range_of(entity) != RP_PLAY || generation > RP_LAST_GENERATION) {
        rp_entity_index_reserve(index, entity);
        return;
    }
    write_slot(index, entity, generation, vacant);
    rp_column_push(&writable_range(index, RP_PLAY)[FREE_SLOTS],
                   (rp_cell){.i32 = (int32_t)rp_entity_slot(entity)});
}

void rp_entity_index_set_origin(rp_entity_index **index, rp_entity entity,
                                rp_atom *origin) {
    const uint32_t row = row_of(*index, entity);
    rp_column_set(&writable_range(index, range_of(entity))[ORIGINS], row,
                  (rp_cell){.atom = origin});
}

uint64_t rp_entity_index_hash(const rp_entity_index *index) {
    const rp_column *play = index->ranges[RP_PLAY];
    return rp_hash_add(rp_column_hash(&play[GENERATIONS]),
                       rp_column_hash(&play[FREE_SLOTS]));
}

size_t rp_entity_index_bytes(const rp_entity_index *index, const rp_entity_index *other) {
    if (index == other)
        return 0;
    size_t bytes = sizeof *index;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < COLUMN_COUNT; i++)
            bytes += rp_column_bytes(&index->ranges[range][i], &other->ranges[range][i]);
    return bytes;
}
