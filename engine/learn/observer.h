/* Observers: shown a world after each tick, one compares it with the last, and tallies what
 * it finds by archetype. It passes over the chunks that the two worlds share, and over
 * fields that hold data or grids. */
#ifndef RP_OBSERVER_H
#define RP_OBSERVER_H

#include "learn/tally.h"
#include "world/world.h"

typedef struct rp_observer rp_observer;

rp_observer *rp_observer_new(void);
void rp_observer_free(rp_observer *observer);

/* Play goes on from WORLD, which is not tallied. All streaks start again. TIME is WORLD's
 * game time, and WORLD has no open query. */
void rp_observer_start(rp_observer *observer, const rp_world *world, double time);

/* WORLD is one tick after the last that the observer was given. */
void rp_observe(rp_observer *observer, const rp_world *world, double time);

/* That last world. */
const rp_world *rp_observed_world(const rp_observer *observer);

/* Sets *CHANGE to how much FIELD, a number, of ENTITY is greater in WORLD than in that one.
 * Returns false if either lacks it. */
bool rp_observed_change(const rp_observer *observer, const rp_world *world,
                        rp_entity entity, rp_field_id field, double *change);

typedef struct {
    void (*tally)(const rp_archetype_tally *tally, void *context);
    /* How many entities had the component SCHEMA. It counts the ticks in which that rose.
     */
    void (*population)(const rp_schema *schema, rp_spread spread, void *context);
} rp_tally_visitor;

/* Visits what has been tallied, with the streaks that are under way as long as they are so
 * far, and then forgets it. */
void rp_observer_drain(rp_observer *observer, rp_tally_visitor visit, void *context);

#endif
