/* The quick way with the usual match that waits: that of one event, for one absence.
 *
 * An event is plain if it has no duration and no objects. The matches of a tick's plain
 * events differ only in those, so the first is a model for the rest, which share it as
 * their frame (world/keyed-log.h). Either all of those have integers for keys, or none. If
 * they do, then once a plain event has cancelled one, any other cancels those with its key.
 *
 * All that is not plain is left to waiting.c. */
#ifndef RP_PLAIN_MATCHES_H
#define RP_PLAIN_MATCHES_H

#include "rules/matcher.h"

/* Takes MATCH, which has just begun to wait and is in the slots, as the model if it can. */
void rp_offer_model(rp_matcher *matcher, const rp_log_item *match);

/* Has the next seeds wait, for as long as they are like the model. */
void rp_wait_plainly(rp_matcher *matcher);

/* Notes that the event in the first absence's slot has cancelled MATCH. */
void rp_note_cancelled(rp_matcher *matcher, const rp_log_item *match);

/* Checks that absence's events from NUMBER on, for as long as they cancel as that did, or
 * concern no match. Returns the next, or zero. */
size_t rp_cancel_plainly(rp_matcher *matcher, size_t number);

#endif
