/* The runtime of native code: what is kept for each piece of it, and what routines
 * (routine.h) call for Scheme's values. */
#ifndef RP_GUILE_RUNTIME_H
#define RP_GUILE_RUNTIME_H

#include "guile/routine.h"
#include "native/system.h"

#include <libguile.h>

enum { RP_NOTED_CALLEES = 13, RP_MANY_CALLS = 512 };

/* How often a site has called Scheme; and for some of those calls, how long they took, and
 * the addresses of the bytecode that they reached. */
typedef struct {
    uint64_t calls, timed_calls, nanoseconds;
    uintptr_t callees[RP_NOTED_CALLEES]; /* and then zeros */
} rp_tally;

/* A kernel or a routine, as linked.h makes it. The collector has it, and it lasts until a
 * definition changes. */
typedef struct {
    rp_linkage linkage;
    SCM kept, guard, sources;
    const rp_schema **components;
    size_t component_count;

    const rp_native_system *kernel; /* or NULL */
    SCM visit;
    uint64_t rows, bailouts;

    rp_routine *routine; /* or NULL */
    rp_word *inputs;
    rp_tally *tallies; /* by site, and then that of its runs */
    size_t site_count;
    bool busy;  /* whether a site has made many calls, which Scheme has yet to look at */
    SCM points; /* of a script: a list of those at which it can be resumed */
    rp_cursor *resources;
    const uint16_t *no_columns;
    const uint16_t **columns; /* by archetype, as in a cursor; or NULL until it is met */
    size_t archetype_count;
} rp_linked;

static inline rp_linked *rp_routine_of(const rp_context *cx) {
    return (rp_linked *)cx->linkage;
}

static inline SCM rp_from_word(rp_word word) { return SCM_PACK(word); }
static inline rp_word rp_to_word(SCM object) { return (rp_word)SCM_UNPACK(object); }

SCM rp_from_any(rp_any any);

/* The scratch area. Its start; and COUNT words from the top of it, or NULL if it is full.
 */
rp_word *rp_scratch_area(void);
rp_word *rp_take_scratch(rp_context *cx, size_t count);

/* As a context has them. */
rp_word *rp_free_pairs(void);

/* Counting a call in TALLY. One in several is timed: the first of these returns when that
 * began, or else zero. It is a prime, so as not to keep step with a game's own cycles. */
enum { RP_TIMED_EVERY = 61 };

uint64_t rp_start_timing(rp_tally *tally);
void rp_stop_timing(rp_tally *tally, uint64_t start);

static inline uint64_t rp_begin_tally(rp_tally *tally) {
    return tally->calls++ >= RP_TIMED_EVERY && tally->calls % RP_TIMED_EVERY
               ? 0
               : rp_start_timing(tally);
}

static inline void rp_end_tally(rp_tally *tally, uint64_t start) {
    if (start)
        rp_stop_timing(tally, start);
}

extern const rp_runtime rp_scheme_runtime;

#endif
