#include "media/compositor.h"

#include "world/memory.h"

#include <GL/glew.h>

struct rp_compositor {
    rp_canvas blended;   /* the view over its backdrop, with the view's own alpha */
    rp_canvas separated; /* the view alone */
    rp_shader separator; /* zero until it is needed */
    bool isolated;       /* whether BLENDED has no backdrop */
};

/* Solves blended = color + (1 - alpha) * below. Where no color from 0 to alpha does that,
 * as under what multiplies, alpha is raised until one does. Half a level of difference is
 * put down to rounding. */
static const char separator_source[] =
    "uniform sampler2D backdrop;\n"
    "uniform vec2 corner;\n"
    "const float level = 1.0 / 255.0;\n"
    "vec4 effect(vec4 unused, vec2 uv, vec2 pixel) {\n"
    "  ivec2 at = ivec2(floor(corner + pixel));\n"
    "  bool within = at == clamp(at, ivec2(0), textureSize(backdrop, 0) - 1);\n"
    "  vec3 below = within ? texelFetch(backdrop, at, 0).rgb : vec3(0.0);\n"
    "  vec4 blended = texelFetch(rp_picture, ivec2(pixel), 0);\n"
    "  vec3 room = mix(below, 1.0 - below, step(below, blended.rgb));\n"
    "  vec3 least = (abs(blended.rgb - below) - level / 2.0) / max(room, level);\n"
    "  float alpha = ceil(max(least.r, max(least.g, least.b)) / level) * level;\n"
    "  alpha = clamp(alpha, blended.a, 1.0);\n"
    "  return rp_straight(vec4(blended.rgb - (1.0 - alpha) * below, alpha));\n"
    "}\n";

rp_compositor *rp_compositor_new(void) { return rp_allocate(1, sizeof(rp_compositor)); }

void rp_compositor_free(rp_compositor *compositor) {
    rp_canvas_free(&compositor->blended);
    rp_canvas_free(&compositor->separated);
    rp_shader_free(compositor->separator);
    free(compositor);
}

/* Makes COPY the colours of BACKDROP's AREA, with an alpha of zero. */
static void copy_backdrop(rp_canvas *copy, const rp_canvas *backdrop, rp_rectangle area) {
    const int x = (int)SDL_clamp(area.x, -area.width, backdrop->size.width);
    const int y = (int)SDL_clamp(area.y, -area.height, backdrop->size.height);
    rp_canvas_reset(copy, (rp_size){(int)area.width, (int)area.height}, false);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, backdrop->framebuffer);
    glBlitFramebuffer(0, 0, backdrop->size.width, backdrop->size.height, -x, -y,
                      backdrop->size.width - x, backdrop->size.height - y,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

rp_draw_state rp_compositor_begin(rp_compositor *compositor, rp_batch *batch,
                                  bool isolated) {
    const rp_draw_state *state = rp_batch_state(batch);
    rp_batch_flush(batch);
    compositor->isolated = isolated;
    if (isolated)
        rp_canvas_reset(&compositor->blended, rp_view_dots(state), false);
    else
        copy_backdrop(&compositor->blended, state->gl.canvas, rp_offscreen_area(state));
    return rp_draw_state_offscreen(state, &compositor->blended);
}

/* Returns the shader that takes away BACKDROP's AREA. */
static rp_shader separator_for(rp_compositor *compositor, const rp_canvas *backdrop,
                               rp_rectangle area) {
    if (!compositor->separator)
        compositor->separator = rp_shader_new(separator_source);
    const rp_shader shader = compositor->separator;
    glUseProgram(shader);
    glUniform2f(glGetUniformLocation(shader, "corner"), (float)area.x, (float)area.y);
    glUniform1i(glGetUniformLocation(shader, "backdrop"), 1);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, backdrop->texture);
    glActiveTexture(GL_TEXTURE0);
    return shader;
}

static void draw_canvas(rp_batch *batch, const rp_canvas *canvas, double alpha) {
    rp_draw_over_view(batch, rp_whole_patch(canvas->texture, false),
                      rp_color_of(0xffffff, alpha));
    rp_batch_flush(batch);
}

static const rp_canvas *separate(rp_compositor *compositor, rp_batch *batch) {
    const rp_draw_state state = *rp_batch_state(batch);
    rp_batch_flush(batch);
    rp_canvas_reset(&compositor->separated, compositor->blended.size, false);
    rp_draw_state separating =
        rp_draw_state_on(&compositor->separated, 1, (rp_point){0, 0});
    separating.gl.shader =
        separator_for(compositor, state.gl.canvas, rp_offscreen_area(&state));
    rp_batch_set_state(batch, separating);
    draw_canvas(batch, &compositor->blended, 1);
    rp_batch_set_state(batch, state);
    return &compositor->separated;
}

void rp_compositor_draw(rp_compositor *compositor, rp_batch *batch, double alpha) {
    const rp_canvas *view =
        compositor->isolated ? &compositor->blended : separate(compositor, batch);
    const rp_draw_state state = *rp_batch_state(batch);
    rp_draw_state faded = state; /* since a shader need not heed a tint */
    faded.gl.fading = (float)(1 - fmin(fmax(alpha, 0), 1));
    rp_batch_set_state(batch, faded);
    draw_canvas(batch, view, state.gl.shader ? 1 : alpha);
    rp_batch_set_state(batch, state);
}
