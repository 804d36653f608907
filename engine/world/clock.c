#include "world/clock.h"

#include <math.h>

/* An item of the history is a clock that has been replaced. It is all in the sort key: the
 * last tick that it was good for, the bits of its time and of its scale, and its tick. */
typedef union {
    double number;
    int64_t bits;
} word;

static rp_sort_key to_sort_key(rp_clock clock, uint64_t last_tick) {
    return (rp_sort_key){last_tick, (word){.number = clock.time}.bits,
                         (word){.number = clock.scale}.bits, (int64_t)clock.tick};
}

static rp_clock from_sort_key(rp_sort_key key) {
    return (rp_clock){(uint64_t)key.order, (word){.bits = key.group}.number,
                      (word){.bits = key.key}.number};
}

bool rp_clock_is_unscaled(rp_clock clock) {
    return clock.tick == 0 && clock.time == 0 && clock.scale == 1;
}

static double time_at(rp_clock clock, double tick) {
    const double time = clock.time + clock.scale * (tick - (double)clock.tick);
    const double whole = round(time);
    return fabs(time - whole) <= 1e-9 + 1e-15 * whole ? whole : time;
}

double rp_clock_time(rp_clock clock, uint64_t tick) { return time_at(clock, (double)tick); }

void rp_clock_rescale(rp_clock *clock, rp_agenda **history, uint64_t tick, double scale) {
    const double now = rp_clock_time(*clock, tick);
    rp_agenda_expire(history, (uint64_t)now);
    rp_agenda_put(history, (rp_agenda_item){.sort_key = to_sort_key(*clock, tick),
                                            .due = (uint64_t)now + RP_CLOCK_MEMORY});
    *clock = (rp_clock){tick, now, scale};
}

double rp_clock_time_at(rp_clock clock, const rp_agenda *history, double tick) {
    if (tick <= 0)
        return tick;
    if (tick < (double)clock.tick) {
        const rp_agenda_item *item = rp_agenda_from(history, (uint64_t)ceil(tick));
        if (!item || tick < (double)item->sort_key.order)
            return 0;
        clock = from_sort_key(item->sort_key);
    }
    return time_at(clock, tick);
}
