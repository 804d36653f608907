#include "guile/schemas.h"

#include "guile/cells.h"
#include "guile/datum.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/symbols.h"
#include "guile/values.h"
#include "guile/world.h"
#include "world/migrate.h"

#include <math.h>
#include <string.h>

/* A schema object holds its fields' names as symbols. A component has a handful, so
 * finding one by eq? is as quick as any cache, and never stale. */
static scm_t_bits schema_tag;

const rp_schema *rp_to_schema(SCM schema) {
    if (!SCM_SMOB_PREDICATE(schema_tag, schema))
        scm_assert_smob_type(schema_tag, schema);
    return (const rp_schema *)SCM_SMOB_DATA(schema);
}

rp_field_id rp_to_field(SCM schema, SCM name) {
    rp_field_id field = {rp_to_schema(schema), 0};
    SCM names = SCM_SMOB_OBJECT_2(schema);
    for (SCM rest = names; scm_is_pair(rest); rest = SCM_CDR(rest), field.index++)
        if (scm_is_eq(SCM_CAR(rest), name))
            return field;
    scm_call_3(scm_c_public_ref("reprise internal base errors", "fail-on-field"),
               rp_from_atom(field.schema->name), name, names);
    abort(); /* it does not return */
}

/* Whether *WORDS starts with SYMBOL. If so, moves past it. */
static bool take_word(const char **words, SCM symbol) {
    const size_t length = strcspn(*words, " ");
    const bool same = scm_is_eq(symbol, rp_symbol_named((rp_name){*words, length}));
    *words += length + ((*words)[length] == ' ');
    return same;
}

const rp_schema *rp_to_stock_schema(SCM schema, const char *fields) {
    if (scm_is_false(schema))
        return NULL;
    const rp_schema *result = rp_to_schema(schema);
    SCM names = SCM_SMOB_OBJECT_2(schema);
    const char *left = fields;
    for (uint32_t i = 0; *left; i++, names = SCM_CDR(names))
        if (i == result->field_count || !take_word(&left, SCM_CAR(names)) ||
            !take_word(&left, rp_from_type(result->fields[i].type)))
            rp_raise("`~a' is not the stock component, whose fields begin: ~a",
                     scm_list_2(rp_from_atom(result->name), scm_from_utf8_string(fields)));
    return result;
}

/* SPEC is (name type was [initial [owning?]]). */
static rp_field to_field(SCM spec, const rp_atom *component) {
    rp_field field = {.name = rp_to_atom(scm_car(spec)),
                      .type = rp_to_type(scm_cadr(spec)),
                      .was = rp_to_atom(scm_caddr(spec))};
    if (scm_is_pair(scm_cdddr(spec))) {
        field.initial = rp_spec_to_cell(scm_cadddr(spec), component, &field);
        field.owning = scm_is_pair(scm_cddddr(spec));
    }
    return field;
}

static SCM make_schema(SCM name, SCM resource, SCM specs, SCM previous) {
    rp_field fields[RP_MAX_FIELDS];
    rp_schema_spec spec = {.name = rp_to_atom(name),
                           .resource = scm_is_true(resource),
                           .previous =
                               scm_is_true(previous) ? rp_to_schema(previous) : NULL,
                           .fields = fields};
    SCM names = SCM_EOL;
    for (; scm_is_pair(specs); specs = SCM_CDR(specs)) {
        if (spec.field_count == RP_MAX_FIELDS)
            rp_raise("`~a' has more than ~a fields; split it",
                     scm_list_2(name, scm_from_int(RP_MAX_FIELDS)));
        fields[spec.field_count++] = to_field(SCM_CAR(specs), spec.name);
        names = scm_cons(scm_caar(specs), names);
    }
    const rp_schema *schema = rp_store_define(rp_the_store(), spec);
    return scm_new_double_smob(schema_tag, (scm_t_bits)schema,
                               SCM_UNPACK(scm_reverse(names)), 0);
}

SCM rp_coerce(SCM schema, SCM name, SCM value) {
    const rp_field_id id = rp_to_field(schema, name);
    const rp_field *field = &id.schema->fields[id.index];
    if ((field->type == RP_F64 && SCM_REALP(value)) ||
        (field->type == RP_VALUE && scm_is_false(rp_unsavable_part(value))) ||
        (field->type == RP_SYMBOL && scm_is_symbol(value) &&
         scm_is_true(scm_symbol_interned_p(value))))
        return value;
    return rp_from_cell(rp_to_cell(value, id.schema->name, field), field->type);
}

static SCM initial_value(SCM schema, SCM name) {
    const rp_field_id id = rp_to_field(schema, name);
    return rp_cell_to_spec(id.schema->fields[id.index].initial, rp_field_type(id));
}

static bool same_value(SCM a, SCM b) {
    return scm_is_true(scm_equal_p(a, b)) ||
           (scm_is_number(a) && scm_is_number(b) && scm_is_true(scm_num_eq_p(a, b)));
}

static bool convert(rp_cell *cell, rp_type from, const rp_field *to) {
    SCM value = rp_from_cell(*cell, from);
    if (rp_try_cell(value, to->type, cell))
        return same_value(value, rp_from_cell(*cell, to->type));
    if (to->type == RP_I32 && scm_is_real(value))
        cell->i32 = (int32_t)fmin(fmax(rint(scm_to_double(value)), INT32_MIN), INT32_MAX);
    else
        *cell = to->initial;
    return false;
}

/* Gives each entity its own copy of FIELD's default, where it has just come by that. */
static void own_defaults(rp_world *world, rp_field_id field) {
    const rp_archetypes all = rp_store_all_archetypes(rp_the_store());
    for (uint32_t i = 0; i < all.count; i++) {
        const rp_table *table = rp_world_table(world, all.numbers[i]);
        const uint32_t rows =
            table && rp_table_find(table, field.schema) ? rp_table_rows(table) : 0;
        for (uint32_t row = 0; row < rows; row++) {
            table = rp_world_table(world, all.numbers[i]); /* a write may replace it */
            rp_own_value(
                world, rp_column_get(&table->columns[RP_ENTITY_COLUMN], row).entity, field);
        }
    }
}

/* Returns #f, or the first value that was changed: (entity field type value). */
static SCM migrate(SCM world, SCM schema) {
    scm_dynwind_begin(0);
    scm_dynwind_block_asyncs(); /* the watchdog must not stop a table half migrated */
    const rp_conversion_loss loss =
        rp_migrate(rp_to_world(world), rp_to_schema(schema), convert);
    for (rp_field_id id = {rp_to_schema(schema), 0}; id.index < id.schema->field_count;
         id.index++)
        if (rp_field_type(id) == RP_VALUE &&
            rp_kind_of_atom(id.schema->fields[id.index].initial.atom) == RP_ATOM_TO_COPY)
            own_defaults(rp_to_world(world), id);
    scm_dynwind_end();
    if (!loss.field)
        return SCM_BOOL_F;
    return scm_list_4(rp_from_cell((rp_cell){loss.entity}, RP_ENTITY),
                      rp_from_atom(loss.field->name), rp_from_type(loss.field->type),
                      rp_from_cell(loss.cell, loss.type));
}

static SCM forget(SCM world, SCM schema) {
    rp_remove_component(rp_to_world(world), rp_to_schema(schema));
    return SCM_UNSPECIFIED;
}

void rp_init_schemas(void) {
    schema_tag = scm_make_smob_type("schema", 0);
    rp_define_primitives((const rp_primitive[]){{"%make-schema", 4, make_schema},
                                                {"%coerce", 3, rp_coerce},
                                                {"%default", 2, initial_value},
                                                {"%migrate!", 2, migrate},
                                                {"%forget!", 2, forget},
                                                {0}});
}
