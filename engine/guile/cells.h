/* Scheme values as the cells of each type of field, and back. */
#ifndef RP_GUILE_CELLS_H
#define RP_GUILE_CELLS_H

#include "world/schema.h"

#include <libguile.h>

bool rp_try_cell(SCM value, rp_type type, rp_cell *cell);

/* VALUE as a cell of FIELD. COMPONENT is the name to give in the error. */
rp_cell rp_to_cell(SCM value, const rp_atom *component, const rp_field *field);
SCM rp_from_cell(rp_cell cell, rp_type type);

/* Likewise, but with the spec of a value (values.h) for a field of that type. */
rp_cell rp_spec_to_cell(SCM spec, const rp_atom *component, const rp_field *field);
SCM rp_cell_to_spec(rp_cell cell, rp_type type);

/* In Scheme a type is a symbol, such as f64. */
rp_type rp_to_type(SCM name);
SCM rp_from_type(rp_type type);

#endif
