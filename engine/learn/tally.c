#include "learn/tally.h"

#include "world/memory.h"

#include <stdlib.h>

void rp_end_streak(rp_streaks *streaks, double length, uint64_t tick) {
    rp_widen(&streaks->lengths, length, tick);
    streaks->lengths.count += streaks->last_end != tick;
    streaks->last_end = tick;
}

/* The bytes of a name end in its letters. */
static bool is_coordinate(const rp_field *field, const rp_atom *like, uint8_t letter) {
    const rp_atom *name = field->name;
    return rp_is_number(field->type) && name->size == like->size &&
           name->bytes[name->size - 1] == letter &&
           !memcmp(name->bytes, like->bytes, name->size - 1);
}

static int32_t partner_of(const rp_schema *schema, uint32_t index) {
    const rp_field *field = &schema->fields[index];
    if (is_coordinate(field, field->name, 'x'))
        for (uint32_t other = 0; other < schema->field_count; other++)
            if (is_coordinate(&schema->fields[other], field->name, 'y'))
                return (int32_t)other - (int32_t)index;
    return 0;
}

static rp_field_tally new_field_tally(const rp_schema *schema, uint32_t index) {
    rp_field_tally tally = {.field = {schema, index}, .partner = partner_of(schema, index)};
    tally.values = tally.fresh = tally.steps = tally.sizes = RP_NO_SPREAD;
    tally.pauses = tally.rests = tally.lengths = tally.strides = RP_NO_SPREAD;
    return tally;
}

rp_archetype_tally *rp_tally_new(const rp_table *table) {
    const uint32_t field_count = table->column_count - RP_FIRST_FIELD_COLUMN;
    rp_archetype_tally *tally =
        rp_allocate(1, sizeof *tally + field_count * sizeof *tally->fields);
    tally->rows = tally->arrivals = RP_NO_SPREAD;
    tally->component_count = table->schema_count;
    tally->components = rp_allocate(table->schema_count + 1, sizeof *tally->components);
    for (uint32_t i = 0; i < table->schema_count; i++) {
        const rp_schema *schema = table->schemas[i];
        tally->components[i] = (rp_component_tally){schema, {.lengths = RP_NO_SPREAD}};
        for (uint32_t index = 0; index < schema->field_count; index++)
            tally->fields[tally->field_count++] = new_field_tally(schema, index);
    }
    return tally;
}

void rp_tally_free(rp_archetype_tally *tally) {
    if (!tally)
        return;
    for (uint32_t i = 0; i < tally->field_count; i++) {
        const rp_field_tally *field = &tally->fields[i];
        if (rp_field_type(field->field) == RP_SYMBOL)
            for (uint32_t state = 0; state < field->state_count; state++)
                rp_atom_release(field->states[state].cell.atom);
    }
    free(tally->components);
    free(tally);
}

static rp_cell state_of(rp_cell cell, rp_type type) {
    switch (type) {
    case RP_BOOL:
    case RP_SYMBOL:
        return cell;
    case RP_ENTITY:
        return (rp_cell){.entity = cell.entity != 0};
    default:
        return (rp_cell){0};
    }
}

rp_streaks *rp_state_streaks(rp_field_tally *tally, rp_cell cell) {
    const rp_type type = rp_field_type(tally->field);
    const rp_cell state = state_of(cell, type);
    uint32_t index = 0;
    while (index < tally->state_count && index < RP_MOST_STATES &&
           tally->states[index].cell.entity != state.entity)
        index++;
    if (index == tally->state_count) {
        tally->states[tally->state_count++] =
            (rp_state_tally){state, {.lengths = RP_NO_SPREAD}};
        if (type == RP_SYMBOL)
            rp_atom_retain(state.atom);
    }
    return &tally->states[index].streaks;
}
