/* The cells of `value' fields, which hold any Scheme object as a variable would.
 *
 * An entity's cell has a scalar, or a shared reference. A default, a template or a level
 * has a spec of a value instead: one of those two, or else plain data or another kind of
 * reference, of which each entity gets its own copy. */
#ifndef RP_GUILE_VALUES_H
#define RP_GUILE_VALUES_H

#include "world/world.h"

#include <libguile.h>

/* Whether VALUE is a number, a symbol or the like, which has no identity to keep. */
bool rp_is_scalar(SCM value);

/* A port, a thread or a continuation among the first parts of VALUE, or else #f. */
SCM rp_unsavable_part(SCM value);

_Noreturn void rp_raise_unsavable(SCM component, SCM field, SCM value);

/* The spec that stands for VALUE itself, or for a copy if it is a literal. */
SCM rp_value_to_spec(SCM value);

/* The object that SPEC stands for, if it is a reference; or else SPEC. */
SCM rp_resolve(SCM spec);

/* VALUE may be a reference. */
rp_atom *rp_to_value_atom(SCM value);
SCM rp_from_value_atom(const rp_atom *atom);

/* If FIELD of ENTITY has been given a spec, gives it its own value of that. */
void rp_own_value(rp_world *world, rp_entity entity, rp_field_id field);

#endif
