/* Primitives for saving a world as plain data and building it again: its tables, and the
 * ids that it will give out next. */
#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/world.h"
#include "world/table.h"

static SCM from_column(const rp_column *column) {
    SCM cells = SCM_EOL;
    for (uint32_t row = column->length; row > 0; row--)
        cells =
            scm_cons(rp_cell_to_spec(rp_column_get(column, row - 1), column->type), cells);
    return cells;
}

/* Returns (name resource? (field type was cell ...) ...). */
static SCM from_component(const rp_table *table, const rp_schema *schema) {
    const rp_column *columns = &table->columns[rp_table_find(table, schema)];
    SCM fields = SCM_EOL;
    for (uint32_t i = schema->field_count; i-- > 0;) {
        const rp_field *field = &schema->fields[i];
        fields = scm_cons(
            scm_cons2(rp_from_atom(field->name), rp_from_type(field->type),
                      scm_cons(rp_from_atom(field->was), from_column(&columns[i]))),
            fields);
    }
    return scm_cons2(rp_from_atom(schema->name), scm_from_bool(schema->resource), fields);
}

/* Returns a list of tables, each ((entity ...) component ...). No query may be open. */
static SCM tables(void) {
    const rp_archetypes all = rp_store_all_archetypes(rp_the_store());
    SCM result = SCM_EOL;
    for (uint32_t i = all.count; i-- > 0;) {
        const rp_table *table = rp_world_table(rp_world_to_read(), all.numbers[i]);
        if (!table)
            continue;
        SCM components = SCM_EOL;
        for (uint32_t j = table->schema_count; j-- > 0;)
            components = scm_cons(from_component(table, table->schemas[j]), components);
        result =
            scm_acons(from_column(&table->columns[RP_ENTITY_COLUMN]), components, result);
    }
    return result;
}

static rp_entity_index *entity_index(void) {
    return *rp_world_entity_index(rp_world_to_read());
}

static rp_range to_range(SCM range) {
    return scm_to_unsigned_integer(range, RP_EDITS, RP_PLAY);
}

static SCM entity_at(SCM range, SCM slot, SCM generation) {
    if (!scm_is_unsigned_integer(slot, 0, RP_MAX_SLOTS - 1))
        rp_raise("there is no room for more than ~a entities",
                 scm_list_1(scm_from_int(RP_MAX_SLOTS)));
    return scm_from_uint64(
        rp_entity_at(to_range(range), scm_to_uint32(slot),
                     scm_to_unsigned_integer(generation, 0, RP_LAST_GENERATION)));
}

/* The id that follows from the datum KEY, on the level's VISITth loading. */
static SCM level_entity(SCM key, SCM visit) {
    const uint32_t slot = rp_atom_hash(rp_to_atom(key)) % RP_LEVEL_SLOTS;
    return scm_from_uint64(rp_entity_at(
        RP_LEVELS, slot, scm_to_unsigned_integer(visit, 0, RP_LAST_GENERATION)));
}

static SCM entity_slot(SCM entity) {
    return scm_from_uint32(rp_entity_slot(rp_to_entity(entity)));
}

static SCM slot_count(SCM range) {
    return scm_from_uint32(
        rp_entity_index_generations(entity_index(), to_range(range))->length);
}

static SCM generations(SCM range) {
    return from_column(rp_entity_index_generations(entity_index(), to_range(range)));
}

static SCM free_slots(void) {
    return from_column(rp_entity_index_free_slots(entity_index()));
}

/* Reserves the slot of an ENTITY that is not there, or if FREE, leaves it to play. */
static SCM mark_slot(SCM entity, SCM free) {
    rp_entity_index **slots = rp_world_entity_index(rp_world_to_write());
    const rp_entity id = rp_to_entity(entity);
    if (!rp_entity_index_is_available(*slots, id))
        rp_raise("the id ~a is taken", scm_list_1(entity));
    if (scm_is_true(free))
        rp_entity_index_recycle(slots, id, id >> 32);
    else
        rp_entity_index_reserve(slots, id);
    return SCM_UNSPECIFIED;
}

/* Whether an undo could bring back the dead ENTITY. */
static SCM is_revivable(SCM entity) {
    return scm_from_bool(rp_entity_index_is_available(
        *rp_world_entity_index(rp_world_to_read()), scm_to_uint64(entity)));
}

void rp_init_contents(void) {
    rp_define_constant("%edit-range", RP_EDITS);
    rp_define_constant("%play-range", RP_PLAY);
    rp_define_primitives((const rp_primitive[]){{"%tables", 0, tables},
                                                {"%entity-at", 3, entity_at},
                                                {"%level-entity", 2, level_entity},
                                                {"%entity-slot", 1, entity_slot},
                                                {"%slot-count", 1, slot_count},
                                                {"%generations", 1, generations},
                                                {"%free-slots", 0, free_slots},
                                                {"%mark-slot!", 2, mark_slot},
                                                {"%revivable?", 1, is_revivable},
                                                {0}});
}
