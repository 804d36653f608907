/* Primitives for the canvases that a game defines. Scheme has checked their options. */
#include "guile/draw-states.h"
#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/sheets.h"
#include "guile/window.h"
#include "media/target.h"

static SCM make_target(SCM size, SCM origin, SCM follows_view, SCM resolution, SCM smooth) {
    const rp_target_spec spec = {rp_to_pair(size), rp_to_pair(origin),
                                 scm_is_true(follows_view), rp_to_real(resolution),
                                 scm_is_true(smooth)};
    return scm_from_pointer(rp_target_new(spec), NULL);
}

static SCM free_target(SCM target, SCM closed) {
    rp_target_free(scm_to_pointer(target), scm_is_true(closed));
    return SCM_UNSPECIFIED;
}

static SCM target_sheet(SCM target) {
    return scm_from_pointer(rp_target_sheet(scm_to_pointer(target)), NULL);
}

static SCM wipe_target(SCM target) {
    rp_batch_flush(rp_the_batch());
    rp_target_wipe(scm_to_pointer(target));
    return SCM_UNSPECIFIED;
}

static SCM fill_target(SCM target, SCM color, SCM alpha) {
    rp_target_fill(scm_to_pointer(target), rp_the_batch(), rp_to_color(color, alpha));
    return SCM_UNSPECIFIED;
}

static SCM with_target(SCM target, SCM thunk) {
    return rp_call_with_draw_state(rp_target_begin(scm_to_pointer(target), rp_the_batch()),
                                   thunk);
}

/* Returns whether the last drawing on TARGET has tried to draw it on itself. */
static SCM is_fed_back(SCM target) {
    rp_batch_flush(rp_the_batch());
    return scm_from_bool(rp_target_fed_back(scm_to_pointer(target)));
}

static SCM draw_over_view(SCM handle, SCM tint, SCM alpha) {
    rp_batch *batch = rp_the_batch();
    rp_sheet *sheet = rp_to_sheet(handle);
    const rp_color color = rp_to_color(tint, alpha);
    const rp_draw_state state = *rp_batch_state(batch);
    rp_batch_set_state(batch, rp_draw_state_with_camera(state, NULL));
    rp_draw_over_view(
        batch,
        rp_frame_texture(sheet, rp_sheet_still(sheet, 0), rp_batch_atlas(batch), false),
        color);
    rp_batch_set_state(batch, state);
    return SCM_UNSPECIFIED;
}

void rp_init_canvases(void) {
    rp_define_primitives((const rp_primitive[]){{"%make-target", 5, make_target},
                                                {"%free-target", 2, free_target},
                                                {"%target-sheet", 1, target_sheet},
                                                {"%wipe-target", 1, wipe_target},
                                                {"%fill-target", 3, fill_target},
                                                {"%with-target", 2, with_target},
                                                {"%fed-back?", 1, is_fed_back},
                                                {"%draw-over-view", 3, draw_over_view},
                                                {0}});
}
