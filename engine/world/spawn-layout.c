#include "world/spawn-layout.h"

#include "world/memory.h"

#include <stdlib.h>

rp_mould *rp_mould_new(rp_store *store, const rp_schema *const *schemas, uint32_t count,
                       rp_atom *origin) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < count; i++)
        slots += schemas[i]->field_count;

    rp_mould *mould = rp_allocate(1, sizeof *mould + slots * sizeof(rp_slot));
    memcpy(mould->schemas, schemas, count * sizeof(rp_schema *));
    rp_sort_schemas(mould->schemas, count);
    mould->schema_count = count;
    mould->archetype = rp_store_archetype(store, schemas, count);
    mould->origin = rp_atom_hold(origin);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < mould->schemas[i]->field_count; j++) {
            const rp_field *field = &mould->schemas[i]->fields[j];
            mould->slots[mould->slot_count++] =
                (rp_slot){.field = {mould->schemas[i], j}, .cell = field->initial};
            if (rp_type_is_atom(field->type))
                rp_atom_hold(field->initial.atom);
        }
    return mould;
}

void rp_mould_free(rp_mould *mould) {
    if (!mould)
        return;
    for (uint32_t i = 0; i < mould->slot_count; i++)
        rp_slot_give(&mould->slots[i], (rp_cell){0});
    rp_atom_drop(mould->origin);
    free(mould);
}

rp_slot *rp_mould_slot(rp_mould *mould, rp_field_id field) {
    rp_slot *first = mould->slots;
    while (first->field.schema->id != field.schema->id)
        first += first->field.schema->field_count;
    return first + field.index;
}
