#include "rules/event.h"

#include <math.h>

void rp_put_time(rp_datum_buffer *out, double time) {
    if (fabs(time) < 0x1p60 && time == (double)(int64_t)time)
        rp_put_fixnum(out, (int64_t)time);
    else
        rp_put_flonum(out, time);
}

void rp_put_event(rp_datum_buffer *out, const rp_event *event) {
    if (rp_event_is_timed(event)) {
        rp_put_tag(out, RP_TAG_PAIR);
        rp_put_count(out, RP_TAG_VECTOR, 1);
        rp_put_time(out, event->game_time);
    }
    rp_put_span(out, event->content, rp_datum_after(event->content));
}

int64_t rp_distance(rp_instant a, rp_instant b) {
    const double time = (a.time - (double)a.earlier) - (b.time - (double)b.earlier);
    const double size = fabs(time) - RP_TOLERANCE;
    if (size > 0) {
        const int64_t whole = size < 0x1p60 ? (int64_t)size : INT64_C(1) << 60;
        const int64_t ticks = whole + ((double)whole < size);
        return time < 0 ? -ticks : ticks;
    }
    return a.earlier == b.earlier ? (a.tick > b.tick) - (a.tick < b.tick) : 0;
}

uint64_t rp_tick_of(double time) {
    if (!(time < 0x1p60))
        return UINT64_MAX;
    return time < 0 ? 0 : (uint64_t)(time + RP_TOLERANCE);
}
