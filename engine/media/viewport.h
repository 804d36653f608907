/* Where a game's picture goes in its window. Three units are kept apart: the window's
 * points, in which the mouse moves; the display's dots, of which a point may have
 * several; and the game's pixels. */
#ifndef RP_VIEWPORT_H
#define RP_VIEWPORT_H

#include <stdbool.h>

typedef struct {
    int width, height;
} rp_size;

typedef struct {
    int x, y, width, height;
} rp_area;

/* The largest area of DOTS, centred, in the proportions of PIXELS. If INTEGER_SCALE, each
 * pixel gets a whole number of dots, unless there are too few for that. */
rp_area rp_fit_viewport(rp_size pixels, rp_size dots, bool integer_scale);

/* The size to open a window at: the largest whole multiple of PIXELS that leaves some of
 * DESKTOP to an editor, or if even PIXELS is too large for it, what fits. */
rp_size rp_initial_window_size(rp_size pixels, rp_size desktop);

/* Changes a point of a window to the pixel that is shown there. */
void rp_point_to_pixel(rp_size pixels, rp_size dots, rp_size points, bool integer_scale,
                       int *x, int *y);

#endif
