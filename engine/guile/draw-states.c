#include "guile/draw-states.h"

#include "guile/geometry.h"
#include "guile/init.h"
#include "guile/primitives.h"
#include "guile/sheets.h"
#include "guile/window.h"
#include "world/memory.h"

#include <stdlib.h>
#include <string.h>

static rp_draw_state the_state(void) { return *rp_batch_state(rp_the_batch()); }

static void restore_state(void *state) {
    const rp_draw_state old = *(const rp_draw_state *)state;
    free(state);
    rp_batch_set_state(rp_the_batch(), old);
}

static void dynwind_state(rp_draw_state state) {
    const rp_draw_state old = the_state();
    scm_dynwind_unwind_handler(restore_state,
                               memcpy(rp_allocate(1, sizeof old), &old, sizeof old),
                               SCM_F_WIND_EXPLICITLY);
    rp_batch_set_state(rp_the_batch(), state);
}

static SCM call_and_end(SCM thunk) {
    if (scm_is_true(thunk)) {
        scm_call_0(thunk);
        scm_dynwind_end();
    }
    return SCM_UNSPECIFIED;
}

SCM rp_call_with_draw_state(rp_draw_state state, SCM thunk) {
    scm_dynwind_begin(0);
    dynwind_state(state);
    return call_and_end(thunk);
}

static SCM with_view(SCM area, SCM thunk) {
    rp_batch_clear_depth(rp_the_batch());
    return rp_call_with_draw_state(
        rp_draw_state_in_view(the_state(), rp_to_rectangle(area)), thunk);
}

/* Has THUNK draw the view on an off-screen canvas. */
static SCM with_offscreen(SCM isolated, SCM thunk) {
    return rp_call_with_draw_state(
        rp_compositor_begin(rp_the_compositor(), rp_the_batch(), scm_is_true(isolated)),
        thunk);
}

static SCM draw_offscreen(SCM alpha) {
    rp_compositor_draw(rp_the_compositor(), rp_the_batch(), rp_to_real(alpha));
    return SCM_UNSPECIFIED;
}

/* CAMERA is (kind target eye zoom angle field-of-view), with an rp_camera_kind. */
static rp_camera to_camera(SCM camera) {
    SCM numbers = scm_cdddr(camera);
    return (rp_camera){scm_to_unsigned_integer(scm_car(camera), RP_2D, RP_PERSPECTIVE),
                       rp_to_triple(scm_cadr(camera)),
                       rp_to_triple(scm_caddr(camera)),
                       rp_to_real(scm_car(numbers)),
                       rp_to_real(scm_cadr(numbers)),
                       rp_to_real(scm_caddr(numbers))};
}

static SCM with_camera(SCM camera, SCM thunk) {
    if (scm_is_false(camera))
        return rp_call_with_draw_state(rp_draw_state_with_camera(the_state(), NULL), thunk);
    const rp_camera chosen = to_camera(camera);
    return rp_call_with_draw_state(rp_draw_state_with_camera(the_state(), &chosen), thunk);
}

/* Returns (x y), or #f for a POINT that is behind CAMERA. */
static SCM project(SCM camera, SCM size, SCM point) {
    rp_point pixel;
    if (!rp_camera_project(to_camera(camera), rp_to_pair(size), rp_to_triple(point),
                           &pixel))
        return SCM_BOOL_F;
    return scm_list_2(scm_from_double(pixel.x), scm_from_double(pixel.y));
}

static SCM unproject(SCM camera, SCM size, SCM pixel) {
    const rp_point3 point =
        rp_camera_unproject(to_camera(camera), rp_to_pair(size), rp_to_pair(pixel));
    return scm_list_3(scm_from_double(point.x), scm_from_double(point.y),
                      scm_from_double(point.z));
}

static SCM visible_area(void) {
    const rp_rectangle seen = rp_visible_area(rp_batch_state(rp_the_batch()));
    return scm_list_4(scm_from_double(seen.x), scm_from_double(seen.y),
                      scm_from_double(seen.width), scm_from_double(seen.height));
}

static SCM with_transform(SCM shift, SCM angle, SCM scale, SCM thunk) {
    const rp_point3 by = rp_to_triple(shift);
    rp_draw_state state = the_state();
    state.transform =
        rp_compose(state.transform,
                   rp_pose((rp_point){by.x, by.y}, rp_to_real(angle), rp_to_pair(scale)));
    state.z += by.z;
    return rp_call_with_draw_state(state, thunk);
}

static SCM with_clip(SCM box, SCM thunk) {
    if (the_state().gl.is_3d)
        rp_raise("`with-clip' cannot be used under a camera with depth; put it outside",
                 SCM_EOL);
    return rp_call_with_draw_state(rp_draw_state_clipped(the_state(), rp_to_rectangle(box)),
                                   thunk);
}

/* The thunk SHAPE draws the mask. */
static SCM with_mask(SCM shape, SCM inverted, SCM thunk) {
    if (the_state().gl.stencil.open >> (RP_MAX_MASKS - 1))
        rp_raise("masks can be nested at most ~a deep",
                 scm_list_1(scm_from_int(RP_MAX_MASKS)));
    rp_draw_state states[2];
    rp_batch_open_mask(rp_the_batch(), scm_is_true(inverted), states);
    rp_call_with_draw_state(states[0], shape);
    return rp_call_with_draw_state(states[1], thunk);
}

static SCM with_blend(SCM mode, SCM thunk) {
    rp_draw_state state = the_state();
    state.gl.blend = scm_to_unsigned_integer(mode, 0, RP_BLEND_COUNT - 1);
    return rp_call_with_draw_state(state, thunk);
}

/* Returns a shader, or the driver's error message. */
static SCM make_shader(SCM source) {
    rp_the_window();
    scm_dynwind_begin(0);
    const rp_shader shader = rp_shader_new(rp_dynwind_text(source));
    scm_dynwind_end();
    return shader ? scm_from_uint(shader) : scm_from_latin1_string(SDL_GetError());
}

static SCM free_shader(SCM shader) {
    rp_the_window();
    rp_shader_free(scm_to_uint(shader));
    return SCM_UNSPECIFIED;
}

static void set_uniform(rp_shader shader, SCM name, SCM value) {
    scm_dynwind_begin(0);
    const char *text = rp_dynwind_text(name);
    const int count = rp_shader_uniform_size(shader, text);
    if (count < 0)
        rp_raise("the uniform `~a' cannot be given a value; make it one float, int, bool, "
                 "vec2, vec3, vec4 or sampler2D",
                 scm_list_1(name));
    float numbers[4] = {0, 0, 0, 1};
    if (count >= 3 && scm_is_exact_integer(value)) {
        const rp_color color = rp_to_color(value, scm_from_int(1));
        const uint8_t channels[] = {color.red, color.green, color.blue};
        for (int i = 0; i < 3; i++)
            numbers[i] = (float)channels[i] / UINT8_MAX;
    } else if (count == 1) {
        numbers[0] =
            scm_is_bool(value) ? (float)scm_is_true(value) : (float)rp_to_real(value);
    } else if (count && scm_ilength(value) != count) {
        rp_raise("the uniform `~a' takes a list of ~a numbers, not ~s",
                 scm_list_3(name, scm_from_int(count), value));
    } else {
        for (int i = 0; i < count; i++, value = SCM_CDR(value))
            numbers[i] = (float)rp_to_real(SCM_CAR(value));
    }
    rp_shader_set(shader, text, numbers);
    scm_dynwind_end();
}

static SCM is_sampler(SCM shader, SCM name) {
    rp_the_window();
    scm_dynwind_begin(0);
    const bool found = rp_shader_is_sampler(scm_to_uint(shader), rp_dynwind_text(name));
    scm_dynwind_end();
    return scm_from_bool(found);
}

/* SETTING is (SHADER UNIFORMS SHEET ...), or #f to change nothing. UNIFORMS is an alist, by
 * string, and the sheets are for the texture units from 1 on. */
static SCM with_shader(SCM setting, SCM thunk) {
    scm_dynwind_begin(0);
    if (scm_is_false(setting))
        return call_and_end(thunk);
    rp_draw_state state = the_state();
    rp_samplers *samplers = rp_allocate(1, sizeof *samplers);
    scm_dynwind_free(samplers);
    for (SCM rest = scm_cddr(setting);
         scm_is_pair(rest) && samplers->count < RP_MAX_SAMPLERS; rest = SCM_CDR(rest))
        samplers->sheets[samplers->count++] = rp_to_sheet(SCM_CAR(rest));
    state.gl.samplers = samplers;
    state.gl.shader = scm_to_uint(scm_car(setting));
    rp_batch_flush(rp_the_batch());
    for (SCM rest = scm_cadr(setting); scm_is_pair(rest); rest = SCM_CDR(rest))
        set_uniform(state.gl.shader, scm_caar(rest), scm_cdar(rest));
    dynwind_state(state);
    return call_and_end(thunk);
}

void rp_init_draw_states(void) {
    rp_define_constant("%camera-2d", RP_2D);
    rp_define_constant("%orthographic", RP_ORTHOGRAPHIC);
    rp_define_constant("%perspective", RP_PERSPECTIVE);
    rp_define_constant("%blend-alpha", RP_BLEND_ALPHA);
    rp_define_constant("%blend-add", RP_BLEND_ADD);
    rp_define_constant("%blend-multiply", RP_BLEND_MULTIPLY);
    rp_define_constant("%blend-screen", RP_BLEND_SCREEN);
    rp_define_constant("%blend-erase", RP_BLEND_ERASE);
    rp_define_constant("%most-samplers", RP_MAX_SAMPLERS);
    rp_define_primitives((const rp_primitive[]){{"%with-view", 2, with_view},
                                                {"%with-offscreen", 2, with_offscreen},
                                                {"%draw-offscreen", 1, draw_offscreen},
                                                {"%with-camera", 2, with_camera},
                                                {"%project", 3, project},
                                                {"%unproject", 3, unproject},
                                                {"%visible-area", 0, visible_area},
                                                {"%with-transform", 4, with_transform},
                                                {"%with-clip", 2, with_clip},
                                                {"%with-mask", 3, with_mask},
                                                {"%with-blend", 2, with_blend},
                                                {"%make-shader", 1, make_shader},
                                                {"%free-shader", 1, free_shader},
                                                {"%sampler?", 2, is_sampler},
                                                {"%with-shader", 2, with_shader},
                                                {0}});
}
