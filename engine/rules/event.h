/* Events as rules see them, and the time that rules go by.
 *
 * The world keeps an event as (DURATION CAUSE . FIELDS), where FIELDS is an alist. In a
 * rule's memory, #(TIME) comes before those if its game time is not its tick.
 *
 * Rules speak of whole numbers of ticks, so a distance in game time is rounded away from
 * zero. Only a tick is at no distance from itself: the next is at least 1 later, however
 * slowly time passes, and even if it is frozen. */
#ifndef RP_RULES_EVENT_H
#define RP_RULES_EVENT_H

#include "world/encoding.h"

/* An event's serial is its tick, and in these low bits its place among that tick's. */
enum { RP_SERIAL_BITS = 24 };

/* Times that differ by less than this differ only by rounding. */
#define RP_TOLERANCE 1e-7

/* The start or the end of an event, or the present. */
typedef struct {
    int64_t tick;    /* of the end */
    double time;     /* of the end, in the rule's time */
    int64_t earlier; /* than the end: a duration, or zero */
} rp_instant;

typedef struct {
    int64_t serial; /* or zero, for no event */
    double game_time;
    rp_instant start;
    rp_datum content; /* without its time */
    rp_datum fields;
} rp_event;

/* CONTENT is as a ledger or a memory has it, and GAME_TIME is for one that does not say. */
static inline void rp_read_event(rp_event *event, int64_t serial, rp_datum content,
                                 double game_time, bool real_time) {
    const int64_t tick = serial >> RP_SERIAL_BITS;
    if (rp_datum_is(rp_datum_car(content), RP_TAG_VECTOR)) {
        game_time = rp_datum_real(rp_datum_element(rp_datum_car(content), 0));
        content = rp_datum_cdr(content);
    }
    const rp_datum duration = rp_datum_car(content);
    event->serial = serial;
    event->game_time = game_time;
    event->start.tick = tick;
    event->start.time = real_time ? (double)tick : game_time;
    event->start.earlier =
        rp_datum_is(duration, RP_TAG_FIXNUM) ? rp_datum_fixnum(duration) : 0;
    event->content = content;
    event->fields = rp_datum_cdr(rp_datum_cdr(content));
}

/* Whether its game time is other than its tick. */
static inline bool rp_event_is_timed(const rp_event *event) {
    return event->game_time != (double)event->start.tick;
}

/* The repairs that led to it. */
static inline rp_datum rp_event_cause(const rp_event *event) {
    return rp_datum_car(rp_datum_cdr(event->content));
}

static inline rp_instant rp_event_instant(const rp_event *event, bool end) {
    return (rp_instant){event->start.tick, event->start.time,
                        end ? 0 : event->start.earlier};
}

/* Writes EVENT as a memory has it. */
void rp_put_event(rp_datum_buffer *out, const rp_event *event);

/* Writes a fixnum, if TIME is whole. */
void rp_put_time(rp_datum_buffer *out, double time);

/* By how many ticks A is after B. */
int64_t rp_distance(rp_instant a, rp_instant b);

static inline bool rp_is_reached(double time, double now) {
    return time <= now + RP_TOLERANCE;
}

/* The first whole tick that reaches TIME, or UINT64_MAX. */
uint64_t rp_tick_of(double time);

#endif
