/* The directory: which entities are alive, where they are, and which come next.
 *
 * An entity is a slot and the slot's generation. Slots are used again, generations
 * never. Entities made outside ticks are odd and those made in play are even, so an
 * edit does not change the ids that play goes on to give out. */
#ifndef RP_DIRECTORY_H
#define RP_DIRECTORY_H

#include "world/column.h"

enum { RP_MOST_ENTITIES = 1 << 24 /* alive in each range */ };

typedef enum { RP_AUTHORED, RP_PLAYED, RP_RANGE_COUNT } rp_range;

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

/* How many more entities RANGE can take. */
uint32_t rp_directory_room(const rp_directory *directory, rp_range range);

/* These three first replace a shared *DIRECTORY with a copy. There must be room for
 * an entity that is added, and the others must be listed. */
rp_entity rp_directory_add(rp_directory **directory, rp_range range, rp_place place);
void rp_directory_move(rp_directory **directory, rp_entity entity, rp_place place);
void rp_directory_remove(rp_directory **directory, rp_entity entity);

/* Covers the ids to come. Places are left out: archetype numbers are not portable. */
uint64_t rp_directory_hash(const rp_directory *directory);

#endif
