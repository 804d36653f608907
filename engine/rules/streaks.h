/* Streaks. A rule about a condition has one for each combination of entities that matches:
 * how long that has held without a break, and when it fired. Scheme changes them
 * (rules/conditions.scm), and this tells it which need changing.
 *
 * A streak is (SINCE FIRED CAUSE). Each of the first two is #f or an instant: a tick, which
 * is paired with its game time if that differs. FIRED may also be `cut-off'. */
#ifndef RP_STREAKS_H
#define RP_STREAKS_H

#include "rules/matcher.h"

/* They are keyed by the hash of the list of their entities, less its last four bits. */
const rp_keyed_log *rp_streaks(const rp_matcher *matcher);

/* Notes that the condition holds of the entities that have been chosen. Returns whether
 * that is news: the streak is new, or has lasted DELAY without firing, or has gone on for
 * PERIOD since it fired. */
bool rp_note_streak(rp_matcher *matcher, double delay, double period);

/* The next streak after PLACE that has not been noted. */
rp_log_place rp_next_unnoted_streak(const rp_matcher *matcher, rp_log_place place);

#endif
