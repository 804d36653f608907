/* Fields as they were before the running tick, which rules can read. */
#ifndef RP_GUILE_PREVIOUS_H
#define RP_GUILE_PREVIOUS_H

#include "world/world.h"

#include <libguile.h>

/* Where ENTITY lacked FIELD then, it is what it has now. */
rp_cell rp_previous_field(SCM entity, rp_field_id field);

/* The world that the tick began from, while a rule runs; or else NULL. */
const rp_world *rp_previous_world(void);

#endif
