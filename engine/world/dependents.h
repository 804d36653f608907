/* The index of dependents: which entities name a given one in an owning field (see
 * schema.h). For the files of this folder alone.
 *
 * The index only has candidates, and each is checked against the world when it is looked
 * up. So nothing is ever taken out, a world shares its index with its copies, and no answer
 * depends on what those have added. A world makes itself a new index once the stale entries
 * have cost as much as that does. */
#ifndef RP_DEPENDENTS_H
#define RP_DEPENDENTS_H

#include "world/private.h"

rp_dependents *rp_dependents_new(void);
rp_dependents *rp_dependents_retain(rp_dependents *index);
void rp_dependents_release(rp_dependents *index);

/* Call this when an owning field of DEPENDENT has been set to OWNER, which may be zero. */
void rp_dependents_add(rp_world *world, rp_entity owner, rp_entity dependent);

/* Call this when owning fields have changed in any other way. */
void rp_dependents_rebuild(rp_world *world);

/* False for nearly every entity that has no dependents, and quick. */
bool rp_dependents_may_have(const rp_dependents *index, rp_entity owner);

/* Adds to LIST, in rising order, the living entities that name OWNER in an owning field of
 * SCHEMA, or of any component if that is NULL. */
void rp_dependents_find(rp_world *world, rp_entity owner, const rp_schema *schema,
                        rp_entity_list *list);

/* The memory that INDEX does not share with OTHER. */
size_t rp_dependents_bytes(const rp_dependents *index, const rp_dependents *other);

#endif
