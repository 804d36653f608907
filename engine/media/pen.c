#include "media/pen.h"

/* How far from its focus a deep pen is taken to see. */
static const double deep_reach = 2048;

static rp_transform view_pixels(rp_setting setting) {
    return rp_onto(
        (rp_rectangle){setting.view.x, setting.view.y, setting.density, setting.density});
}

static rp_rectangle in_dots(rp_pen pen, rp_rectangle box) {
    return rp_cover(rp_compose(pen.transform, rp_onto(box)));
}

rp_pen rp_pen_on(const rp_canvas *canvas, double density, rp_point origin) {
    const rp_size size = canvas->size;
    const rp_setting setting = {
        .canvas = canvas,
        .view = {-origin.x * density, -origin.y * density, size.width, size.height},
        .density = density,
        .clip = {0, 0, size.width, size.height}};
    return (rp_pen){.setting = setting, .transform = view_pixels(setting)};
}

rp_pen rp_pen_in_view(rp_pen pen, rp_rectangle area) {
    pen = rp_pen_clipped(pen, area);
    pen.setting.view = in_dots(pen, area);
    return rp_pen_through(pen, NULL);
}

rp_pen rp_pen_through(rp_pen pen, const rp_camera *camera) {
    rp_setting *setting = &pen.setting;
    const rp_point size = {setting->view.width / setting->density,
                           setting->view.height / setting->density};
    setting->deep = camera && camera->lens != RP_FLAT;
    setting->camera = setting->deep ? *camera : (rp_camera){0};
    pen.z = 0;
    pen.focus = camera ? (rp_point){camera->target.x, camera->target.y} : (rp_point){0};
    pen.transform =
        setting->deep ? rp_onto((rp_rectangle){0, 0, 1, 1}) : view_pixels(*setting);
    if (camera && !setting->deep)
        pen.transform = rp_compose(pen.transform, rp_camera_transform(*camera, size));
    return pen;
}

/* The edge between dots that is nearest to AT, from FIRST to LAST. */
static int edge(double at, int first, int last) {
    return (int)fmin(fmax(round(at), first), last);
}

rp_pen rp_pen_clipped(rp_pen pen, rp_rectangle box) {
    const rp_rectangle dots = in_dots(pen, box);
    const rp_area old = pen.setting.clip;
    const int left = edge(dots.x, old.x, old.x + old.width);
    const int top = edge(dots.y, old.y, old.y + old.height);
    pen.setting.clip =
        (rp_area){left, top, edge(dots.x + dots.width, left, old.x + old.width) - left,
                  edge(dots.y + dots.height, top, old.y + old.height) - top};
    return pen;
}

rp_rectangle rp_pen_visible(const rp_pen *pen) {
    const rp_area clip = pen->setting.clip;
    const rp_rectangle seen =
        pen->setting.deep
            ? (rp_rectangle){pen->focus.x - deep_reach, pen->focus.y - deep_reach,
                             2 * deep_reach, 2 * deep_reach}
            : (rp_rectangle){clip.x, clip.y, clip.width, clip.height};
    return rp_cover(rp_compose(rp_invert(pen->transform), rp_onto(seen)));
}
