/* Entities in Scheme, where they are fixnums and #f is no entity. entities.c has the
 * primitives that make, change and read them; one that raises has changed nothing. */
#ifndef RP_GUILE_ENTITIES_H
#define RP_GUILE_ENTITIES_H

#include "world/entity.h"

#include <libguile.h>

/* Raises unless ENTITY is an integer or #f. */
void rp_check_entity(SCM entity);

static inline rp_entity rp_to_entity(SCM entity) {
    if (SCM_I_INUMP(entity) && SCM_I_INUM(entity) > 0)
        return SCM_I_INUM(entity);
    rp_check_entity(entity);
    return 0;
}

/* A list of COUNT ENTITIES. */
SCM rp_from_entities(const rp_entity *entities, size_t count);

/* ENTITY as a message shows it: with its name in the level, if it has one. */
SCM rp_entity_label(SCM entity);

/* In the game's world. These raise if ENTITY is dead, or lacks FIELD. */
rp_cell rp_read_field(SCM entity, rp_field_id field, rp_visibility visibility);
void rp_write_field(SCM entity, rp_field_id field, rp_visibility visibility, rp_cell cell);

/* What `spawn!' and `attach!' do in a tick. */
SCM rp_spawn_in_play(rp_world *world, const rp_spawn_layout *layout);
void rp_attach_in_play(rp_world *world, SCM entity, const rp_spawn_layout *layout);
void rp_detach_in_play(rp_world *world, SCM entity, const rp_schema *const *schemas,
                       uint32_t count);

#endif
