/* Entities in Scheme, where they are fixnums and #f is no entity. entities.c has the
 * primitives that make, change and read them; one that raises has changed nothing. */
#ifndef RP_GUILE_ENTITIES_H
#define RP_GUILE_ENTITIES_H

#include "world/entity.h"

#include <libguile.h>

rp_entity rp_to_entity(SCM entity);

/* A list of COUNT ENTITIES. */
SCM rp_from_entities(const rp_entity *entities, size_t count);

/* ENTITY as a message shows it: with its name in the level, if it has one. */
SCM rp_entity_label(SCM entity);

/* Reads from the game's world. Raises if ENTITY is dead, or lacks FIELD. */
rp_cell rp_read_field(SCM entity, rp_field_id field, rp_visibility visibility);

#endif
