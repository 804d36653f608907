/* Entities: spawning and despawning them, attaching and detaching components, and reading
 * and writing fields.
 *
 * Every change is seen at once by the functions here, inside queries too. Any number may be
 * passed as an entity. Schemas must be the versions that the world has been migrated to
 * (see migrate.h). A resource's fields are reached with any entity, or none. */
#ifndef RP_ENTITY_H
#define RP_ENTITY_H

#include "world/entity-list.h"
#include "world/spawn-layout.h"
#include "world/world.h"

typedef enum {
    RP_OK,
    RP_DEAD,               /* the entity is not alive */
    RP_MISSING_COMPONENT,  /* it does not have the component */
    RP_TOO_MANY_COMPONENTS /* it has RP_MAX_COMPONENTS */
} rp_status;

typedef enum {
    RP_PRESENT,          /* only what the entity has now */
    RP_INCLUDING_REMOVED /* also what it has lost since the outermost query opened */
} rp_visibility;

/* Spawns ENTITY from LAYOUT. Its id must be available: see
 * rp_entity_index_is_available(). */
void rp_spawn(rp_world *world, rp_entity entity, const rp_spawn_layout *layout);

/* The same for the next id of the range RP_PLAY, for which there must be room. Returns
 * that. */
rp_entity rp_spawn_next(rp_world *world, const rp_spawn_layout *layout);

/* The same for the next COUNT ids, which go into MADE. */
void rp_spawn_many(rp_world *world, const rp_spawn_layout *layout, uint32_t count,
                   rp_entity *made);

/* Despawns ENTITY, then its dependents, then theirs, and so on. Does nothing to a dead
 * entity. If they are REVIVABLE, their ids stay reserved. */
void rp_despawn(rp_world *world, rp_entity entity, bool revivable);

/* Adds to LIST, in rising order, OWNER's dependents: the entities that name it in an owning
 * field of SCHEMA, or of any component if that is NULL. */
void rp_list_dependents(rp_world *world, rp_entity owner, const rp_schema *schema,
                        rp_entity_list *list);

/* Cancels a despawn that is deferred until the outermost query closes. Returns whether
 * there was one. */
bool rp_cancel_despawn(rp_world *world, rp_entity entity);

/* Fills SCHEMAS, which has room for RP_MAX_COMPONENTS, with what ENTITY has. */
uint32_t rp_components(const rp_world *world, rp_entity entity, const rp_schema **schemas);

/* The row that a living ENTITY has, though a deferred change may be about to move it. */
rp_location rp_row_of(const rp_world *world, rp_entity entity);

bool rp_alive(const rp_world *world, rp_entity entity);
bool rp_has(const rp_world *world, rp_entity entity, const rp_schema *schema);

/* Gives ENTITY those of COUNT distinct SCHEMAS that it lacks, all or none. */
rp_status rp_attach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count);

/* Attaches LAYOUT's components, and writes the fields that it gives. */
rp_status rp_attach_layout(rp_world *world, rp_entity entity,
                           const rp_spawn_layout *layout);

/* Takes from ENTITY those of COUNT SCHEMAS that it has. */
rp_status rp_detach(rp_world *world, rp_entity entity, const rp_schema *const *schemas,
                    uint32_t count);

rp_status rp_get(const rp_world *world, rp_entity entity, rp_field_id field,
                 rp_visibility visibility, rp_cell *cell);
rp_status rp_set(rp_world *world, rp_entity entity, rp_field_id field,
                 rp_visibility visibility, rp_cell cell);

/* The same for COUNT fields of one component, from FIRST on, that are present. Those that
 * are set hold neither atoms nor owners. */
rp_status rp_get_fields(const rp_world *world, rp_entity entity, rp_field_id first,
                        uint32_t count, rp_cell *cells);
rp_status rp_set_fields(rp_world *world, rp_entity entity, rp_field_id first,
                        uint32_t count, const rp_cell *cells);

/* Whether ENTITY, which need not be alive yet, would come to own itself by naming OWNER in
 * FIELD, which is owning. */
bool rp_would_own_itself(rp_world *world, rp_entity entity, rp_field_id field,
                         rp_entity owner);

#endif
