#include "guile/previous.h"

#include "guile/cells.h"
#include "guile/entities.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/schemas.h"
#include "guile/world.h"

static SCM before; /* a variable: a handle on that world, or #f */

const rp_world *rp_previous_world(void) {
    return scm_is_true(SCM_VARIABLE_REF(before)) ? rp_to_world(SCM_VARIABLE_REF(before))
                                                 : NULL;
}

static SCM require_world(void) {
    rp_check_game_thread();
    if (scm_is_false(SCM_VARIABLE_REF(before)))
        rp_raise("only a rule can use `previous'", SCM_EOL);
    return SCM_VARIABLE_REF(before);
}

rp_cell rp_previous_field(SCM entity, rp_field_id field) {
    require_world();
    rp_cell cell = {0};
    return rp_get(rp_previous_world(), rp_to_entity(entity), field, RP_PRESENT, &cell) ==
                   RP_OK
               ? cell
               : rp_read_field(entity, field, RP_PRESENT);
}

static SCM previous_field(SCM entity, SCM schema, SCM name) {
    const rp_field_id field = rp_to_field(schema, name);
    return rp_from_cell(rp_previous_field(entity, field), rp_field_type(field));
}

/* Whether ENTITY had the field before this tick, and some object has been changed since. */
static SCM may_have_changed(SCM entity, SCM schema, SCM name) {
    rp_world *earlier = rp_to_world(SCM_VARIABLE_REF(before));
    rp_cell cell;
    return scm_from_bool(*rp_world_version(earlier) !=
                             *rp_world_version(rp_world_to_read()) &&
                         rp_get(earlier, rp_to_entity(entity), rp_to_field(schema, name),
                                RP_PRESENT, &cell) == RP_OK);
}

void rp_init_previous(void) {
    before = scm_c_define("%previous-world", SCM_BOOL_F);
    scm_c_export("%previous-world", NULL);
    rp_define_primitives(
        (const rp_primitive[]){{"%require-previous-world", 0, require_world},
                               {"%previous-field", 3, previous_field},
                               {"%previous-may-differ?", 3, may_have_changed},
                               {0}});
}
