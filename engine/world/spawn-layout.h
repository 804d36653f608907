/* Spawn layouts: a set of components with a value for each field, worked out once so that
 * many entities can be spawned from it. */
#ifndef RP_SPAWN_LAYOUT_H
#define RP_SPAWN_LAYOUT_H

#include "world/store.h"

typedef struct {
    rp_field_id id;
    rp_cell cell;
    bool given; /* or else it has its initial value */
} rp_layout_field;

typedef struct {
    const rp_schema *schemas[RP_MAX_COMPONENTS]; /* in a table's order */
    uint32_t schema_count;
    uint32_t archetype;
    rp_atom *origin; /* see rp_entity_index_origin() */
    bool has_values; /* whether any field is of the type RP_VALUE */
    bool has_owners; /* whether any is owning */
    uint32_t field_count;
    rp_layout_field fields[]; /* in the order of that table's columns */
} rp_spawn_layout;

/* A layout of COUNT distinct SCHEMAS, with no field given. It holds references to its
 * atoms. */
rp_spawn_layout *rp_spawn_layout_new(rp_store *store, const rp_schema *const *schemas,
                                     uint32_t count, rp_atom *origin);

/* LAYOUT may be NULL. */
void rp_spawn_layout_free(rp_spawn_layout *layout);

/* The slot of FIELD, which is of one of LAYOUT's components. */
rp_layout_field *rp_spawn_layout_field(rp_spawn_layout *layout, rp_field_id field);

static inline void rp_layout_field_set(rp_layout_field *field, rp_cell cell) {
    if (rp_type_is_atom(rp_field_type(field->id))) {
        rp_atom_retain(cell.atom);
        rp_atom_release(field->cell.atom);
    }
    field->cell = cell;
    field->given = true;
}

#endif
