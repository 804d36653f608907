/* Fields as they were before the running tick, which rules can read. */
#ifndef RP_GUILE_PREVIOUS_H
#define RP_GUILE_PREVIOUS_H

#include "world/schema.h"

#include <libguile.h>

/* Where ENTITY lacked FIELD then, it is what it has now. */
rp_cell rp_previous_field(SCM entity, rp_field_id field);

#endif
