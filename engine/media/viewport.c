#include "media/viewport.h"

#include <math.h>

rp_area rp_fit_viewport(rp_size pixels, rp_size dots, bool integer_scale) {
    double scale =
        fmin((double)dots.width / pixels.width, (double)dots.height / pixels.height);
    if (integer_scale && scale > 1)
        scale = floor(scale);
    const int width = (int)fmax(1, round(pixels.width * scale));
    const int height = (int)fmax(1, round(pixels.height * scale));
    return (rp_area){(dots.width - width) / 2, (dots.height - height) / 2, width, height};
}

rp_size rp_initial_window_size(rp_size pixels, rp_size desktop) {
    const rp_size roomy = {desktop.width * 3 / 4, desktop.height * 3 / 4};
    const bool small = pixels.width <= roomy.width && pixels.height <= roomy.height;
    const rp_area area = rp_fit_viewport(pixels, small ? roomy : desktop, true);
    return (rp_size){area.width, area.height};
}

void rp_point_to_pixel(rp_size pixels, rp_size dots, rp_size points, bool integer_scale,
                       int *x, int *y) {
    const rp_area shown = rp_fit_viewport(pixels, dots, integer_scale);
    const double across = (*x + 0.5) * dots.width / points.width - shown.x;
    const double down = (*y + 0.5) * dots.height / points.height - shown.y;
    *x = (int)floor(across * pixels.width / shown.width);
    *y = (int)floor(down * pixels.height / shown.height);
}
