#include "media/draw-state.h"

/* How far from its focus a 3D camera is taken to see. */
static const double range_in_3d = 2048;

/* The most dots across an off-screen canvas, unless the canvas itself has more. */
static const double offscreen_side = 4096;

static rp_transform view_pixels(rp_gl_state gl) {
    return rp_box_transform((rp_rectangle){gl.view.x, gl.view.y, gl.density, gl.density});
}

static rp_rectangle in_dots(rp_draw_state state, rp_rectangle box) {
    return rp_bounds_of(rp_compose(state.transform, rp_box_transform(box)));
}

rp_draw_state rp_draw_state_on(const rp_canvas *canvas, double density, rp_point origin) {
    const rp_size size = canvas->size;
    const rp_gl_state gl = {
        .canvas = canvas,
        .view = {-origin.x * density, -origin.y * density, size.width, size.height},
        .density = density,
        .clip = {0, 0, size.width, size.height}};
    return (rp_draw_state){.gl = gl, .transform = view_pixels(gl)};
}

rp_draw_state rp_draw_state_in_view(rp_draw_state state, rp_rectangle area) {
    state = rp_draw_state_clipped(state, area);
    state.gl.view = in_dots(state, area);
    return rp_draw_state_with_camera(state, NULL);
}

rp_draw_state rp_draw_state_with_camera(rp_draw_state state, const rp_camera *camera) {
    rp_gl_state *gl = &state.gl;
    const rp_point size = {gl->view.width / gl->density, gl->view.height / gl->density};
    gl->is_3d = camera && camera->kind != RP_2D;
    gl->camera = gl->is_3d ? *camera : (rp_camera){0};
    state.z = 0;
    state.focus = camera ? (rp_point){camera->target.x, camera->target.y} : (rp_point){0};
    state.transform =
        gl->is_3d ? rp_box_transform((rp_rectangle){0, 0, 1, 1}) : view_pixels(*gl);
    if (camera && !gl->is_3d)
        state.transform = rp_compose(state.transform, rp_camera_transform(*camera, size));
    return state;
}

/* The edge between dots that is nearest to AT, from FIRST to LAST. */
static int edge(double at, int first, int last) {
    return (int)fmin(fmax(round(at), first), last);
}

rp_draw_state rp_draw_state_clipped(rp_draw_state state, rp_rectangle box) {
    const rp_rectangle dots = in_dots(state, box);
    const rp_area old = state.gl.clip;
    const int left = edge(dots.x, old.x, old.x + old.width);
    const int top = edge(dots.y, old.y, old.y + old.height);
    state.gl.clip =
        (rp_area){left, top, edge(dots.x + dots.width, left, old.x + old.width) - left,
                  edge(dots.y + dots.height, top, old.y + old.height) - top};
    return state;
}

rp_rectangle rp_visible_area(const rp_draw_state *state) {
    const rp_area clip = state->gl.clip;
    const rp_rectangle seen =
        state->gl.is_3d
            ? (rp_rectangle){state->focus.x - range_in_3d, state->focus.y - range_in_3d,
                             2 * range_in_3d, 2 * range_in_3d}
            : (rp_rectangle){clip.x, clip.y, clip.width, clip.height};
    return rp_bounds_of(rp_compose(rp_invert(state->transform), rp_box_transform(seen)));
}

static void offscreen_span(double *start, double *length, int canvas_length) {
    const double first = round(*start), last = round(*start + *length);
    *length = fmin(fmax(last - first, 1), fmax(canvas_length, offscreen_side));
    *start = fmax(first, fmin(0, last - *length));
}

rp_rectangle rp_offscreen_area(const rp_draw_state *state) {
    rp_rectangle area = state->gl.view;
    offscreen_span(&area.x, &area.width, state->gl.canvas->size.width);
    offscreen_span(&area.y, &area.height, state->gl.canvas->size.height);
    return area;
}

rp_draw_state rp_draw_state_offscreen(const rp_draw_state *state,
                                      const rp_canvas *offscreen) {
    const rp_rectangle area = rp_offscreen_area(state), view = state->gl.view;
    rp_draw_state moved = rp_draw_state_on(offscreen, state->gl.density, (rp_point){0, 0});
    moved.gl.view =
        (rp_rectangle){view.x - area.x, view.y - area.y, view.width, view.height};
    return rp_draw_state_with_camera(moved, NULL);
}

rp_size rp_view_dots(const rp_draw_state *state) {
    const rp_rectangle area = rp_offscreen_area(state);
    return state->view_dots.width ? state->view_dots
                                  : (rp_size){(int)area.width, (int)area.height};
}

rp_draw_state rp_draw_state_redirected(rp_draw_state state, const rp_canvas *canvas) {
    const rp_size size = canvas->size;
    const rp_rectangle area = rp_offscreen_area(&state);
    const rp_point scale = {size.width / area.width, size.height / area.height};
    const rp_transform moved = rp_box_transform(
        (rp_rectangle){-area.x * scale.x, -area.y * scale.y, scale.x, scale.y});
    state.view_dots = rp_view_dots(&state);
    state.gl.canvas = canvas;
    state.gl.view = rp_bounds_of(rp_compose(moved, rp_box_transform(state.gl.view)));
    state.gl.density *= scale.x;
    state.gl.clip = (rp_area){0, 0, size.width, size.height};
    state.gl.stencil = (rp_stencil){.open = state.gl.stencil.open};
    if (!state.gl.is_3d)
        state.transform = rp_compose(moved, state.transform);
    return state;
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

rp_polygon rp_clip_polygon(const rp_draw_state *state, rp_polygon quad) {
    const rp_area clip = state->gl.clip;
    const int edges[] = {clip.x, clip.y, -(clip.x + clip.width), -(clip.y + clip.height)};
    for (int i = 0; i < 4; i++)
        quad = cut_and_turn(&quad, edges[i]);
    return quad;
}
