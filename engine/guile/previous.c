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

rp_cell rp_previous_field(SCM entity, rp_field_id field) {
    rp_check_game_thread();
    if (!rp_previous_world())
        rp_raise("only a rule can use `previous'", SCM_EOL);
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

void rp_init_previous(void) {
    before = scm_c_define("%previous-world", SCM_BOOL_F);
    scm_c_export("%previous-world", NULL);
    rp_define_primitives(
        (const rp_primitive[]){{"%previous-field", 3, previous_field}, {0}});
}
