#include "sim/easing.h"

#include <math.h>
#include <stdbool.h>

typedef enum { QUAD, CUBIC, QUART, QUINT, SINE, EXPO, CIRC, BACK, ELASTIC, BOUNCE } curve;
typedef enum { IN, OUT, IN_OUT, SIDE_COUNT } side;

const char *const rp_curve_names[RP_CURVE_COUNT] = {
    [QUAD] = "quad",       [CUBIC] = "cubic",  [QUART] = "quart", [QUINT] = "quint",
    [SINE] = "sine",       [EXPO] = "expo",    [CIRC] = "circ",   [BACK] = "back",
    [ELASTIC] = "elastic", [BOUNCE] = "bounce"};

static const double pi = 3.14159265358979323846;

/* The height of a ball that is dropped from 1, and bounces three times, each a quarter as
 * high. Its first fall takes one unit of time, of 2.75 in all. */
static double bouncing(double t) {
    static const struct {
        double top, reach;
    } arcs[] = {{0, 1}, {1.5, 0.5}, {2.25, 0.25}, {2.625, 0.125}};
    const double time = 2.75 * t;
    int i = 0;
    while (i < 3 && time >= arcs[i].top + arcs[i].reach)
        i++;
    return arcs[i].reach * arcs[i].reach - (time - arcs[i].top) * (time - arcs[i].top);
}

/* The constants are Robert Penner's, which differ for the HALF of a curve eased both ways.
 */
static double ease_in(curve kind, double t, bool half) {
    const double overshoot = half ? 1.70158 * 1.525 : 1.70158, period = half ? 0.45 : 0.3;
    switch (kind) {
    case QUAD:
        return t * t;
    case CUBIC:
        return t * t * t;
    case QUART:
        return t * t * t * t;
    case QUINT:
        return t * t * t * t * t;
    case SINE:
        return 1 - cos(t * pi / 2);
    case EXPO:
        return t > 0 ? exp2(10 * (t - 1)) : 0;
    case CIRC:
        return 1 - sqrt(1 - t * t);
    case BACK:
        return t * t * ((overshoot + 1) * t - overshoot);
    case ELASTIC:
        return t > 0 ? exp2(10 * (t - 1)) * cos((t - 1) * 2 * pi / period) : 0;
    default:
        return bouncing(1 - t);
    }
}

double rp_ease(uint32_t ease, double t) {
    if (ease == RP_LINEAR)
        return t;
    const curve kind = (ease - 1) / SIDE_COUNT;
    switch ((side)((ease - 1) % SIDE_COUNT)) {
    case IN:
        return ease_in(kind, t, false);
    case OUT:
        return 1 - ease_in(kind, 1 - t, false);
    default:
        return t < 0.5 ? ease_in(kind, 2 * t, true) / 2
                       : 1 - ease_in(kind, 2 - 2 * t, true) / 2;
    }
}
