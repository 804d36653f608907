#include "rules/intervals.h"

#include <math.h>

enum { START, END };

/* Writing and testing. */

static void put_ticks(rp_datum_buffer *out, const rp_matcher *matcher, rp_bounds bounds) {
    int64_t first[] = {-RP_FOREVER, -RP_FOREVER}, last[] = {RP_FOREVER, RP_FOREVER};
    for (const rp_bound *bound = bounds.items; bound < bounds.items + bounds.count;
         bound++) {
        const rp_instant point = rp_point(matcher, bound->point);
        const int64_t tick = point.tick - point.earlier;
        if (tick + bound->least > first[bound->end])
            first[bound->end] = tick + bound->least;
        if (tick + bound->most < last[bound->end])
            last[bound->end] = tick + bound->most;
    }
    rp_put_count(out, RP_TAG_VECTOR, 4);
    for (int side = START; side <= END; side++) {
        rp_put_fixnum(out, first[side]);
        rp_put_fixnum(out, last[side]);
    }
}

static void put_bounds(rp_datum_buffer *out, rp_bounds bounds) {
    for (const rp_bound *bound = bounds.items; bound < bounds.items + bounds.count;
         bound++) {
        const int64_t numbers[] = {bound->point, bound->least, bound->most};
        rp_put_tag(out, RP_TAG_PAIR);
        rp_put_tag(out, RP_TAG_PAIR);
        rp_put_tag(out, bound->end ? RP_TAG_TRUE : RP_TAG_FALSE);
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
            rp_put_tag(out, RP_TAG_PAIR);
            rp_put_fixnum(out, numbers[i]);
        }
        rp_put_tag(out, RP_TAG_EMPTY);
    }
    rp_put_tag(out, RP_TAG_EMPTY);
}

void rp_put_interval(rp_datum_buffer *out, const rp_matcher *matcher, rp_bounds bounds) {
    if (matcher->scaled)
        put_bounds(out, bounds);
    else
        put_ticks(out, matcher, bounds);
}

static bool is_between(int64_t number, rp_datum least, rp_datum most) {
    return rp_datum_real(least) <= (double)number && (double)number <= rp_datum_real(most);
}

/* The tick of POINT. If time has been scaled since the match began to wait, that is counted
 * in game time from its newest event. */
static int64_t tick_at(const rp_matcher *matcher, int point) {
    const rp_instant instant = rp_point(matcher, point);
    if (!rp_event_is_timed(&matcher->slots[point / 2].event))
        return instant.tick - instant.earlier;
    rp_instant newest = {0};
    for (int slot = 0; slot < matcher->network->pattern_count; slot++)
        if (rp_is_positive(rp_pattern_at(matcher, slot)) &&
            matcher->slots[slot].event.start.tick > newest.tick)
            newest = rp_point(matcher, 2 * slot + END);
    return newest.tick + rp_distance(instant, newest);
}

static bool meets_bound(const rp_matcher *matcher, int slot, rp_datum bound) {
    const bool end = !rp_datum_is(rp_datum_car(bound), RP_TAG_FALSE);
    const double point = rp_datum_real(rp_datum_car(rp_datum_cdr(bound)));
    const rp_datum range = rp_datum_cdr(rp_datum_cdr(bound));
    return point >= 0 && point < 2 * matcher->network->pattern_count &&
           is_between(rp_distance(rp_point(matcher, 2 * slot + end),
                                  rp_point(matcher, (int)point)),
                      rp_datum_car(range), rp_datum_car(rp_datum_cdr(range)));
}

bool rp_is_in_interval(const rp_matcher *matcher, int slot, rp_datum interval) {
    if (rp_datum_is(interval, RP_TAG_VECTOR) && rp_datum_count(interval) == 4) {
        rp_datum first = rp_datum_element(interval, 0);
        for (int side = START; side <= END; side++) {
            const rp_datum last = rp_datum_after(first);
            if (!is_between(tick_at(matcher, 2 * slot + side), first, last))
                return false;
            first = rp_datum_after(last);
        }
        return true;
    }
    for (; rp_datum_is(interval, RP_TAG_PAIR); interval = rp_datum_cdr(interval))
        if (!meets_bound(matcher, slot, rp_datum_car(interval)))
            return false;
    return true;
}

/* Its extent in time. */

typedef struct {
    double first[2], last[2]; /* of the start, and of the end */
} extent;

static double lesser(double a, double b) { return a < b ? a : b; }
static double greater(double a, double b) { return a > b ? a : b; }

static extent extent_of(const rp_matcher *matcher, rp_bounds bounds) {
    const double margin = 100 * RP_TOLERANCE; /* for a limit that is not itself allowed */
    const double forever = (double)RP_FOREVER;
    extent all = {{-forever, -forever}, {forever, forever}};
    for (const rp_bound *bound = bounds.items; bound < bounds.items + bounds.count;
         bound++) {
        const rp_instant point = rp_point(matcher, bound->point);
        const double time = point.time - (double)point.earlier;
        double least = (double)bound->least, most = (double)bound->most;
        if (matcher->scaled) { /* in which distances are rounded away from zero */
            least = least > 0 ? least - 1 + margin : least - RP_TOLERANCE;
            most = most < 0 ? most + 1 - margin : most;
        }
        all.first[bound->end] = greater(all.first[bound->end], time + least);
        all.last[bound->end] = lesser(all.last[bound->end], time + most);
    }
    return all;
}

double rp_last_end(const rp_matcher *matcher, rp_bounds bounds, int64_t longest) {
    const extent all = extent_of(matcher, bounds);
    const double room = all.last[END] - all.first[START];
    const double lasts = room < (double)longest ? floor(room) : (double)longest;
    const double end = lesser(all.last[END], all.last[START] + lasts);
    if (lasts < 0 || all.first[START] > all.last[START] || all.first[END] > end)
        return -1;
    return end > (double)RP_FOREVER / 2 ? INFINITY : end;
}

double rp_first_end(const rp_matcher *matcher, rp_bounds bounds) {
    const extent all = extent_of(matcher, bounds);
    return greater(all.first[START], all.first[END]);
}
