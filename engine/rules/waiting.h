/* Matches that wait until a deadline, to see whether an event that an absence rules out
 * will come.
 *
 * Each is in the rule's memory with an alarm at its deadline, under a serial number and the
 * key of the events that could break its first absence. Under the key for any other absence
 * is an item that points to it. It is kept as #(DEADLINE SLOTS WAITS). SLOTS is a vector of
 * (SERIAL . EVENT) for each event, (ENTITY) for each state that has been chosen, and #f.
 * There is a wait for each awaited absence: (INTERVAL (SERIAL . DEFERRED-EVENT) ...).
 *
 * An event in an absence's forbidden interval cancels the match at once if the absence's
 * other guards read only events. Otherwise it is deferred: kept until the rule would fire,
 * when those guards are tried. */
#ifndef RP_WAITING_H
#define RP_WAITING_H

#include "rules/matcher.h"

/* Has the match in the slots wait, unless it is ruled out already. Returns false if there
 * is nothing to wait for any more. BOUNDS has those of each slot, or is NULL for the
 * network's own. */
bool rp_wait(rp_matcher *matcher, const rp_bounds *bounds);

/* Checks this tick's events against the matches that wait, and then finds those whose
 * deadlines have come. */
void rp_check_waiting(rp_matcher *matcher);

/* Puts the next of those in the slots, the oldest first, or returns false. */
bool rp_wake_next(rp_matcher *matcher);

#endif
