#include "world/entity-index.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>

enum { FIRST_LEVEL_ROWS = 16 };

static const rp_type column_types[RP_INDEX_COLUMNS] = {RP_I32, RP_ENTITY, RP_VALUE, RP_I32,
                                                       RP_I32};

static const rp_cell reserved = {.entity = RP_RESERVED};

static uint32_t generation_of(rp_entity entity) { return entity >> 32; }

rp_entity_index *rp_entity_index_new(rp_heap *heap) {
    rp_entity_index *index = rp_allocate(1, sizeof *index);
    index->refcount = 1;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < RP_INDEX_COLUMNS; i++)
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
        for (int i = 0; i < RP_INDEX_COLUMNS; i++)
            rp_column_clear(&index->ranges[range][i]);
    free(index);
}

/* The row of the hash table that has KEY, or would. */
static uint32_t probe(const rp_column *keys, int32_t key) {
    for (uint32_t next = key; keys->length; next++) {
        const uint32_t row = next & (keys->length - 1); /* which is a power of two */
        const int32_t found = *RP_CELL(int32_t, keys, row);
        if (found == key || found == 0)
            return row;
    }
    return 0;
}

uint32_t rp_entity_index_level_row(const rp_entity_index *index, rp_entity entity) {
    return probe(&index->ranges[RP_LEVELS][RP_KEYS], (int32_t)rp_entity_slot(entity) + 1);
}

uint32_t rp_entity_index_room(const rp_entity_index *index) {
    const rp_column *columns = index->ranges[RP_PLAY];
    return RP_MAX_SLOTS - columns[RP_GENERATIONS].length + columns[RP_FREE_SLOTS].length;
}

bool rp_entity_index_is_available(const rp_entity_index *index, rp_entity entity) {
    const rp_column *locations = &index->ranges[rp_range_of(entity)][RP_LOCATIONS];
    const uint32_t row = rp_entity_index_row(index, entity);
    return rp_entity_slot(entity) < rp_range_slots(rp_range_of(entity)) &&
           generation_of(entity) <= RP_LAST_GENERATION &&
           (row >= locations->length ||
            rp_column_get(locations, row).entity == reserved.entity);
}

rp_atom *rp_entity_index_origin(const rp_entity_index *index, rp_entity entity) {
    return rp_column_get(&index->ranges[rp_range_of(entity)][RP_ORIGINS],
                         rp_entity_index_row(index, entity))
        .atom;
}

const rp_column *rp_entity_index_generations(const rp_entity_index *index, rp_range range) {
    return &index->ranges[range][RP_GENERATIONS];
}

const rp_column *rp_entity_index_free_slots(const rp_entity_index *index) {
    return &index->ranges[RP_PLAY][RP_FREE_SLOTS];
}

void rp_entity_index_unshare(rp_entity_index **index) {
    rp_entity_index *shared = *index;
    shared->refcount--;
    *index = rp_resize(NULL, 1, sizeof **index);
    (*index)->refcount = 1;
    (*index)->level_keys = shared->level_keys;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < RP_INDEX_COLUMNS; i++)
            (*index)->ranges[range][i] = rp_column_share(&shared->ranges[range][i]);
}

/* The columns of RANGE, ready to be written. */
static inline rp_column *writable_range(rp_entity_index **index, rp_range range) {
    if ((*index)->refcount > 1)
        rp_entity_index_unshare(index);
    return (*index)->ranges[range];
}

static void extend(rp_column *columns, uint32_t rows) {
    while (columns[RP_LOCATIONS].length < rows) {
        rp_column_push(&columns[RP_GENERATIONS], (rp_cell){0});
        rp_column_push(&columns[RP_LOCATIONS], reserved);
        rp_column_push(&columns[RP_ORIGINS], (rp_cell){0});
    }
}

static void double_table(rp_column *columns) {
    rp_column old[RP_INDEX_COLUMNS];
    for (int i = 0; i < RP_INDEX_COLUMNS; i++) {
        old[i] = columns[i];
        columns[i] = rp_column_empty(old[i].heap, old[i].type);
    }
    extend(columns, old[RP_KEYS].length ? 2 * old[RP_KEYS].length : FIRST_LEVEL_ROWS);
    while (columns[RP_KEYS].length < columns[RP_LOCATIONS].length)
        rp_column_push(&columns[RP_KEYS], (rp_cell){0});
    for (uint32_t from = 0; from < old[RP_KEYS].length; from++) {
        const int32_t key = rp_column_get(&old[RP_KEYS], from).i32;
        const uint32_t to = probe(&columns[RP_KEYS], key);
        for (int i = 0; key && i < RP_INDEX_COLUMNS; i++)
            if (i != RP_FREE_SLOTS)
                rp_column_set(&columns[i], to, rp_column_get(&old[i], from));
    }
    for (int i = 0; i < RP_INDEX_COLUMNS; i++)
        rp_column_clear(&old[i]);
}

/* The row for ENTITY's slot in INDEX, which is not shared, made if need be. */
static uint32_t make_row(rp_entity_index *index, rp_entity entity) {
    rp_column *columns = index->ranges[rp_range_of(entity)];
    if (rp_range_of(entity) != RP_LEVELS) {
        extend(columns, rp_entity_slot(entity) + 1);
        return rp_entity_slot(entity);
    }
    if (2 * index->level_keys >= columns[RP_KEYS].length)
        double_table(columns);
    const uint32_t row = rp_entity_index_row(index, entity);
    index->level_keys += rp_column_get(&columns[RP_KEYS], row).i32 == 0;
    rp_column_set(&columns[RP_KEYS], row,
                  (rp_cell){.i32 = (int32_t)rp_entity_slot(entity) + 1});
    return row;
}

static void write_slot(rp_entity_index **index, rp_entity entity, uint32_t generation,
                       rp_cell location) {
    rp_column *columns = writable_range(index, rp_range_of(entity));
    const uint32_t row = make_row(*index, entity);
    rp_column_set(&columns[RP_GENERATIONS], row, (rp_cell){.i32 = (int32_t)generation});
    rp_column_set(&columns[RP_LOCATIONS], row, location);
    if (location.entity >= reserved.entity)
        rp_column_set(&columns[RP_ORIGINS], row, (rp_cell){0});
}

static rp_cell pack(rp_location location) {
    return (rp_cell){.entity = (uint64_t)location.archetype << 32 | location.row};
}

rp_entity rp_entity_index_next(const rp_entity_index *index) {
    const rp_column *columns = index->ranges[RP_PLAY];
    const rp_column *free_slots = &columns[RP_FREE_SLOTS];
    if (!free_slots->length)
        return rp_entity_at(RP_PLAY, columns[RP_GENERATIONS].length, 0);
    const uint32_t slot = rp_column_get(free_slots, free_slots->length - 1).i32;
    return rp_entity_at(RP_PLAY, slot, rp_column_get(&columns[RP_GENERATIONS], slot).i32);
}

void rp_entity_index_put_next(rp_entity_index **index, rp_location location,
                              rp_atom *origin) {
    rp_column *columns = writable_range(index, RP_PLAY);
    rp_column *free_slots = &columns[RP_FREE_SLOTS];
    if (free_slots->length) {
        const uint32_t slot = rp_column_get(free_slots, free_slots->length - 1).i32;
        rp_column_pop(free_slots);
        rp_column_set(&columns[RP_LOCATIONS], slot, pack(location));
        rp_column_set(&columns[RP_ORIGINS], slot, (rp_cell){.atom = origin});
    } else {
        rp_column_push(&columns[RP_GENERATIONS], (rp_cell){0});
        rp_column_push(&columns[RP_LOCATIONS], pack(location));
        rp_column_push(&columns[RP_ORIGINS], (rp_cell){.atom = origin});
    }
}

void rp_entity_index_put(rp_entity_index **index, rp_entity entity, rp_location location) {
    write_slot(index, entity, generation_of(entity), pack(location));
}

void rp_entity_index_reserve(rp_entity_index **index, rp_entity entity) {
    write_slot(index, entity, generation_of(entity), reserved);
}

void rp_entity_index_recycle(rp_entity_index **index, rp_entity entity,
                             uint32_t generation) {
    if (rp_range_of(entity) != RP_PLAY || generation > RP_LAST_GENERATION) {
        rp_entity_index_reserve(index, entity);
        return;
    }
    rp_column *columns = writable_range(index, RP_PLAY);
    const uint32_t slot = rp_entity_slot(entity);
    if (slot >= columns[RP_LOCATIONS].length)
        extend(columns, slot + 1);
    *RP_WRITABLE_CELL(uint32_t, &columns[RP_GENERATIONS], slot) = generation;
    *RP_WRITABLE_CELL(uint64_t, &columns[RP_LOCATIONS], slot) = RP_VACANT;
    if (*RP_CELL(rp_entity, &columns[RP_ORIGINS], slot))
        rp_column_set(&columns[RP_ORIGINS], slot, (rp_cell){0});
    rp_column_push(&columns[RP_FREE_SLOTS], (rp_cell){.i32 = (int32_t)slot});
}

void rp_entity_index_set_origin(rp_entity_index **index, rp_entity entity,
                                rp_atom *origin) {
    const uint32_t row = rp_entity_index_row(*index, entity);
    rp_column_set(&writable_range(index, rp_range_of(entity))[RP_ORIGINS], row,
                  (rp_cell){.atom = origin});
}

uint64_t rp_entity_index_hash(const rp_entity_index *index) {
    const rp_column *play = index->ranges[RP_PLAY];
    return rp_hash_add(rp_column_hash(&play[RP_GENERATIONS]),
                       rp_column_hash(&play[RP_FREE_SLOTS]));
}

size_t rp_entity_index_bytes(const rp_entity_index *index, const rp_entity_index *other) {
    if (index == other)
        return 0;
    size_t bytes = sizeof *index;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < RP_INDEX_COLUMNS; i++)
            bytes += rp_column_bytes(&index->ranges[range][i], &other->ranges[range][i]);
    return bytes;
}
