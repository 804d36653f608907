/* Tallies: what has been seen of the entities of one archetype, in constant space.
 *
 * A streak is a stretch of game time for which an entity has kept a component, or a field
 * has kept its value. */
#ifndef RP_TALLY_H
#define RP_TALLY_H

#include "world/table.h"

#include <math.h>

/* The least and the greatest of some numbers, each with the earliest tick that had it. What
 * COUNT counts is up to its user. */
typedef struct {
    double low, high;
    uint64_t low_tick, high_tick;
    uint64_t count;
} rp_spread;

#define RP_NO_SPREAD ((rp_spread){.low = INFINITY, .high = -INFINITY})

/* No range has a NaN, so one counts as both infinities. */
static inline void rp_widen(rp_spread *spread, double number, uint64_t tick) {
    if (!(number > spread->low) && (number != spread->low || tick < spread->low_tick)) {
        spread->low = isnan(number) ? -INFINITY : number;
        spread->low_tick = tick;
    }
    if (!(number < spread->high) && (number != spread->high || tick < spread->high_tick)) {
        spread->high = isnan(number) ? INFINITY : number;
        spread->high_tick = tick;
    }
}

typedef struct {
    rp_spread lengths; /* counts the ticks in which any ended */
    uint64_t last_end;
} rp_streaks;

void rp_end_streak(rp_streaks *streaks, double length, uint64_t tick);

enum { RP_MOST_STATES = 12 };

/* A flag has the states #f and #t, and so has a field that names an entity or none. Each
 * symbol is a state. All numbers are one. */
typedef struct {
    rp_cell cell;
    rp_streaks streaks;
} rp_state_tally;

typedef struct {
    rp_field_id field;
    rp_spread values; /* counts changes */
    rp_spread fresh;  /* those that it has just been given, which it counts */
    rp_spread steps;  /* its changes in one tick, which it counts */
    rp_spread sizes;  /* of those changes, without their signs */
    rp_spread pauses; /* the times for which it had stayed the same before them */
    rp_spread rests;  /* the values that it had kept for more than a tick */
    /* A number whose name ends in x may have a partner, whose name ends in y instead. These
     * are the squares of the lengths of those two together, and of their steps. */
    int32_t partner;            /* how many fields further on that is, or zero */
    rp_spread lengths, strides; /* each counts changes */
    uint32_t state_count;
    rp_state_tally states[RP_MOST_STATES + 1]; /* the last is for all that do not fit */
} rp_field_tally;

typedef struct {
    const rp_schema *schema;
    rp_streaks streaks;
} rp_component_tally;

typedef struct {
    rp_spread rows;     /* counts each in every tick */
    rp_spread arrivals; /* of entities in one tick; counts the ticks that had any */
    uint32_t component_count, field_count;
    rp_component_tally *components;
    rp_field_tally fields[]; /* in the order of the table's columns */
} rp_archetype_tally;

static inline bool rp_is_number(rp_type type) {
    return type == RP_F64 || type == RP_F32 || type == RP_I32;
}

/* An empty tally for the archetype of TABLE. */
rp_archetype_tally *rp_tally_new(const rp_table *table);

/* TALLY may be NULL. */
void rp_tally_free(rp_archetype_tally *tally);

/* The streaks of the state that CELL is in, which is added if it is new. */
rp_streaks *rp_state_streaks(rp_field_tally *tally, rp_cell cell);

#endif
