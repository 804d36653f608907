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
 * EDITION is a number that changes whenever a definition does. It is NULL if they give a
 * parent or children, which are left to Scheme. */
const rp_spawn_layout *rp_to_spawn_layout(SCM objects, SCM edition);

/* The same in steps, for a caller that has the values apart. */

typedef struct {
    rp_spawn_layout *layout;    /* may be NULL */
    rp_layout_field *targets[]; /* for each value that is given; NULL if it is overridden */
} rp_signature;

/* Zero is an empty one. */
typedef struct {
    const rp_signature *signature;
    uint64_t generation;
} rp_signature_cache;

/* That of OBJECTS, which like EDITION must be the same in each call with one KNOWN. */
const rp_signature *rp_cached_signature(rp_signature_cache *known, SCM objects,
                                        SCM edition);

void rp_give_field(rp_layout_field *target, SCM value);

#endif
