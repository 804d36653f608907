/* The runtime of routines (routine.h): what is kept for each, and for each run of one. */
#ifndef RP_GUILE_RUNTIME_H
#define RP_GUILE_RUNTIME_H

#include "guile/routine.h"
#include "world/world.h"

#include <libguile.h>

/* How often a site has called Scheme, and how long some of those calls took. */
typedef struct {
    uint64_t calls, timed_calls, nanoseconds;
} rp_tally;

/* The collector has it, and it lasts until a definition changes. */
typedef struct {
    rp_routine *code;
    SCM library, constants;
    rp_tally *tallies; /* by site, and then that of its runs */
    size_t site_count;
    const rp_schema **components;
    size_t component_count;
    rp_cursor *resources;
    const uint16_t *no_columns;
    const uint16_t **columns; /* by archetype, as in a cursor; or NULL until it is met */
    size_t archetype_count;
} rp_linked_routine;

typedef struct {
    rp_context context;
    rp_linked_routine *routine;
} rp_activation;

static inline rp_linked_routine *rp_routine_of(const rp_context *cx) {
    return ((const rp_activation *)cx)->routine;
}

static inline SCM rp_from_word(rp_word word) { return SCM_PACK(word); }
static inline rp_word rp_to_word(SCM object) { return (rp_word)SCM_UNPACK(object); }

SCM rp_from_any(rp_any any);

/* The scratch area. Its start; and COUNT words from the top of it, or NULL if it is full.
 */
rp_word *rp_scratch_area(void);
rp_word *rp_take_scratch(rp_context *cx, size_t count);

/* Calls WORK on DATA, and counts that in TALLY. One call in several is timed. */
SCM rp_tallied(rp_tally *tally, SCM (*work)(void *data), void *data);

extern const rp_runtime rp_scheme_runtime;

#endif
