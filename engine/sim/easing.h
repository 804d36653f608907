/* Easing: the curves by which a tween goes from 0 to 1. Each has a number, which recordings
 * hold, so new ones go at the end. */
#ifndef RP_EASING_H
#define RP_EASING_H

#include <stdint.h>

/* After the first, each curve comes three times: eased in, out, and both. */
enum { RP_LINEAR, RP_CURVE_COUNT = 10, RP_EASE_COUNT = 1 + 3 * RP_CURVE_COUNT };

extern const char *const rp_curve_names[RP_CURVE_COUNT];

/* The value of EASE at T, which is from 0 to 1. */
double rp_ease(uint32_t ease, double t);

#endif
