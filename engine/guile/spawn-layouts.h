/* Turning the arguments of `spawn!' and `attach!' into a spawn layout.
 *
 * A game passes the same templates, components and field names over and over, and only the
 * values differ. So Scheme works out the layout once for each such signature, and it is
 * cached until a definition changes. */
#ifndef RP_GUILE_SPAWN_LAYOUTS_H
#define RP_GUILE_SPAWN_LAYOUTS_H

#include "world/spawn-layout.h"

#include <libguile.h>

_Noreturn void rp_raise_too_many_components(void);

/* Adds SCHEMA to the *COUNT SCHEMAS of one entity, unless it is among them. */
void rp_add_component(const rp_schema **schemas, uint32_t *count, SCM schema);

/* The layout of RECIPE, a list of (schema (field . value) ...). It is not cached. */
const rp_spawn_layout *rp_dynwind_spawn_layout(SCM recipe, SCM origin);

/* The layout of OBJECTS, a list of parts, components and templates, until the next call.
 * EDITION is a number that changes whenever a definition does. */
const rp_spawn_layout *rp_to_spawn_layout(SCM objects, SCM edition);

#endif
