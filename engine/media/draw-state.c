#include "media/draw-state.h"

/* How far from its focus a deep pen is taken to see. */
static const double deep_reach = 2048;

/* The most dots across a spare canvas, unless the canvas itself has more. */
static const double spare_side = 4096;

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

static void spare_span(double *start, double *length, int canvas_length) {
    const double first = round(*start), last = round(*start + *length);
    *length = fmin(fmax(last - first, 1), fmax(canvas_length, spare_side));
    *start = fmax(first, fmin(0, last - *length));
}

rp_rectangle rp_pen_spare_area(const rp_pen *pen) {
    rp_rectangle area = pen->setting.view;
    spare_span(&area.x, &area.width, pen->setting.canvas->size.width);
    spare_span(&area.y, &area.height, pen->setting.canvas->size.height);
    return area;
}

rp_pen rp_pen_on_spare(const rp_pen *pen, const rp_canvas *spare) {
    const rp_rectangle area = rp_pen_spare_area(pen), view = pen->setting.view;
    rp_pen moved = rp_pen_on(spare, pen->setting.density, (rp_point){0, 0});
    moved.setting.view =
        (rp_rectangle){view.x - area.x, view.y - area.y, view.width, view.height};
    return rp_pen_through(moved, NULL);
}

/* The part of SHAPE whose x is at least LEFT, given a quarter turn: y becomes x. */
static rp_polygon cut_and_turn(const rp_polygon *shape, double left) {
    rp_polygon part = {0};
    for (int i = 0; i < shape->count; i++) {
        const rp_point a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        if (a.x >= left)
            part.corners[part.count++] = (rp_point){a.y, -a.x};
        if ((a.x >= left) != (b.x >= left))
            part.corners[part.count++] =
                (rp_point){a.y + (b.y - a.y) * ((left - a.x) / (b.x - a.x)), -left};
    }
    return part;
}

rp_polygon rp_pen_cut(const rp_pen *pen, rp_polygon quad) {
    const rp_area clip = pen->setting.clip;
    const int edges[] = {clip.x, clip.y, -(clip.x + clip.width), -(clip.y + clip.height)};
    for (int i = 0; i < 4; i++)
        quad = cut_and_turn(&quad, edges[i]);
    return quad;
}
