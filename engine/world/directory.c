#include "world/directory.h"

#include "world/hash.h"
#include "world/memory.h"

#include <stdlib.h>

enum { LAST_GENERATION = (1 << 28) - 1 };
enum { GENERATIONS, PLACES, FREE_SLOTS, COLUMN_COUNT };

static const rp_cell vacant = {.entity = UINT64_MAX};

struct rp_directory {
    uint32_t holders;
    rp_column ranges[RP_RANGE_COUNT][COLUMN_COUNT];
};

static rp_range range_of(rp_entity entity) {
    return ((uint32_t)entity - 1) % RP_RANGE_COUNT;
}
static uint32_t slot_of(rp_entity entity) {
    return ((uint32_t)entity - 1) / RP_RANGE_COUNT;
}
static uint64_t generation_of(rp_entity entity) { return entity >> 32; }

static rp_cell pack(rp_place place) {
    return (rp_cell){.entity = (uint64_t)place.archetype << 32 | place.row};
}

rp_directory *rp_directory_new(rp_heap *heap) {
    rp_directory *directory = rp_allocate(1, sizeof *directory);
    directory->holders = 1;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < COLUMN_COUNT; i++)
            directory->ranges[range][i] =
                rp_column_empty(heap, i == PLACES ? RP_ENTITY : RP_I32);
    return directory;
}

rp_directory *rp_directory_hold(rp_directory *directory) {
    directory->holders++;
    return directory;
}

void rp_directory_drop(rp_directory *directory) {
    if (--directory->holders)
        return;
    for (int range = 0; range < RP_RANGE_COUNT; range++)
        for (int i = 0; i < COLUMN_COUNT; i++)
            rp_column_clear(&directory->ranges[range][i]);
    free(directory);
}

/* The columns of RANGE, ready to be written. */
static rp_column *own(rp_directory **directory, rp_range range) {
    rp_directory *shared = *directory;
    if (shared->holders > 1) {
        shared->holders--;
        *directory = rp_allocate(1, sizeof **directory);
        (*directory)->holders = 1;
        for (int r = 0; r < RP_RANGE_COUNT; r++)
            for (int i = 0; i < COLUMN_COUNT; i++)
                (*directory)->ranges[r][i] = rp_column_share(&shared->ranges[r][i]);
    }
    return (*directory)->ranges[range];
}

bool rp_directory_find(const rp_directory *directory, rp_entity entity, rp_place *place) {
    const rp_column *columns = directory->ranges[range_of(entity)];
    const uint32_t slot = slot_of(entity);
    if (slot >= columns[GENERATIONS].length ||
        (uint64_t)rp_column_get(&columns[GENERATIONS], slot).i32 != generation_of(entity))
        return false;
    const uint64_t packed = rp_column_get(&columns[PLACES], slot).entity;
    *place = (rp_place){.archetype = packed >> 32, .row = (uint32_t)packed};
    return packed != vacant.entity;
}

uint32_t rp_directory_room(const rp_directory *directory, rp_range range) {
    const rp_column *columns = directory->ranges[range];
    return RP_MOST_ENTITIES - columns[GENERATIONS].length + columns[FREE_SLOTS].length;
}

rp_entity rp_directory_add(rp_directory **directory, rp_range range, rp_place place) {
    rp_column *columns = own(directory, range);
    rp_column *free_slots = &columns[FREE_SLOTS];
    uint32_t slot = columns[GENERATIONS].length;
    if (free_slots->length) {
        slot = rp_column_get(free_slots, free_slots->length - 1).i32;
        rp_column_remove(free_slots, free_slots->length - 1);
        rp_column_set(&columns[PLACES], slot, pack(place));
    } else {
        rp_column_push(&columns[GENERATIONS], (rp_cell){0});
        rp_column_push(&columns[PLACES], pack(place));
    }
    const uint64_t generation = rp_column_get(&columns[GENERATIONS], slot).i32;
    return generation << 32 | (slot * RP_RANGE_COUNT + range + 1);
}

void rp_directory_move(rp_directory **directory, rp_entity entity, rp_place place) {
    rp_column_set(&own(directory, range_of(entity))[PLACES], slot_of(entity), pack(place));
}

void rp_directory_remove(rp_directory **directory, rp_entity entity) {
    rp_column *columns = own(directory, range_of(entity));
    const uint32_t slot = slot_of(entity);
    const int32_t generation = (int32_t)generation_of(entity);
    rp_column_set(&columns[PLACES], slot, vacant);
    if (generation < LAST_GENERATION) {
        rp_column_set(&columns[GENERATIONS], slot, (rp_cell){.i32 = generation + 1});
        rp_column_push(&columns[FREE_SLOTS], (rp_cell){.i32 = (int32_t)slot});
    }
}

uint64_t rp_directory_hash(const rp_directory *directory) {
    uint64_t hash = 0;
    for (int range = 0; range < RP_RANGE_COUNT; range++) {
        hash = rp_hash_add(hash, rp_column_hash(&directory->ranges[range][GENERATIONS]));
        hash = rp_hash_add(hash, rp_column_hash(&directory->ranges[range][FREE_SLOTS]));
    }
    return hash;
}
