/* Schemas as Scheme objects. schemas.c also has the primitives that make them, and that
 * migrate a world to a new one. */
#ifndef RP_GUILE_SCHEMAS_H
#define RP_GUILE_SCHEMAS_H

#include "world/schema.h"

#include <libguile.h>

const rp_schema *rp_to_schema(SCM schema);

/* The field whose NAME is that symbol. */
rp_field_id rp_to_field(SCM schema, SCM name);

/* VALUE as the field NAME would give it back. */
SCM rp_coerce(SCM schema, SCM name, SCM value);

/* The schema of a stock component, or NULL for #f. It must begin with FIELDS, which are
 * names and types with a space between each two. */
const rp_schema *rp_to_stock_schema(SCM schema, const char *fields);

#endif
