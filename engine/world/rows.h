/* Rows: direct access to an entity and to those after it in its chunk, for a loop that
 * expects to find its entities in that order.
 *
 * They are good while nothing else changes the world or copies it, and only outside
 * queries. */
#ifndef RP_ROWS_H
#define RP_ROWS_H

#include "world/world.h"

typedef struct {
    rp_location first;
    uint32_t count; /* none, if the entity is dead */
    const rp_entity *entities;
} rp_rows;

rp_rows rp_rows_from(const rp_world *world, rp_entity entity);

/* The one row of RESOURCE. */
rp_rows rp_resource_rows(const rp_world *world, const rp_schema *resource);

/* The writable cells of FIELD, which is not of atoms, in ROWS; or NULL if they lack it. */
void *rp_rows_cells(rp_world *world, rp_rows rows, rp_field_id field);

#endif
