/* The entity index: which ids are alive, the table and the row of each, and which ids come
 * next.
 *
 * An id is a slot in a range, and the slot's generation. There is a range for the entities
 * of levels, one for those that edits make, and one for those that the game spawns in play,
 * so none of the three changes the ids that the others get. Only play reuses slots, in
 * their next generation. Any other slot that falls empty is reserved: its entity can be put
 * back. The slots of levels are sparse, so that they can be hashes of names. */
#ifndef RP_ENTITY_INDEX_H
#define RP_ENTITY_INDEX_H

#include "world/column.h"

enum {
    RP_MAX_SLOTS = 1 << 24, /* for edits, and for play */
    RP_LEVEL_SLOTS = 1 << 30,
    RP_LAST_GENERATION = (1 << 28) - 1
};

typedef enum { RP_LEVELS, RP_EDITS, RP_PLAY, RP_RANGE_COUNT } rp_range;

static inline uint32_t rp_range_slots(rp_range range) {
    return range == RP_LEVELS ? RP_LEVEL_SLOTS : RP_MAX_SLOTS;
}

static inline rp_entity rp_entity_at(rp_range range, uint32_t slot, uint32_t generation) {
    return (uint64_t)generation << 32 | (slot * RP_RANGE_COUNT + range + 1);
}

static inline uint32_t rp_entity_slot(rp_entity entity) {
    return ((uint32_t)entity - 1) / RP_RANGE_COUNT;
}

typedef struct {
    uint32_t archetype;
    uint32_t row;
} rp_location;

/* A range has a row for each slot. For levels the rows are a hash table instead, whose keys
 * are one more than their slots. This is here only for the inline functions. */
enum { RP_GENERATIONS, RP_LOCATIONS, RP_ORIGINS, RP_FREE_SLOTS, RP_KEYS, RP_INDEX_COLUMNS };

typedef struct {
    uint32_t refcount;
    uint32_t level_keys;
    rp_column ranges[RP_RANGE_COUNT][RP_INDEX_COLUMNS];
} rp_entity_index;

/* The packed locations of empty slots. */
#define RP_RESERVED (UINT64_MAX - 1)
#define RP_VACANT UINT64_MAX

static inline rp_range rp_range_of(rp_entity entity) {
    return ((uint32_t)entity - 1) % RP_RANGE_COUNT;
}

uint32_t rp_entity_index_level_row(const rp_entity_index *index, rp_entity entity);

/* The row for ENTITY's slot, which may be past the last. */
static inline uint32_t rp_entity_index_row(const rp_entity_index *index, rp_entity entity) {
    return rp_range_of(entity) == RP_LEVELS ? rp_entity_index_level_row(index, entity)
                                            : rp_entity_slot(entity);
}

rp_entity_index *rp_entity_index_new(rp_heap *heap);
rp_entity_index *rp_entity_index_retain(rp_entity_index *index);
void rp_entity_index_release(rp_entity_index *index);

/* Whether ENTITY, which may be any number, is listed. If so, sets LOCATION. */
static inline bool rp_entity_index_find(const rp_entity_index *index, rp_entity entity,
                                        rp_location *location) {
    const rp_column *columns = index->ranges[rp_range_of(entity)];
    const uint32_t row = rp_entity_index_row(index, entity);
    if (row >= columns[RP_GENERATIONS].length ||
        *RP_CELL(uint32_t, &columns[RP_GENERATIONS], row) != entity >> 32)
        return false;
    const uint64_t packed = *RP_CELL(uint64_t, &columns[RP_LOCATIONS], row);
    *location = (rp_location){.archetype = packed >> 32, .row = (uint32_t)packed};
    return packed < RP_RESERVED;
}

/* How many more entities play can have. */
uint32_t rp_entity_index_room(const rp_entity_index *index);

/* Whether ENTITY, which may be any number, has a slot that is reserved or new. */
bool rp_entity_index_is_available(const rp_entity_index *index, rp_entity entity);

/* What a listed ENTITY was made from. The index gives it no meaning. */
rp_atom *rp_entity_index_origin(const rp_entity_index *index, rp_entity entity);

/* Columns of i32: each slot's generation, in a range that is not sparse, and the slots that
 * play will take next. */
const rp_column *rp_entity_index_generations(const rp_entity_index *index, rp_range range);
const rp_column *rp_entity_index_free_slots(const rp_entity_index *index);

/* The next id of play, for which there must be room. */
rp_entity rp_entity_index_next(const rp_entity_index *index);

/* Replaces *INDEX, which is shared, with a copy. Those below first do so if need be. */
void rp_entity_index_unshare(rp_entity_index **index);

/* Lists the next id of play. */
void rp_entity_index_put_next(rp_entity_index **index, rp_location location,
                              rp_atom *origin);

/* Lists an ENTITY that is available. */
void rp_entity_index_put(rp_entity_index **index, rp_entity entity, rp_location location);

/* Gives another LOCATION to an ENTITY that is listed. */
static inline void rp_entity_index_move(rp_entity_index **index, rp_entity entity,
                                        rp_location location) {
    const uint32_t row = rp_entity_index_row(*index, entity);
    if ((*index)->refcount > 1)
        rp_entity_index_unshare(index);
    *RP_WRITABLE_CELL(uint64_t, &(*index)->ranges[rp_range_of(entity)][RP_LOCATIONS], row) =
        (uint64_t)location.archetype << 32 | location.row;
}

/* Reserves the slot of an ENTITY that is listed or that is available. */
void rp_entity_index_reserve(rp_entity_index **index, rp_entity entity);

/* The same, but frees the slot for play to reuse, for an entity of GENERATION. */
void rp_entity_index_recycle(rp_entity_index **index, rp_entity entity,
                             uint32_t generation);

void rp_entity_index_set_origin(rp_entity_index **index, rp_entity entity, rp_atom *origin);

/* Covers the ids that play will give out next. Origins are left out: they matter only when
 * a definition changes. */
uint64_t rp_entity_index_hash(const rp_entity_index *index);

/* The memory that INDEX does not share with OTHER. */
size_t rp_entity_index_bytes(const rp_entity_index *index, const rp_entity_index *other);

#endif
