#include "media/blend-modes.h"

#include <SDL_stdinc.h>

enum { FULL = UINT8_MAX, HALF = 128 };

int rp_scale_level(int a, int b) {
    const int product = a * b + HALF;
    return (product + (product >> 8)) >> 8;
}

/* Modes that take each channel alone. */

static int ratio(int a, int b) { return !a ? 0 : a >= b ? FULL : (a * FULL + b / 2) / b; }

static int screen(int a, int b) { return a + b - rp_scale_level(a, b); }

static int hard_light(int lit, int light) {
    return light < HALF ? rp_scale_level(lit, 2 * light) : screen(lit, 2 * light - FULL);
}

static double soft_light(double lit, double light) {
    const double darkest = lit * lit;
    const double lightest = lit > 0.25 ? sqrt(lit) : lit * (4 + lit * (16 * lit - 12));
    return lit + fabs(2 * light - 1) * ((light > 0.5 ? lightest : darkest) - lit);
}

static int mix_channel(rp_layer_mode mode, int bottom, int top) {
    switch (mode) {
    case RP_LAYER_MULTIPLY:
        return rp_scale_level(bottom, top);
    case RP_LAYER_SCREEN:
        return screen(bottom, top);
    case RP_LAYER_OVERLAY:
        return hard_light(top, bottom);
    case RP_LAYER_DARKEN:
        return SDL_min(bottom, top);
    case RP_LAYER_LIGHTEN:
        return SDL_max(bottom, top);
    case RP_LAYER_DODGE:
        return ratio(bottom, FULL - top);
    case RP_LAYER_BURN:
        return FULL - ratio(FULL - bottom, top);
    case RP_LAYER_HARD_LIGHT:
        return hard_light(bottom, top);
    case RP_LAYER_SOFT_LIGHT:
        return (int)lround(FULL * soft_light((double)bottom / FULL, (double)top / FULL));
    case RP_LAYER_DIFFERENCE:
        return abs(bottom - top);
    case RP_LAYER_EXCLUSION:
        return bottom + top - 2 * rp_scale_level(bottom, top);
    case RP_LAYER_ADDITION:
        return SDL_min(bottom + top, FULL);
    case RP_LAYER_SUBTRACT:
        return SDL_max(bottom - top, 0);
    case RP_LAYER_DIVIDE:
        return ratio(bottom, top);
    default:
        return top;
    }
}

/* Modes that take the hue, the saturation and the luminosity apart. */

typedef struct {
    double red, green, blue; /* from 0 to 1 */
} shade;

static shade shade_of(rp_color color) {
    return (shade){color.red / 255.0, color.green / 255.0, color.blue / 255.0};
}

static double least(shade s) { return fmin(s.red, fmin(s.green, s.blue)); }
static double most(shade s) { return fmax(s.red, fmax(s.green, s.blue)); }
static double luminosity(shade s) { return 0.3 * s.red + 0.59 * s.green + 0.11 * s.blue; }

/* S with the level FROM moved to TO, and distances from that multiplied by FACTOR. */
static shade stretch(shade s, double from, double to, double factor) {
    return (shade){to + (s.red - from) * factor, to + (s.green - from) * factor,
                   to + (s.blue - from) * factor};
}

/* Each argument is the colour that gives that quality. Saturation gives way if it must. */
static rp_color combine(rp_color hue, rp_color saturation, rp_color brightness) {
    shade s = shade_of(hue);
    const double spread = most(shade_of(saturation)) - least(shade_of(saturation));
    const double wanted = luminosity(shade_of(brightness));
    s = stretch(s, luminosity(s), wanted,
                most(s) > least(s) ? spread / (most(s) - least(s)) : 0);
    if (least(s) < 0)
        s = stretch(s, wanted, wanted, wanted / (wanted - least(s)));
    if (most(s) > 1)
        s = stretch(s, wanted, wanted, (1 - wanted) / (most(s) - wanted));
    return (rp_color){(int)(FULL * s.red), (int)(FULL * s.green), (int)(FULL * s.blue), 0};
}

/* What MODE makes of the two if both are opaque. Its alpha is not set. */
static rp_color mix(rp_layer_mode mode, rp_color bottom, rp_color top) {
    switch (mode) {
    case RP_LAYER_HUE:
        return combine(top, bottom, bottom);
    case RP_LAYER_SATURATION:
        return combine(bottom, top, bottom);
    case RP_LAYER_COLOR:
        return combine(top, top, bottom);
    case RP_LAYER_LUMINOSITY:
        return combine(bottom, bottom, top);
    default:
        return (rp_color){mix_channel(mode, bottom.red, top.red),
                          mix_channel(mode, bottom.green, top.green),
                          mix_channel(mode, bottom.blue, top.blue), 0};
    }
}

/* Alpha. */

/* The colour of TOP, with an ALPHA that is not zero, over BOTTOM. */
static rp_color over(rp_color bottom, rp_color top, int alpha) {
    const int total = screen(bottom.alpha, alpha);
    return (rp_color){bottom.red + (top.red - bottom.red) * alpha / total,
                      bottom.green + (top.green - bottom.green) * alpha / total,
                      bottom.blue + (top.blue - bottom.blue) * alpha / total, total};
}

static rp_color towards(rp_color from, rp_color to, int share) {
    return (rp_color){from.red + rp_scale_level(to.red - from.red, share),
                      from.green + rp_scale_level(to.green - from.green, share),
                      from.blue + rp_scale_level(to.blue - from.blue, share), from.alpha};
}

rp_color rp_blend_layer(rp_layer_mode mode, rp_color bottom, rp_color top, int opacity) {
    const int alpha = rp_scale_level(top.alpha, opacity);
    if (!alpha)
        return bottom;
    const rp_color plain = over(bottom, top, alpha);
    if (mode == RP_LAYER_NORMAL)
        return plain;
    /* The mode counts for as much as there is below, and again for as much as both cover.
     */
    const rp_color mixed = over(bottom, mix(mode, bottom, top), alpha);
    return towards(towards(plain, mixed, bottom.alpha), mixed,
                   rp_scale_level(bottom.alpha, alpha));
}
