/* The timeline: snapshots of the world at past ticks, for rewinding, within a budget of
 * memory.
 *
 * It keeps every tick while that fits. Then it keeps every recent tick, and fewer and fewer
 * of the older ones, back to the first. If a world changes so much in a tick that a
 * thousand snapshots would not fit, it keeps every nth from the start. It never runs a
 * game's code to fill a gap: the code may have changed. */
#ifndef RP_TIMELINE_H
#define RP_TIMELINE_H

#include "world/world.h"

typedef struct rp_timeline rp_timeline;

rp_timeline *rp_timeline_new(void);
void rp_timeline_free(rp_timeline *timeline);

/* Call after each tick, with the world BEFORE it and the PRESENT one. Drops BEFORE's tick
 * and those after it, and then keeps or frees BEFORE. Thins the timeline to BUDGET
 * bytes. */
void rp_timeline_record(rp_timeline *timeline, rp_world *before, const rp_world *present,
                        size_t budget);

/* Thins it further, to BUDGET bytes. */
void rp_timeline_thin(rp_timeline *timeline, size_t budget);

/* Keeps a copy of PRESENT if it is later than every tick kept, to come back to. */
void rp_timeline_keep_present(rp_timeline *timeline, const rp_world *present);

/* Drops TICK and those after it. Returns whether there were any. They are freed a few at
 * a time as the timeline goes on, and count against its budget until then. */
bool rp_timeline_drop(rp_timeline *timeline, uint64_t tick);

/* The world kept nearest to TICK, the earlier of two; or NULL if none is. */
const rp_world *rp_timeline_nearest(const rp_timeline *timeline, uint64_t tick);

/* The memory that the timeline takes beyond the present. */
size_t rp_timeline_bytes(const rp_timeline *timeline);

#endif
