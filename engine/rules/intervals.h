/* Forbidden intervals: the times at which an event would break an absence.
 *
 * The absence's time relations put bounds on the start and the end of that event, relative
 * to the match's own events. Once those are known, the bounds give the interval. While time
 * is the ticks, that is written as #(FIRST-START LAST-START FIRST-END LAST-END). Scaled
 * time has to be rounded for each bound by itself, so then it is written as the bounds: a
 * list of (END? POINT LEAST MOST). */
#ifndef RP_INTERVALS_H
#define RP_INTERVALS_H

#include "rules/matcher.h"

/* Writes the interval that BOUNDS give for the events in MATCHER's slots. */
void rp_put_interval(rp_datum_buffer *out, const rp_matcher *matcher, rp_bounds bounds);

/* Whether the event in SLOT is in INTERVAL. */
bool rp_is_in_interval(const rp_matcher *matcher, int slot, rp_datum interval);

/* The last time at which an event that lasts up to LONGEST could end within BOUNDS. That is
 * -1 if none can, and may be infinite. */
double rp_last_end(const rp_matcher *matcher, rp_bounds bounds, int64_t longest);

/* And the first. */
double rp_first_end(const rp_matcher *matcher, rp_bounds bounds);

#endif
