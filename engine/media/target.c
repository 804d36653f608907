#include "media/target.h"

#include "world/memory.h"

struct rp_target {
    rp_target_spec spec;
    rp_sheet *sheet;
    rp_canvas canvas; /* of no size until it is drawn on */
    rp_canvas_status status;
};

rp_target *rp_target_new(rp_target_spec spec) {
    rp_target *target = rp_allocate(1, sizeof *target);
    const rp_frame transparent = {.picture = {rp_allocate(1, sizeof(rp_color)), {1, 1}, 1},
                                  .size = spec.size,
                                  .origin = spec.origin};
    target->spec = spec;
    target->sheet = rp_sheet_new(1, 0, transparent, spec.smooth);
    rp_sheet_add_picture(target->sheet, transparent.picture);
    rp_sheet_set(target->sheet, 0, transparent);
    target->sheet->canvas = &target->canvas;
    rp_target_wipe(target);
    return target;
}

void rp_target_free(rp_target *target, bool closed) {
    if (target->canvas.texture && !closed)
        rp_canvas_free(&target->canvas);
    rp_sheet_free(target->sheet);
    free(target);
}

rp_sheet *rp_target_sheet(const rp_target *target) { return target->sheet; }

void rp_target_wipe(rp_target *target) { target->sheet->blank = true; }

static int side(double length) {
    return (int)fmin(fmax(round(length), 1), RP_LARGEST_PICTURE);
}

static rp_size size_in(const rp_draw_state *state, rp_target_spec spec) {
    const rp_size view = rp_view_dots(state);
    const rp_point size =
        spec.follows_view ? (rp_point){view.width, view.height} : spec.size;
    return (rp_size){side(size.x * spec.resolution), side(size.y * spec.resolution)};
}

void rp_target_fill(rp_target *target, rp_batch *batch, rp_color color) {
    rp_batch_flush(batch);
    rp_canvas_fill(&target->canvas, size_in(rp_batch_state(batch), target->spec),
                   target->spec.smooth, color);
    target->sheet->blank = false;
    target->status.depth_is_stale = true;
    target->status.is_clear = color.alpha == 0;
}

static rp_draw_state state_on(const rp_target *target, const rp_draw_state *outer) {
    if (target->spec.follows_view)
        return rp_draw_state_redirected(*outer, &target->canvas);
    rp_draw_state state =
        rp_draw_state_on(&target->canvas, target->spec.resolution, (rp_point){0, 0});
    state.gl.blend = outer->gl.blend;
    state.gl.shader = outer->gl.shader;
    state.gl.samplers = outer->gl.samplers;
    state.gl.stencil.open = outer->gl.stencil.open;
    return state;
}

rp_draw_state rp_target_begin(rp_target *target, rp_batch *batch) {
    const rp_size size = size_in(rp_batch_state(batch), target->spec);
    if (target->sheet->blank || memcmp(&size, &target->canvas.size, sizeof size) != 0)
        rp_target_fill(target, batch, (rp_color){0});
    rp_draw_state state = state_on(target, rp_batch_state(batch));
    state.gl.status = &target->status;
    target->status.fed_back = false;
    return state;
}

bool rp_target_fed_back(const rp_target *target) { return target->status.fed_back; }
