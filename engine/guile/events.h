/* Emitting events. The world has each under its name, as (DURATION CAUSE . FIELDS). */
#ifndef RP_GUILE_EVENTS_H
#define RP_GUILE_EVENTS_H

#include "guile/words.h"

#include <libguile.h>

/* For native code. SITE is from `%make-emit-site', and has a field for each of VALUES. */
void rp_emit_at(SCM site, long count, const rp_any *values);

#endif
