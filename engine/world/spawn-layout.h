/* Moulds: components with a value for each field, worked out once so that entities can be
 * made from them many times. */
#ifndef RP_SPAWN_LAYOUT_H
#define RP_SPAWN_LAYOUT_H

#include "world/store.h"

typedef struct {
    rp_field_id field;
    rp_cell cell;
    bool given; /* or else it has its initial value */
} rp_slot;

typedef struct {
    const rp_schema *schemas[RP_MOST_COMPONENTS]; /* in a table's order */
    uint32_t schema_count;
    uint32_t archetype;
    rp_atom *origin;
    uint32_t slot_count;
    rp_slot slots[]; /* in the order of that table's columns */
} rp_mould;

/* A mould of COUNT distinct SCHEMAS, with no field given. It holds its atoms. */
rp_mould *rp_mould_new(rp_store *store, const rp_schema *const *schemas, uint32_t count,
                       rp_atom *origin);

/* MOULD may be NULL. */
void rp_mould_free(rp_mould *mould);

/* The slot of FIELD, which is of one of MOULD's components. */
rp_slot *rp_mould_slot(rp_mould *mould, rp_field_id field);

static inline void rp_slot_give(rp_slot *slot, rp_cell cell) {
    if (rp_type_is_atom(rp_field_type(slot->field))) {
        rp_atom_hold(cell.atom);
        rp_atom_drop(slot->cell.atom);
    }
    slot->cell = cell;
    slot->given = true;
}

#endif
