/* The directory: which entities are alive, where they are, and which come next.
 *
 * An entity is a slot in a range, and the slot's generation. Levels, edits and play
 * each have a range, so none of them changes the ids that the others give out. Only
 * play takes slots again, in their next generation. Any other slot that falls empty is
 * reserved: its entity can be put back. The slots of levels are sparse, so that they can
 * be made from names. */
#ifndef RP_ENTITY_INDEX_H
#define RP_ENTITY_INDEX_H

#include "world/column.h"

enum {
    RP_MOST_SLOTS = 1 << 24, /* for edits, and for play */
    RP_LEVEL_SLOTS = 1 << 30,
    RP_LAST_GENERATION = (1 << 28) - 1
};

typedef enum { RP_LEVELS, RP_EDITS, RP_PLAY, RP_RANGE_COUNT } rp_range;

static inline uint32_t rp_range_slots(rp_range range) {
    return range == RP_LEVELS ? RP_LEVEL_SLOTS : RP_MOST_SLOTS;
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
} rp_place;

typedef struct rp_directory rp_directory;

rp_directory *rp_directory_new(rp_heap *heap);
rp_directory *rp_directory_hold(rp_directory *directory);
void rp_directory_drop(rp_directory *directory);

/* Whether ENTITY, which may be any number, is listed. If so, sets PLACE. */
bool rp_directory_find(const rp_directory *directory, rp_entity entity, rp_place *place);

/* How many more entities play can have. */
uint32_t rp_directory_room(const rp_directory *directory);

/* Whether ENTITY, which may be any number, has a slot that is reserved or new. */
bool rp_directory_admits(const rp_directory *directory, rp_entity entity);

/* What a listed ENTITY was made from. The directory gives it no meaning. */
rp_atom *rp_directory_origin(const rp_directory *directory, rp_entity entity);

/* Columns of i32: each slot's generation, in a range that is not sparse, and the slots that
 * play will take next. */
const rp_column *rp_directory_generations(const rp_directory *directory, rp_range range);
const rp_column *rp_directory_free_slots(const rp_directory *directory);

/* The next id of play, for which there must be room. */
rp_entity rp_directory_next(const rp_directory *directory);

/* These first replace a shared *DIRECTORY with a copy. */

/* Lists the next id of play. */
void rp_directory_take(rp_directory **directory, rp_place place, rp_atom *origin);

/* Lists an ENTITY that the directory admits. */
void rp_directory_put(rp_directory **directory, rp_entity entity, rp_place place);

/* Gives another PLACE to an ENTITY that is listed. */
void rp_directory_move(rp_directory **directory, rp_entity entity, rp_place place);

/* Reserves the slot of an ENTITY that is listed or that the directory admits. */
void rp_directory_reserve(rp_directory **directory, rp_entity entity);

/* Lets play have the slot of ENTITY, as above, for an entity of GENERATION. */
void rp_directory_free(rp_directory **directory, rp_entity entity, uint32_t generation);

void rp_directory_set_origin(rp_directory **directory, rp_entity entity, rp_atom *origin);

/* Covers the ids that play has to come. Origins are left out: they matter only when a
 * definition changes. */
uint64_t rp_directory_hash(const rp_directory *directory);

/* The memory that DIRECTORY does not share with OTHER. */
size_t rp_directory_bytes(const rp_directory *directory, const rp_directory *other);

#endif
