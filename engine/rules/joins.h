/* Joining events. Each new event is joined with earlier ones from the rule's memory, so a
 * combination of events is found once: when its newest comes. If an event that an absence
 * rules out could still come, the match waits until its deadline (waiting.h). */
#ifndef RP_JOINS_H
#define RP_JOINS_H

#include "rules/matcher.h"

/* Shows the tick's events to the memory and to the matches that wait. */
void rp_begin_joining(rp_matcher *matcher);

/* Puts in the slots the next match whose wait is over, or else the next new combination;
 * or returns false. Unless the network has fixed bounds, it is for the caller to have a new
 * one wait. */
bool rp_next_match(rp_matcher *matcher);

#endif
