#include "world/spawn-layout.h"

#include "world/memory.h"

#include <stdlib.h>

rp_spawn_layout *rp_spawn_layout_new(rp_store *store, const rp_schema *const *schemas,
                                     uint32_t count, rp_atom *origin) {
    uint32_t fields = 0;
    for (uint32_t i = 0; i < count; i++)
        fields += schemas[i]->field_count;

    rp_spawn_layout *layout =
        rp_allocate(1, sizeof *layout + fields * sizeof(rp_layout_field));
    memcpy(layout->schemas, schemas, count * sizeof(rp_schema *));
    rp_sort_schemas(layout->schemas, count);
    layout->schema_count = count;
    layout->archetype = rp_store_archetype(store, schemas, count);
    layout->origin = rp_atom_retain(origin);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < layout->schemas[i]->field_count; j++) {
            const rp_field *field = &layout->schemas[i]->fields[j];
            layout->fields[layout->field_count++] =
                (rp_layout_field){.id = {layout->schemas[i], j}, .cell = field->initial};
            layout->has_values |= field->type == RP_VALUE;
            layout->has_owners |= field->owning;
            if (rp_type_is_atom(field->type))
                rp_atom_retain(field->initial.atom);
        }
    return layout;
}

void rp_spawn_layout_free(rp_spawn_layout *layout) {
    if (!layout)
        return;
    for (uint32_t i = 0; i < layout->field_count; i++)
        rp_layout_field_set(&layout->fields[i], (rp_cell){0});
    rp_atom_release(layout->origin);
    free(layout);
}

rp_layout_field *rp_spawn_layout_field(rp_spawn_layout *layout, rp_field_id field) {
    rp_layout_field *first = layout->fields;
    while (first->id.schema->id != field.schema->id)
        first += first->id.schema->field_count;
    return first + field.index;
}
