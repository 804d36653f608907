/* Game time, which passes at some scale of the ticks. A clock has only the latest change of
 * scale, so it stays the same from tick to tick, and no rounding error builds up.
 *
 * The scales before that are in its history, so that whatever notes the tick at which it
 * began, as an animation does, can be told its age in game time. */
#ifndef RP_CLOCK_H
#define RP_CLOCK_H

#include "world/agenda.h"

/* TICK ended at TIME, and each later one takes SCALE. */
typedef struct {
    uint64_t tick;
    double time;
    double scale;
} rp_clock;

#define RP_UNSCALED_CLOCK ((rp_clock){0, 0, 1})

bool rp_clock_is_unscaled(rp_clock clock);

/* The game time at the end of TICK, which is not before CLOCK's. One that is whole but for
 * rounding is made whole, so that thirty ticks at 0.1 come to 3. */
double rp_clock_time(rp_clock clock, uint64_t tick);

/* Has each tick after TICK take SCALE. HISTORY forgets what is RP_CLOCK_MEMORY old. */
enum { RP_CLOCK_MEMORY = 1 << 16 /* of game time */ };
void rp_clock_rescale(rp_clock *clock, rp_agenda **history, uint64_t tick, double scale);

/* The game time at any TICK; or 0, if HISTORY has forgotten that. */
double rp_clock_time_at(rp_clock clock, const rp_agenda *history, double tick);

#endif
