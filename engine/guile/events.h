/* Emitting events. The world has each under its name, as (DURATION CAUSE . FIELDS). */
#ifndef RP_GUILE_EVENTS_H
#define RP_GUILE_EVENTS_H

#include "guile/words.h"
#include "world/world.h"

#include <libguile.h>

/* For native code, where WORLD is not read-only. POINTER is from `%make-emit-site', with a
 * field for each of VALUES. */
void rp_emit_at(rp_world *world, SCM pointer, long count, const rp_any *values);

#endif
