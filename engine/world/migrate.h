/* Migration: converting a world, which may be an old snapshot, to the current schemas after
 * a component has been redefined. No query may be open. */
#ifndef RP_MIGRATE_H
#define RP_MIGRATE_H

#include "world/world.h"

/* Changes *CELL from type FROM to type TO, or to the nearest that TO has. Returns
 * whether it is still the same value. */
typedef bool rp_converter(rp_cell *cell, rp_type from, const rp_field *to);

/* The first value that a conversion changed. */
typedef struct {
    const rp_field *field; /* NULL if there was none */
    rp_entity entity;
    rp_type type;
    rp_cell cell;
} rp_conversion_loss;

/* Makes WORLD use SCHEMA for its component, through every version in between. Fields
 * keep their values by name, and new ones get their initial value. A resource that the
 * world lacks is added. */
rp_conversion_loss rp_migrate(rp_world *world, const rp_schema *schema,
                              rp_converter *convert);

/* Removes SCHEMA's component, in whatever version, from all of WORLD. */
void rp_remove_component(rp_world *world, const rp_schema *schema);

#endif
